//! A game in progress, and its rules.

use std::collections::VecDeque;

use kifune_core::{ByColour, Colour, PositionKey, zobrist};

use crate::board::{Board, Frame};
use crate::cell::{Cell, Move, Size};
use crate::groups::Groups;

/// A position as some input describes it, not checked yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub size: Size,
    pub stones: ByColour<Vec<Cell>>,
    pub to_move: Colour,
    /// Whether the swap rule is in force and still unused.
    pub swap_rule: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("{0} is off the {1} board")]
    OffBoard(Cell, Size),
    #[error("{0} is occupied")]
    Occupied(Cell),
    #[error("the game is over: {0} has won")]
    GameOver(Colour),
    #[error("a swap is legal only under the swap rule, as the answer to Black's first stone")]
    SwapNotAllowed,
    #[error("swap-pieces needs a square board: use swap-sides")]
    NoMirror,
}

#[derive(Clone, Debug)]
pub struct Position {
    frame: Frame,
    board: Board,
    groups: Groups,
    played: Vec<(Colour, Cell)>,
    stone_count: usize,
    to_move: Colour,
    swap_rule: bool,
    winner: Option<Colour>,
}

impl Position {
    /// The empty board.
    pub fn new(size: Size, swap_rule: bool) -> Position {
        let frame = Frame::new(size);
        let mut groups = Groups::new();
        for edge in Colour::ALL.into_iter().flat_map(|colour| frame.edges[colour]) {
            edge.iter().zip(edge.iter().skip(1)).for_each(|(a, b)| groups.join(a, b));
        }
        Position {
            board: Board::new(&frame),
            frame,
            groups,
            played: Vec::new(),
            stone_count: 0,
            to_move: Colour::Black,
            swap_rule,
            winner: None,
        }
    }

    /// Any number of stones of each colour will do, and the game may be over.
    pub fn from_setup(setup: &Setup) -> Result<Position, IllegalMove> {
        let mut position = Position::new(setup.size, setup.swap_rule);
        for colour in Colour::ALL {
            for &cell in &setup.stones[colour] {
                position.check_empty(cell)?;
                position.place(colour, cell);
            }
        }
        position.to_move = setup.to_move;
        Ok(position)
    }

    pub fn size(&self) -> Size {
        self.frame.size
    }

    pub fn stone(&self, cell: Cell) -> Option<Colour> {
        self.board.stone(cell).filter(|_| self.size().contains(cell))
    }

    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// For board editors, which let either colour move at any time.
    pub fn set_to_move(&mut self, colour: Colour) {
        self.to_move = colour;
    }

    pub fn winner(&self) -> Option<Colour> {
        self.winner
    }

    /// Whether the swap rule is in force, and has not been used.
    pub fn has_swap_rule(&self) -> bool {
        self.swap_rule
    }

    /// The swap that the mover may make: of pieces on a square board, else of sides.
    pub fn swap_move(&self) -> Option<Move> {
        [Move::SwapPieces, Move::SwapSides].into_iter().find(|&swap| self.check(swap).is_ok())
    }

