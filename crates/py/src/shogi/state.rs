//! A position that can be edited freely, and what is wrong with it.

use std::fmt::Write;

use arrayvec::ArrayString;
use kifune_shogi::{self as shogi, Colour, Flaw, Position, PositionError, Setup};
use pyo3::prelude::*;

use super::binding::{
    Called, Class, List, Object, Output, Ref, TypeCell, add_class, as_value, class, instance,
    members,
};
use super::refuse;
use super::sets::Hand;
use super::shared::{Small, word};
use super::types::{Color, Piece, PieceType, Square};

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_class::<PositionState>(module)?;
    add_class::<ValidationReport>(module)?;
    add_class::<ValidationIssue>(module)
}

#[derive(Clone, PartialEq)]
pub struct PositionState(pub Setup);

class!(PositionState in "kifune.shogi.core", [NEW, METHODS, GETTERS, SETTERS, SLOTS],
    const COMPARES: bool = true;

    fn equals(&self, other: &Object) -> Option<bool> {
        Some(*self == *instance(other)?.try_borrow().ok()?)
    }
);

members!(NEW = constructor, impl PositionState {
    /// Pieces, hands, a turn and a move number, which may break any rule. By default it is empty.
    fn new(sfen: Option<&str>) -> Called<PositionState> {
        sfen.map_or_else(|| Ok(PositionState(Setup::empty())), PositionState::from_sfen)
    }
});

members!(METHODS = method, impl PositionState {
    fn from_sfen(sfen: &str) -> Called<PositionState> {
        Ok(PositionState(sfen.parse().map_err(refuse)?))
    }

    /// With the move number, unless `include_ply` is False.
    fn to_sfen(&self, include_ply: Option<bool>) -> ArrayString<256> {
        let mut sfen = self.0.to_sfen();
        if let (Some(false), Some(end)) = (include_ply, sfen.rfind(' ')) {
            sfen.truncate(end);
        }
        sfen
    }

    fn piece_on(&self, square: shogi::Square) -> Piece {
        Piece(self.0.codes()[square.index()])
    }

    fn set_piece(&mut self, square: shogi::Square, piece: Piece) {
        self.0.set(square, piece.piece());
    }

    fn hand(&self, color: Color) -> Hand {
        Hand(self.0.hand(color.0))
    }

    fn set_hand(&mut self, color: Color, hand: Ref<Hand>) -> Called<()> {
        self.0.set_hand(color.0, hand.read()?.0);
        Ok(())
    }

    /// Raises ValueError if a board would refuse this position.
    fn validate(&self) -> Called<()> {
        Position::new(self.0.clone()).map(drop).map_err(refuse)
    }

    fn is_valid(&self) -> bool {
        Position::new(self.0.clone()).is_ok()
    }

    /// All that is wrong, and also any missing king.
    fn validate_all(&self) -> ValidationReport {
        ValidationReport(self.0.flaws())
    }

    fn copy(&self) -> PositionState {
        self.clone()
    }

    fn __copy__(&self) -> PositionState {
        self.clone()
    }

    fn __reduce__(&self) -> (&'static TypeCell<PositionState>, (ArrayString<256>,)) {
        (PositionState::type_cell(), (self.0.to_sfen(),))
    }
});

members!(GETTERS = getter, impl PositionState {
    fn side_to_move(&self) -> Color {
        Color(self.0.turn)
    }

    fn ply(&self) -> Small {
        Small(self.0.ply)
    }

    /// The piece on each of the 81 squares.
    fn board(&self) -> impl Output {
        List(self.0.codes().iter().map(|&code| Piece(code)))
    }

    fn hands(&self) -> (Hand, Hand) {
        (self.hand(Color(Colour::Black)), self.hand(Color(Colour::White)))
    }
});

members!(SETTERS = setter, impl PositionState {
    fn set_side_to_move(&mut self, color: Color) {
        self.0.turn = color.0;
    }

    fn set_ply(&mut self, ply: u32) {
        self.0.ply = ply;
    }
});

members!(SLOTS = slot, impl PositionState {
    fn __repr__(&self) -> String {
        format!("PositionState('{}')", self.0.to_sfen())
    }
});

