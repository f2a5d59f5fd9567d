//! Splits a grammar's text into tokens.

use super::fault::{Fault, Place};
use super::value::Value;

const SYMBOLS: [&str; 21] =
    ["<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "(", ")", "[", "]", ",", "+", "-", "*", "/", "%", "^"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword or a symbol.
    Fixed(&'a str),
    Name(&'a str),
    Literal(Value),
    End,
}

pub fn tokens(source: &[u8]) -> Result<Vec<(Place, Token<'_>)>, Fault> {
    let (mut tokens, mut rest, mut place) = (Vec::new(), source, Place { line: 1, column: 1 });
    while let Some(&first) = rest.first() {
        let run = |wanted: fn(&u8) -> bool| rest.iter().take_while(|byte| wanted(byte)).count();
        let word = |length: usize| std::str::from_utf8(&rest[..length]).unwrap_or_default();
        let (length, token) = match first {
            b'#' => (run(|&byte| byte != b'\n'), None),
            _ if first.is_ascii_whitespace() => (1, None),
            b'A'..=b'Z' => {
                let length = run(u8::is_ascii_uppercase);
                (length, Some(Token::Fixed(word(length))))
            }
            b'a'..=b'z' => {
                let length = run(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
                (length, Some(Token::Name(word(length))))
            }
            b'0'..=b'9' | b'"' => {
                let (length, value) = if first == b'"' { string(rest) } else { number(rest) }
                    .map_err(|message| Fault::Grammar(place, message))?;
                (length, Some(Token::Literal(value)))
            }
            _ => {
                let stray = || {
                    Fault::Grammar(
                        place,
                        format!(
                            "`{}` has no meaning here; names are lower-case letters and digits",
                            first.escape_ascii()
                        ),
                    )
                };
                let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes())).ok_or_else(stray)?;
                (symbol.len(), Some(Token::Fixed(symbol)))
            }
        };
        tokens.extend(token.map(|token| (place, token)));
        place = place.after(&rest[..length]);
        rest = &rest[length..];
    }
    tokens.push((place, Token::End));
    Ok(tokens)
}

impl Place {
    pub(super) fn after(self, text: &[u8]) -> Self {
        match text.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => {
                Self { line: self.line + text.iter().filter(|&&byte| byte == b'\n').count(), column: text.len() - last }
            }
            None => Self { column: self.column + text.len(), ..self },
        }
    }
}

fn number(text: &[u8]) -> Result<(usize, Value), String> {
    let digits = |from: usize| from + text.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits(0);
    let mut end = if text.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let start = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        end = if digits(start) > start { digits(start) } else { end };
    }
    if whole > 1 && text[0] == b'0' {
        return Err("a number cannot start with 0".to_owned());
    }
    Ok((end, if end == whole { Value::parse_integer(&text[..end]) } else { Value::parse_float(&text[..end]) }?))
}

fn string(text: &[u8]) -> Result<(usize, Value), String> {
    let (mut bytes, mut at) = (Vec::new(), 1);
    loop {
        let (length, byte) = match text[at..] {
            [] | [b'\\'] => return Err("this string has no closing quote".to_owned()),
            [b'"', ..] => return Ok((at + 1, Value::text(&bytes))),
            [b'\\', b'\n', ..] => (2, None),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = text[at + 1..].iter().take(3).take_while(|digit| (b'0'..=b'7').contains(digit));
                let code = digits.clone().fold(0u32, |code, digit| code * 8 + u32::from(digit - b'0'));
                (1 + digits.count(), Some(u8::try_from(code).map_err(|_| "an octal escape has to be below 256")?))
            }
            [b'\\', letter, ..] => b"ntrbf\"\\"
                .iter()
                .position(|&known| known == letter)
                .map_or((1, Some(b'\\')), |index| (2, Some(b"\n\t\r\x08\x0c\"\\"[index]))),
            [byte, ..] => (1, Some(byte)),
        };
        bytes.extend(byte);
        at += length;
    }
}
