//! What Java needs beyond the table: files named after their public class, and the class that has `main`.

use std::path::PathBuf;

use super::lexer::words;

/// The top-level types that a source declares, each with whether it is public.
pub fn declared_types(source: &str) -> Vec<(&str, bool)> {
    let (mut types, mut depth, mut public) = (Vec::new(), 0, false);
    for pair in words(source).windows(2) {
        match pair[0] {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "public" if depth == 0 => public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 => {
                types.push((pair[1], std::mem::take(&mut public)))
            }
            _ => {}
        }
    }
    types
}

/// The class to run, out of compiled classes and their files. `preferred` names break a tie.
pub fn main_class(classes: &[(PathBuf, Vec<u8>)], preferred: &[&str]) -> Result<String, String> {
    let starting = classes.iter().filter(|(_, bytes)| has_main(bytes) == Some(true));
    let names: Vec<String> =
        starting.map(|(path, _)| path.with_extension("").to_string_lossy().replace('/', ".")).collect();
    let named = |wanted: &&str| names.iter().find(|name| name == wanted || name.rsplit('.').next() == Some(wanted));
    match (preferred.iter().find_map(named), names.as_slice()) {
        (Some(name), _) | (None, [name]) => Ok(name.clone()),
        (None, []) => Err("no class has `public static void main(String[] args)`".to_owned()),
        (None, _) => Err(format!("several classes have `main` ({}); name the one to run `Main`", names.join(", "))),
    }
}

/// Reads a class file as far as its methods.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let mut texts: Vec<&[u8]> = vec![&[]];
    let pool_size = reader.number(2)?;
    while texts.len() < pool_size {
        let (length, slots) = match reader.number(1)? {
            1 => (reader.number(2)?, 1),
            5 | 6 => (8, 2),
            7 | 8 | 16 | 19 | 20 => (2, 1),
            15 => (3, 1),
            _ => (4, 1),
        };
        texts.extend(std::iter::repeat_n(reader.take(length)?, slots));
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    let mut found = false;
    // Fields, then methods. Only a method's descriptor starts with a bracket.
    for _ in 0..2 {
        for _ in 0..reader.number(2)? {
            let (_, name, descriptor) = (reader.number(2)?, reader.number(2)?, reader.number(2)?);
            found |=
                *texts.get(name)? == b"main" && matches!(*texts.get(descriptor)?, b"([Ljava/lang/String;)V" | b"()V");
            for _ in 0..reader.number(2)? {
                let (_, length) = (reader.take(2)?, reader.number(4)?);
                reader.take(length)?;
            }
        }
    }
    Some(found)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }
}
