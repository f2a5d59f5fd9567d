//! Writes a layout of lines as a grammar, with what the inputs say of each value in it.

use std::collections::BTreeMap;

use super::lines::{self, Count, Cursor, Extent, Form, Part};
use super::script::{Commands, Variable, Variables, indented, literal, plus, quoted};
use super::values::{self, Around, Sample, Setting};
use super::{characters, grids, layout, numbers};

/// A place where a part stands, with the number of the run of its loop.
type Instance<'a> = (usize, Cursor<'a>);

#[derive(Default)]
struct Writer {
    variables: Variables,
    /// A place has no variable if its record is read as a list.
    scope: Vec<Option<Variable>>,
}

pub fn commands(inputs: &[&str]) -> Option<String> {
    let inputs: Vec<_> = inputs.iter().map(|input| lines::split(input)).collect();
    let starts = inputs.iter().map(|rest| Cursor { rest, scope: Vec::new() }).enumerate().collect();
    Writer::default().block(&layout::find(&inputs)?, starts, None).map(|commands| commands.text)
}

/// If the number at a place in the scope counts anything in these parts, the least that it can be.
fn counts_from(parts: &[Part], place: usize) -> Option<i64> {
    let least = |count: &Count| (count.place == place).then_some(1.max(1 - count.offset));
    let each = parts.iter().filter_map(|part| match part {
        Part::Line(Form::List { count, .. } | Form::Word(count) | Form::Phrase(count)) => least(count),
        Part::Line(_) => None,
        Part::Loop(Extent::Count(count), body) => least(count).max(counts_from(body, place)),
        Part::Loop(_, body) => counts_from(body, place),
    });
    each.max()
}

/// The words of each line from `start` on, `most` of them.
fn words<'a>(instances: &'a [Instance<'a>], start: usize, most: usize) -> impl Iterator<Item = (usize, Sample<'a>)> {
    instances.iter().enumerate().flat_map(move |(line, (list, cursor))| {
        let words = cursor.line().words.iter().skip(start).take(most);
        words.map(move |text| (line, Sample { text, list: *list, scope: &cursor.scope }))
    })
}

