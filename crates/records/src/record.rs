use kifune_core::Colour;
use kifune_gomoku::{Position, Rule, Size};

use crate::{NodeId, Spot, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Few files name their rule.
    Gomoku {
        size: Size,
        rule: Option<Rule>,
    },
    Hex {
        size: kifune_hex::Size,
    },
}

impl Game {
    /// Columns and rows.
    pub fn dimensions(self) -> (usize, usize) {
        match self {
            Game::Gomoku { size, .. } => (size.get(), size.get()),
            Game::Hex { size } => (size.width(), size.height()),
        }
    }

    pub fn contains(self, spot: Spot) -> bool {
        let (width, height) = self.dimensions();
        spot.column() < width && spot.row() < height
    }

    pub fn rule(self) -> Option<Rule> {
        match self {
            Game::Gomoku { rule, .. } => rule,
            Game::Hex { .. } => None,
        }
    }

    /// Files count rows from the top of the picture. Gomoku's names count them from the bottom.
    pub(crate) fn spot_from_top(self, column: usize, row: usize) -> Option<Spot> {
        let row = match self {
            Game::Gomoku { size, .. } => (size.get() - 1).checked_sub(row)?,
            Game::Hex { .. } => row,
        };
        Spot::new(column, row).filter(|&spot| self.contains(spot))
    }

    /// The row from the top of a gomoku point, which must be on the board.
    pub(crate) fn row_from_top(self, spot: Spot) -> usize {
        self.dimensions().1 - 1 - spot.row()
    }
}

/// One game, study or library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub game: Game,
    pub tree: Tree,
}

impl Record {
    /// An empty board.
    pub fn new(game: Game) -> Record {
        Record { game, tree: Tree::default() }
    }
}

/// The set-up and the moves played from it. Dead points are left out.
impl From<&Position> for Record {
    fn from(position: &Position) -> Record {
        let mut start = position.clone();
        while start.undo().is_some() {}
        let mut record = Record::new(Game::Gomoku { size: start.size(), rule: Some(start.rule()) });
        if start.stones().next().is_some() || start.to_move() == Colour::White {
            let notes = record.tree.notes_mut(NodeId::ROOT);
            notes.setup = start.stones().map(|(p, colour)| (p.into(), Some(colour))).collect();
            notes.to_move = Some(start.to_move());
        }
        record.tree.add_line(NodeId::ROOT, start.to_move(), position.moves().iter().copied());
        record
    }
}
