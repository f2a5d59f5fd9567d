//! The headings that rosters use, in lower case and without punctuation, the best of each kind first.

use super::sheet::{self, Row};

#[rustfmt::skip]
pub const ID: [&str; 26] = [
    "studentid", "studentnumber", "studentno", "학번", "学号", "学籍番号", "matrikelnummer", "id", "sid", "idnumber",
    "sisuserid", "orgdefinedid", "username", "userid", "login", "sisloginid", "netid", "아이디", "identifier",
    "githubusername", "github", "email", "emailaddress", "이메일", "mail", "canvasuserid",
];
pub const NAME: [&str; 9] =
    ["name", "fullname", "studentname", "이름", "성명", "姓名", "氏名", "vollständigername", "nomcomplet"];
pub const FIRST_NAME: [&str; 5] = ["firstname", "givenname", "vorname", "prénom", "nombre"];
pub const LAST_NAME: [&str; 6] = ["lastname", "surname", "familyname", "nachname", "nom", "apellidos"];
/// It holds ids where nothing else does, and names otherwise.
pub const STUDENT: &str = "student";
/// Groups' own names tend to start with these words too.
pub const GROUP: [&str; 12] =
    ["group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "équipe", "equipo", "그룹", "팀", "小组"];
pub const SUBMITTED: [&str; 3] = ["submitted", "submittedat", "submissiontime"];
pub const COMMIT: [&str; 1] = ["commit"];
pub const DUE: [&str; 3] = ["due", "duedate", "deadline"];
pub const MOODLE_MAXIMUM: [&str; 6] =
    ["maximumgrade", "bestwertung", "notemaximale", "calificaciónmáxima", "최고성적", "최대성적"];

pub fn plain(cell: &str) -> String {
    sheet::content(cell).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that have one of the headings, in the headings' order.
pub fn columns(header: &Row, headings: &[&str]) -> Vec<usize> {
    headings.iter().filter_map(|wanted| header.iter().position(|cell| plain(cell) == *wanted)).collect()
}

pub fn is_header(row: &Row) -> bool {
    let known = [&ID[..], &NAME, &LAST_NAME, &MOODLE_MAXIMUM, &[STUDENT]];
    // A title block may hold a label such as "Name:" too.
    !row.first().is_some_and(|cell| cell.trim_end().ends_with(':')) && !columns(row, &known.concat()).is_empty()
}
