use std::fmt;

use crate::grid::Grid;
use crate::{
    Bitboard, ByColour, Colour, Foul, Move, NotationError, Outcome, Point, PointSet, Rule, Size,
    Symmetry, parse_moves,
};

/// Stones as the input gave them, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub rule: Rule,
    pub size: Size,
    pub stones: ByColour<Vec<Point>>,
    /// Points that belong to neither side and end a line as the edge does.
    pub dead: Vec<Point>,
    pub to_move: Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("{0} is outside the {1}x{1} board")]
    OffBoard(Point, Size),
    #[error("{0} is already taken")]
    Occupied(Point),
    #[error("the game is over: {0}")]
    GameOver(Outcome),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("move {number}: {cause}")]
    Move { number: usize, cause: MoveError },
    #[error("{colour} stones: {cause}")]
    Stone { colour: Colour, cause: MoveError },
    #[error("dead points: {0}")]
    Dead(MoveError),
    #[error("both sides have a winning row")]
    TwoWinners,
}

/// A game: a checked set-up and the moves played from it.
///
/// Black may play a forbidden point, and so loses. Two passes in a row, or a full board, draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    rule: Rule,
    grid: Grid,
    to_move: Colour,
    moves: Vec<Move>,
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board, with Black to move.
    pub fn new(rule: Rule, size: Size) -> Position {
        let grid = Grid::new(size);
        Position { rule, grid, to_move: Colour::Black, moves: Vec::new(), outcome: None }
    }

    /// Plays a move string from the empty board.
    pub fn from_moves(rule: Rule, size: Size, moves: &str) -> Result<Position, PositionError> {
        let mut position = Position::new(rule, size);
        for (i, next) in parse_moves(moves)?.into_iter().enumerate() {
            position.play(next).map_err(|cause| PositionError::Move { number: i + 1, cause })?;
        }
        Ok(position)
    }

    /// As [`Position::from_moves`], but a foul that is played past does not end the game: strings
    /// in puzzle collections often just list the stones, in an order that no game could take.
    pub fn from_stone_list(rule: Rule, size: Size, moves: &str) -> Result<Position, PositionError> {
        let mut position = Position::new(rule, size);
        let mut fouled = false;
        for (i, next) in parse_moves(moves)?.into_iter().enumerate() {
            if fouled {
                position.outcome = None;
            }
            fouled = next.point().is_some_and(|point| position.mover_fouls(point));
            position.play(next).map_err(|cause| PositionError::Move { number: i + 1, cause })?;
        }
        Ok(position)
    }

    /// Stone counts need not match. A winning row makes the game over; fouls do not, since a
    /// set-up does not say which stone came last.
    pub fn from_setup(setup: &Setup) -> Result<Position, PositionError> {
        let mut position = Position::new(setup.rule, setup.size);
        position.to_move = setup.to_move;
        for colour in Colour::ALL {
            for &point in &setup.stones[colour] {
                position
                    .check_vacant(point)
                    .map_err(|cause| PositionError::Stone { colour, cause })?;
                position.grid.set(point, Some(colour));
            }
        }
        for &point in &setup.dead {
            position.check_vacant(point).map_err(PositionError::Dead)?;
            position.grid.dead.insert(point);
        }
        let has_won = Colour::ALL.map(|colour| {
            setup.stones[colour].iter().any(|&p| position.grid.wins_at(setup.rule, p, colour))
        });
        position.outcome = match has_won {
            [true, true] => return Err(PositionError::TwoWinners),
            [true, false] => Some(Outcome::Win(Colour::Black)),
            [false, true] => Some(Outcome::Win(Colour::White)),
            [false, false] => position.is_full().then_some(Outcome::Draw),
        };
        Ok(position)
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.grid.size
    }

    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The moves since the set-up.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn stone(&self, point: Point) -> Option<Colour> {
        self.grid.get(point)
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Colour)> {
        self.size().points().filter_map(|point| Some((point, self.stone(point)?)))
    }

    pub fn dead_points(&self) -> PointSet {
        self.grid.dead
    }

    /// The foul that Black would make on `point`, whoever is to move. Always `None` outside renju.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        let applies = self.rule == Rule::Renju && self.check_vacant(point).is_ok();
        applies.then(|| self.grid.clone().foul(point)).flatten()
    }

    /// All of Black's forbidden points.
    pub fn forbidden_points(&self) -> Vec<(Point, Foul)> {
        let points = Bitboard::new(self).forbidden_points(Colour::Black);
        points.iter().filter_map(|point| Some((point, self.foul(point)?))).collect()
    }

    /// Whether the side to move may put a stone on `point` without a foul.
    pub fn is_legal(&self, point: Point) -> bool {
        self.outcome.is_none() && self.check_vacant(point).is_ok() && !self.mover_fouls(point)
    }

    pub fn legal_points(&self) -> PointSet {
        let board = Bitboard::new(self);
        let forbidden = board.forbidden_points(self.to_move);
        let is_legal = |&point: &Point| self.outcome.is_none() && !forbidden.contains(point);
        board.empty_points().iter().filter(is_legal).collect()
    }

    /// The same game, turned or mirrored.
    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let size = self.size();
        let mut grid = Grid::new(size);
        grid.dead = self.grid.dead.iter().map(|point| symmetry.point(point, size)).collect();
        self.stones().for_each(|(p, colour)| grid.set(symmetry.point(p, size), Some(colour)));
        let moves = self.moves.iter().map(|&next| symmetry.apply(next, size)).collect();
        Position { grid, moves, ..*self }
    }

    /// On an error the position stays as it was.
    pub fn play(&mut self, next: Move) -> Result<(), MoveError> {
        if let Some(outcome) = self.outcome {
            return Err(MoveError::GameOver(outcome));
        }
        self.outcome = match next {
            Move::Pass => (self.moves.last() == Some(&Move::Pass)).then_some(Outcome::Draw),
            Move::Place(point) => self.place(point)?,
        };
        self.moves.push(next);
        self.to_move = !self.to_move;
        Ok(())
    }

    /// Takes back the last move, if there is one since the set-up.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        if let Move::Place(point) = last {
            self.grid.set(point, None);
        }
        self.to_move = !self.to_move;
        self.outcome = None;
        Some(last)
    }

    fn place(&mut self, point: Point) -> Result<Option<Outcome>, MoveError> {
        self.check_vacant(point)?;
        let fouls = self.mover_fouls(point);
        self.grid.set(point, Some(self.to_move));
        Ok(if self.grid.wins_at(self.rule, point, self.to_move) {
            Some(Outcome::Win(self.to_move))
        } else if fouls {
            Some(Outcome::Win(Colour::White))
        } else {
            self.is_full().then_some(Outcome::Draw)
        })
    }

    fn mover_fouls(&self, point: Point) -> bool {
        self.rule.restricts(self.to_move) && self.foul(point).is_some()
    }

    fn is_full(&self) -> bool {
        self.size().points().all(|point| self.check_vacant(point).is_err())
    }

    pub(crate) fn check_vacant(&self, point: Point) -> Result<(), MoveError> {
        if !self.size().contains(point) {
            Err(MoveError::OffBoard(point, self.size()))
        } else if self.stone(point).is_some() || self.grid.dead.contains(point) {
            Err(MoveError::Occupied(point))
        } else {
            Ok(())
        }
    }
}

/// A diagram with row 1 at the bottom: `X` Black, `O` White, `*` forbidden and `#` dead.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.size().get();
        let forbidden = Bitboard::new(self).forbidden_points(Colour::Black);
        for y in (0..side).rev() {
            write!(f, "{:2}", y + 1)?;
            for point in (0..side).filter_map(|x| Point::new(x, y)) {
                f.write_str(match self.stone(point) {
                    Some(Colour::Black) => " X",
                    Some(Colour::White) => " O",
                    None if self.grid.dead.contains(point) => " #",
                    None if forbidden.contains(point) => " *",
                    None => " .",
                })?;
            }
            writeln!(f)?;
        }
        f.write_str("  ")?;
        ('a'..='z').take(side).try_for_each(|letter| write!(f, " {letter}"))
    }
}
