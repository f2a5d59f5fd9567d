//! The file in memory through which a driver gets a case's calls and gives their value. It is the run's standard
//! input, so nothing that the program prints gets into it.
//!
//! The calls follow two letters: `T` if the value's text is wanted too, else `V`, and `L` for a tree or `C` for code.
//! The driver's reply follows the calls, and starts with a sign for one value of [`Reply`].

use std::fs::File;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use super::spec::TestSpec;
use crate::files::text;
use crate::language::CallForm;
use crate::model::{Error, IoContext, Result, Size};
use crate::sandbox::{Bounds, MemoryFile};
use crate::value::{Script, Value};

pub struct Channel {
    file: File,
    /// Where the reply starts.
    length: u64,
}

/// The value as its own language shows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Wanted,
    Unwanted,
}

pub enum Reply {
    /// `=` and a literal. A call that ends its program has none, and the value `None`.
    Value(Value),
    /// `!`
    TooDeep,
    TooLarge,
    /// `?` and the name of a call, and then a line for each signature that the program has under that name.
    Misfit(String, Vec<String>),
    /// `#` and the same, where the program may well be right, and the driver cannot call it.
    Unreached(String),
    /// The program has written into the channel.
    Garbled,
}

/// A case's calls, as its program's driver takes them.
pub fn calls(spec: &TestSpec<'_>, shown: Shown) -> Result<Vec<u8>> {
    let (input, form) = (spec.case.run.input, spec.build.rules.call_form());
    let code = text::bytes_of(input.path, input.content)?;
    let script = (form != CallForm::Code).then(|| String::from_utf8_lossy(&code).parse::<Script>());
    let (letter, calls) = match script {
        Some(Ok(script)) => (b'L', script.as_tree().into_bytes()),
        Some(Err(error)) if form == CallForm::Tree => {
            let cause = format!("{} takes only literal calls, and this input is none", spec.build.language);
            return Err(error.within(cause).fix("write it as in f(1, \"a\", [2, 3]), or narrow `submit`"));
        }
        _ => (b'C', code),
    };
    Ok([&[if shown == Shown::Wanted { b'T' } else { b'V' }, letter], &calls[..]].concat())
}

impl Channel {
    pub fn new(spec: &TestSpec<'_>, shown: Shown) -> Result<Self> {
        let (mut file, calls) = (MemoryFile::new()?, calls(spec, shown)?);
        file.write_all(&calls).cannot("read it", spec.case.run.input.path)?;
        Ok(Self { file: file.unsealed()?, length: calls.len() as u64 })
    }

    /// The run's end of it, with bounds that leave the whole output limit to the reply.
    pub fn given(&self, bounds: Bounds) -> Result<(OwnedFd, Bounds)> {
        let file = self.file.try_clone().map_err(Error::new)?;
        Ok((file.into(), Bounds { output: bounds.output + Size(self.length), ..bounds }))
    }

    /// With the value's text, if the driver has given that.
    pub fn reply(&self, most: Size) -> Result<(Reply, Option<Vec<u8>>)> {
        let length = self.file.metadata().map_err(Error::new)?.len().saturating_sub(self.length);
        if length >= most.0 {
            return Ok((Reply::TooLarge, None));
        }
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(&mut bytes, self.length).map_err(Error::new)?;
        Ok(Reply::read(bytes))
    }
}

impl Reply {
    /// With the value's text, if the driver has given that.
    pub fn read(mut bytes: Vec<u8>) -> (Self, Option<Vec<u8>>) {
        let shown = memchr::memchr(b'\n', &bytes).map(|end| bytes.split_off(end).split_off(1));
        let first = text::lossless(bytes.get(1..).unwrap_or_default());
        let signatures = || {
            let lines = shown.iter().flat_map(|rest| rest.split(|byte| *byte == b'\n')).filter(|line| !line.is_empty());
            lines.take(4).map(|line| text::clip(line, 200)).collect()
        };
        match bytes.first() {
            None => (Reply::Value(Value::None), None),
            Some(b'=') => (first.parse().map_or(Reply::Garbled, Reply::Value), shown),
            Some(b'!') => (Reply::TooDeep, shown),
            Some(b'?') => (Reply::Misfit(first, signatures()), None),
            Some(b'#') => (Reply::Unreached(first), None),
            Some(_) => (Reply::Garbled, None),
        }
    }
}
