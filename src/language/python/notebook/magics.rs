//! Tells a cell's Python from what is IPython's to read. What a magic does is left to IPython.

use crate::files::text::pattern;

#[derive(Debug, PartialEq)]
pub enum Kind {
    Python,
    /// With the Python that a reader of the code should see in its place, which may be none.
    Magic(String),
    /// It installs packages, and is passed over.
    Install,
}

/// One for each of a cell's lines.
pub fn kinds(lines: &[String]) -> Vec<Kind> {
    let is_alone = lines.iter().filter(|line| !line.trim().is_empty()).count() == 1;
    let (mut open, mut is_first, mut is_foreign, mut continued) = (Open::default(), true, false, None);
    let kind = |line: &String| {
        let statement = line.trim();
        let kind = match continued.take() {
            Some(Kind::Install) => Kind::Install,
            Some(_) => Kind::Magic(String::new()),
            None if open != Open::default() => Kind::Python,
            None if installs(statement) => Kind::Install,
            None if is_foreign => Kind::Magic(String::new()),
            None if is_first && statement.starts_with("%%") => {
                let holds_python = pattern!(r"^%%(?:(?:time|timeit|prun|capture)\b|(?:write)?file .*\.py\b)");
                is_foreign = !holds_python.is_match(statement);
                return Kind::Magic(String::new());
            }
            None if is_alone && is_automagic(statement) => of_statement(&format!("%{statement}")),
            None => of_statement(statement),
        };
        is_first &= statement.is_empty();
        match kind {
            Kind::Python => open.read(line),
            Kind::Install if line.ends_with('\\') => continued = Some(Kind::Install),
            _ if line.ends_with('\\') => continued = Some(Kind::Magic(String::new())),
            _ => {}
        }
        kind
    };
    lines.iter().map(kind).collect()
}

fn installs(statement: &str) -> bool {
    pattern!(
        r"^[!%]?\s*(?:sudo +)?(?:\S+ +-m +|uv +)?(?:pip3?|conda|mamba|apt|apt-get)(?: +-\S+)* +(?:install|uninstall|update|list|show)\b"
    )
    .is_match(statement)
}

/// Alone in its cell, a magic needs no `%`.
fn is_automagic(statement: &str) -> bool {
    pattern!(
        r#"^(?:pwd|ls|ll|cd|cat|cp|mv|rm|mkdir|rmdir|env|who|whos|history|lsmagic|pip|conda|run|time|timeit|reset|matplotlib|load_ext|autoreload)(?:$| +(?:[\w~"'$]|[-./]+(?:[^\s=]|$)))"#
    )
    .is_match(statement)
}

fn of_statement(statement: &str) -> Kind {
    let magic = pattern!(r#"^(?<target>(?:[\w\s,.()*]|\[[^\]]*\])+=\s*)?(?<magic>[%!].*)$"#).captures(statement);
    let Some(magic) = magic.filter(|found| !found["magic"].starts_with("!=")) else {
        let asks = pattern!(r"^\?|^[\w.*\[\]()]+\?\??$").is_match(statement);
        return if asks { Kind::Magic(String::new()) } else { Kind::Python };
    };
    let timed = pattern!(r"^%(?:time|timeit|prun)\s+(?:-[nrpls] *\w+\s+|-\w+\s+)*(.*[^\\])$").captures(&magic["magic"]);
    let target = magic.name("target").map_or("", |target| target.as_str());
    Kind::Magic(match timed {
        Some(timed) if !timed[1].starts_with(['%', '!']) => format!("{target}{}", &timed[1]),
        _ if target.is_empty() => String::new(),
        _ => format!("{target}[]"),
    })
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// What the lines so far leave unfinished. There a `%` or a `!=` at the start of a line is Python's own.
#[derive(Default, PartialEq)]
struct Open {
    quote: Option<&'static str>,
    brackets: usize,
    continued: bool,
}

impl Open {
    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.continued = false;
        while let Some(first) = rest.first() {
            let opening = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
            let mut length = 1;
            match (first, self.quote, opening) {
                (b'\\', ..) => (length, self.continued) = (2, rest.len() == 1),
                (_, Some(quote), _) if rest.starts_with(quote.as_bytes()) => (length, self.quote) = (quote.len(), None),
                (_, Some(_), _) => {}
                (_, None, Some(quote)) => (length, self.quote) = (quote.len(), opening),
                (b'#', ..) => break,
                (b'(' | b'[' | b'{', ..) => self.brackets += 1,
                (b')' | b']' | b'}', ..) => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.quote.take_if(|quote| quote.len() == 1 && !self.continued);
    }
}
