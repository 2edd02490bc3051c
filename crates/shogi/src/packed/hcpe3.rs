//! hcpe3, dlshogi's format for whole games.
//!
//! A game is an hcp, a u16 count of moves, a result byte and an opponent byte. Each move is a u16
//! move, an i16 eval and a u16 count of candidates, then a u16 move and u16 visits for each.

use std::io::{self, Read};

use kifune_core::Outcome;

use super::row::{OUTCOMES, outcome_number};
use super::{Annotation, Layout, PackError, Packing};
use crate::{Move, Position};

pub const HEADER_BYTES: usize = 36;
const MOVE_BYTES: usize = 6;
pub const CANDIDATE_BYTES: usize = 4;
/// The least that a move with candidates takes.
pub const SAMPLE_BYTES: usize = MOVE_BYTES + CANDIDATE_BYTES;
/// No position with both kings has more legal moves.
const MOST_CANDIDATES: usize = 593;

/// The plies that dlshogi looks back for a repetition.
const REPETITION_PLIES: usize = 16;

/// Flags in the result byte.
pub const REPETITION: u8 = 4;
pub const DECLARATION: u8 = 8;
pub const MOVE_LIMIT: u8 = 16;

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("the file ends inside this game")]
    Cut,
    #[error("move {0} claims {1} candidates, so the rest of the file cannot be read")]
    Candidates(usize, usize),
    #[error("a game holds at most 65535 moves")]
    TooLong,
    #[error(transparent)]
    Header(#[from] PackError),
    #[error("move {0}: {1}")]
    Move(usize, PackError),
    #[error("a candidate for move {0}: {1}")]
    Candidate(usize, PackError),
}

/// A game, as far as training records need it.
#[derive(Clone)]
pub struct Playout {
    pub start: Position,
    pub outcome: Outcome,
    pub flags: u8,
    pub turns: Vec<Turn>,
}

#[derive(Clone)]
pub struct Turn {
    pub mv: Move,
    /// For the side to move.
    pub eval: i16,
    /// If not, the move is only replayed.
    pub is_sample: bool,
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// Appends the bytes of the next game, which only counting its moves can find the end of.
pub fn copy_game(input: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<Result<(), GameError>> {
    // Returns the u16 that starts `back` bytes from the end of what it copied.
    let mut copy = |count: usize, back: usize| {
        let start = bytes.len();
        bytes.resize(start + count, 0);
        input.read_exact(&mut bytes[start..])?;
        io::Result::Ok(usize::from(word(bytes, bytes.len() - back)))
    };
    let mut copy_all = || -> io::Result<Result<(), GameError>> {
        for number in 1..=copy(HEADER_BYTES, 4)? {
            let candidates = copy(MOVE_BYTES, 2)?;
            if candidates > MOST_CANDIDATES {
                return Ok(Err(GameError::Candidates(number, candidates)));
            }
            copy(candidates * CANDIDATE_BYTES, 2)?;
        }
        Ok(Ok(()))
    };
    match copy_all() {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(Err(GameError::Cut)),
        other => other,
    }
}

/// The bytes of one move with its candidates, and where they start in their game.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub offset: usize,
    pub bytes: &'a [u8],
}

impl Entry<'_> {
    pub fn is_sample(self) -> bool {
        self.bytes.len() > MOVE_BYTES
    }

    /// Each one's move code and visits.
    pub fn candidates(self) -> impl Iterator<Item = (u16, u16)> {
        self.bytes[MOVE_BYTES..].chunks(CANDIDATE_BYTES).map(|pair| (word(pair, 0), word(pair, 2)))
    }

    /// The same move, to be only replayed.
    pub fn without_candidates(self) -> [u8; MOVE_BYTES] {
        std::array::from_fn(|at| if at < 4 { self.bytes[at] } else { 0 })
    }
}

/// The moves of the whole game that `bytes` start with.
pub fn entries(bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    (0..word(bytes, 32)).scan(HEADER_BYTES, |end, _| {
        let offset = *end;
        *end += MOVE_BYTES + usize::from(word(bytes, offset + 4)) * CANDIDATE_BYTES;
        Some(Entry { offset, bytes: &bytes[offset..*end] })
    })
}

/// Whole games that lie end to end, one by one.
pub fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        bytes.first()?;
        let moves: usize = entries(bytes).map(|entry| entry.bytes.len()).sum();
        bytes.split_off(..HEADER_BYTES + moves)
    })
}

