//! The records of hcpe and psv files.

use arrayvec::ArrayVec;
use kifune_core::{Colour, Outcome};

use super::{PackError, Packing};
use crate::{Move, Position};

/// What a training record says about its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// Legal, or a placeholder.
    pub best: Move,
    /// For the side to move.
    pub eval: i16,
    pub outcome: Outcome,
    /// The move number. hcpe has none, and reads as 1.
    pub ply: u16,
}

/// The two kinds of training record that have a fixed size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `HuffmanCodedPosAndEval`.
    Hcpe,
    /// `PackedSfenValue`.
    Psv,
}

/// In the order of their numbers in hcpe and hcpe3.
pub(super) const OUTCOMES: [Outcome; 3] =
    [Outcome::Draw, Outcome::Win(Colour::Black), Outcome::Win(Colour::White)];

#[inline]
pub(super) fn outcome_number(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Draw => 0,
        Outcome::Win(colour) => 1 + colour as u8,
    }
}

impl Layout {
    /// The bytes in a record.
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Layout::Hcpe => 38,
            Layout::Psv => 40,
        }
    }

    #[inline]
    pub const fn packing(self) -> Packing {
        match self {
            Layout::Hcpe => Packing::Hcp,
            Layout::Psv => Packing::Psfen,
        }
    }

    #[inline]
    pub fn read(self, bytes: &[u8]) -> Result<(Position, Annotation), PackError> {
        let (packed, tail) = (bytes.split_first_chunk().filter(|_| bytes.len() == self.size()))
            .ok_or(PackError::Length { found: bytes.len(), expected: self.size() })?;
        let mut position = self.packing().unpack(packed)?;
        let word = |at: usize| u16::from_le_bytes([tail[at], tail[at + 1]]);
        let (result, ply) = if self == Layout::Hcpe { (tail[4], 1) } else { (tail[6], word(4)) };
        let annotation = Annotation {
            best: self.read_move(word(2), &position)?,
            eval: word(0) as i16,
            outcome: self.read_result(result as i8, position.turn())?,
            ply,
        };
        position.set_ply(ply.into());
        Ok((position, annotation))
    }

    /// Refuses what [`Layout::read`] would.
    #[inline]
    pub fn write(
        self,
        position: &Position,
        annotation: &Annotation,
    ) -> Result<ArrayVec<u8, 40>, PackError> {
        let Annotation { best, eval, outcome, ply } = *annotation;
        if !best.is_placeholder() {
            position.check_move(best)?;
        }
        let mut bytes = [0; 40];
        bytes[..32].copy_from_slice(&self.packing().pack(position)?);
        bytes[32..34].copy_from_slice(&eval.to_le_bytes());
        if self == Layout::Hcpe {
            let code = best.to_apery().ok_or(PackError::MoveCode(best.0))?;
            bytes[34..36].copy_from_slice(&code.to_le_bytes());
            bytes[36] = outcome_number(outcome);
        } else {
            bytes[34..36].copy_from_slice(&best.0.to_le_bytes());
            bytes[36..38].copy_from_slice(&ply.to_le_bytes());
            bytes[38] = match outcome {
                Outcome::Draw => 0,
                Outcome::Win(winner) if winner == position.turn() => 1,
                Outcome::Win(_) => -1i8 as u8,
            };
        }
        let mut row = ArrayVec::from(bytes);
        row.truncate(self.size());
        Ok(row)
    }

    /// The legal move or placeholder that `code` stands for in this layout.
    #[inline]
    pub fn read_move(self, code: u16, position: &Position) -> Result<Move, PackError> {
        let mv = if self == Layout::Hcpe { Move::from_apery(code) } else { Some(Move(code)) };
        let error = match mv {
            Some(mv) if mv.is_placeholder() => return Ok(mv),
            Some(mv) => match position.check_move(mv) {
                Ok(_) => return Ok(mv),
                Err(illegal) => illegal.into(),
            },
            None => PackError::MoveCode(code),
        };
        Err(other_move_code(code, position).unwrap_or(error))
    }

    /// hcpe has 0 for a draw, 1 if Black won and 2 if White did. psv has 1 if the side to move
    /// won, 0 for a draw and -1 if it lost.
    #[inline]
    pub fn read_result(self, found: i8, turn: Colour) -> Result<Outcome, PackError> {
        match (self, found) {
            (Layout::Hcpe, 0..=2) => Ok(OUTCOMES[found as usize]),
            (Layout::Hcpe, _) => Err(PackError::Result { found, expected: "0, 1 or 2" }),
            (Layout::Psv, -1..=1) => {
                Ok([Outcome::Win(!turn), Outcome::Draw, Outcome::Win(turn)][(found + 1) as usize])
            }
            (Layout::Psv, _) => Err(PackError::Result { found, expected: "1, 0 or -1" }),
        }
    }
}

/// Mixed-up codes are the usual cause of a bad move, and hard to spot, as plain moves coincide.
#[cold]
fn other_move_code(code: u16, position: &Position) -> Option<PackError> {
    let starts_in_hand = (82..=88).contains(&(code >> 7));
    let readings = [
        (Some(Move(code)), "the move code of psv"),
        (Move::from_apery(code), "the move code of hcpe"),
        (
            if starts_in_hand { Move::from_apery(code - (1 << 7)) } else { None },
            "the old code that drops from squares 82 to 88",
        ),
    ];
    let is_legal = |mv: Move| position.check_move(mv).is_ok();
    let (_, other) = readings.into_iter().find(|(mv, _)| mv.is_some_and(is_legal))?;
    Some(PackError::OtherMoveCode { code, other })
}