#[derive(PartialEq)]
pub struct ValidationReport(pub Vec<Flaw>);

class!(ValidationReport in "kifune.shogi.core", [METHODS, GETTERS, SLOTS],
    const COMPARES: bool = true;

    fn equals(&self, other: &Object) -> Option<bool> {
        Some(*self == *instance(other)?.try_borrow().ok()?)
    }
);

members!(METHODS = method, impl ValidationReport {
    /// Whether there is no issue at all, not even a missing king.
    fn is_valid(&self) -> bool {
        self.0.is_empty()
    }

    fn __len__(&self) -> u32 {
        self.0.len() as u32
    }
});

members!(GETTERS = getter, impl ValidationReport {
    fn issues(&self) -> impl Output {
        List(self.0.iter().copied().map(ValidationIssue))
    }
});

members!(SLOTS = slot, impl ValidationReport {
    fn __repr__(&self) -> String {
        format!("ValidationReport({:?})", Vec::from_iter(self.0.iter().map(Flaw::to_string)))
    }
});

#[derive(Clone, Copy, PartialEq)]
pub struct ValidationIssue(Flaw);

class!(ValidationIssue in "kifune.shogi.core", [GETTERS, SLOTS],
    const COMPARES: bool = true;

    fn equals(&self, other: &Object) -> Option<bool> {
        Some(*self == as_value(other)?)
    }
);

members!(GETTERS = getter, impl ValidationIssue {
    fn kind(&self, py: Python<'_>) -> Py<PyAny> {
        let name = match self.0 {
            Flaw::NoKing(_) => word!(py, "NO_KING"),
            Flaw::Hand { .. } => word!(py, "INVALID_HAND_COUNT"),
            Flaw::Position(PositionError::Kings(_)) => word!(py, "TWO_KINGS"),
            Flaw::Position(PositionError::TooMany { .. }) => word!(py, "EXCESSIVE_PIECE_COUNT"),
            Flaw::Position(PositionError::TwoPawns(..)) => word!(py, "DOUBLE_PAWN"),
            Flaw::Position(PositionError::Stuck(..)) => word!(py, "INVALID_PLACEMENT"),
            Flaw::Position(PositionError::WaitingInCheck(_)) => word!(py, "WAITING_SIDE_IN_CHECK"),
        };
        name.unbind()
    }

    fn color(&self) -> Option<Color> {
        use PositionError::{Kings, TwoPawns, WaitingInCheck};
        match self.0 {
            Flaw::NoKing(colour)
            | Flaw::Position(Kings(colour) | TwoPawns(colour, _) | WaitingInCheck(colour)) => {
                Some(Color(colour))
            }
            _ => None,
        }
    }

    fn file_usi(&self) -> Option<&'static str> {
        let Flaw::Position(PositionError::TwoPawns(_, file)) = self.0 else { return None };
        "0123456789".get(usize::from(file)..=usize::from(file))
    }

    fn square(&self) -> Option<Square> {
        let Flaw::Position(PositionError::Stuck(_, square)) = self.0 else { return None };
        Some(square.into())
    }

    fn piece_type(&self) -> Option<PieceType> {
        match self.0 {
            Flaw::Hand { kind, .. } | Flaw::Position(PositionError::TooMany { kind, .. }) => {
                Some(kind.into())
            }
            Flaw::Position(PositionError::Stuck(piece, _)) => Some(piece.kind.into()),
            _ => None,
        }
    }

    fn count(&self) -> Option<u32> {
        match self.0 {
            Flaw::Hand { count, .. } => Some(count.into()),
            Flaw::Position(PositionError::TooMany { count, .. }) => Some(count),
            _ => None,
        }
    }

    fn limit(&self) -> Option<u8> {
        let Flaw::Position(PositionError::TooMany { kind, .. }) = self.0 else { return None };
        Some(kind.in_set())
    }

    fn message(&self) -> String {
        let mut message = String::with_capacity(64);
        // Writing to a string cannot fail.
        let _ = write!(message, "{}", self.0);
        message
    }
});

members!(SLOTS = slot, impl ValidationIssue {
    fn __str__(&self) -> String {
        self.message()
    }

    fn __repr__(&self) -> String {
        format!("ValidationIssue({:?})", self.message())
    }
});
