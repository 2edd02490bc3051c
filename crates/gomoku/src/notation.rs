//! Move strings such as `h8h9i9`.

use std::str::FromStr;

use crate::{Move, Point};

/// Twice the points of the largest board, since every stone may be followed by a pass.
const MAX_MOVES: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    #[error("character {place}: expected a point from a1 to v22, such as h8, but found {found:?}")]
    NotAPoint { place: usize, found: String },
    #[error("entry {0} is a pass, but only points are allowed here")]
    UnexpectedPass(usize),
    #[error("expected one point, but found {0}")]
    NotOnePoint(usize),
    #[error("more than {MAX_MOVES} moves")]
    TooLong,
}

/// Reads points and `pass`, in any letter case, with or without spaces and commas between.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, NotationError> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '\u{feff}');
    let mut moves = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let (next, length) = leading_move(rest).ok_or_else(|| NotationError::NotAPoint {
            place: text[..text.len() - rest.len()].chars().count() + 1,
            found: rest.chars().take_while(|&c| !is_separator(c)).take(8).collect(),
        })?;
        if moves.len() == MAX_MOVES {
            return Err(NotationError::TooLong);
        }
        moves.push(next);
        rest = rest[length..].trim_start_matches(is_separator);
    }
    Ok(moves)
}

/// Reads a list of points, written as for [`parse_moves`].
pub fn parse_points(text: &str) -> Result<Vec<Point>, NotationError> {
    let moves = parse_moves(text)?.into_iter().enumerate();
    moves.map(|(i, entry)| entry.point().ok_or(NotationError::UnexpectedPass(i + 1))).collect()
}

/// The move that `text` starts with, and its length in bytes.
fn leading_move(text: &str) -> Option<(Move, usize)> {
    if text.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("pass")) {
        return Some((Move::Pass, 4));
    }
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let length = 1 + text.bytes().skip(1).take_while(u8::is_ascii_digit).count();
    let row = text[1..length].parse::<usize>().ok()?.checked_sub(1)?;
    let point = Point::new(usize::from(letter.to_ascii_lowercase() - b'a'), row)?;
    Some((Move::Place(point), length))
}

impl FromStr for Point {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Point, NotationError> {
        match parse_points(text)?[..] {
            [point] => Ok(point),
            ref points => Err(NotationError::NotOnePoint(points.len())),
        }
    }
}
