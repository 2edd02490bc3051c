//! Sets of squares, and hands. Both can be changed, and are copies of what a board holds.

use kifune_shogi::bitboard::{self, bit};
use kifune_shogi::{self as shogi, Kind};
use pyo3::prelude::*;

use super::binding::{
    Bits, Called, Class, Interned, Object, Output, TypeCell, add_class, add_constants, as_value,
    class, members,
};
use super::refuse;
use super::types::{PieceType, Square};

/// The first of a bitboard's two parts has seven files.
const LOW_BITS: u32 = 63;

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_class::<Bitboard>(module)?;
    add_class::<Hand>(module)?;
    add_constants(module.py(), [("EMPTY", Bitboard::from(0)), ("ALL", bitboard::ALL.into())])?;
    add_constants(module.py(), [("ZERO", Hand::default())])
}

/// Two words and not a `u128`, so that Python's quick allocator can place it.
#[derive(Clone, Copy, PartialEq)]
pub struct Bitboard([u64; 2]);

class!(Bitboard in "kifune.shogi.types", [NEW, METHODS, GETTERS, SLOTS],
    const COMPARES: bool = true;

    fn equals(&self, other: &Object) -> Option<bool> {
        Some(*self == as_value(other)?)
    }
);

impl Bitboard {
    #[inline]
    pub fn bits(self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 64
    }
}

impl From<u128> for Bitboard {
    #[inline]
    fn from(bits: u128) -> Bitboard {
        Bitboard([bits as u64, (bits >> 64) as u64])
    }
}

/// Becomes the one int for the bits of files 8 and 9.
pub struct HighPart(u32);

impl Output for HighPart {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        static NUMBERS: Interned<{ 1 << 18 }> = Interned::new();
        NUMBERS.get(py, self.0 as usize, || self.0.into_object(py))
    }
}

members!(NEW = constructor, impl Bitboard {
    /// A set of squares, at first empty.
    fn new() -> Bitboard {
        0.into()
    }
});

members!(METHODS = method, impl Bitboard {
    /// From the bits of files 1 to 7, and those of files 8 and 9.
    fn from_parts(low: u64, high: u64) -> Bitboard {
        let low = u128::from(low) % (1 << LOW_BITS);
        ((low | u128::from(high) << LOW_BITS) & bitboard::ALL).into()
    }

    fn from_square(square: shogi::Square) -> Bitboard {
        bit(square).into()
    }

    fn is_empty(&self) -> bool {
        self.bits() == 0
    }

    fn count(&self) -> u8 {
        bitboard::count(self.bits())
    }

    fn set(&mut self, square: shogi::Square) {
        *self = (self.bits() | bit(square)).into();
    }

    fn clear(&mut self, square: shogi::Square) {
        *self = (self.bits() & !bit(square)).into();
    }

    fn test(&self, square: shogi::Square) -> bool {
        self.bits() & bit(square) != 0
    }

    fn flip_side(&self) -> Bitboard {
        bitboard::flipped(self.bits()).into()
    }

    fn mirror_file(&self) -> Bitboard {
        bitboard::mirrored(self.bits()).into()
    }

    /// Takes out the lowest square and returns it, or returns None if there is none.
    fn pop_lsb(&mut self) -> Option<Square> {
        let square = bitboard::squares(self.bits()).next()?;
        self.clear(square);
        Some(square.into())
    }

    fn __reduce__(&self, py: Python<'_>) -> Called<(Py<PyAny>, (u64, HighPart))> {
        let class = Bitboard::type_cell().into_object(py)?;
        Ok((class.getattr("from_parts")?.unbind(), self.parts()))
    }
});

members!(GETTERS = getter, impl Bitboard {
    /// Bit n stands for square n.
    fn packed(&self) -> Bits {
        Bits(self.bits())
    }

    fn parts(&self) -> (u64, HighPart) {
        (self.0[0] % (1 << LOW_BITS), HighPart((self.bits() >> LOW_BITS) as u32))
    }
});

members!(SLOTS = slot, impl Bitboard {
    fn __int__(&self) -> Bits {
        self.packed()
    }

    fn __repr__(&self) -> String {
        format!("Bitboard({:#x})", self.bits())
    }

    fn __str__(&self) -> String {
        let mut text = String::with_capacity(128) + "Bitboard(";
        for rank in (0..9).rev() {
            text += "\n  ";
            text.extend(
                (0..9)
                    .rev()
                    .map(|file| ['0', '1'][(self.bits() >> (9 * file + rank) & 1) as usize]),
            );
        }
        text + "\n)"
    }
});

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hand(pub shogi::Hand);

class!(Hand in "kifune.shogi.types", [NEW, METHODS, GETTERS, SLOTS],
    const COMPARES: bool = true;

    fn equals(&self, other: &Object) -> Option<bool> {
        Some(*self == as_value(other)?)
    }
);

#[inline]
fn kind_of(piece_type: PieceType) -> Called<Kind> {
    piece_type
        .kind()
        .ok_or_else(|| refuse(format_args!("a hand cannot hold {}", piece_type.name())))
}

members!(NEW = constructor, impl Hand {
    /// The pieces that one side holds: none, or those of another hand's `value`.
    fn new(value: Option<u32>) -> Called<Hand> {
        let Some(value) = value else { return Ok(Hand::default()) };
        shogi::Hand::from_code(value)
            .map(Hand)
            .ok_or_else(|| refuse(format_args!("{value:#x} is not a hand")))
    }
});

members!(METHODS = method, impl Hand {
    fn count(&self, piece_type: PieceType) -> Called<u8> {
        self.0.count(kind_of(piece_type)?).map_err(refuse)
    }

    /// One piece by default.
    fn add(&mut self, piece_type: PieceType, amount: Option<u32>) -> Called<()> {
        self.0.add(kind_of(piece_type)?, amount.unwrap_or(1).into()).map_err(refuse)
    }

    /// One piece by default.
    fn sub(&mut self, piece_type: PieceType, amount: Option<u32>) -> Called<()> {
        self.0.add(kind_of(piece_type)?, -i64::from(amount.unwrap_or(1))).map_err(refuse)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn __reduce__(&self) -> (&'static TypeCell<Hand>, (u32,)) {
        (Hand::type_cell(), (self.value(),))
    }
});

members!(GETTERS = getter, impl Hand {
    /// The counts of P, L, N, S, B, R and G, from bits 0, 8, 12, 16, 20, 24 and 28.
    fn value(&self) -> u32 {
        self.0.code()
    }
});

members!(SLOTS = slot, impl Hand {
    fn __int__(&self) -> u32 {
        self.value()
    }

    fn __repr__(&self) -> String {
        format!("Hand({:#x})", self.value())
    }

    fn __str__(&self) -> String {
        format!("{:#x}", self.value())
    }
});
