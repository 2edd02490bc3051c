//! Files of self-play games. `docs/hex-network.md` gives the layout.

use arrayvec::ArrayVec;
use kifune_alphazero::search::Decision;
use kifune_core::Colour;
use kifune_files::shard::{Fault, Kind, Reader};
use kifune_hex_rules::{Board, Cell, Frame, IllegalMove, Size};

use super::POLICY_CELLS;
use crate::shard::StoredGame;

/// Win rates and shares of the policy are stored in parts of this.
const WHOLE: f32 = u16::MAX as f32;

pub type Shard = crate::shard::Shard<Game>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// A square.
    pub size: Size,
    pub seed: u64,
    pub opening: Vec<Cell>,
    pub turns: Vec<Turn>,
    pub winner: Colour,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub cell: Cell,
    win_rate: u16,
    policy: ArrayVec<(Cell, u16), POLICY_CELLS>,
}

impl Game {
    /// Every move of the game, the opening's included.
    pub fn stones(&self) -> impl Iterator<Item = Cell> {
        self.opening.iter().copied().chain(self.turns.iter().map(|turn| turn.cell))
    }
}

impl Turn {
    pub fn new(Decision { chosen: cell, policy, win_rate }: Decision<Cell>) -> Turn {
        let stored = |share: f32| (share * WHOLE + 0.5) as u16;
        let best = policy.iter().take(POLICY_CELLS).map(|&(cell, share, _)| (cell, stored(share)));
        Turn { cell, win_rate: stored(win_rate), policy: best.collect() }
    }

    /// The mover's.
    pub fn win_rate(&self) -> f32 {
        f32::from(self.win_rate) / WHOLE
    }

    pub fn policy(&self) -> impl Iterator<Item = (Cell, f32)> {
        self.policy.iter().map(|&(cell, share)| (cell, f32::from(share) / WHOLE))
    }
}

impl StoredGame for Game {
    const KIND: Kind = Kind::Hex;

    fn write(&self, bytes: &mut Vec<u8>) {
        let stored = |cell: Cell| [cell.column() as u8, cell.row() as u8];
        bytes.extend([self.size.width() as u8, u8::from(self.winner == Colour::White)]);
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend((self.opening.len() as u16).to_le_bytes());
        bytes.extend((self.turns.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|&cell| stored(cell)));
        for turn in &self.turns {
            bytes.extend(stored(turn.cell));
            bytes.extend(turn.win_rate.to_le_bytes());
            bytes.push(turn.policy.len() as u8);
            for &(cell, share) in &turn.policy {
                bytes.extend(stored(cell));
                bytes.extend(share.to_le_bytes());
            }
        }
    }

    fn read(reader: &mut Reader, number: usize) -> Result<Game, Fault> {
        let unknown = |field| Fault::Field(number, field);
        let illegal = |cause: IllegalMove| Fault::Move(number, cause.to_string());
        let [side, winner] = reader.take()?.map(usize::from);
        let size = Size::square(side).map_err(|_| unknown("size"))?;
        let winner = *Colour::ALL.get(winner).ok_or_else(|| unknown("winner"))?;
        let (seed, opening, turns) =
            (u64::from_le_bytes(reader.take()?), reader.u16()?, reader.u16()?);
        let empty_cell = |reader: &mut Reader, board: &Board| {
            let [column, row] = reader.take()?.map(usize::from);
            let cell = Cell::new(row, column).filter(|&cell| size.contains(cell));
            let cell = cell.ok_or_else(|| unknown("cell"))?;
            board.stone(cell).map_or(Ok(cell), |_| Err(illegal(IllegalMove::Occupied(cell))))
        };
        let frame = Frame::new(size);
        let (mut board, mut mover) = (Board::new(&frame), Colour::Black);
        let mut game = Game { size, seed, opening: Vec::new(), turns: Vec::new(), winner };
        for ply in 0..u32::from(opening) + u32::from(turns) {
            let cell = empty_cell(reader, &board)?;
            if ply < opening.into() {
                game.opening.push(cell);
            } else {
                let (win_rate, [count]) = (reader.u16()?, reader.take()?);
                let mut policy = ArrayVec::new();
                for _ in 0..count {
                    let entry = (empty_cell(reader, &board)?, reader.u16()?);
                    policy.try_push(entry).map_err(|_| unknown("length of policy"))?;
                }
                game.turns.push(Turn { cell, win_rate, policy });
            }
            // Stones are never removed, so a win before the last move still stands at it.
            let is_last = ply + 1 == u32::from(opening) + u32::from(turns);
            if let Some(early) =
                Colour::ALL.into_iter().find(|&c| is_last && board.has_won(&frame, c))
            {
                return Err(illegal(IllegalMove::GameOver(early)));
            }
            board.stones[mover].insert(cell);
            mover = !mover;
        }
        Ok(game)
    }
}
