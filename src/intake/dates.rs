//! Times as an LMS writes them for people: `Monday, 2 March 2026, 11:59 PM`, in the teacher's language.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::files::text::pattern;
use crate::model::Moment;

/// In English, German, French, Spanish, Portuguese, Italian, Dutch, Polish and Russian. Only whole words count, since
/// `mar` starts both March and Tuesday.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari stycznia января",
    "february februar février febrero fevereiro febbraio februari lutego февраля",
    "march märz mars marzo março maart marca марта",
    "april avril abril aprile kwietnia апреля",
    "may mai mayo maio maggio mei maja мая",
    "june juni juin junio junho giugno czerwca июня",
    "july juli juillet julio julho luglio lipca июля",
    "august août agosto augustus sierpnia августа",
    "september septembre septiembre setembro settembre września сентября",
    "october oktober octobre octubre outubro ottobre października октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember décembre diciembre dezembro dicembre grudnia декабря",
];

/// The words that may follow a clock. Any other may name a zone, and most such names have several meanings.
const AFTER_CLOCK: &str = "am pm 오전 오후 午前 午後 上午 下午 uhr uur h hs hrs horas ч o clock";
const UNIVERSAL: [&str; 3] = ["utc", "gmt", "z"];

/// Nothing, unless the text is one time beyond doubt.
pub fn read(text: &str) -> Option<Moment> {
    text.parse().ok().or_else(|| in_words(&text.to_lowercase()))
}

fn in_words(text: &str) -> Option<Moment> {
    let clock = pattern!(r"(\d{1,2}):(\d\d)(?::(\d\d))?").captures(text)?;
    let (date, after) = (&text[..clock.get(0)?.start()], &text[clock.get(0)?.end()..]);
    let (year, month, day) = match pattern!(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]").captures(date)
    {
        Some(found) => (found[1].parse().ok()?, found[2].parse().ok()?, found[3].parse().ok()?),
        None => {
            let words = || date.split(|c: char| !c.is_alphanumeric());
            let is_named = |names: &&str| names.split(' ').any(|name| words().any(|word| word == name));
            let mut numbers: Vec<i16> = words().filter_map(|word| word.parse().ok()).collect();
            numbers.sort_unstable();
            let [day, year @ 1000..=9999] = numbers[..] else { return None };
            (year, MONTHS.iter().position(is_named)? as i8 + 1, i8::try_from(day).ok()?)
        }
    };
    let after = pattern!(r"\.(?:\s*(m))?").replace_all(after, "$1");
    let words = || after.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_known = |word: &str| AFTER_CLOCK.split(' ').chain(UNIVERSAL).any(|known| known == word);
    let says =
        |word: &str, before: [&str; 3]| words().any(|own| own == word) || before.iter().any(|half| text.contains(half));
    let number = |group| clock.get(group).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
    let hour = match (says("am", ["오전", "午前", "上午"]), says("pm", ["오후", "午後", "下午"])) {
        _ if !words().all(is_known) => return None,
        (_, true) => number(1)? % 12 + 12,
        (true, _) => number(1)? % 12,
        _ => number(1)?,
    };
    let offset = words().any(|word| UNIVERSAL.contains(&word)).then_some(Offset::UTC);
    DateTime::new(year, month, day, hour, number(2)?, number(3)?, 0).ok().map(|clock| Moment { clock, offset })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_name_of_a_zone_is_never_dropped() {
        for (text, time) in [
            ("March 3, 2026 2:52 AM GMT", Some("2026-03-03 02:52 +00:00")),
            ("Tuesday, 3 March 2026, 2:52 PM (GMT)", Some("2026-03-03 14:52 +00:00")),
            ("Tuesday, 3 March 2026, 02:52Z", Some("2026-03-03 02:52 +00:00")),
            ("Dienstag, 3. März 2026, 14:52 Uhr", Some("2026-03-03 14:52")),
            ("martes, 3 de marzo de 2026, 2:52 p. m.", Some("2026-03-03 14:52")),
            ("March 2, 2026 10:30 PM PST", None),
            ("Tuesday, 3 March 2026, 2:52 GMT+1", None),
            ("3 марта 2026, 14:52 МСК", None),
        ] {
            assert_eq!(super::read(text).map(|time| time.to_string()).as_deref(), time, "{text}");
        }
    }
}
