//! SFEN, the position notation of USI.

use std::fmt::{self, Write};
use std::str::FromStr;

use kifune_core::Colour;

use crate::{Kind, Piece, Position, PositionError, Setup, Square};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SfenError {
    #[error("an SFEN has a board, a side, hands and perhaps a move number, but this has {0} parts")]
    Parts(usize),
    #[error("the board has {0} ranks, not 9")]
    Ranks(usize),
    #[error("rank {0} does not have 9 squares")]
    RankLength(u8),
    #[error("rank {0} has {1:?} where a piece should be")]
    Piece(u8, char),
    #[error("the side to move is not b or w")]
    Turn,
    #[error("the hands are not - or a list such as R2Pb, from character {0} of theirs on")]
    Hands(usize),
    #[error("the move number is not a whole number below 2^32")]
    Ply,
    #[error(transparent)]
    Position(#[from] PositionError),
}

fn piece(letter: char) -> Option<Piece> {
    let colour = if letter.is_ascii_uppercase() { Colour::Black } else { Colour::White };
    Some(Piece { colour, kind: Kind::from_letter(letter.to_ascii_uppercase())? })
}

fn read_rank(setup: &mut Setup, rank: u8, text: &str) -> Result<(), SfenError> {
    let mut file = 9u8;
    let mut letters = text.chars();
    while let Some(first) = letters.next() {
        let mut width = 1;
        if let '1'..='9' = first {
            width = first as u8 - b'0';
        } else {
            let found = match first {
                '+' => (letters.next().and_then(piece))
                    .and_then(|plain| Some(Piece { kind: plain.kind.promoted()?, ..plain })),
                _ => piece(first),
            };
            let square = Square::new(file, rank).ok_or(SfenError::RankLength(rank))?;
            setup.set(square, Some(found.ok_or(SfenError::Piece(rank, first))?));
        }
        file = file.checked_sub(width).ok_or(SfenError::RankLength(rank))?;
    }
    if file == 0 { Ok(()) } else { Err(SfenError::RankLength(rank)) }
}

fn read_hands(setup: &mut Setup, text: &str) -> Result<(), SfenError> {
    let mut place = 1;
    for item in text.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
        let digits = item.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let count = if digits.is_empty() { Some(1) } else { digits.parse().ok() };
        let found = item.chars().next_back().and_then(piece).zip(count);
        if !found.is_some_and(|(piece, count)| setup.add_to_hand(piece.colour, piece.kind, count)) {
            return Err(SfenError::Hands(place));
        }
        place += item.len();
    }
    Ok(())
}

/// Also takes `startpos`, and a leading `sfen`.
impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Position, SfenError> {
        let parts: Vec<_> = text.trim_start_matches('\u{feff}').split_whitespace().collect();
        let (board, turn, hands, ply) = match *parts.strip_prefix(&["sfen"]).unwrap_or(&parts) {
            ["startpos"] => return Ok(Position::start()),
            [board, turn, hands] => (board, turn, hands, "1"),
            [board, turn, hands, ply] => (board, turn, hands, ply),
            ref other => return Err(SfenError::Parts(other.len())),
        };
        let ranks = board.split('/').count();
        if ranks != 9 {
            return Err(SfenError::Ranks(ranks));
        }
        let mut setup = Setup::empty();
        for (rank, text) in (1..).zip(board.split('/')) {
            read_rank(&mut setup, rank, text)?;
        }
        setup.turn = match turn {
            "b" => Colour::Black,
            "w" => Colour::White,
            _ => return Err(SfenError::Turn),
        };
        if hands != "-" {
            read_hands(&mut setup, hands)?;
        }
        setup.ply = ply.parse().map_err(|_| SfenError::Ply)?;
        Ok(Position::new(setup)?)
    }
}

fn write_piece(f: &mut fmt::Formatter<'_>, Piece { colour, kind }: Piece) -> fmt::Result {
    if kind != kind.unpromoted() {
        f.write_char('+')?;
    }
    let letter = kind.letter();
    f.write_char(if colour == Colour::Black { letter } else { letter.to_ascii_lowercase() })
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in 0..9 {
            let row: [_; 9] =
                std::array::from_fn(|n| self.piece_on(Square(72 - 9 * n as u8 + rank)));
            for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
                match run[0] {
                    Some(piece) => write_piece(f, piece)?,
                    None => f.write_char(char::from(b'0' + run.len() as u8))?,
                }
            }
            f.write_char(if rank < 8 { '/' } else { ' ' })?;
        }
        f.write_str(if self.turn() == Colour::Black { "b " } else { "w " })?;
        if self.setup().hands == Default::default() {
            f.write_char('-')?;
        }
        for colour in Colour::ALL {
            for kind in Kind::IN_HAND.into_iter().rev() {
                let count = self.in_hand(colour, kind);
                if count > 1 {
                    write!(f, "{count}")?;
                }
                if count > 0 {
                    write_piece(f, Piece { colour, kind })?;
                }
            }
        }
        write!(f, " {}", self.ply())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
