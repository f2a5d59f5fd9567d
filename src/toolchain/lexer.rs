//! Just enough reading of languages in the style of C to tell code from comments and literals.

/// The words and punctuation of a source in the style of C, without its comments and literals.
pub fn words(source: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut words, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let skipped =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\"")].into_iter().find(|(open, _)| rest.starts_with(open));
        let length = if let Some((open, close)) = skipped {
            rest[open.len()..].find(close).map_or(rest.len(), |inner| open.len() + inner + close.len())
        } else if first == '"' || first == '\'' {
            let mut escaped = false;
            let closes = |c: char| {
                !std::mem::replace(&mut escaped, false) && {
                    escaped = c == '\\';
                    c == first || c == '\n'
                }
            };
            rest[1..].find(closes).map_or(rest.len(), |inner| inner + 2)
        } else {
            let length =
                if in_word(first) { rest.find(|c| !in_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
            words.push(&rest[..length]);
            length
        };
        rest = rest[length..].trim_start();
    }
    words
}

/// The functions, types and variables that a source defines at its top level.
pub fn definitions(source: &str) -> Vec<&str> {
    const KEYWORDS: [&str; 12] =
        ["class", "interface", "enum", "record", "object", "type", "var", "val", "fun", "func", "if", "defined"];
    let words = words(source);
    let (mut names, mut depth, mut function) = (Vec::new(), 0, None);
    for (index, &word) in words.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| words[index]).filter(|word| !KEYWORDS.contains(word));
        match word {
            "(" | "{" => {
                match (depth, word) {
                    (0, "(") => function = before,
                    (0, _) => names.extend(function.take()),
                    _ => {}
                }
                depth += 1;
            }
            ")" | "}" => depth -= 1,
            ";" | "#" if depth == 0 => function = None,
            _ if depth == 0 && KEYWORDS[..10].contains(&word) => names.extend(words.get(index + 1)),
            _ => {}
        }
    }
    names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    names
}
