//! The manual page and the completion scripts, which are made from the flags.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;

use crate::analyse::Standing;
use crate::model::Result;
use crate::report;

pub fn completions(shell: Shell, mut root: Command) -> Result<Standing> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, "ojgrade", &mut script);
    report::print(|out| out.write_all(&script)).map(|()| Standing::Yes)
}

pub fn man(root: Command) -> Result<Standing> {
    let mut root = root.disable_help_subcommand(true);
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
