//! Tells from a program's path which problem it solves.

use std::ops::Range;
use std::path::Path;

use crate::files::paths;
use crate::model::{Error, Result, closest, listed};

pub struct Matcher {
    problems: Vec<Names>,
}

struct Names {
    name: String,
    /// The name and the aliases, each as [`joined`] words.
    spellings: Vec<String>,
    /// Its index among the selected problems.
    selected: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    /// An index among the selected problems.
    Problem(usize),
    /// A problem that is not selected.
    FilteredOut,
    /// Two problems match equally well.
    Ambiguous,
    Nothing,
}

/// The places of a name's words, which split at punctuation, at changes of case, and between letters and digits.
fn words(name: &str) -> Vec<Range<usize>> {
    let chars: Vec<(usize, char)> = name.char_indices().collect();
    let mut words: Vec<Range<usize>> = Vec::new();
    for (index, &(at, c)) in chars.iter().enumerate().filter(|(_, (_, c))| c.is_alphanumeric()) {
        let next_is_lower = chars.get(index + 1).is_some_and(|(_, next)| next.is_lowercase());
        let continues = index.checked_sub(1).map(|before| chars[before].1).is_some_and(|before| {
            let new_case = c.is_uppercase() && (before.is_lowercase() || next_is_lower);
            before.is_alphanumeric()
                && before.is_numeric() == c.is_numeric()
                && before.is_ascii() == c.is_ascii()
                && !new_case
        });
        match words.last_mut().filter(|_| continues) {
            Some(word) => word.end = at + c.len_utf8(),
            None => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

/// Words in lower case and run together, so that `PinBall` is `pinball`. Numbers stay apart: `1_2` is not `12`.
fn joined(name: &str, words: &[Range<usize>]) -> String {
    let mut text = String::new();
    for word in words.iter().map(|word| &name[word.clone()]) {
        if text.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            text.push('.');
        }
        text += &word.to_lowercase();
    }
    text
}

fn spelling(name: &str) -> String {
    let name = paths::readable(name);
    joined(&name, &words(&name))
}

impl Matcher {
    /// `problems` are names with their aliases. All are selected unless `selected` names some.
    pub(super) fn new(problems: Vec<(String, Vec<String>)>, selected: &[String]) -> Result<Self> {
        let names = |(name, aliases): (String, Vec<String>)| {
            let spellings = [&name].into_iter().chain(&aliases).map(|name| spelling(name)).collect();
            Names { name, spellings, selected: None }
        };
        let mut matcher = Self { problems: problems.into_iter().map(names).collect() };
        let wanted: Vec<usize> = selected.iter().map(|name| matcher.position(name)).collect::<Result<_>>()?;
        let chosen =
            matcher.problems.iter_mut().enumerate().filter(|(index, _)| wanted.is_empty() || wanted.contains(index));
        chosen.enumerate().for_each(|(rank, (_, problem))| problem.selected = Some(rank));
        Ok(matcher)
    }

    fn position(&self, name: &str) -> Result<usize> {
        let exact = self.problems.iter().position(|problem| problem.name == name.trim_end_matches('/'));
        let spelt = || self.problems.iter().position(|problem| problem.spellings.contains(&spelling(name)));
        exact.or_else(spelt).or_else(|| self.with_number(name.parse().ok()?)).ok_or_else(|| {
            let names = || self.problems.iter().map(|problem| problem.name.as_str());
            let meant = closest(name, names()).map(|meant| format!("did you mean `{meant}`? ")).unwrap_or_default();
            Error::new(format!("there is no problem `{name}`"))
                .fix(format!("{meant}use one of {}", listed(names(), 20)))
        })
    }

    /// The only problem whose name starts with this number.
    fn with_number(&self, number: u32) -> Option<usize> {
        let has_it = |(_, problem): &(usize, &Names)| super::numbered::leading(&problem.name) == Some(number);
        let mut found = self.problems.iter().enumerate().filter(has_it);
        found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
    }

    /// The problem with this name or alias, if it is selected.
    pub fn named(&self, name: &str) -> Result<Option<usize>> {
        self.position(name).map(|index| self.problems[index].selected)
    }

    /// The names of the problems that are not selected.
    pub fn left_out(&self) -> Vec<String> {
        self.problems.iter().filter(|problem| problem.selected.is_none()).map(|problem| problem.name.clone()).collect()
    }

    pub(super) fn is_selected(&self, name: &str) -> bool {
        self.problems.iter().any(|problem| problem.name == name && problem.selected.is_some())
    }

    /// Matches the file's name, then its enclosing folders, nearest first.
    pub fn by_name(&self, path: &Path) -> Match {
        let has_ending = path
            .extension()
            .is_some_and(|ending| ending.len() <= 4 && !ending.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        let own = if has_ending { paths::stem(path) } else { paths::file_name(path) };
        let folders = || path.ancestors().skip(1).map(paths::file_name);
        // Problems whose names clash are named by several folders.
        let whole = std::iter::once_with(|| paths::readable(path.with_extension("")));
        let found = [own].into_iter().chain(folders()).chain(whole).find_map(|name| self.best(&name));
        found.map_or(Match::Nothing, |(found, _)| found)
    }

    /// As [`Self::by_name`], but what matches nothing falls to the only selected problem.
    pub fn find(&self, path: &Path) -> Match {
        match self.by_name(path) {
            Match::Nothing if self.problems.iter().filter(|problem| problem.selected.is_some()).count() == 1 => {
                Match::Problem(0)
            }
            found => found,
        }
    }

    /// `name` without the problem's name in it, such as the student in `s01_tetris`.
    pub fn without_problem(&self, name: &str) -> Option<String> {
        let (_, place) = self.best(name)?;
        let punctuation = |c: char| !c.is_alphanumeric();
        let (before, after) =
            (name[..place.start].trim_end_matches(punctuation), name[place.end..].trim_start_matches(punctuation));
        let apart = (before.is_empty() || before.len() < place.start)
            && (after.is_empty() || place.end + after.len() < name.len());
        Some(if before.is_empty() { after } else { before }.to_owned()).filter(|rest| apart && !rest.is_empty())
    }

    /// The longest match in one name, and where it is.
    fn best(&self, name: &str) -> Option<(Match, Range<usize>)> {
        const MOST_WORDS: usize = 12;
        let words = words(name);
        let mut best: Option<(usize, Vec<usize>, Range<usize>)> = None;
        for run in (1..=MOST_WORDS).flat_map(|length| words.windows(length)) {
            let text = joined(name, run);
            for (index, _) in self.problems.iter().enumerate().filter(|(_, problem)| problem.spellings.contains(&text))
            {
                match &mut best {
                    Some((length, tied, _)) if *length == text.len() => tied.push(index),
                    Some((length, ..)) if *length > text.len() => {}
                    _ => best = Some((text.len(), vec![index], run[0].start..run[run.len() - 1].end)),
                }
            }
        }
        let (_, tied, place) = best?;
        let one = self.problems[tied[0]].selected.map_or(Match::FilteredOut, Match::Problem);
        Some((if tied.iter().all(|&index| index == tied[0]) { one } else { Match::Ambiguous }, place))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn matcher(names: &[&str], selected: &[String]) -> Matcher {
        Matcher::new(names.iter().map(|&name| (name.to_owned(), Vec::new())).collect(), selected).unwrap()
    }

    #[test]
    fn the_longest_run_of_whole_words_in_the_nearest_name_wins() {
        let matcher = matcher(&["sum", "sum2", "pinball", "p1_2", "p12", "max", "합"], &[]);
        for (path, found) in [
            ("s01_sum.c", Match::Problem(0)),
            ("Sum_2.java", Match::Problem(1)),
            ("MyPinBall.java", Match::Problem(2)),
            ("p1.2", Match::Problem(3)),
            ("P12.py", Match::Problem(4)),
            ("hw합.c", Match::Problem(6)),
            ("pinball/sum/main.c", Match::Problem(0)),
            ("pinball/max.c", Match::Problem(5)),
            ("sum_max.c", Match::Ambiguous),
            ("summary.c", Match::Nothing),
            ("p123.c", Match::Nothing),
        ] {
            assert_eq!(matcher.find(Path::new(path)), found, "{path}");
        }
    }

    #[test]
    fn the_only_selected_problem_takes_what_matches_nothing_but_not_what_is_anothers() {
        let matcher = matcher(&["max", "sum"], &["SUM".to_owned()]);
        let found = ["main.c", "max.c"].map(|path| matcher.find(Path::new(path)));
        assert_eq!(found, [Match::Problem(0), Match::FilteredOut]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn a_name_is_found_however_its_words_are_joined(
            words in prop::collection::vec("[a-r]{2,6}", 1..4),
            between in "[-_ ]?",
            shout: bool,
        ) {
            let matcher = matcher(&["zz", &words.join("-")], &[]);
            let spelt = words.join(&between);
            let name = format!("s01_{}", if shout { spelt.to_uppercase() } else { spelt });
            prop_assert_eq!(matcher.find(Path::new(&format!("{name}.c"))), Match::Problem(1));
            prop_assert_eq!(matcher.without_problem(&name), Some("s01".to_owned()));
        }

        #[test]
        fn the_words_of_any_name_are_its_letters_and_digits_in_order(name in "\\PC{0,12}") {
            let kept: String = words(&name).into_iter().map(|word| &name[word]).collect();
            prop_assert_eq!(kept, name.replace(|c: char| !c.is_alphanumeric(), ""));
        }
    }
}
