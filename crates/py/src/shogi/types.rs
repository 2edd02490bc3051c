//! Sides, pieces and squares, which are ints, and the two small enums.

use kifune_shogi::{self as shogi, Colour, Kind, Repetition};
use pyo3::prelude::*;

use super::binding::{
    Argument, Called, Field, Interned, Object, Raised, Value, add_class, add_constants, as_value,
    class, members, value,
};
use super::refuse;

const KIND_NAMES: [&str; 16] = [
    "NO_PIECE_TYPE",
    "PAWN",
    "LANCE",
    "KNIGHT",
    "SILVER",
    "BISHOP",
    "ROOK",
    "GOLD",
    "KING",
    "PRO_PAWN",
    "PRO_LANCE",
    "PRO_KNIGHT",
    "PRO_SILVER",
    "HORSE",
    "DRAGON",
    "GOLD_LIKE",
];
const COLOUR_NAMES: [&str; 2] = ["BLACK", "WHITE"];
const MOVE_TYPE_NAMES: [&str; 3] = ["NORMAL", "PROMOTION", "DROP"];
const REPETITION_NAMES: [(&str, &str); 6] = [
    ("NONE", "rep_none"),
    ("WIN", "rep_win"),
    ("LOSE", "rep_lose"),
    ("DRAW", "rep_draw"),
    ("SUPERIOR", "rep_sup"),
    ("INFERIOR", "rep_inf"),
];

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    add_class::<Color>(module)?;
    add_class::<PieceType>(module)?;
    add_class::<Piece>(module)?;
    add_class::<Square>(module)?;
    add_class::<MoveType>(module)?;
    add_class::<RepetitionState>(module)?;
    add_constants(py, COLOUR_NAMES.into_iter().zip(Colour::ALL.map(Color)))?;
    add_constants(py, KIND_NAMES.into_iter().zip((0..).map(PieceType)))?;
    add_constants(py, [("NONE", Square::NONE)])?;
    add_constants(py, MOVE_TYPE_NAMES.into_iter().zip((0..).map(MoveType)))?;
    add_constants(py, REPETITION_NAMES.iter().map(|names| names.0).zip((0..).map(RepetitionState)))
}

/// Lets a parameter of the class be given as any integer too.
macro_rules! from_int {
    ($class:ident, $range:literal, $from_number:expr) => {
        impl Argument<'_, '_> for $class {
            #[inline(always)]
            fn from_object(object: &Object) -> Called<$class> {
                #[inline(never)]
                fn from_int(object: &Object) -> Called<$class> {
                    let number = i64::from_object(object)?;
                    (u8::try_from(number).ok().and_then($from_number)).ok_or_else(|| {
                        refuse(format_args!("a {} is {}, not {number}", stringify!($class), $range))
                    })
                }
                as_value(object).map_or_else(|| from_int(object), Ok)
            }
        }
    };
}

#[derive(Clone, Copy)]
pub struct Color(pub Colour);

value!(Color in "kifune.shogi.types", Interned<2>, [ATTRIBUTES], [NEW, METHODS],
    const IS_INT: bool = true;
);
from_int!(Color, "0 for Black or 1 for White", |n| Colour::ALL
    .get(usize::from(n))
    .copied()
    .map(Color));

impl Value for Color {
    #[inline]
    fn number(self) -> u32 {
        self.0 as u32
    }

    fn text(self) -> String {
        ["Black", "White"][self.0 as usize].into()
    }
}

members!(NEW = constructor, impl Color {
    /// A side: 0 is Black, who moves first, and 1 is White.
    fn new(value: Option<Color>) -> Color {
        value.unwrap_or(Color(Colour::Black))
    }
});

members!(ATTRIBUTES = field, impl Color {
    fn name(&self) -> &'static str {
        COLOUR_NAMES[self.0 as usize]
    }
});

members!(METHODS = method, impl Color {
    /// From `b`, `w`, `black` or `white`, in either case.
    fn from_usi(usi: &str) -> Called<Color> {
        let names = |colour: &Colour| [&colour.name()[..1], colour.name()];
        let is_named =
            |colour: &Colour| names(colour).iter().any(|name| name.eq_ignore_ascii_case(usi));
        let colour = Colour::ALL.into_iter().find(is_named);
        colour.map(Color).ok_or_else(|| refuse(format_args!("{usi:?} is not b or w")))
    }

    fn flip(&self) -> Color {
        Color(!self.0)
    }

    fn opponent(&self) -> Color {
        self.flip()
    }

    fn is_black(&self) -> bool {
        self.0 == Colour::Black
    }

    fn is_white(&self) -> bool {
        self.0 == Colour::White
    }
});

/// The number of a kind. 0 and 15 are no kind.
#[derive(Clone, Copy)]
pub struct PieceType(pub u8);

value!(PieceType in "kifune.shogi.types", Interned<16>, [ATTRIBUTES], [NEW, METHODS],
    const IS_INT: bool = true;
);
from_int!(PieceType, "from 0 to 15", |n| (n < 16).then_some(PieceType(n)));

impl PieceType {
    #[inline]
    pub fn kind(self) -> Option<Kind> {
        Kind::from_number(self.0)
    }
}