fn column<'a>(instances: &'a [Instance<'a>], place: usize) -> Vec<Sample<'a>> {
    words(instances, place, 1).map(|(_, sample)| sample).collect()
}

impl Writer {
    fn block(&mut self, parts: &[Part], mut instances: Vec<Instance<'_>>, around: Around<'_>) -> Option<Commands> {
        let (outer, mut commands) = (self.scope.len(), Commands::default());
        // What holds across the rounds of a loop is looked for only where each is one line.
        let around = around.filter(|_| parts.len() == 1);
        for (place, part) in parts.iter().enumerate() {
            commands.push(match part {
                Part::Line(form) => {
                    let mut line = self.line(form, &instances, &parts[place..], around)?;
                    line.text += "NEWLINE\n";
                    line
                }
                Part::Loop(extent, body) => Commands::of(self.repetition(extent, body, &instances)?),
            });
            instances.iter_mut().try_for_each(|(_, cursor)| cursor.read(part).map(drop))?;
        }
        self.scope.truncate(outer);
        Some(commands)
    }

    fn count(&self, count: Count) -> Option<String> {
        Some(plus(self.scope[count.place]?, count.offset))
    }

    fn repetition(&mut self, extent: &Extent, body: &[Part], instances: &[Instance<'_>]) -> Option<String> {
        let mut rounds = Vec::new();
        for (list, (_, cursor)) in instances.iter().enumerate() {
            cursor.clone().read_loop(extent, body, &mut |start| rounds.push((list, start.clone())))?;
        }
        let length = match extent {
            Extent::Count(count) => Some(self.count(*count)?),
            Extent::Fixed(rounds) => Some(rounds.to_string()),
            _ => None,
        };
        let round = self.variables.fresh();
        if let Extent::Sentinel(mark) = extent
            && rounds.iter().any(|(_, cursor)| cursor.line().text.get(..1) == mark.get(..1))
        {
            return self.until_value(mark, body, &rounds);
        }
        let mut inside = self.block(body, rounds, Some((round, length.as_deref())))?;
        Some(match (extent, length) {
            (_, Some(length)) => inside.looped(&format!("REPI({round}, {length})")),
            (Extent::Sentinel(mark), _) => {
                inside.after += &format!("ASSERT({round} >= {}) ", least_rounds(instances, 1));
                let opening = format!("WHILEI({round}, !MATCH({}))", quoted(mark.get(..1)?));
                format!("{}{}NEWLINE\n", inside.looped(&opening), literal(mark))
            }
            _ => {
                inside.after += &format!("ASSERT({round} >= {}) ", least_rounds(instances, 0));
                inside.looped(&format!("WHILEI({round}, !ISEOF)"))
            }
        })
    }

    /// A sentinel that cannot be told by its first character has to be read like the values.
    fn until_value(&mut self, mark: &str, body: &[Part], rounds: &[Instance<'_>]) -> Option<String> {
        matches!(body, [Part::Line(Form::Record(columns))] if columns.len() == 1).then_some(())?;
        let (samples, name) = (column(rounds, 0), self.variables.fresh());
        let (read, mark) = match values::integers(&samples).zip(mark.parse::<i64>().ok()) {
            Some((values, mark)) => {
                let (bottom, top) = numbers::widened(&values);
                let within = format!("ASSERT({name} == {mark} || ({name} >= {bottom} && {name} <= {top}))");
                (format!("INT({}, {}, {name}) {within}", bottom.min(mark), top.max(mark)), mark.to_string())
            }
            None => {
                let texts: Vec<&str> = samples.iter().map(|sample| sample.text).collect();
                let either = format!("{}|{}", characters::word(&texts, ""), characters::one_of([mark]));
                (format!("REGEX({}, {name})", quoted(&either)), quoted(mark))
            }
        };
        Some(format!("{read} NEWLINE\nWHILE({name} != {mark})\n  {read} NEWLINE\nEND\n"))
    }

    /// `parts` are this line and what follows it.
    fn line(
        &mut self,
        form: &Form,
        instances: &[Instance<'_>],
        parts: &[Part],
        around: Around<'_>,
    ) -> Option<Commands> {
        let texts: Vec<&str> = instances.iter().map(|(_, cursor)| cursor.line().text).collect();
        let has_kinds = |width: usize| {
            (3..=lines::WIDEST_HEADER).contains(&width)
                && around.is_some()
                && values::are_kinds(&column(instances, 0), &column(instances, 1))
                && values::index(&column(instances, 1)).is_some()
        };
        match form {
            Form::Record(columns) if has_kinds(columns.len()) => {
                let command = self.command(instances);
                self.scope.extend((0..form.header()).map(|_| None));
                command
            }
            Form::Record(columns) if self.is_a_list(columns.len(), instances, parts) => {
                let list = self.list(instances, 0, Some(&columns.len().to_string()), around);
                self.scope.extend((0..form.header()).map(|_| None));
                Some(list)
            }
            Form::Record(columns) => {
                let outer = self.scope.len();
                let record = self.record(columns.len(), instances, parts, around);
                self.scope.truncate(outer + form.header());
                Some(record)
            }
            Form::List { head, count } => {
                let mut commands = self.record(*head, instances, parts, None);
                let length = self.count(*count)?;
                if *head > 0 {
                    commands.text += &format!("IF({length} > 0) SPACE END ");
                }
                commands.push(self.list(instances, *head, Some(&length), around));
                Some(commands)
            }
            Form::Word(count) => {
                Some(grids::row(&column(instances, 0), &self.count(*count)?, around, &mut self.variables))
            }
            Form::Phrase(count) => {
                let (length, at) = (self.count(*count)?, self.variables.fresh());
                let [inner, outer] = ["", " "].map(|without| quoted(&characters::class(&texts, without)));
                Some(Commands::of(format!(
                    "REPI({at}, {length}) IF({at} == 0 || {at} == {length} - 1) REGEX({outer}) ELSE REGEX({inner}) END END "
                )))
            }
            Form::Numbers => {
                let length = around.filter(|_| is_triangle(instances)).map(|(round, _)| plus(round, 1));
                Some(self.list(instances, 0, length.as_deref(), None))
            }
            Form::Command => self.command(instances).or_else(|| text(&texts, around)),
            Form::Text => text(&texts, around),
        }
    }

    /// Whether the columns of a record are so alike that they are a list of a fixed length.
    fn is_a_list(&self, width: usize, instances: &[Instance<'_>], parts: &[Part]) -> bool {
        let columns: Vec<_> = (0..width.min(20)).map(|place| column(instances, place)).collect();
        let top = |samples: &Vec<Sample<'_>>| {
            let values = values::integers(samples).filter(|_| values::index(samples).is_none())?;
            Some(numbers::widened(&values).1.max(10))
        };
        let tops: Option<Vec<i64>> = columns.iter().map(top).collect();
        let is_header =
            parts.len() > 1 && (0..width).any(|place| counts_from(parts, self.scope.len() + place).is_some());
        width > lines::WIDEST_HEADER
            || (width >= 3 && !is_header && tops.is_some_and(|tops| tops.iter().all(|top| *top == tops[0])))
    }

    fn record(&mut self, width: usize, instances: &[Instance<'_>], parts: &[Part], around: Around<'_>) -> Commands {
        let (outer, mut commands) = (self.scope.len(), Commands::default());
        let columns: Vec<_> = (0..width).map(|place| column(instances, place)).collect();
        // The two ends of an edge have the same range, even if each reached only a part of it.
        let counts = |place: &usize| counts_from(parts, outer + place).is_some();
        let may_be_edge = around.is_some() || !(0..2).any(|place| counts(&place));
        let ends = columns.get(..2).map(<[_]>::concat).filter(|ends| may_be_edge && values::index(ends).is_some());
        for (place, samples) in columns.iter().enumerate() {
            let name = self.variables.fresh();
            let (samples, list) = ends.as_ref().filter(|_| place < 2).map_or((samples, around), |ends| (ends, None));
            let measures =
                |place: usize| columns.get(place + 1).is_some_and(|next| values::are_lengths(&columns[place], next));
            let counts_from = counts_from(parts, outer + place).or(measures(place).then_some(1));
            let setting = Setting { scope: &self.scope, list, counts_from };
            commands.text += if place > 0 { "SPACE " } else { "" };
            commands.push(match self.scope.last().copied().flatten().filter(|_| place > 0 && measures(place - 1)) {
                Some(length) => grids::row(samples, &length.to_string(), None, &mut self.variables),
                None => values::reading(samples, setting, name, &mut self.variables),
            });
            self.scope.push(Some(name));
        }
        if let [left, right, ..] = &columns[..]
            && let [Some(a), Some(b), ..] = self.scope[outer..]
            && (0..2).all(|place| counts_from(parts, outer + place).is_none())
        {
            let setting = Setting { scope: &self.scope, list: around, counts_from: None };
            commands.push(values::relation([left, right], setting, [a, b], &mut self.variables));
        }
        // This is kept on little evidence, since no program need cope with the fifth of three values.
        if let Some(count) = (0..width).find(counts) {
            for place in
                (0..width).filter(|place| !counts(place) && values::are_within(&columns[*place], &columns[count]))
            {
                if let (Some(value), Some(count)) = (self.scope[outer + place], self.scope[outer + count]) {
                    commands.text += &format!("ASSERT({value} <= {count}) ");
                }
            }
        }
        commands
    }

    /// The words of a line from `start` on.
    fn list(&mut self, instances: &[Instance<'_>], start: usize, length: Option<&str>, around: Around<'_>) -> Commands {
        let (in_grid, mut samples): (Vec<_>, Vec<_>) =
            words(instances, start, usize::MAX).map(|(list, sample)| (sample, Sample { list, ..sample })).unzip();
        let (round, name) = (self.variables.fresh(), self.variables.fresh());
        let lasts = || instances.iter().map(|(_, cursor)| cursor.line().words.last());
        let mark = lasts().next().flatten().filter(|mark| {
            let like_it = samples.iter().filter(|sample| sample.text.get(..1) == mark.get(..1)).count();
            length.is_none()
                && instances.len() >= 3
                && lasts().all(|last| last == Some(mark))
                && like_it == instances.len()
        });
        samples.retain(|sample| Some(&sample.text) != mark);
        let setting = Setting { scope: &self.scope, list: Some((round, length)), counts_from: None };
        let mut element = values::reading(&samples, setting, name, &mut self.variables);
        let grids =
            values::integers(&in_grid).filter(|_| around.is_some()).map(|cells| values::by_list(&in_grid, cells));
        let grids = grids.unwrap_or_default();
        let marks = numbers::marks(&grids).into_iter();
        let marks: Vec<_> = marks.map(|(value, times, is_optional)| (value.to_string(), times, is_optional)).collect();
        let mut tally = values::tally(&marks, name, &mut self.variables);
        if let Some(value) = numbers::background(&grids) {
            let seen = self.variables.fresh();
            tally.push(Commands {
                before: format!("SET({seen} = 0) "),
                text: format!("IF({name} == {value}) SET({seen} = 1) END "),
                after: format!("ASSERT({seen} == 1) "),
            });
        }
        element.text += &tally.text;
        let fewest = instances.iter().map(|(_, cursor)| cursor.line().words.len()).min().unwrap_or(0);
        let text = match (length, mark) {
            (Some(length), _) => element.looped(&format!("REPI({round}, {length}, SPACE)")),
            (None, Some(mark)) => {
                element.text += "SPACE ";
                element.after += &format!("ASSERT({round} >= {}) {}", (fewest - 1).min(1), literal(mark));
                element.looped(&format!("WHILEI({round}, !MATCH({}))", quoted(&mark[..1])))
            }
            (None, None) => {
                element.after += &format!("ASSERT({round} >= {}) ", fewest.min(1));
                element.looped(&format!("WHILEI({round}, !MATCH(\"\\n\"), SPACE)"))
            }
        };
        Commands { text, ..tally }
    }

    /// Nothing, unless a few first words each have a record of their own.
    fn command(&mut self, instances: &[Instance<'_>]) -> Option<Commands> {
        let mut by_word: BTreeMap<&str, Vec<Instance<'_>>> = BTreeMap::new();
        for instance in instances {
            by_word.entry(instance.1.line().words.first()?).or_default().push(instance.clone());
        }
        characters::vocabulary(&column(instances, 0).iter().map(|sample| sample.text).collect::<Vec<_>>())?;
        let name = self.variables.fresh();
        let mut arms = String::new();
        for (word, own) in &by_word {
            let width = own[0].1.line().words.len();
            own.iter().all(|(_, cursor)| cursor.line().words.len() == width).then_some(())?;
            let setting = Setting { scope: &self.scope, list: None, counts_from: None };
            let columns: Vec<_> = (1..width).map(|place| (column(own, place), self.variables.fresh())).collect();
            let mut arguments = String::new();
            for (samples, name) in &columns {
                arguments += &format!("SPACE {}", values::reading(samples, setting, *name, &mut self.variables).text);
            }
            if let [(left, a), (right, b), ..] = &columns[..] {
                arguments += &values::relation([left, right], setting, [*a, *b], &mut self.variables).text;
            }
            arms.extend((width > 1).then(|| format!("IF({name} == {}) {arguments}END\n", quoted(word))));
        }
        let pattern = quoted(&characters::one_of(by_word.into_keys()));
        Some(Commands::of(format!("REGEX({pattern}, {name})\n{}", indented(&arms))))
    }
}

/// Whether the first line of each run has one word, and every other one more than the last.
fn is_triangle(instances: &[Instance<'_>]) -> bool {
    let mut runs = instances.chunk_by(|one, next| one.0 == next.0);
    runs.all(|run| run.iter().zip(1..).all(|((_, cursor), width)| cursor.line().words.len() == width))
}

/// 0 if a loop is ever empty, and otherwise 1. `others` of the lines that are left are not the loop's.
fn least_rounds(instances: &[Instance<'_>], others: usize) -> usize {
    instances.iter().all(|(_, cursor)| cursor.rest.len() > others).into()
}

/// Nothing for lines that are not prose: they follow rules that were not found, and random text would break those.
fn text(lines: &[&str], around: Around<'_>) -> Option<Commands> {
    let without_letters = lines.iter().filter(|line| !line.is_empty() && !line.contains(char::is_alphabetic)).count();
    let is_prose = without_letters * if around.is_some() { 5 } else { 2 } <= lines.len();
    is_prose.then(|| Commands::of(format!("REGEX({}) ", quoted(&characters::line(lines)))))
}
