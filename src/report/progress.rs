//! Progress on standard error: a bar on a terminal, an occasional plain line in a log.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::files::text;
use crate::model::SubmissionResult;
use crate::schedule::Event;

const LOG_EVERY: Duration = Duration::from_secs(5);

pub enum Progress {
    Bar(ProgressBar),
    /// When the last line was written, and what is counted.
    Log(Mutex<Instant>, &'static str),
}

impl Progress {
    pub fn start() -> Self {
        Self::of("runs done")
    }

    pub fn of(counted: &'static str) -> Self {
        if !std::io::stderr().is_terminal() || std::env::var_os("TERM").is_none_or(|kind| kind == "dumb") {
            return Self::Log(Mutex::new(Instant::now()), counted);
        }
        let style = ProgressStyle::with_template(&format!(
            "{{spinner}} [{{bar:30}}] {{pos}}/{{len}} {counted}, {{elapsed}}  {{wide_msg}}"
        ));
        let bar = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self::Bar(bar)
    }

    /// Tells of a failure at once, since the report waits for its cause.
    pub fn foretell(&self, result: &SubmissionResult) {
        let Some(case) = result.failures().next() else { return };
        let said = case.message.as_deref().and_then(|message| message.lines().next()).map(|line| format!(": {line}"));
        let line = format!("{} is {} on case {}{}", result.name, case.verdict, case.name, said.unwrap_or_default());
        let note = || super::style::note(text::visible(&line));
        match self {
            Self::Bar(bar) => bar.suspend(note),
            Self::Log(..) => note(),
        }
    }

    pub fn hear(&self, event: Event<'_>) {
        match (self, event) {
            (Self::Bar(bar), Event::Progress { done, total }) => {
                if bar.length() != Some(total as u64) {
                    bar.set_length(total as u64);
                }
                bar.set_position(done as u64);
            }
            (Self::Bar(bar), Event::Finished(result)) => {
                bar.set_message(format!("{} {}", text::visible(&result.name), result.verdict))
            }
            (Self::Log(last, counted), Event::Progress { done, total }) => {
                if let Some(mut last) = last.lock().ok().filter(|last| last.elapsed() >= LOG_EVERY) {
                    *last = Instant::now();
                    writeln!(std::io::stderr(), "{done} of {total} {counted}").ok();
                }
            }
            (Self::Log(..), Event::Finished(_)) => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Self::Bar(bar) = self {
            bar.finish_and_clear();
        }
    }
}
