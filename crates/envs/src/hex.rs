//! Hex's actions and observations.
//!
//! The swap is one of pieces on a square board, and one of sides on any other. Either way the two
//! players take turns.

use kifune_core::{ByColour, Colour, Outcome};
use kifune_hex_rules::{Board, Cell, CellSet, Frame, Move, Position, Size};

use crate::view::{Legal, Plane};
use crate::{Game, Shape, View};

impl From<Size> for Shape {
    #[inline]
    fn from(size: Size) -> Shape {
        Shape { rows: size.height(), columns: size.width() }
    }
}

/// `next` must be a swap, or on the board.
#[inline]
pub fn action(size: Size, next: Move) -> usize {
    match next {
        Move::Place(cell) => Shape::from(size).action(cell.row(), cell.column()),
        Move::SwapPieces | Move::SwapSides => size.area(),
    }
}

#[inline]
pub fn move_of(size: Size, action: usize) -> Option<Move> {
    let swap = if size.width() == size.height() { Move::SwapPieces } else { Move::SwapSides };
    match Shape::from(size).place(action) {
        Some((row, column)) => Cell::new(row, column).map(Move::Place),
        None => (action == size.area()).then_some(swap),
    }
}

/// Why an action that the board has is not a legal one.
pub fn refusal(position: &Position, next: Move) -> String {
    position.clone().play(next).err().map(|cause| cause.to_string()).unwrap_or_default()
}

impl View {
    pub fn of_hex(position: &Position) -> View {
        let (frame, board) = (position.frame(), position.board());
        let view = View::of_hex_board(frame, board, position.to_move(), position.is_swap_open());
        if position.winner().is_some() { view.into_finished() } else { view }
    }

    /// For a game that is not over. `is_swap_open` is as [`Position::is_swap_open`].
    #[inline]
    pub fn of_hex_board(frame: &Frame, board: &Board, mover: Colour, is_swap_open: bool) -> View {
        let plane = |cells: &CellSet| -> Plane {
            std::array::from_fn(|y| (cells.row(y + 1) & frame.inside.row(y + 1)) >> 1)
        };
        let (own, other) = (plane(&board.stones[mover]), plane(&board.stones[!mover]));
        let all = plane(&frame.inside);
        View {
            shape: frame.size.into(),
            mover,
            own,
            other,
            special: if is_swap_open { all } else { Plane::default() },
            legal: Legal {
                points: std::array::from_fn(|y| all[y] & !own[y] & !other[y]),
                last_action: is_swap_open && mover == Colour::White,
            },
        }
    }
}

/// Games from the empty board.
#[derive(Clone, Debug)]
pub struct Hex {
    frame: Frame,
    swap_rule: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct HexState {
    board: Board,
    /// Each colour's stones that are joined to its first edge.
    reached: ByColour<CellSet>,
    to_move: Colour,
    is_swap_open: bool,
}

impl Hex {
    pub fn new(size: Size, swap_rule: bool) -> Hex {
        Hex { frame: Frame::new(size), swap_rule }
    }

    fn replay(&self, actions: impl IntoIterator<Item = usize>) -> Position {
        let mut position = Position::new(self.frame.size, self.swap_rule);
        for action in actions {
            position.play(self.move_of(action)).expect("a legal action");
        }
        position
    }

    #[inline]
    fn move_of(&self, action: usize) -> Move {
        move_of(self.frame.size, action).expect("an action of this board")
    }

    fn state(&self, position: &Position) -> HexState {
        let board = *position.board();
        let reached = ByColour::from_fn(|colour| board.edge_groups(&self.frame, colour)[0]);
        HexState {
            board,
            reached,
            to_move: position.to_move(),
            is_swap_open: position.is_swap_open(),
        }
    }
}

impl Game for Hex {
    type State = HexState;

    fn start(&self) -> HexState {
        self.state(&self.replay([]))
    }

    #[inline]
    fn view(&self, state: &HexState) -> View {
        View::of_hex_board(&self.frame, &state.board, state.to_move, state.is_swap_open)
    }

    #[inline]
    fn play(&self, state: &mut HexState, action: usize) -> Option<Outcome> {
        let (mover, size) = (state.to_move, self.frame.size);
        let Move::Place(cell) = self.move_of(action) else {
            // A swap is rare enough to leave to the plain rules.
            let first = (state.board.stones[Colour::Black] & self.frame.inside).iter();
            let first = first.map(|cell| self::action(size, Move::Place(cell)));
            *state = self.state(&self.replay(first.chain([action])));
            return None;
        };
        let (stones, reached) = (&mut state.board.stones[mover], &mut state.reached[mover]);
        stones.insert(cell);
        state.is_swap_open &= mover == Colour::Black;
        state.to_move = !mover;
        let touches = |cells: &CellSet| {
            (0..6).fold(false, |any, direction| any | cells.contains(cell.neighbour(direction)))
        };
        if !touches(reached) {
            return None;
        }
        // Only the stones that were not joined yet need a look.
        let joined = (*stones - *reached).reached_from(&[cell].into_iter().collect(), cell.y() + 1);
        *reached = *reached | joined;
        (!(joined & self.frame.edges[mover][1]).is_empty()).then_some(Outcome::Win(mover))
    }

    fn refusal(&self, played: &[u16], action: usize) -> String {
        refusal(&self.replay(played.iter().map(|&earlier| earlier.into())), self.move_of(action))
    }
}