impl From<Kind> for PieceType {
    #[inline]
    fn from(kind: Kind) -> PieceType {
        PieceType(kind as u8)
    }
}

impl Value for PieceType {
    #[inline]
    fn number(self) -> u32 {
        self.0.into()
    }

    fn text(self) -> String {
        Piece(self.0).text()
    }
}

members!(NEW = constructor, impl PieceType {
    /// A kind of piece, numbered as in cshogi and rsshogi.
    fn new(value: Option<PieceType>) -> PieceType {
        value.unwrap_or(PieceType(0))
    }
});

members!(ATTRIBUTES = field, impl PieceType {
    fn name(&self) -> &'static str {
        KIND_NAMES[usize::from(self.0)]
    }
});

members!(METHODS = method, impl PieceType {
    fn from_usi(usi: &str) -> Called<PieceType> {
        Ok(Piece::from_usi(usi)?.piece_type())
    }

    fn to_usi(&self) -> Field<PieceType> {
        self.__str__()
    }

    fn is_promotable(&self) -> bool {
        self.kind().and_then(Kind::promoted).is_some()
    }

    fn is_promoted(&self) -> bool {
        self.kind().is_some_and(|kind| kind != kind.unpromoted())
    }

    /// Itself, if it cannot promote.
    fn promote(&self) -> PieceType {
        self.kind().and_then(Kind::promoted).map_or(*self, PieceType::from)
    }

    fn demote(&self) -> PieceType {
        self.kind().map_or(*self, |kind| kind.unpromoted().into())
    }
});

/// The code of a piece, or 0 for none.
#[derive(Clone, Copy)]
pub struct Piece(pub u8);

value!(Piece in "kifune.shogi.types", Interned<32>, [ATTRIBUTES], [NEW, METHODS],
    const IS_INT: bool = true;
);
from_int!(Piece, "from 0 to 14 or from 17 to 30", Piece::from_code);

impl Piece {
    pub fn from_code(code: u8) -> Option<Piece> {
        (code == 0 || code < 32 && shogi::Piece::from_code(code).is_some()).then_some(Piece(code))
    }

    #[inline]
    pub fn piece(self) -> Option<shogi::Piece> {
        shogi::Piece::from_code(self.0)
    }
}

impl Value for Piece {
    #[inline]
    fn number(self) -> u32 {
        self.0.into()
    }

    fn text(self) -> String {
        self.piece().map(shogi::Piece::to_usi).unwrap_or_default()
    }
}

members!(NEW = constructor, impl Piece {
    /// A piece's type, plus 16 if it is White's. 0 is no piece, and is false.
    fn new(value: Option<Piece>) -> Piece {
        value.unwrap_or(Piece(0))
    }
});

members!(ATTRIBUTES = field, impl Piece {
    fn color(&self) -> Color {
        Color(self.piece().map_or(Colour::Black, |piece| piece.colour))
    }

    fn piece_type(&self) -> PieceType {
        PieceType(self.0 % 16)
    }
});

members!(METHODS = method, impl Piece {
    fn from_color_type(color: Color, piece_type: PieceType) -> Piece {
        Piece(piece_type.kind().map_or(0, |kind| shogi::Piece { colour: color.0, kind }.code()))
    }

    /// From `P`, `p` or `+p`: capitals are Black's.
    fn from_usi(usi: &str) -> Called<Piece> {
        let piece = shogi::Piece::from_usi(usi).map(|piece| Piece(piece.code()));
        piece.ok_or_else(|| refuse(format_args!("{usi:?} is not a piece, such as P, r or +B")))
    }

    fn is_promoted(&self) -> bool {
        self.piece_type().is_promoted()
    }

    /// Itself, if it cannot promote.
    fn promote(&self) -> Piece {
        Piece(self.0 & 16 | self.piece_type().promote().0)
    }

    fn unpromoted_piece(&self) -> Piece {
        Piece(self.0 & 16 | self.base_piece_type().0)
    }

    fn base_piece_type(&self) -> PieceType {
        self.piece_type().demote()
    }
});

/// A square's index, or 81 for none.
#[derive(Clone, Copy)]
pub struct Square(u8);

value!(Square in "kifune.shogi.types", Interned<82>, [ATTRIBUTES], [NEW, METHODS],
    const IS_INT: bool = true;
    const IS_ALWAYS_TRUE: bool = true;
);

/// As a parameter it must be on the board.
impl Argument<'_, '_> for shogi::Square {
    #[inline(always)]
    fn from_object(object: &Object) -> Called<shogi::Square> {
        let number =
            as_value(object).map_or_else(|| i64::from_object(object), |Square(n)| Ok(n.into()))?;
        usize::try_from(number)
            .ok()
            .and_then(shogi::Square::from_index)
            .ok_or_else(|| off_board(number))
    }
}

#[cold]
fn off_board(number: i64) -> Raised {
    refuse(format_args!("a square is from 0 to 80, not {number}"))
}

impl Square {
    pub const NONE: Square = Square(81);

