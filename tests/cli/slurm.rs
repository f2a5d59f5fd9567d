//! `--slurm`, on a real Slurm of one node.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::lab::{CHECKOUT, Lab, Ran, column, eventually, find_tool, lacks};

const SUM: &str = "read a b; echo $((a + b))";

/// Holds the path of its configuration.
struct Cluster(String);

impl Cluster {
    fn script(action: &str) -> Command {
        let mut command = Command::new(format!("{CHECKOUT}/.ci/slurm"));
        command.arg(action);
        command
    }

    fn start() -> Self {
        Self(Ran::of(&mut Self::script("start")).exits(0).stdout.trim().to_owned())
    }

    fn command(&self, lab: &Lab, arguments: &[&str]) -> Command {
        let mut command = lab.command(arguments);
        command.args(["--json", "-"]).env("SLURM_CONF", &self.0);
        command
    }

    fn judge(&self, lab: &Lab, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(lab, arguments))
    }

    fn ask(&self, program: &str, arguments: &[&str]) -> String {
        Ran::of(Command::new(program).args(arguments).env("SLURM_CONF", &self.0)).exits(0).stdout
    }

    /// The lab's tasks that are in the queue, as `JOB_INDEX`.
    fn tasks(&self, lab: &Lab) -> Vec<String> {
        let (all, here) = (self.ask("squeue", &["-hr", "-o", "%i %Z"]), lab.path("").canonicalize().unwrap());
        let tasks = all.lines().filter_map(|line| line.split_once(' '));
        tasks.filter(|(_, folder)| here == std::path::Path::new(folder)).map(|(task, _)| task.to_owned()).collect()
    }

    /// Returns once the first shard is in and the second is held at the gate.
    fn start_held(&self, lab: &Lab) -> Child {
        let child = self.command(lab, HELD).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let runs = || fs::read_to_string(lab.path("runs")).unwrap_or_default();
        eventually("one task is left", 60, || runs().lines().count() == 2 && self.tasks(lab).len() == 1);
        child
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        Self::script("stop").env("SLURM_CONF", &self.0).status().unwrap();
    }
}

fn ended(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap_or(-1), stdout, stderr }
}

const HELD: &[&str] = &["run", "sum.sh", "--slurm", "2", "--sandbox", "off", "--time-limit", "10s"];

/// Its program notes each run in `runs`, and on the second case waits up to nine seconds for the file `gate`.
fn gated_lab() -> Lab {
    let lab = Lab::with_sum();
    let wait = "for _ in $(seq 45); do [ $a = 1 ] || [ -e gate ] || sleep 0.2; done";
    lab.script(
        "sum.sh",
        &format!("cd '{}'; read a b; echo $a >>runs; {wait}; echo $((a + b))", lab.path("").display()),
    );
    lab
}

fn sorted_runs(lab: &Lab) -> String {
    let mut runs: Vec<String> = lab.read("runs").lines().map(String::from).collect();
    runs.sort();
    runs.join(" ")
}

fn without_measurements(mut value: Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|key, _| !(key.ends_with("cpu_ms") || ["wall_ms", "memory_kib"].contains(&&**key)));
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    strip(&mut value);
    value
}

fn results_equal_local_ones(cluster: &Cluster) {
    let (lab, odd) = (Lab::with_sum(), "it's $(a) %j; b.sh");
    lab.script(odd, "echo 3").script("reference/sum/right.sh", SUM).script("reference/sum/wrong_answer/3.sh", "echo 3");
    lab.script("class/s01/sum.sh", SUM).script("class/s02/sum.sh", "echo 3").script("class/s03/sum.sh", "echo 42");
    lab.case("cases/sum/twin", "1 2\n", "3\n");
    Ran::of(&mut lab.command_of("tar", &["cf", "all.tar", "class"])).exits(0);
    let commands: [(&[&str], i32, &str); 3] =
        [(&["run", odd], 1, "WA"), (&["grade", "all.tar"], 0, "AC WA WA"), (&["verify"], 0, "AC WA")];
    for (command, code, verdicts) in commands {
        let spread = cluster.judge(&lab, &[command, &["--slurm", "4"]].concat()).exits(code);
        // Its `cached` fields also show that the tasks stored nothing, as a cancelled one must not.
        let local = lab.judge(command).exits(code);
        assert_eq!(spread.verdicts(), verdicts);
        assert_eq!(without_measurements(spread.json()), without_measurements(local.json()));
        assert!(!lab.path(".ojgrade-slurm").exists());
    }
}

