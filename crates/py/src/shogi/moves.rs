//! The four move classes. Each holds a well-formed move, and the number that `int()` gives.

use arrayvec::ArrayString;
use kifune_shogi::record::{self, Ki2};
use kifune_shogi::{self as shogi, Action, Colour, Game};
use pyo3::prelude::*;

use super::binding::{
    Called, Field, Interned, Paged, Ref, Value, add_class, add_constants, class, members, value,
};
use super::board::Board;
use super::refuse;
use super::types::{MoveType, Piece, PieceType, Square};

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_class::<Move>(module)?;
    add_class::<Move32>(module)?;
    add_class::<AperyMove>(module)?;
    add_class::<AperyMove32>(module)?;
    let names = ["MOVE_NONE", "MOVE_NULL", "MOVE_RESIGN", "MOVE_WIN", "MOVE_END"];
    let placeholders = || names.into_iter().zip(shogi::Move::placeholders());
    add_constants(module.py(), placeholders().map(|(name, mv)| (name, Move::from(mv))))?;
    add_constants(module.py(), placeholders().map(|(name, mv)| (name, Move32::from(mv))))
}

/// Declares a class with the members that all four share. `$decode` reads its low 16 bits, and
/// `$is_valid` judges the rest.
macro_rules! move_class {
    (
        $(#[doc = $doc:literal])*
        $class:ident, $bits:literal, $table:ty, $decode:expr, $is_valid:expr $(, $fields:ident)?
    ) => {
        #[derive(Clone, Copy)]
        pub struct $class {
            pub mv: shogi::Move,
            code: u32,
        }

        value!($class in "kifune.shogi.core", $table,
            [SQUARES $(, $fields)?], [NEW, SHARED, METHODS]
        );

        impl Value for $class {
            #[inline]
            fn number(self) -> u32 {
                self.code
            }

            fn text(self) -> String {
                self.mv.to_string()
            }
        }

        members!(NEW = constructor, impl $class {
            $(#[doc = $doc])*
            fn new(value: i64) -> Called<$class> {
                let fits = value >> $bits == 0 && $is_valid((value >> 16) as u8);
                match $decode(value as u16).filter(|_| fits) {
                    Some(mv) => Ok($class { mv, code: value as u32 }),
                    None => Err(refuse(format_args!("{value:#06x} is not a move code"))),
                }
            }
        });

        members!(SQUARES = field, impl $class {
            /// None for a drop.
            fn from_sq(&self) -> Option<Square> {
                match self.mv.action()? {
                    Action::Board { from, .. } => Some(from.into()),
                    Action::Drop { .. } => None,
                }
            }

            fn to_sq(&self) -> Option<Square> {
                Some(self.mv.action()?.to().into())
            }

            fn dropped_piece_type(&self) -> Option<PieceType> {
                match self.mv.action()? {
                    Action::Drop { kind, .. } => Some(kind.into()),
                    Action::Board { .. } => None,
                }
            }

            fn move_type(&self) -> MoveType {
                self.mv.into()
            }
        });

        members!(SHARED = method, impl $class {
            fn from_usi(usi: &str) -> Called<$class> {
                Ok(usi.parse::<shogi::Move>().map_err(refuse)?.into())
            }

            fn to_usi(&self) -> Field<$class> {
                self.__str__()
            }

            fn to_move(&self) -> Move {
                self.mv.into()
            }

            /// False for `none`, `null`, `resign`, `win` and `end`.
            fn is_normal(&self) -> bool {
                !self.mv.is_placeholder()
            }

            fn is_drop(&self) -> bool {
                self.mv.is_drop()
            }

            fn is_promotion(&self) -> bool {
                self.mv.is_promotion()
            }
        });
    };
}

#[inline]
fn from_psv(code: u16) -> Option<shogi::Move> {
    Some(shogi::Move(code)).filter(|mv| mv.action().is_some() || mv.is_placeholder())
}

move_class!(
    /// A move in YaneuraOu's 16-bit code, which psv files use.
    Move, 16, Interned<{ 1 << 16 }>, from_psv, |_| true
);

members!(METHODS = method, impl Move {
    fn to_apery(&self) -> AperyMove {
        self.mv.into()
    }

    /// As the next move on `board`, such as `▲５八金右`.
    fn to_ki2(&self, board: Ref<Board>) -> Called<Ki2> {
        board.read()?.game().ki2_move(self.mv).map_err(refuse)
    }

    /// With the board turned half round.
    fn flip_side(&self) -> Move {
        self.mv.map(|square| square.seen_by(Colour::White)).into()
    }

    fn mirror_file(&self) -> Move {
        self.mv.map(shogi::Square::mirrored).into()
    }
});

move_class!(
    /// A Move, with the piece as it is after the move in bits 16 to 20.
    Move32, 21, Interned<{ 1 << 21 }>, from_psv, |code| Piece::from_code(code).is_some(), PIECES
);

members!(PIECES = field, impl Move32 {
    /// No piece, for a move that was made without a board.
    fn piece_after_move(&self) -> Piece {
        Piece((self.code >> 16) as u8)
    }
});

members!(METHODS = method, impl Move32 {
    fn to_apery(&self, board: Ref<Board>) -> Called<AperyMove32> {
        AperyMove32::checked(self.mv, board.read()?.game())
    }

    /// Such as `+7776FU`; None for a move that was made without a board.
    fn to_csa(&self) -> Option<ArrayString<7>> {
        Some(record::csa_move(self.mv.action()?, self.piece_after_move().piece()?))
    }

    /// As the next move on `board`, such as `▲５八金右`.
    fn to_ki2(&self, board: Ref<Board>) -> Called<Ki2> {
        self.to_move().to_ki2(board)
    }

    /// With the board turned half round, and the piece the other side's.
    fn flip_side(&self) -> Move32 {
        let Piece(code) = self.piece_after_move();
        Move32::with_piece(self.to_move().flip_side().mv, if code == 0 { 0 } else { code ^ 16 })
    }

    fn mirror_file(&self) -> Move32 {
        Move32::with_piece(self.to_move().mirror_file().mv, self.piece_after_move().0)
    }
});

move_class!(
    /// A move in Apery's 16-bit code, which hcpe files and cshogi's move16 use.
    AperyMove, 16, Interned<{ 1 << 16 }>, shogi::Move::from_apery, |_| true
);

members!(METHODS = method, impl AperyMove {});

move_class!(
    /// cshogi's move: an AperyMove, the type that moves in bits 16 to 19, and the type taken in 20
    /// to 23.
    AperyMove32, 24, Paged, shogi::Move::from_apery, |_| true, PIECES
);

members!(PIECES = field, impl AperyMove32 {
    /// NO_PIECE_TYPE for a drop.
    fn piece_type_before(&self) -> PieceType {
        PieceType((self.code >> 16 & 15) as u8)
    }

    fn piece_type_after(&self) -> PieceType {
        let moved = self.dropped_piece_type().unwrap_or(self.piece_type_before());
        if self.is_promotion() { moved.promote() } else { moved }
    }

    fn captured_piece_type(&self) -> PieceType {
        PieceType((self.code >> 20) as u8)
    }
});

members!(METHODS = method, impl AperyMove32 {
    fn to_move32(&self, board: Ref<Board>) -> Called<Move32> {
        Move32::checked(self.mv, board.read()?.game())
    }

    fn to_apery_move(&self) -> AperyMove {
        self.mv.into()
    }

    fn is_capture(&self) -> bool {
        self.captured_piece_type().0 != 0
    }
});

impl From<shogi::Move> for Move {
    #[inline]
    fn from(mv: shogi::Move) -> Move {
        Move { mv, code: mv.0.into() }
    }
}

impl From<shogi::Move> for Move32 {
    #[inline]
    fn from(mv: shogi::Move) -> Move32 {
        Move32::with_piece(mv, 0)
    }
}

impl From<shogi::Move> for AperyMove {
    #[inline]
    fn from(mv: shogi::Move) -> AperyMove {
        AperyMove { mv, code: mv.apery_code().into() }
    }
}

impl From<shogi::Move> for AperyMove32 {
    #[inline]
    fn from(mv: shogi::Move) -> AperyMove32 {
        AperyMove32 { mv, code: AperyMove::from(mv).code }
    }
}

/// False for a placeholder. An illegal move is refused.
#[inline(always)]
fn is_real(mv: shogi::Move, game: &Game) -> Called<bool> {
    match game.check_move(mv) {
        Ok(()) => Ok(true),
        Err(_) if mv.is_placeholder() => Ok(false),
        Err(illegal) => Err(refuse(illegal)),
    }
}

impl Move32 {
    #[inline]
    pub fn with_piece(mv: shogi::Move, piece: u8) -> Move32 {
        Move32 { mv, code: u32::from(mv.0) | u32::from(piece) << 16 }
    }

    /// For a move that is legal in `game`.
    #[inline]
    pub fn next(mv: shogi::Move, game: &Game) -> Move32 {
        Move32::with_piece(mv, mv.placed(game.position().setup()))
    }

    #[inline(always)]
    pub fn checked(mv: shogi::Move, game: &Game) -> Called<Move32> {
        Ok(if is_real(mv, game)? { Move32::next(mv, game) } else { mv.into() })
    }
}

impl AperyMove32 {
    #[inline(always)]
    pub fn checked(mv: shogi::Move, game: &Game) -> Called<AperyMove32> {
        let mut wide = AperyMove32::from(mv);
        if is_real(mv, game)? && !mv.is_drop() {
            let number =
                |at: u16| u32::from(game.position().setup().codes()[usize::from(at % 128)] % 16);
            wide.code |= number(mv.0 >> 7) << 16 | number(mv.0) << 20;
        }
        Ok(wide)
    }
}
