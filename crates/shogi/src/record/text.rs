//! From bytes to numbered lines.

use std::borrow::Cow;
use std::fmt::Display;

use encoding_rs::{DecoderResult, EUC_JP, Encoding, SHIFT_JIS, UTF_8};

use super::RecordError;

/// Reads UTF-8, EUC-JP, Shift_JIS, or UTF-16 with a byte order mark. Names and `encoding=` lines
/// are not trusted, because they outlive a conversion.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, RecordError> {
    let (encodings, bytes) = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => (vec![encoding], &bytes[mark..]),
        // Strictest first: much EUC-JP is also valid Shift_JIS, but not the other way round.
        None => (vec![UTF_8, EUC_JP, SHIFT_JIS], bytes),
    };
    let strictly = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    encodings.iter().find_map(strictly).ok_or_else(|| {
        let attempts =
            encodings.iter().map(|encoding| (good_part(encoding, bytes), encoding.name()));
        let ((_, line), name) = attempts.rev().max_by_key(|attempt| attempt.0).unwrap_or_default();
        RecordError {
            line,
            cause: format!("a character is cut or corrupt, if this is {name} text"),
        }
    })
}

/// The bytes read before the first fault, and the line that it is on.
fn good_part(encoding: &'static Encoding, bytes: &[u8]) -> (usize, usize) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut buffer, mut offset, mut line) = ([0; 4096], 0, 1);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&bytes[offset..], &mut buffer, true);
        offset += read;
        line += memchr::memchr_iter(b'\n', &buffer[..written]).count();
        if result != DecoderResult::OutputFull {
            return (offset, line);
        }
    }
}

/// A line that is not blank, without the space around it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub number: usize,
    pub text: &'a str,
    /// If not, the file may have been cut here.
    pub is_terminated: bool,
}

impl Source<'_> {
    pub fn error(&self, cause: impl Display) -> RecordError {
        RecordError { line: self.number, cause: cause.to_string() }
    }
}

pub fn lines(mut rest: &str) -> impl Iterator<Item = Source<'_>> {
    // Joined files have byte order marks inside, and DOS ended a file with Ctrl-Z.
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\x1a');
    let mut number = 0;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let (line, after) = rest.split_at(end);
            rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or("");
            number += 1;
            let text = line.trim_matches(is_padding);
            if !text.is_empty() {
                return Some(Source { number, text, is_terminated: !after.is_empty() });
            }
        }
        None
    })
}

/// Enough of a user's text to find it by, with control characters escaped.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(30).collect::<String>().replace('\u{3000}', " "))
}

/// The whole number that `text` starts with, held to the range of an `i32`.
pub fn leading_number(text: &str) -> Option<i32> {
    let word = text.split_ascii_whitespace().next()?;
    Some(word.parse::<i64>().ok()?.clamp((-i32::MAX).into(), i32::MAX.into()) as i32)
}
