//! The words of a command line, and the values that they spell.

use std::str::FromStr;
use std::time::Duration;

use kifune_core::Colour;

use super::error::Error;

/// Drops a comment. HexGui puts a file name with spaces in double quotes.
pub fn split(line: &str) -> Vec<&str> {
    let is_gap = |character: char| character.is_whitespace() || character.is_control();
    let (mut words, mut rest) = (Vec::new(), line);
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() || rest.starts_with('#') {
            return words;
        }
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => rest.split_at(rest.find(|c| is_gap(c) || c == '#').unwrap_or(rest.len())),
        };
        words.push(word);
    }
}

pub fn unexpected(word: &str, expected: &'static str) -> Error {
    Error::Word { found: word.chars().take(40).collect(), expected }
}

pub fn colour(word: &str) -> Result<Colour, Error> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Colour::Black),
        "w" | "white" => Ok(Colour::White),
        _ => Err(unexpected(word, "black or white")),
    }
}

pub fn number<T: FromStr>(word: &str) -> Result<T, Error> {
    word.parse().map_err(|_| unexpected(word, "a whole number in range"))
}

pub fn switch(word: &str) -> Result<bool, Error> {
    match word.to_ascii_lowercase().as_str() {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(unexpected(word, "0 or 1")),
    }
}

pub fn seconds(word: &str) -> Result<Duration, Error> {
    let time = word.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| unexpected(word, "a number of seconds"))
}
