//! `ojgrade man`.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory};

use super::Cli;
use crate::analyse::Standing;
use crate::model::Result;
use crate::report;

/// Print the manual page, which covers every command
#[derive(Args)]
#[command(after_help = "Examples:\n  ojgrade man | man -l -\n  ojgrade man > ~/.local/share/man/man1/ojgrade.1")]
pub struct Man {}

impl Man {
    pub fn execute(self) -> Result<Standing> {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let page = clap_mangen::Man::new(root.clone());
        report::print(|out| {
            page.render_title(out)?;
            page.render_name_section(out)?;
            page.render_synopsis_section(out)?;
            page.render_options_section(out)?;
            examples(&root, out)?;
            root.get_subcommands().try_for_each(|command| section(command, out))
        })?;
        Ok(Standing::Yes)
    }
}

/// One section for a command, in which the sections of its own page become subsections.
fn section(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render_description_section(&mut text)?;
    page.render_synopsis_section(&mut text)?;
    page.render_options_section(&mut text)?;
    writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or_default().to_uppercase())?;
    out.write_all(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").as_bytes())?;
    examples(command, out)?;
    command.get_subcommands().try_for_each(|command| section(command, out))
}

/// Unfilled, so that each example keeps its line.
fn examples(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, ".PP\n.nf")?;
    for line in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines() {
        writeln!(out, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"))?;
    }
    writeln!(out, ".fi")
}