fn the_same_command_finishes_what_a_lost_task_left(cluster: &Cluster) {
    let lab = gated_lab();
    let grader = cluster.start_held(&lab);
    cluster.ask("scancel", &[&cluster.tasks(&lab)[0]]);
    let lost = ended(grader).exits(2).says(&["shard 2/2 (log: .ojgrade-slurm/", "2.log", "the same command again"]);
    assert_eq!(lost.json()["complete"], false);
    lab.write("gate", "");
    assert_eq!(cluster.judge(&lab, HELD).exits(0).says(&["submitted 1 of 2 shards"]).cases("verdict"), "AC AC");
    assert_eq!(sorted_runs(&lab), "1 20 20");
    assert!(!lab.path(".ojgrade-slurm").exists());
}

fn an_interrupt_cancels_and_a_changed_answer_voids_the_finished_shards(cluster: &Cluster) {
    let lab = gated_lab();
    let grader = cluster.start_held(&lab);
    let task = cluster.tasks(&lab).remove(0);
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    ended(grader).exits(130);
    eventually("it is cancelled", 60, || {
        cluster.ask("squeue", &["-h", "-tall", "-o%T", "-j", &task]).trim() == "CANCELLED"
    });
    lab.write("gate", "").write("cases/sum/1.out", "4\n");
    assert_eq!(cluster.judge(&lab, HELD).exits(1).says(&["submitted 2 of 2 shards"]).cases("verdict"), "WA AC");
}

fn a_job_that_outlived_its_command_is_waited_for(cluster: &Cluster) {
    let lab = gated_lab();
    let mut first = cluster.start_held(&lab);
    cluster.judge(&lab, HELD).exits(2).says(&["running already"]);
    first.kill().and_then(|()| first.wait()).unwrap();
    let mut command = cluster.command(&lab, HELD);
    let second = command.stdout(Stdio::piped()).stderr(File::create(lab.path("log")).unwrap()).spawn().unwrap();
    eventually("it waits", 60, || lab.read("log").contains("waiting for it"));
    lab.write("gate", "");
    let again = ended(second).exits(0);
    assert!(!lab.read("log").contains("submitted"), "{}", lab.read("log"));
    assert_eq!((again.cases("verdict"), sorted_runs(&lab)), ("AC AC".into(), "1 20".into()));
}

fn a_judge_error_is_not_kept_and_a_refusal_is_explained(cluster: &Cluster) {
    let lab = Lab::with_sum();
    lab.script("sum.sh", SUM);
    let command = ["run", "sum.sh", "--slurm", "2"];
    let refused = Ran::of(cluster.command(&lab, &command).env("SBATCH_PARTITION", "absent"));
    refused.exits(2).says(&["sbatch failed", "invalid partition", "SBATCH_PARTITION"]);
    assert!(!lab.path(".ojgrade-slurm").exists());

    // The reference cannot give the answer that the second case lacks.
    fs::remove_file(lab.path("cases/sum/2.out")).unwrap();
    lab.script("reference/sum/half.sh", "read a b; [ $a = 1 ] && echo 3");
    for submitted in ["submitted 2 of 2", "submitted 1 of 2"] {
        let ran = cluster.judge(&lab, &command).exits(2).says(&[submitted]);
        assert_eq!(column(&ran.json()["submissions"][0]["cases"], "verdict"), "AC JE");
    }
}

/// One test, since a cluster is slow to start and has to be stopped after its last use.
#[test]
#[ignore = "it starts Slurm's daemons as root; .ci/run runs it"]
fn a_real_cluster_judges_resumes_and_cancels() {
    let installed = find_tool("sbatch").and(find_tool("munge")).is_some();
    if lacks("Slurm and munge", installed) || lacks("root, to start Slurm", rustix::process::geteuid().is_root()) {
        return;
    }
    let cluster = &Cluster::start();
    std::thread::scope(|scope| {
        for story in [
            results_equal_local_ones,
            the_same_command_finishes_what_a_lost_task_left,
            an_interrupt_cancels_and_a_changed_answer_voids_the_finished_shards,
            a_job_that_outlived_its_command_is_waited_for,
            a_judge_error_is_not_kept_and_a_refusal_is_explained,
        ] {
            scope.spawn(move || story(cluster));
        }
    });
}

#[test]
fn a_machine_without_slurm_is_told_so() {
    let lab = Lab::with_sum();
    lab.script("sum.sh", SUM);
    let ran = Ran::of(lab.command(&["run", "sum.sh", "--slurm", "2"]).env("PATH", lab.path("cases")));
    ran.exits(2).says(&["needs Slurm's sbatch", "leave out --slurm"]);
    assert!(!lab.path(".ojgrade-slurm").exists());
}
