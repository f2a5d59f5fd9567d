//! Takes a class in under its deadlines, alike for `grade` and `inspect`.

use std::path::Path;

use super::marks;
use crate::grade::{self, HandedIn, Markable, Marks};
use crate::intake::{self, Class, Request};
use crate::model::{Problem, Result, Verdict, Work};

/// The class, and its marks if they are there yet. Their extensions decide which attempts are on time.
pub fn take_in(request: &Request, marks: Option<&Path>) -> Result<(Class, Option<Marks>)> {
    let Request { config, discovery, .. } = request;
    config.check_deadline()?;
    let (gathered, late) = (intake::gather(request)?, config.late.as_ref());
    let markable = Markable {
        students: &gathered.authors(),
        problems: discovery.problems.iter().map(Into::into).collect(),
        left_out: discovery.matcher.left_out(),
        lacks_cases: false,
        handed_in: None,
        late,
    };
    let mut marks = marks.map(|file| marks::read(file, &markable)).transpose()?.flatten();
    let extend = |student: &mut _| marks.iter().for_each(|marks| marks.apply_times(student, late));
    let class = gathered.choose(&extend)?;
    // Times that cannot be compared are refused only now, since the marks may give others.
    let mut students = class.authors.clone();
    students.iter_mut().for_each(extend);
    grade::check_clocks(late, &students)?;
    marks.iter_mut().for_each(|marks| marks.warn_of_workless(&handed_in(&class, &discovery.problems)));
    Ok((class, marks))
}

pub fn handed_in<'a>(class: &'a Class, problems: &'a [Problem]) -> HandedIn<'a> {
    let works = class.submissions.iter().filter(|work| !matches!(work.work, Work::Settled(Verdict::Missing, _)));
    works.filter_map(|work| Some((work.author.as_deref()?, problems[work.problem].name.as_str()))).collect()
}
