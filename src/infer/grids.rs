//! Grids of characters: their rows, their marks and the wall around them.

use super::script::{Commands, Variables, literal, quoted};
use super::values::{self, Around, Sample};
use super::{characters, numbers};

/// A word whose length is given, such as a row of a maze.
pub fn row(samples: &[Sample<'_>], length: &str, around: Around<'_>, variables: &mut Variables) -> Commands {
    let texts: Vec<&str> = samples.iter().map(|sample| sample.text).collect();
    let (class, name) = (characters::class(&texts, ""), variables.fresh());
    let grids = values::by_list(samples, texts);
    let wall = around.and_then(|(row, rows)| Some((wall(&grids)?, row, rows?)));
    let mut cells: Vec<Vec<char>> =
        grids.iter().map(|rows| rows.iter().flat_map(|row| row.chars()).collect()).collect();
    // One maze is evidence enough for a letter among its signs.
    let is_alone = cells.len() == 1 && cells[0].iter().any(char::is_ascii_punctuation);
    cells.extend(is_alone.then(|| cells[0].clone()));
    let marks = numbers::marks(&cells).into_iter();
    let marks: Vec<_> = marks
        .filter(|(mark, ..)| around.is_some() && (!is_alone || mark.is_alphabetic()))
        .map(|(mark, times, is_optional)| (quoted(&mark.to_string()), times, is_optional))
        .collect();
    if marks.is_empty() && wall.is_none() {
        return Commands::of(format!(
            "REGEX({}, {name}) ASSERT(STRLEN({name}) == {length}) ",
            quoted(&format!("{class}*"))
        ));
    }
    let tally = values::tally(&marks, name, variables);
    let (mut cell, at) = (format!("REGEX({}, {name}) {}", quoted(&class), tally.text), variables.fresh());
    if let Some((wall, row, rows)) = wall {
        let is_edge = format!("{row} == 0 || {row} == {rows} - 1 || {at} == 0 || {at} == {length} - 1");
        cell = format!("IF({is_edge}) {}ELSE {cell}END ", literal(&wall.to_string()));
    }
    Commands { text: format!("REPI({at}, {length}) {cell}END "), ..tally }
}

/// The character that goes all around every grid, if there is one.
fn wall(grids: &[Vec<&str>]) -> Option<char> {
    let wall = grids.first()?.first()?.chars().next()?;
    let is_solid = |row: &&str| row.chars().all(|cell| cell == wall);
    let is_walled = |rows: &Vec<&str>| {
        rows.first().into_iter().chain(rows.last()).all(is_solid)
            && rows.iter().all(|row| row.starts_with(wall) && row.ends_with(wall))
    };
    (grids.iter().all(is_walled) && !grids.iter().flatten().all(is_solid)).then_some(wall)
}
