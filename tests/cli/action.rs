//! The GitHub Action. Its shell steps really run, and folders stand in for GitHub's caches, artifacts and releases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::lab::{BINARY, CHECKOUT, Lab, Ran, lacks_tool};

const RIGHT: &str = "read a b; echo $((a + b))";

struct GitHub {
    lab: Lab,
    /// The keys of the saved caches, the latest last.
    caches: Vec<String>,
    branch: &'static str,
    /// What follows the `@` where the action is used.
    version: &'static str,
    jobs: usize,
}

/// The values that an expression can name.
struct Context(BTreeMap<String, String>);

impl Context {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn fill(&self, text: &Value) -> String {
        let expression = Regex::new(r"\$\{\{ (\S+) \}\}").unwrap();
        let value = |found: &Captures<'_>| self.get(&found[1]).to_owned();
        expression.replace_all(text.as_str().unwrap_or_default(), value).into_owned()
    }

    fn holds(&self, condition: &str) -> bool {
        let [name, relation, value] = condition.split(' ').collect::<Vec<_>>()[..] else { panic!("{condition}") };
        (self.get(name) == value.trim_matches('\'')) == (relation == "==")
    }
}

impl GitHub {
    /// Its `cargo` notes each call, and installs the binary that is being tested.
    fn new() -> Self {
        let lab = Lab::with_sum();
        let cargo = format!(r#"echo >>"$GITHUB_WORKSPACE/.installs"; mkdir -p "$6/bin"; ln -s '{BINARY}' "$6/bin""#);
        lab.script(".bin/cargo", &cargo).script("reference/sum/right.sh", RIGHT);
        Self { lab, caches: Vec::new(), branch: "main", version: "main", jobs: 0 }
    }

    /// One job on a fresh machine. Its log is the standard output, and its summary the standard error.
    fn job(&mut self, inputs: &[(&str, &str)]) -> Ran {
        let action = fs::read_to_string(Path::new(CHECKOUT).join("action.yml")).unwrap();
        let action: Value = serde_saphyr::from_str(&action).unwrap();
        let defaults = action["inputs"].as_object().unwrap().iter();
        let defaults = defaults.map(|(name, input)| (name.as_str(), input["default"].as_str().unwrap()));
        let inputs =
            defaults.chain(inputs.iter().copied()).map(|(name, value)| (format!("inputs.{name}"), value.into()));
        let mut context = Context(inputs.collect());
        context.0.insert("github.event.repository.default_branch".into(), "main".into());
        context.0.insert("github.action_repository".into(), "owner/ojgrade".into());
        context.0.insert("github.action_ref".into(), self.version.into());
        self.jobs += 1;
        fs::remove_dir_all(self.lab.path(".runner")).ok();
        self.lab.write(".runner/summary", "");

        let mut job = Ran { code: 0, stdout: String::new(), stderr: String::new() };
        for step in action["runs"]["steps"].as_array().unwrap() {
            let condition = step["if"].as_str();
            let always = condition.and_then(|condition| condition.strip_prefix("always() && "));
            if (job.code != 0 && always.is_none()) || always.or(condition).is_some_and(|own| !context.holds(own)) {
                continue;
            }
            if let Some(action) = step["uses"].as_str() {
                self.service(action, |key| context.fill(&step["with"][key]));
            } else {
                let ran = self.shell(step, &mut context);
                (job.code, job.stdout) = (ran.code, job.stdout + &ran.stdout + &ran.stderr);
            }
        }
        Ran { stderr: self.lab.read(".runner/summary"), ..job }
    }

    fn shell(&self, step: &Value, context: &mut Context) -> Ran {
        let (lab, script) = (&self.lab, step["run"].as_str().unwrap());
        assert!(!script.contains("${{"), "an expression is pasted into {script}");
        lab.write(".runner/output", "");
        let mut command = lab.command_of("bash", &["-eo", "pipefail", "-c", script]);
        let places = [("OUTPUT", ".runner/output"), ("PATH", ".runner/path"), ("STEP_SUMMARY", ".runner/summary")];
        command
            .envs(places.map(|(name, place)| (format!("GITHUB_{name}"), lab.path(place))))
            .envs([("GITHUB_WORKSPACE", lab.path("")), ("RUNNER_TEMP", lab.path(".runner/temp files"))])
            .envs([("GITHUB_ACTIONS", "true"), ("GITHUB_ACTION_PATH", CHECKOUT), ("GITHUB_EVENT_NAME", "push")])
            .envs([("GITHUB_RUN_ID", self.jobs.to_string()), ("GITHUB_RUN_ATTEMPT", "1".into())])
            .env("GITHUB_SERVER_URL", format!("file://{}", lab.path(".server").display()))
            .env("GITHUB_REF", format!("refs/heads/{}", self.branch))
            .env("PATH", format!("{}:{}", lab.path(".bin").display(), std::env::var("PATH").unwrap()))
            .envs(step["env"].as_object().unwrap().iter().map(|(name, value)| (name, context.fill(value))));
        let ran = Ran::of(&mut command);
        for (name, value) in lab.read(".runner/output").lines().map(|line| line.split_once('=').unwrap()) {
            context.0.insert(format!("steps.{}.outputs.{name}", step["id"].as_str().unwrap()), value.into());
        }
        ran
    }

    fn service(&mut self, action: &str, with: impl Fn(&str) -> String) {
        let copy = |from: &str, to: &str| {
            let script = r#"mkdir -p "$1" && cp -a "$0/." "$1""#;
            Ran::of(&mut self.lab.command_of("sh", &["-c", script, from, to])).exits(0);
        };
        match action.split_once('@').unwrap().0 {
            "actions/cache/save" => {
                copy(&with("path"), &format!(".caches/{}", with("key")));
                self.caches.push(with("key"));
            }
            "actions/cache/restore" => {
                let start = Some(with("restore-keys")).filter(|start| !start.is_empty()).unwrap_or(with("key"));
                if let Some(key) = self.caches.iter().rfind(|key| key.starts_with(&start)) {
                    copy(&format!(".caches/{key}"), &with("path"));
                }
            }
            "actions/upload-artifact" => copy(&with("path"), &format!(".artifacts/{}", with("name"))),
            "actions/download-artifact" => {
                let all = fs::read_dir(self.lab.path(".artifacts")).into_iter().flatten();
                let names = all.map(|entry| entry.unwrap().file_name().into_string().unwrap());
                for name in names.filter(|name| name.starts_with(with("pattern").trim_end_matches('*'))) {
                    copy(&format!(".artifacts/{name}"), &format!("{}/{name}", with("path")));
                }
            }
            other => panic!("nothing stands in for {other}"),
        }
    }
}

#[test]
fn a_first_run_works_a_red_one_is_kept_and_a_regression_stays_red() {
    let mut github = GitHub::new();
    let inputs = [("arguments", "--max-slowdown 1000 --no-explain")];
    github.lab.script("reference/sum/three.sh", "echo 3");
    github.branch = "topic";
    github.job(&inputs).exits(1).says(&["::error file=reference/sum/three.sh", "no baseline yet"]);
    assert!(!github.lab.read(".artifacts/ojgrade/results.json").contains(r#""cached": true"#));
    github.branch = "main";
    github.job(&inputs).exits(1).says(&["## ojgrade verify: failed", "no baseline yet"]);
    assert!(github.lab.read(".artifacts/ojgrade/results.json").contains(r#""cached": true"#));
    github.job(&inputs).exits(0).says(&["## ojgrade verify: passed", "::warning file=reference/sum/three.sh"]);
    assert!(!github.lab.read(".artifacts/ojgrade/junit.xml").contains("<failure"));

    github.lab.script("reference/sum/three.sh", "echo 4");
    for _ in 0..2 {
        github.job(&inputs).exits(1).says(&["**regressed**"]);
    }
    assert_eq!(github.lab.read(".installs"), "\n");
}

#[test]
fn shards_share_one_install_and_leave_the_verdict_to_the_merge() {
    let mut github = GitHub::new();
    github.lab.script("reference/sum/three.sh", "echo 3");
    github.job(&[("command", "install")]).exits(0);
    github.job(&[("command", "report")]).exits(2).says(&["no shard has left results"]);
    for shard in ["1/2", "2/2"] {
        assert!(!github.job(&[("shard", shard)]).exits(0).stdout.contains("::error"));
    }
    github.job(&[("command", "report")]).exits(1).says(&["## ojgrade verify: failed", "::error file="]);
    assert_eq!(github.lab.read(".installs"), "\n");
}

#[test]
fn a_releases_tag_downloads_its_binary_and_checks_it() {
    if lacks_tool("curl") {
        return;
    }
    let mut github = GitHub { version: concat!("v", env!("CARGO_PKG_VERSION")), ..GitHub::new() };
    let afresh = |github: &mut GitHub, command| {
        github.caches.clear();
        github.job(&[("command", command)])
    };
    afresh(&mut github, "install").exits(0).says(&["built from source"]);

    let release = format!(".server/owner/ojgrade/releases/download/{}", github.version);
    let binary = format!("{release}/ojgrade-{}-linux", std::env::consts::ARCH);
    github.lab.script(&binary, &format!(r#"exec '{BINARY}' "$@""#));
    Ran::of(&mut github.lab.command_of("sh", &["-c", r#"cd "$0" && sha256sum ojgrade-* >SHA256SUMS"#, &release]));
    afresh(&mut github, "verify").exits(0).says(&["## ojgrade verify: passed"]);
    github.lab.script(&binary, "true");
    afresh(&mut github, "verify").exits(2).says(&["does not match its SHA256SUMS"]);
    assert_eq!(github.lab.read(".installs"), "\n");
}

#[test]
fn inputs_stay_text() {
    let mut github = GitHub::new();
    github.lab.case("a $(b)/cases/sum/1", "1 2\n", "3\n").script("a $(b)/$(touch made); *.sh", RIGHT);
    let inputs = [("command", "run"), ("working-directory", "a $(b)"), ("arguments", "'$(touch made); *.sh'\r\n-j 1")];
    github.job(&inputs).exits(0).says(&["## ojgrade run: passed"]);
    assert!(!github.lab.path("a $(b)/made").exists());
    for input in [("command", "x; y"), ("shard", "1/2\nhome=/"), ("name", "../a"), ("arguments", "'open")] {
        github.job(&[input]).exits(2).says(&[&format!("the input '{}'", input.0)]);
    }
    github.job(&[("arguments", "--no-such-flag")]).exits(2).says(&["no results", "status 2"]);
}