    #[inline]
    fn map(self, image: impl FnOnce(shogi::Square) -> shogi::Square) -> Square {
        shogi::Square::from_index(self.0.into()).map_or(self, |square| image(square).into())
    }
}

impl From<shogi::Square> for Square {
    #[inline]
    fn from(square: shogi::Square) -> Square {
        Square(square.index() as u8)
    }
}

impl Value for Square {
    #[inline]
    fn number(self) -> u32 {
        self.0.into()
    }

    fn text(self) -> String {
        shogi::Square::from_index(self.0.into()).map_or("none".into(), |square| square.to_string())
    }
}

members!(NEW = constructor, impl Square {
    /// 9 * file + rank, both counted from 0: 1a is 0 and 9i is 80. Even 1a is true.
    fn new(value: Option<&Object>) -> Called<Square> {
        match value.map(i64::from_object).transpose()? {
            None | Some(81) => Ok(Square::NONE),
            Some(number @ 0..81) => Ok(Square(number as u8)),
            Some(number) => Err(off_board(number)),
        }
    }
});

members!(ATTRIBUTES = field, impl Square {
    /// From 0, for file 1.
    fn file(&self) -> u8 {
        self.0 / 9
    }

    /// From 0, for rank a.
    fn rank(&self) -> u8 {
        self.0 % 9
    }
});

members!(METHODS = method, impl Square {
    fn from_usi(usi: &str) -> Called<Square> {
        let square = match *usi.as_bytes() {
            [file, rank] => shogi::Square::from_usi(file, rank),
            _ => None,
        };
        square
            .map(Square::from)
            .ok_or_else(|| refuse(format_args!("{usi:?} is not a square, such as 7g")))
    }

    fn from_index(idx: shogi::Square) -> Square {
        idx.into()
    }

    /// Both count from 0.
    fn from_file_rank(file: i64, rank: i64) -> Called<Square> {
        match (file, rank) {
            (0..9, 0..9) => Ok(Square((9 * file + rank) as u8)),
            _ => Err(refuse(format_args!(
                "a file and a rank are from 0 to 8, not {file} and {rank}"
            ))),
        }
    }

    fn to_usi(&self) -> Field<Square> {
        self.__str__()
    }

    fn is_valid(&self) -> bool {
        !self.is_none()
    }

    fn is_none(&self) -> bool {
        self.0 == Square::NONE.0
    }

    fn mirror_file(&self) -> Square {
        self.map(shogi::Square::mirrored)
    }

    /// With the board turned half round.
    fn flip_side(&self) -> Square {
        self.map(|square| square.seen_by(Colour::White))
    }
});

/// An index into `MOVE_TYPE_NAMES`.
#[derive(Clone, Copy)]
pub struct MoveType(u8);

value!(MoveType in "kifune.shogi.types", Interned<3>, [], [NEW, METHODS]);
from_int!(MoveType, "from 0 to 2", |n| (n < 3).then_some(MoveType(n)));

impl From<shogi::Move> for MoveType {
    fn from(mv: shogi::Move) -> MoveType {
        MoveType(u8::from(mv.is_promotion()) + 2 * u8::from(mv.is_drop()))
    }
}

impl Value for MoveType {
    #[inline]
    fn number(self) -> u32 {
        self.0.into()
    }

    fn text(self) -> String {
        MOVE_TYPE_NAMES[usize::from(self.0)].to_lowercase()
    }

    fn representation(self) -> String {
        format!("MoveType.{}", MOVE_TYPE_NAMES[usize::from(self.0)])
    }
}

members!(NEW = constructor, impl MoveType {
    /// NORMAL, PROMOTION or DROP.
    fn new(value: Option<MoveType>) -> MoveType {
        value.unwrap_or(MoveType(0))
    }
});

members!(METHODS = method, impl MoveType {
    fn is_normal(&self) -> bool {
        self.0 == 0
    }

    fn is_promotion(&self) -> bool {
        self.0 == 1
    }

    fn is_drop(&self) -> bool {
        self.0 == 2
    }
});

/// An index into `REPETITION_NAMES`, which are in the order of [`Repetition`].
#[derive(Clone, Copy)]
pub struct RepetitionState(u8);

value!(RepetitionState in "kifune.shogi.types", Interned<6>, [], [NEW, METHODS]);
from_int!(RepetitionState, "from 0 to 5", |n| (n < 6).then_some(RepetitionState(n)));

impl From<Repetition> for RepetitionState {
    #[inline]
    fn from(state: Repetition) -> RepetitionState {
        RepetitionState(state as u8)
    }
}

impl Value for RepetitionState {
    #[inline]
    fn number(self) -> u32 {
        self.0.into()
    }

    fn text(self) -> String {
        REPETITION_NAMES[usize::from(self.0)].1.into()
    }
}

members!(NEW = constructor, impl RepetitionState {
    /// How a position stands to the earlier ones of its game, for the side to move.
    fn new(value: Option<RepetitionState>) -> RepetitionState {
        value.unwrap_or(Repetition::None.into())
    }
});

members!(METHODS = method, impl RepetitionState {
    fn to_usi(&self) -> Field<RepetitionState> {
        self.__str__()
    }
});
