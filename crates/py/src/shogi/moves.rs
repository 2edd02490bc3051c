//! The four move classes. Each holds a well-formed move, and the number that `int()` gives.

use kifune_shogi::{self as shogi, Action, PackError, Piece, Position};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use super::board::Board;
use super::{enums, value_error};

/// Declares a class with the methods that all four share, and then its own.
macro_rules! move_class {
    ($(#[$doc:meta])* $class:ident($code:ty), $decode:expr, { $($own:tt)* }) => {
        $(#[$doc])*
        #[pyclass(module = "kifune.shogi.core", frozen)]
        pub struct $class {
            pub mv: shogi::Move,
            value: $code,
        }

        #[pymethods]
        impl $class {
            #[new]
            fn from_value(value: $code) -> PyResult<$class> {
                let mv = $decode(value as u16).ok_or(PackError::MoveCode(value as u16));
                Ok($class { mv: mv.map_err(value_error)?, value })
            }

            #[staticmethod]
            fn from_usi(usi: &str) -> PyResult<$class> {
                Ok($class::from(usi.parse::<shogi::Move>().map_err(value_error)?))
            }

            fn to_usi(&self) -> String {
                self.mv.to_string()
            }

            fn to_move(&self) -> SharedMove {
                SharedMove(self.mv)
            }

            /// False for `none`, `null`, `resign`, `win` and `end`.
            fn is_normal(&self) -> bool {
                !self.mv.is_placeholder()
            }

            fn is_drop(&self) -> bool {
                matches!(self.mv.action(), Some(Action::Drop { .. }))
            }

            fn is_promotion(&self) -> bool {
                matches!(self.mv.action(), Some(Action::Board { promotes: true, .. }))
            }

            #[getter]
            fn get_from_sq(&self) -> Option<usize> {
                match self.mv.action()? {
                    Action::Board { from, .. } => Some(from.index()),
                    Action::Drop { .. } => None,
                }
            }

            #[getter]
            fn get_to_sq(&self) -> Option<usize> {
                Some(self.mv.action()?.to().index())
            }

            #[getter]
            fn dropped_piece_type(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
                match self.mv.action() {
                    Some(Action::Drop { kind, .. }) => enums::piece_type(py, kind as u8),
                    _ => Ok(py.None()),
                }
            }

            #[getter]
            fn value(&self) -> $code {
                self.value
            }

            fn __int__(&self) -> $code {
                self.value
            }

            /// Equal to a move of the same class, or to an int, by value.
            fn __eq__(&self, other: &Bound<PyAny>) -> bool {
                match other.cast_exact::<$class>() {
                    Ok(other) => other.get().value == self.value,
                    Err(_) => other.extract::<$code>().is_ok_and(|value| value == self.value),
                }
            }

            fn __hash__(&self) -> u64 {
                self.value.into()
            }

            fn __str__(&self) -> String {
                self.to_usi()
            }

            fn __repr__(&self) -> String {
                format!("{}({})", stringify!($class), self.mv)
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, ($code,)) {
                (py.get_type::<$class>(), (self.value,))
            }

            $($own)*
        }
    };
}

fn from_psv(code: u16) -> Option<shogi::Move> {
    Some(shogi::Move(code)).filter(|mv| mv.action().is_some() || mv.is_placeholder())
}

move_class!(
    /// A move in YaneuraOu's 16-bit code, which psv files use.
    Move(u16), from_psv, {
        fn to_apery(&self) -> AperyMove {
            self.mv.into()
        }
    }
);

move_class!(
    /// A Move, with the piece as it is after the move in bits 16 to 20.
    Move32(u32), from_psv, {
        fn to_apery(&self, board: &Board) -> PyResult<AperyMove32> {
            AperyMove32::new(self.mv, board.position())
        }
    }
);

move_class!(
    /// A move in Apery's 16-bit code, which hcpe files and cshogi's move16 use.
    AperyMove(u16), shogi::Move::from_apery, {}
);

move_class!(
    /// cshogi's move: an AperyMove, the type that moves in bits 16 to 19, and the type taken in 20
    /// to 23.
    AperyMove32(u32), shogi::Move::from_apery, {
        fn to_move32(&self, board: &Board) -> PyResult<Move32> {
            Move32::checked(self.mv, board.position())
        }

        fn to_apery_move(&self) -> AperyMove {
            self.mv.into()
        }

        fn is_capture(&self) -> bool {
            self.value >> 20 & 15 != 0
        }

        /// NO_PIECE_TYPE for a drop.
        #[getter]
        fn piece_type_before(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
            enums::piece_type(py, (self.value >> 16 & 15) as u8)
        }

        #[getter]
        fn captured_piece_type(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
            enums::piece_type(py, (self.value >> 20 & 15) as u8)
        }
    }
);

impl From<shogi::Move> for Move {
    fn from(mv: shogi::Move) -> Move {
        Move { mv, value: mv.0 }
    }
}

impl From<shogi::Move> for Move32 {
    fn from(mv: shogi::Move) -> Move32 {
        Move32 { mv, value: mv.0.into() }
    }
}

impl From<shogi::Move> for AperyMove {
    fn from(mv: shogi::Move) -> AperyMove {
        AperyMove { mv, value: mv.to_apery().unwrap_or(0) }
    }
}

impl From<shogi::Move> for AperyMove32 {
    fn from(mv: shogi::Move) -> AperyMove32 {
        AperyMove32 { mv, value: AperyMove::from(mv).value.into() }
    }
}

/// Becomes the one `Move` object for its move, as making objects would cost more than finding the
/// legal moves.
pub struct SharedMove(pub shogi::Move);

impl<'py> IntoPyObject<'py> for SharedMove {
    type Target = Move;
    type Output = Bound<'py, Move>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, Move>> {
        static OBJECTS: [PyOnceLock<Py<Move>>; 1 << 16] = [const { PyOnceLock::new() }; 1 << 16];
        let slot = &OBJECTS[usize::from(self.0.0)];
        let object = match slot.get(py) {
            Some(object) => object,
            None => slot.get_or_try_init(py, || Py::new(py, Move::from(self.0)))?,
        };
        Ok(object.bind(py).clone())
    }
}

impl Move32 {
    fn with_piece(mv: shogi::Move, code: u8) -> Move32 {
        Move32 { mv, value: u32::from(mv.0) | u32::from(code) << 16 }
    }

    /// For a move that is legal in `position`, or a placeholder.
    pub fn before(mv: shogi::Move, position: &Position) -> Move32 {
        let code = match mv.action() {
            Some(Action::Board { from, promotes, .. }) => {
                position.piece_on(from).map_or(0, Piece::code) + 8 * u8::from(promotes)
            }
            Some(Action::Drop { kind, .. }) => Piece { colour: position.turn(), kind }.code(),
            None => 0,
        };
        Move32::with_piece(mv, code)
    }

    /// For the move that has just led to `position`.
    pub fn after(mv: shogi::Move, position: &Position) -> Move32 {
        let piece = mv.action().and_then(|action| position.piece_on(action.to()));
        Move32::with_piece(mv, piece.map_or(0, Piece::code))
    }

    pub fn checked(mv: shogi::Move, position: &Position) -> PyResult<Move32> {
        if !mv.is_placeholder() {
            position.check_move(mv).map_err(value_error)?;
        }
        Ok(Move32::before(mv, position))
    }
}

impl AperyMove32 {
    pub fn new(mv: shogi::Move, position: &Position) -> PyResult<AperyMove32> {
        let mut wide = AperyMove32::from(mv);
        if !mv.is_placeholder()
            && let Action::Board { from, to, .. } = position.check_move(mv).map_err(value_error)?
        {
            let number = |at| position.piece_on(at).map_or(0, |piece| piece.kind as u32);
            wide.value |= number(from) << 16 | number(to) << 20;
        }
        Ok(wide)
    }
}
