//! What a grammar does with the values that it reads: which are counts, which must differ, and which end a loop.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::syntax::{Action, Command, CommandId, Expr, Extent, Name, Test};
use super::value::{Operator, Value};

#[derive(Default)]
pub struct Roles {
    /// The commands that read a count, each with how deep the loops after it go.
    pub counts: HashMap<CommandId, u32>,
    pub unique: HashSet<CommandId>,
    /// By the `WHILE` that each one ends.
    pub sentinels: HashMap<CommandId, Sentinel>,
}

/// Values in the data that end a loop, such as a last line `0 0`.
pub struct Sentinel {
    /// The commands in the loop that read them, each with the constant that its value is compared with.
    pub marks: BTreeMap<CommandId, Option<Value>>,
    pub names: HashSet<Name>,
    /// The command before the loop that reads the first of them for the first round.
    pub lead: Option<CommandId>,
}

impl Roles {
    pub fn of(commands: &[Command]) -> Self {
        let mut survey = Survey::default();
        survey.block(commands);
        survey.roles
    }
}

#[derive(Default)]
struct Survey {
    roles: Roles,
    counting_names: HashSet<Name>,
    unique_names: HashSet<Name>,
}

/// Variables that tests look at, each with a constant that it is compared with.
type Tested = HashMap<Name, Option<Value>>;

impl Survey {
    /// Goes backwards, so that a variable's use is seen before it is read. Returns how deep the loops go.
    fn block(&mut self, commands: &[Command]) -> u32 {
        let mut deepest = 0;
        for (place, command) in commands.iter().enumerate().rev() {
            let inner = command.blocks().iter().map(|block| self.block(block)).max().unwrap_or(0);
            let mut counts = Vec::new();
            match &command.action {
                Action::Loop(repetition) => {
                    repetition.extent.each_variable(&mut |variable| counts.push(variable.name));
                    if let Extent::While(test) = &repetition.extent {
                        let sentinel = self.sentinel(test, &commands[..place], command, &commands[place + 1..], inner);
                        // A loop that only computes, as in finding a tree's root, makes the input no longer.
                        let reads = holds_any(command, &Command::takes_data);
                        counts.retain(|name| reads && !sentinel.as_ref().is_some_and(|own| own.names.contains(name)));
                        self.roles.sentinels.extend(sentinel.map(|sentinel| (command.id, sentinel)));
                    }
                }
                Action::Text { length: Some(length), .. } => {
                    length.each_variable(&mut |variable| counts.push(variable.name))
                }
                Action::Set(assignments) => {
                    let counting =
                        assignments.iter().filter(|(variable, _)| self.counting_names.contains(&variable.name));
                    counting.for_each(|(_, expr)| expr.each_variable(&mut |variable| counts.push(variable.name)));
                }
                Action::Assert(test) => test.each_leaf(&mut |leaf| match leaf {
                    Test::Unique(names) => self.unique_names.extend(names),
                    Test::InArray(_, name) => self.unique_names.extend([name]),
                    _ => {}
                }),
                Action::Integer(_, Some(variable)) => {
                    if self.counting_names.contains(&variable.name) {
                        self.roles.counts.insert(command.id, deepest.max(1));
                    }
                    self.roles.unique.extend(self.unique_names.contains(&variable.name).then_some(command.id));
                }
                _ => {}
            }
            self.counting_names.extend(counts);
            deepest = deepest.max(
                inner + u32::from(matches!(command.action, Action::Loop(_) | Action::Text { length: Some(_), .. })),
            );
        }
        deepest
    }

    /// The values that the loop `whole` reads and that decide its end: by its test, by an assertion right after it,
    /// through a variable that one of those looks at, or by demanding the end of the input. `depth` is that of the loops in it.
    fn sentinel(
        &mut self,
        test: &Test,
        before: &[Command],
        whole: &Command,
        after: &[Command],
        depth: u32,
    ) -> Option<Sentinel> {
        let mut tested = Tested::new();
        note(test, &mut tested);
        for command in after {
            let Action::Assert(demand) = &command.action else { break };
            demand.each_leaf(&mut |leaf| {
                if matches!(leaf, Test::Compare([std::cmp::Ordering::Equal], _)) {
                    note(leaf, &mut tested);
                }
            });
        }
        let direct: HashSet<Name> = tested.keys().copied().collect();
        let may_end_it = |command: &Command| match &command.action {
            Action::Set(assignments) => assignments.iter().any(|(variable, _)| direct.contains(&variable.name)),
            Action::End | Action::Assert(Test::AtEnd) => true,
            _ => false,
        };
        whole.each_inside(&mut |command| match &command.action {
            Action::If(test, _) if holds_any(command, &may_end_it) => note(test, &mut tested),
            Action::Set(assignments) => {
                for (variable, expr) in assignments.iter().filter(|(variable, _)| direct.contains(&variable.name)) {
                    if let Expr::Variable(source) = expr {
                        let mark = tested.get(&variable.name).cloned().flatten();
                        tested.entry(source.name).or_insert(mark);
                    }
                }
            }
            _ => {}
        });

        let (mut marks, mut names) = (BTreeMap::new(), Vec::new());
        whole.each_inside(&mut |command| {
            let Some((&name, mark)) = command.reads_into().and_then(|name| tested.get_key_value(&name)) else { return };
            marks.insert(command.id, mark.clone());
            names.push(name);
            // A count that ends one round serves the next, which going backwards does not show.
            if self.counting_names.contains(&name) && matches!(command.action, Action::Integer(..)) {
                self.roles.counts.entry(command.id).or_insert(depth.max(1));
            }
        });
        let first = *names.first()?;
        let lead = before.iter().rev().find(|command| command.reads_into() == Some(first)).map(|command| command.id);
        Some(Sentinel { marks, names: names.into_iter().collect(), lead })
    }
}

fn note(test: &Test, tested: &mut Tested) {
    test.each_leaf(&mut |leaf| {
        let Test::Compare(_, [left, right]) = leaf else { return };
        for (side, other) in [(left, right), (right, left)] {
            side.each_variable(&mut |variable| {
                let mark = tested.entry(variable.name).or_default();
                if mark.is_none() && matches!(side, Expr::Variable(_)) {
                    *mark = constant(other);
                }
            });
        }
    });
}

/// No arithmetic is done here, where no limit of steps would hold it.
fn constant(expr: &Expr) -> Option<Value> {
    match expr {
        Expr::Literal(value) => Some(value.clone()),
        Expr::Negate(inner) => Value::Small(0).apply(Operator::Subtract, &constant(inner)?).ok(),
        _ => None,
    }
}

fn holds_any(command: &Command, is_sought: &impl Fn(&Command) -> bool) -> bool {
    let mut found = false;
    command.each_inside(&mut |inner| found |= is_sought(inner));
    found
}