impl Playout {
    /// Checks every move and candidate.
    pub fn read(mut bytes: &[u8]) -> Result<Playout, GameError> {
        let mut take = |count: usize| bytes.split_off(..count).ok_or(GameError::Cut);
        let header = take(HEADER_BYTES)?;
        let start = Packing::Hcp.unpack(header.first_chunk().ok_or(GameError::Cut)?)?;
        let flags = header[34] & (REPETITION | DECLARATION | MOVE_LIMIT);
        let expected = "0, 1 or 2, plus any of 4, 8 and 16";
        let outcome = *(OUTCOMES.get(usize::from(header[34] ^ flags)))
            .ok_or(PackError::Result { found: header[34] as i8, expected })?;
        let (mut position, mut turns) = (start.clone(), Vec::new());
        let count = usize::from(word(header, 32));
        for number in 1..=count {
            let entry = take(MOVE_BYTES)?;
            let candidates = take(usize::from(word(entry, 4)) * CANDIDATE_BYTES)?;
            let at_move = |error| GameError::Move(number, error);
            let mv = Layout::Hcpe.read_move(word(entry, 0), &position).map_err(at_move)?;
            for candidate in candidates.chunks(CANDIDATE_BYTES) {
                (Layout::Hcpe.read_move(word(candidate, 0), &position))
                    .map_err(|error| GameError::Candidate(number, error))?;
            }
            if number < count {
                position.play(mv).map_err(|illegal| at_move(illegal.into()))?;
            }
            turns.push(Turn { mv, eval: word(entry, 2) as i16, is_sample: !candidates.is_empty() });
        }
        Ok(Playout { start, outcome, flags, turns })
    }

    /// Each sample gets the move played as its one candidate, with one visit.
    pub fn write(&self, bytes: &mut Vec<u8>) -> Result<(), GameError> {
        let count = u16::try_from(self.turns.len()).map_err(|_| GameError::TooLong)?;
        bytes.extend(Packing::Hcp.pack(&self.start)?);
        bytes.extend(count.to_le_bytes());
        bytes.extend([outcome_number(self.outcome) | self.flags, 0]);
        for turn in &self.turns {
            let code = turn.mv.to_apery().ok_or(PackError::MoveCode(turn.mv.0))?;
            let has_candidate = turn.is_sample;
            let words = [code, turn.eval as u16, has_candidate.into(), code, 1];
            let used = if has_candidate { &words[..] } else { &words[..3] };
            bytes.extend(used.iter().flat_map(|word| word.to_le_bytes()));
        }
        Ok(())
    }

    /// Appends one record for each sample.
    pub fn write_rows(&self, layout: Layout, bytes: &mut Vec<u8>) -> Result<(), GameError> {
        let mut position = self.start.clone();
        for turn in &self.turns {
            if turn.is_sample {
                let ply = u16::try_from(position.ply()).map_err(|_| GameError::TooLong)?;
                let annotation =
                    Annotation { best: turn.mv, eval: turn.eval, outcome: self.outcome, ply };
                bytes.extend_from_slice(&layout.write(&position, &annotation)?);
            }
            if let Some(action) = turn.mv.action() {
                position.make(action);
            }
        }
        Ok(())
    }

    /// The same game, in which a move into a repeated, superior or inferior position is no sample.
    /// Such a move's worth depends on earlier positions, which a row does not hold.
    pub fn without_repetitions(&self) -> Playout {
        let (mut playout, mut positions) = (self.clone(), vec![self.start.clone()]);
        for (ply, turn) in playout.turns.iter_mut().enumerate() {
            let Some(action) = turn.mv.action() else { break };
            let mut next = positions[ply].clone();
            next.make(action);
            turn.is_sample &= !is_repetition(&positions, &next);
            positions.push(next);
        }
        playout
    }

    pub fn samples(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.is_sample)
    }
}

/// As dlshogi judges the move from the last of `earlier` to `next`: by the nearest position with the
/// same board and a hand that is the same, better or worse. Perpetual check has a result of its own.
fn is_repetition(earlier: &[Position], next: &Position) -> bool {
    let back = |plies: usize| &earlier[earlier.len() - plies];
    let is_alike = |old: &Position| {
        old.has_board_of(next) && (old.holds_all_of(next) || next.holds_all_of(old))
    };
    let mut distances = (4..=REPETITION_PLIES.min(earlier.len())).step_by(2);
    let Some(distance) = distances.find(|&plies| is_alike(back(plies))) else { return false };
    // Only the moves before this one count, and the start was reached by none.
    let has_checked = |latest: usize| {
        let mut plies = (latest..latest + distance).step_by(2);
        plies.all(|plies| plies < earlier.len() && back(plies).is_check())
    };
    !(back(distance).repeats(next) && (has_checked(1) || has_checked(2)))
}
