//! Where the pieces are, and what they attack.

use arrayvec::ArrayVec;
use kifune_shogi::{self as shogi, Colour, Kind, bitboard};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Board;
use crate::shogi::binding::{Called, Interned, List, Object, Output, Ref, members};
use crate::shogi::sets::{Bitboard, Hand};
use crate::shogi::shared::copy_of;
use crate::shogi::types::{Color, Piece, PieceType, Square};

/// Becomes the one tuple for this square and piece.
struct Placement(shogi::Square, Piece);

impl Output for Placement {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        static PAIRS: Interned<{ 81 * 32 }> = Interned::new();
        let Placement(square, piece) = self;
        let number = 32 * square.index() + usize::from(piece.0);
        PAIRS.get(py, number, move || (Square::from(square), piece).into_object(py))
    }
}

members!(PIECES = method, impl Board {
    /// An empty square has the piece 0, which is false.
    fn piece_on(&self, square: shogi::Square) -> Piece {
        Piece(self.position().setup().codes()[square.index()])
    }

    fn is_square_empty(&self, square: shogi::Square) -> bool {
        self.piece_on(square).0 == 0
    }

    /// The piece on each of the 81 squares.
    fn squares(&self) -> impl Output {
        List(self.position().setup().codes().iter().map(|&code| Piece(code)))
    }

    /// Each square that has a piece, with its piece.
    fn iter_pieces(&self) -> impl Output {
        let squares: ArrayVec<_, 81> = bitboard::squares(self.position().occupied()).collect();
        List(squares.into_iter().map(|square| Placement(square, self.piece_on(square))))
    }

    /// `Square.NONE` if the side has no king.
    fn king_square(&self, color: Color) -> Square {
        self.position().king(color.0).map_or(Square::NONE, Square::from)
    }

    fn hand(&self, color: Color) -> Hand {
        Hand(self.position().setup().hand(color.0))
    }

    /// By USI letter.
    fn hand_counts(&self, color: Color, py: Python<'_>) -> Called<Py<PyDict>> {
        const LETTERS: [&str; 7] = ["P", "L", "N", "S", "B", "R", "G"];
        static EMPTY: Interned<1> = Interned::new();
        let counts = copy_of(py, &EMPTY, &LETTERS)?;
        for (kind, letter) in Kind::ALL.into_iter().zip(LETTERS) {
            if let count @ 1.. = self.position().in_hand(color.0, kind) {
                static KEYS: Interned<8> = Interned::new();
                let key = KEYS.get(py, kind as usize, || {
                    Ok(pyo3::types::PyString::intern(py, letter).into_any())
                })?;
                counts.set_item(key, count)?;
            }
        }
        Ok(counts.unbind())
    }

    fn pieces(&self) -> Bitboard {
        self.position().occupied().into()
    }

    fn empties(&self) -> Bitboard {
        (bitboard::ALL & !self.position().occupied()).into()
    }

    fn pieces_by_type(&self, piece_type: PieceType) -> Bitboard {
        piece_type.kind().map_or(0, |kind| self.position().kind(kind)).into()
    }

    fn pieces_by_color(&self, color: Color) -> Bitboard {
        self.position().side(color.0).into()
    }

    fn pieces_for(&self, piece_type: PieceType, color: Color) -> Bitboard {
        piece_type.kind().map_or(0, |kind| self.position().pieces(color.0, kind)).into()
    }

    /// The pieces that move as golds do.
    fn golds(&self) -> Bitboard {
        self.position().golds().into()
    }

    fn bishop_horse(&self) -> Bitboard {
        self.position().sliders()[1].into()
    }

    fn rook_dragon(&self) -> Bitboard {
        self.position().sliders()[2].into()
    }

    /// The pieces of both sides that attack a square, if just those of `occupied` stop a slide.
    fn attackers_to(&self, square: shogi::Square, occupied: Ref<Bitboard>) -> Called<Bitboard> {
        let occupied = occupied.read()?.bits();
        let [black, white] =
            Colour::ALL.map(|colour| self.position().attackers(colour, square, occupied));
        Ok((black | white).into())
    }

    fn attackers_to_color(
        &self,
        color: Color,
        square: shogi::Square,
        occupied: Ref<Bitboard>,
    ) -> Called<Bitboard> {
        Ok(self.position().attackers(color.0, square, occupied.read()?.bits()).into())
    }

    fn attackers_to_color_current(&self, color: Color, square: shogi::Square) -> Bitboard {
        self.position().attackers(color.0, square, self.position().occupied()).into()
    }

    fn is_attacked_by(&self, square: shogi::Square, by_color: Color) -> bool {
        !self.attackers_to_color_current(by_color, square).is_empty()
    }

    /// The squares that the pieces of this colour and type attack.
    fn attacks_by(&self, color: Color, piece_type: PieceType) -> Bitboard {
        let piece = piece_type.kind().map(|kind| shogi::Piece { colour: color.0, kind });
        piece.map_or(0, |piece| self.position().attacks_by(piece)).into()
    }
});
