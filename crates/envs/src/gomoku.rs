//! Gomoku's actions and observations.
//!
//! A forbidden point is not a legal action. The pass is one only when no point is.

use kifune_gomoku::{Bitboard, Move, MoveError, Outcome, Point, Position, Rule, Size};

use crate::view::{Legal, Plane};
use crate::{Game, Shape, View};

impl From<Size> for Shape {
    #[inline]
    fn from(size: Size) -> Shape {
        Shape { rows: size.get(), columns: size.get() }
    }
}

/// `next` must be a pass, or on the board.
#[inline]
pub fn action(size: Size, next: Move) -> usize {
    let shape = Shape::from(size);
    next.point().map_or(shape.area(), |point| shape.action(point.y(), point.x()))
}

#[inline]
pub fn move_of(size: Size, action: usize) -> Option<Move> {
    let shape = Shape::from(size);
    match shape.place(action) {
        Some((row, column)) => Point::new(column, row).map(Move::Place),
        None => (action == shape.area()).then_some(Move::Pass),
    }
}

/// Why an action that the board has is not a legal one.
pub fn refusal(position: &Position, next: Move) -> String {
    let foul = |point| Some(format!("{point} is forbidden: {}", position.foul(point)?.name()));
    match (position.outcome(), next) {
        (Some(outcome), _) => MoveError::GameOver(outcome).to_string(),
        (_, Move::Pass) => "a pass is legal only when no point is".to_owned(),
        (_, Move::Place(point)) => foul(point).unwrap_or(MoveError::Occupied(point).to_string()),
    }
}

impl View {
    pub fn of_gomoku(position: &Position) -> View {
        let view = View::of_bitboard(&Bitboard::new(position));
        if position.outcome().is_some() { view.into_finished() } else { view }
    }

    /// For a game that is not over.
    #[inline]
    pub fn of_bitboard(board: &Bitboard) -> View {
        let (mover, empty) = (board.to_move(), board.empty_points());
        let forbidden = board.forbidden_points(mover);
        let points: Plane = std::array::from_fn(|y| empty.row(y) & !forbidden.row(y));
        View {
            shape: board.size().into(),
            mover,
            own: std::array::from_fn(|y| board.stones(mover).row(y)),
            other: std::array::from_fn(|y| board.stones(!mover).row(y)),
            special: std::array::from_fn(|y| forbidden.row(y)),
            legal: Legal { points, last_action: points.iter().fold(0, |any, row| any | row) == 0 },
        }
    }
}

/// Games from the empty board.
#[derive(Clone, Copy, Debug)]
pub struct Gomoku {
    pub rule: Rule,
    pub size: Size,
}

impl Game for Gomoku {
    type State = Bitboard;

    fn start(&self) -> Bitboard {
        Bitboard::new(&Position::new(self.rule, self.size))
    }

    #[inline]
    fn view(&self, board: &Bitboard) -> View {
        View::of_bitboard(board)
    }

    #[inline]
    fn play(&self, board: &mut Bitboard, action: usize) -> Option<Outcome> {
        // White has no forbidden points, so a second pass never follows.
        let Some(Move::Place(point)) = move_of(self.size, action) else {
            board.pass();
            return None;
        };
        board.play(point)
    }

    fn refusal(&self, played: &[u16], action: usize) -> String {
        let move_of = |action| move_of(self.size, action).expect("an action of this board");
        let mut position = Position::new(self.rule, self.size);
        for &earlier in played {
            position.play(move_of(earlier.into())).expect("a legal action");
        }
        refusal(&position, move_of(action))
    }
}
