//! Files of openings: move strings or Gomocup's offsets, one opening a line.

use std::path::Path;

use kifune_gomoku::Size;

use crate::referee::Referee;
use crate::{Error, Rules, text};

/// Each opening as lower-case stones with spaces between, checked against the rules.
pub fn read(path: &Path, rules: Rules, draw_after: Option<usize>) -> Result<Vec<String>, Error> {
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text::read(path)?.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if !line.is_empty() {
            let opening = parse(line, rules, draw_after);
            openings
                .push(opening.map_err(|e| Error::content(path, format!("line {number}: {e}")))?);
        }
    }
    if openings.is_empty() {
        return Err(Error::content(path, "holds no openings"));
    }
    Ok(openings)
}

fn parse(line: &str, rules: Rules, draw_after: Option<usize>) -> Result<String, String> {
    let words = line.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty());
    let stones = match rules {
        Rules::Gomoku { size, .. } if !line.contains(char::is_alphabetic) => offsets(words, size)?,
        _ => words.flat_map(split_stones).map(str::to_lowercase).collect(),
    };
    if stones.is_empty() {
        return Err("no stones".to_owned());
    }
    let mut referee = Referee::new(without_swap(rules), None, "")?;
    let spelt: Result<Vec<_>, _> = stones.iter().map(|stone| referee.play(stone)).collect();
    let opening = spelt?.join(" ");
    Referee::new(rules, draw_after, &opening).map(|_| opening)
}

fn without_swap(rules: Rules) -> Rules {
    match rules {
        Rules::Gomoku { rule, size, .. } => Rules::Gomoku { rule, size, swap: None },
        Rules::Hex { size, .. } => Rules::Hex { size, swap: false },
    }
}

/// `h8i10` is `h8` and `i10`.
fn split_stones(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = word.trim_start_matches(|c: char| !c.is_ascii_digit());
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let stone = &word[..word.len() - rest.len()];
        word = rest;
        (!stone.is_empty()).then_some(stone)
    })
}

fn offsets<'a>(words: impl Iterator<Item = &'a str>, size: Size) -> Result<Vec<String>, String> {
    let number = |word: &str| word.parse().map_err(|_| format!("{word:?} is not an offset"));
    let numbers: Vec<i32> = words.map(number).collect::<Result<_, _>>()?;
    let stone = |pair: &[i32]| match *pair {
        [dx, dy] => (size.offset(size.centre(), dx, dy).map(|point| point.to_string()))
            .ok_or_else(|| format!("the offset {dx},{dy} is outside the {size}x{size} board")),
        _ => Err("the last offset lacks its second number".to_owned()),
    };
    numbers.chunks(2).map(stone).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_for(game: &str, line: &str) -> Result<String, String> {
        parse(line, Rules::new(game, None, None, None).unwrap(), None)
    }

    #[test]
    fn every_notation_gives_the_same_stones() {
        for line in ["h8g10o1", "H8, G10 o01", "0,0, -1,2, 7,-7", "0,0,-1, 2,7,-7"] {
            assert_eq!(parse_for("gomoku", line).unwrap(), "h8 g10 o1", "{line}");
        }
        assert_eq!(parse_for("hex", "A2k11").unwrap(), "a2 k11");
    }

    #[test]
    fn a_bad_opening_names_its_fault() {
        for (game, line, cause) in [
            ("gomoku", "0,0, 8,0", "8,0 is outside"),
            ("gomoku", "0,0, 1", "lacks its second"),
            ("gomoku", "h8h8", "already taken"),
            ("gomoku", "h8 pass", "pass"),
            ("gomoku", ",,", "no stones"),
            ("gomoku", "a1b1a2b2a3b3a4b4a5", "ends the game"),
            ("hex", "l1", "off the 11x11 board"),
        ] {
            let error = parse_for(game, line).unwrap_err();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }

    #[test]
    fn the_shared_openings_are_read() {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
        if !data.exists() {
            return eprintln!("skipped: there is no ../shared");
        }
        for (file, game, rule, count) in [
            ("gomoku/openings/renju-15.txt", "gomoku", Some("renju"), 200),
            ("gomoku/openings/gomocup/2020_standard.txt", "gomoku", Some("standard"), 12),
            ("hex/openings-11.txt", "hex", None, 34),
        ] {
            let rules = Rules::new(game, rule, None, None).unwrap();
            assert_eq!(read(&data.join(file), rules, None).unwrap().len(), count, "{file}");
        }
    }
}
