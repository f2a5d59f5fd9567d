//! `ojgrade completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::analyse::Standing;
use crate::model::Result;
use crate::report;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(
    after_help = "Examples:\n  source <(ojgrade completions bash)\n  ojgrade completions fish > ~/.config/fish/completions/ojgrade.fish"
)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Standing> {
        // The generator panics if a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ojgrade", &mut script);
        report::print(|out| out.write_all(&script)).map(|()| Standing::Yes)
    }
}
