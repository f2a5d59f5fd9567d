//! What `-h` shows, and what `--help` shows first.

use clap::{Arg, Command};

/// The flags that most users of a command need, in the order shown. A command that is not here has few flags.
const COMMON: &[(&str, &[&str])] = &[
    ("run", &["cases", "problem", "case", "input", "watch", "fix", "debug", "time-limit", "verbose"]),
    ("grade", &["cases", "roster", "dry-run", "csv", "html", "gradebook", "json", "marks", "fix"]),
    ("verify", &["cases", "problem", "baseline", "json", "junit", "skip-unavailable"]),
    ("stress", &["cases", "problem", "reference", "generator", "checker", "budget", "add"]),
    ("strengthen", &["cases", "problem", "save", "add"]),
    ("grammar", &["cases", "problem"]),
    ("answers", &["cases", "problem", "reference", "overwrite"]),
    ("report", &["roster", "marks", "csv", "html", "gradebook", "junit", "baseline"]),
    ("list", &["cases", "problem", "verbose"]),
    ("inspect", &["cases", "problem", "student", "roster"]),
    ("kit", &["cases", "problem", "with-checker"]),
];

/// Moves each command's common flags to the top of its help, and leaves the others out of `-h`.
pub fn arranged(root: Command) -> Command {
    root.mut_subcommands(|command| match COMMON.iter().find(|(name, _)| *name == command.get_name()) {
        Some((_, common)) => command.mut_args(|flag| placed(flag, common)),
        None => command,
    })
}

fn placed(flag: Arg, common: &[&str]) -> Arg {
    let Some(long) = flag.get_long() else { return flag };
    match common.iter().position(|name| *name == long) {
        Some(place) => flag.help_heading(None).display_order(place),
        None if flag.get_help_heading().is_none() => flag.help_heading("More options").hide_short_help(true),
        None => flag.hide_short_help(true),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_short_help_has_the_common_flags_and_no_others() {
        let mut root = super::arranged(super::super::Cli::command());
        let flag = regex::Regex::new(r"(?m)^  (?:-\w,|   ) --([\w-]+)").unwrap();
        for (name, common) in super::COMMON {
            let help = root.find_subcommand_mut(name).unwrap().render_help().to_string();
            let shown: Vec<&str> = flag.captures_iter(&help).map(|found| found.extract::<1>().1[0]).collect();
            assert_eq!(shown, [*common, &["help"]].concat());
        }
    }
}