    /// Empty cells row by row, then [`Position::swap_move`]. None once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        let cells = self.board.empty_cells(&self.frame).iter().filter(|_| self.winner.is_none());
        cells.map(Move::Place).chain(self.swap_move()).collect()
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, chosen: Move) -> Result<(), IllegalMove> {
        self.check(chosen)?;
        match chosen {
            Move::Place(cell) => {
                self.place(self.to_move, cell);
                self.played.push((self.to_move, cell));
                self.to_move = !self.to_move;
            }
            Move::SwapSides => self.swap_rule = false,
            Move::SwapPieces => {
                let first = self.stones(Colour::Black).next().ok_or(IllegalMove::SwapNotAllowed)?;
                *self = Position::new(self.size(), false);
                self.to_move = Colour::White;
                self.play(Move::Place(first.mirrored()))?;
            }
        }
        Ok(())
    }

    /// Row by row.
    pub fn stones(&self, colour: Colour) -> impl Iterator<Item = Cell> + use<> {
        (self.board.stones[colour] & self.frame.inside).iter()
    }

    /// A shortest chain of the winner's stones from edge to edge; empty while the game goes on.
    pub fn winning_chain(&self) -> Vec<Cell> {
        let Some(winner) = self.winner else { return Vec::new() };
        let stones = self.board.stones[winner] & self.frame.inside;
        let [start, goal] = self.frame.edges[winner].map(|edge| edge.grown() & stones);
        let mut towards_goal = vec![None; Cell::SLOTS];
        let (mut seen, mut queue) = (goal, goal.iter().collect::<VecDeque<_>>());
        while let Some(cell) = queue.pop_front() {
            if start.contains(cell) {
                return std::iter::successors(Some(cell), |c| towards_goal[c.index()]).collect();
            }
            for next in cell.neighbours() {
                if stones.contains(next) && !seen.contains(next) {
                    seen.insert(next);
                    towards_goal[next.index()] = Some(cell);
                    queue.push_back(next);
                }
            }
        }
        Vec::new()
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    /// The stones played since the set-up or the swap of pieces, in order.
    pub fn played(&self) -> &[(Colour, Cell)] {
        &self.played
    }

    pub fn stone_count(&self) -> usize {
        self.stone_count
    }

    pub fn last_stone(&self) -> Option<Cell> {
        self.played.last().filter(|(colour, _)| *colour != self.to_move).map(|&(_, cell)| cell)
    }

    /// Whether the stone about to be played can be swapped.
    pub fn invites_swap(&self) -> bool {
        self.swap_rule && self.stone_count == 0 && self.to_move == Colour::Black
    }

    /// Whether the first stone is yet to be played or answered under the swap rule.
    pub fn is_swap_open(&self) -> bool {
        self.invites_swap() || self.swap_move().is_some()
    }

    /// The same for the position turned by half a circle. It covers the size, the stones, the side
    /// to move and whether the swap is open.
    pub fn canonical_key(&self) -> PositionKey {
        let (size, mover) = (self.size(), self.to_move as usize);
        let state = zobrist(b'h', size.width(), size.height())
            ^ zobrist(b't', mover, self.is_swap_open().into());
        let mut keys = [state; 2];
        for (colour, kind) in Colour::ALL.into_iter().zip(*b"bw") {
            for (x, y) in self.stones(colour).map(|cell| (cell.column(), cell.row())) {
                keys[0] ^= zobrist(kind, x, y);
                keys[1] ^= zobrist(kind, size.width() - 1 - x, size.height() - 1 - y);
            }
        }
        PositionKey(keys[0].min(keys[1]))
    }

    fn check(&self, chosen: Move) -> Result<(), IllegalMove> {
        if let Some(winner) = self.winner {
            return Err(IllegalMove::GameOver(winner));
        }
        let is_first_answer = || {
            self.stone_count == 1
                && self.to_move == Colour::White
                && self.stones(Colour::White).next().is_none()
        };
        match chosen {
            Move::Place(cell) => self.check_empty(cell),
            _ if !self.swap_rule || !is_first_answer() => Err(IllegalMove::SwapNotAllowed),
            Move::SwapPieces if self.size().width() != self.size().height() => {
                Err(IllegalMove::NoMirror)
            }
            _ => Ok(()),
        }
    }

    fn check_empty(&self, cell: Cell) -> Result<(), IllegalMove> {
        if !self.size().contains(cell) {
            return Err(IllegalMove::OffBoard(cell, self.size()));
        }
        self.board.stone(cell).map_or(Ok(()), |_| Err(IllegalMove::Occupied(cell)))
    }

    fn place(&mut self, colour: Colour, cell: Cell) {
        self.board.stones[colour].insert(cell);
        self.stone_count += 1;
        for neighbour in cell.neighbours() {
            if self.board.stones[colour].contains(neighbour) {
                self.groups.join(cell, neighbour);
            }
        }
        let (first, second) = match colour {
            Colour::Black => (Cell::framed(0, 1), Cell::framed(self.size().height() + 1, 1)),
            Colour::White => (Cell::framed(1, 0), Cell::framed(1, self.size().width() + 1)),
        };
        if self.groups.are_joined(first, second) {
            self.winner = Some(colour);
        }
    }
}
