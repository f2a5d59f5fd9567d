//! The commands, and the flags that are their own.

use std::path::PathBuf;

use clap::Subcommand;
use clap_complete::Shell;

use super::flags::{EngineFlags, GradebookFlags, JudgingFlags, ProblemFlags, ReportFlags};
use crate::app::init::Kind;
use crate::model::Millis;

#[derive(Subcommand)]
pub enum Command {
    /// Judge programs, and show diffs and timings
    #[command(
        after_help = "Examples:\n  ojgrade run tetris.cpp\n  ojgrade run Main.java --cases tests --time-limit 2s\n  ojgrade run a.cpp --input in.txt --flag -DLOCAL --debug\n  ojgrade run tetris.cpp --watch\n  ojgrade run -c 'python3 solve.py --fast' -p pinball"
    )]
    Run {
        /// Source files, folders of sources, executables or #! scripts
        #[arg(value_name = "PROGRAM", required_unless_present = "command")]
        programs: Vec<PathBuf>,
        /// Judge this shell command, in the current folder, with limits but unconfined
        #[arg(short, long, value_name = "CMD")]
        command: Option<String>,
        /// Run on this input alone, or `-` for standard input, and show what is printed; a reference's output is compared
        #[arg(short, long, value_name = "FILE", conflicts_with_all = [
            "case_globs", "shard", "slurm", "baseline", "junit", "markdown", "csv", "html", "gradescope",
        ])]
        input: Option<PathBuf>,
        /// Judge again whenever a program, a case or a setting is saved, the last failures first
        #[arg(long, conflicts_with_all = ["shard", "slurm"])]
        watch: bool,
        #[command(flatten)]
        judging: JudgingFlags,
    },
    /// Grade a class, and show the class table
    #[command(
        after_help = "Examples:\n  ojgrade grade examples/class\n  ojgrade grade submissions.zip --roster roster.csv --csv grades.csv --html report"
    )]
    Grade {
        /// An LMS's download, or a folder or archive with one subfolder or file for each student
        class: PathBuf,
        /// Show who and what was matched; run nothing and write no report
        #[arg(long)]
        dry_run: bool,
        /// Write each student's own judged files into a folder of theirs, as JPlag, MOSS and Dolos take them
        #[arg(long, value_name = "DIR", conflicts_with_all = ["dry_run", "shard"])]
        sources: Option<PathBuf>,
        #[command(flatten)]
        gradebook: GradebookFlags,
        #[command(flatten)]
        judging: JudgingFlags,
    },
    /// Read, comment and mark a graded class in your browser
    #[command(
        after_help = "Examples:\n  ojgrade mark results.json\n  ojgrade mark results.json --marks marks --as ta1 --anonymous"
    )]
    Mark {
        /// Written by `grade --json`
        results: PathBuf,
        /// The marks file, or a folder of them [default: those of the grading, else marks.csv]
        #[arg(long, value_name = "CSV")]
        marks: Option<PathBuf>,
        /// Canvas's gradebook export or Moodle's grading worksheet, to fill in at the end
        #[arg(long, value_name = "CSV")]
        roster: Option<PathBuf>,
        /// Show no student's name or id, and mix their order
        #[arg(long)]
        anonymous: bool,
        /// Listen on this port of 127.0.0.1 [default: any free one]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Mark as one of a team, into NAME.csv in the folder of marks
        #[arg(id = "as", long, value_name = "NAME")]
        marker: Option<String>,
    },
    /// Check your own solutions: the correct ones pass every case, and the known-bad ones fail
    #[command(after_help = "Examples:\n  ojgrade verify\n  ojgrade verify --cases solutions --skip-unavailable")]
    Verify {
        #[command(flatten)]
        judging: JudgingFlags,
        /// Count a solver whose toolchain is not installed as SKIP, not as JE
        #[arg(long, help_heading = "Running")]
        skip_unavailable: bool,
    },
    /// Search for an input on which a program fails, and shrink it to the smallest valid one
    #[command(
        after_help = "Examples:\n  ojgrade stress Main.java -p tetris\n  ojgrade stress a.cpp --reference brute.py --generator gen.py\n  ojgrade stress tetris.cpp --from big.in --save found"
    )]
    Stress {
        /// A source file, a folder of sources, an executable or a #! script
        program: PathBuf,
        /// A program that prints an input, called with SEED SIZE. With --reference or --checker, no folder of cases is needed
        #[arg(long, value_name = "PROGRAM")]
        generator: Option<PathBuf>,
        /// Search again whenever a program or a setting is saved
        #[arg(long, conflicts_with = "add")]
        watch: bool,
        /// The same seed finds the same input, at any -j
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        /// The most inputs to generate
        #[arg(long, value_name = "N", default_value_t = 3000)]
        tries: u64,
        /// The most time for searching, and again for shrinking
        #[arg(long, value_name = "TIME", default_value = "20s")]
        budget: Millis,
        /// Shrink this input instead of searching
        #[arg(long, value_name = "INPUT")]
        from: Option<PathBuf>,
        /// Write counterexample.in and counterexample.out into this folder
        #[arg(long, value_name = "DIR")]
        save: Option<PathBuf>,
        /// Make the input a new case of the problem
        #[arg(long)]
        add: bool,
        /// Write what was found as JSON; `-` is standard output
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        #[command(flatten)]
        problems: ProblemFlags,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Find wrong programs that the cases let through, and the fewest new cases that catch them
    #[command(
        after_help = "Examples:\n  ojgrade strengthen -p tetris\n  ojgrade strengthen submissions.zip --save new-cases"
    )]
    Strengthen {
        /// Students' work, as for `grade`. What passes is searched too, besides mutants of the reference
        class: Option<PathBuf>,
        /// The same seed finds the same cases, at any -j
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        /// The most inputs to generate
        #[arg(long, value_name = "N", default_value_t = 500)]
        tries: u64,
        /// The most time for each stage: the mutants, the search, and the choice of cases
        #[arg(long, value_name = "TIME", default_value = "120s")]
        budget: Millis,
        /// Write the new cases into this folder, as N.in and N.out
        #[arg(long, value_name = "DIR")]
        save: Option<PathBuf>,
        /// Make them cases of the problem
        #[arg(long)]
        add: bool,
        /// Write what was found as JSON; `-` is standard output
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        /// List every student, and the mutants that no input tells from the reference
        #[arg(short, long)]
        verbose: bool,
        #[command(flatten)]
        problems: ProblemFlags,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Print the grammar that a problem's inputs seem to follow
    #[command(after_help = "Examples:\n  ojgrade grammar -p tetris\n  ojgrade grammar --cases tests > input.ctd")]
    Grammar {
        #[command(flatten)]
        problems: ProblemFlags,
    },
    /// Write the missing answer files, from your reference solution
    #[command(
        after_help = "Examples:\n  ojgrade answers\n  ojgrade answers -p tetris --reference fixed.cpp --overwrite"
    )]
    Answers {
        /// Also replace stored answers that differ from the reference's output
        #[arg(long)]
        overwrite: bool,
        /// Write what was done as JSON; `-` is standard output
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        #[command(flatten)]
        problems: ProblemFlags,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Make any report again from saved results, or merge the parts of a split run
    #[command(
        after_help = "Examples:\n  ojgrade report shard-*.json --json all.json --junit all.xml\n  ojgrade report new.json --baseline old.json"
    )]
    Report {
        /// Files written by --json: one whole run, or all of its shards
        #[arg(value_name = "RESULTS", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        gradebook: GradebookFlags,
        #[command(flatten)]
        reports: ReportFlags,
    },
    /// Show problems, cases and limits, and where each setting came from
    #[command(after_help = "Examples:\n  ojgrade list\n  ojgrade list --cases contest -p tetris -v")]
    List {
        /// Show every case
        #[arg(short, long)]
        verbose: bool,
        /// Write the list as JSON; `-` is standard output
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        #[command(flatten)]
        problems: ProblemFlags,
    },
    /// Show which files are built and why, those that are left out, and the exact commands; run no case
    #[command(after_help = "Examples:\n  ojgrade inspect src/main.c\n  ojgrade inspect submissions.zip --student s07")]
    Inspect {
        /// A program as for `run` or, with --student, a class as for `grade`
        #[arg(value_name = "PROGRAM|CLASS")]
        path: PathBuf,
        /// Show this student's work
        #[arg(long, value_name = "ID")]
        student: Option<String>,
        /// The class list, if the class was graded with one
        #[arg(long, value_name = "CSV", requires = "student")]
        roster: Option<PathBuf>,
        /// The marks, whose extensions decide which attempt is on time
        #[arg(long, value_name = "CSV", requires = "student")]
        marks: Option<PathBuf>,
        #[command(flatten)]
        problems: ProblemFlags,
    },
    /// Write what students may have, so that they can run the public cases and the checks themselves
    #[command(after_help = "Examples:\n  ojgrade kit handout\n  ojgrade kit handout -p maze --with-checker")]
    Kit {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Hand out the checker or the interactor too
        #[arg(long)]
        with_checker: bool,
        #[command(flatten)]
        problems: ProblemFlags,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Write a working assignment to start from
    #[command(
        after_help = "Examples:\n  ojgrade init homework3\n  ojgrade init --kind pytest lab4\n  ojgrade init --demo demo"
    )]
    Init {
        /// The folder to write into. No file in it is ever replaced
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The kind of assignment to start from
        #[arg(long, value_enum, default_value_t, conflicts_with = "demo")]
        kind: Kind,
        /// Write the bundled problems, the example class and the tutorial's course instead
        #[arg(long)]
        demo: bool,
    },
    /// Receive problems from the browser extension Competitive Companion, and write a folder for each
    #[command(after_help = "Examples:\n  ojgrade listen\n  ojgrade listen round-1 --port 27121")]
    Listen {
        /// Where the problems' folders go. None that is there is ever changed
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
        /// Listen on this port of 127.0.0.1. The extension sends to the default unasked
        #[arg(long, value_name = "N", default_value_t = 10043)]
        port: u16,
    },
    /// Show the toolchains and the confinement that this machine has, with fixes
    #[command(after_help = "Example:\n  ojgrade doctor")]
    Doctor {
        /// Read the languages from this file in place of the nearby ojgrade.toml
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Show or empty the cache of builds and results
    #[command(
        after_help = "Examples:\n  ojgrade cache info\n  ojgrade cache clean\n\nOJGRADE_CACHE_DIR moves the cache, and OJGRADE_CACHE_LIMIT bounds it (4GiB)."
    )]
    Cache {
        #[command(subcommand)]
        action: CacheAction,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Examples:\n  source <(ojgrade completions bash)\n  ojgrade completions fish > ~/.config/fish/completions/ojgrade.fish"
    )]
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
    /// Print the manual page, which covers every command
    #[command(after_help = "Examples:\n  ojgrade man | man -l -\n  ojgrade man > ~/.local/share/man/man1/ojgrade.1")]
    Man,
}

#[derive(Subcommand)]
pub enum CacheAction {
    /// Show where the cache is, and what it holds
    #[command(after_help = "Example:\n  ojgrade cache info")]
    Info,
    /// Remove everything from it
    #[command(after_help = "Example:\n  ojgrade cache clean")]
    Clean,
}
