//! Times contenders in turn, round after round, so that a busy moment of the machine hits them all.

use std::sync::LazyLock;
use std::time::Instant;

/// The rounds of work that takes many seconds.
pub const FEW_ROUNDS: usize = 3;
/// The rounds of work that takes a minute, and is a sum over many students already.
pub const ONE_ROUND: usize = 1;

type Run<'a> = Box<dyn Fn() + 'a>;

pub struct Race<'a> {
    title: String,
    rounds: usize,
    /// Each with its name, and the most rounds that it runs in.
    contenders: Vec<(&'static str, usize, Run<'a>)>,
    warm_up: Option<Box<dyn Fn(usize) + 'a>>,
    /// Gives seconds.
    clock: fn() -> f64,
}

impl<'a> Race<'a> {
    pub fn new(title: impl Into<String>, rounds: usize) -> Self {
        Self { title: title.into(), rounds, contenders: Vec::new(), warm_up: None, clock: wall_time }
    }

    pub fn with(mut self, name: &'static str, run: impl Fn() + 'a) -> Self {
        self.contenders.push((name, usize::MAX, Box::new(run)));
        self
    }

    /// Counts the CPU time of all that a contender starts, which other work on the machine disturbs less.
    pub fn in_cpu_time(self) -> Self {
        Self { clock: cpu_time_of_children, ..self }
    }

    /// Runs, untimed, before each run. It is told the contender's place.
    pub fn warmed_by(self, warm_up: impl Fn(usize) + 'a) -> Self {
        Self { warm_up: Some(Box::new(warm_up)), ..self }
    }

    /// A slow contender, which runs in the first rounds only, if it is installed.
    pub fn with_peer(mut self, name: &'static str, run: Option<impl Fn() + 'a>) -> Self {
        self.contenders.extend(run.map(|run| (name, FEW_ROUNDS, Box::new(run) as Run<'a>)));
        self
    }

    /// Prints and returns the median seconds of each. Ratios are to the first.
    pub fn run(self) -> Vec<f64> {
        // Writing the workload out to disk must not fall into anybody's time.
        rustix::fs::sync();
        let mut times = vec![Vec::new(); self.contenders.len()];
        for round in 0..self.rounds {
            for (place, (_, _, run)) in self.contenders.iter().enumerate().filter(|(_, (_, most, _))| round < *most) {
                self.warm_up.iter().for_each(|warm_up| warm_up(place));
                let started = (self.clock)();
                run();
                times[place].push((self.clock)() - started);
            }
        }
        println!("\n{}", self.title);
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        let medians: Vec<f64> = times.iter().map(|times| times[times.len() / 2]).collect();
        for ((name, ..), median) in self.contenders.iter().zip(&medians) {
            println!("  {name:<28} {:>10.1} ms {:>8.2} x", median * 1e3, median / medians[0]);
        }
        medians
    }
}

fn wall_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// Of the processes that have been waited for, with their own children.
fn cpu_time_of_children() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let ticks =
        stat.rsplit(") ").next().unwrap().split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap());
    ticks.sum::<f64>() / 100.0
}

pub fn at_most(what: &str, value: f64, target: f64) {
    println!("  {what}: {value:.2}, target at most {target}: {}", if value <= target { "met" } else { "MISSED" });
}

pub fn at_least(what: &str, value: f64, target: f64) {
    println!("  {what}: {value:.2}, target at least {target}: {}", if value >= target { "met" } else { "MISSED" });
}
