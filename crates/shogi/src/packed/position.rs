//! From the lowest bit of byte 0: the turn, the kings' squares, the other 79 squares, the hands,
//! and the pieces that are out of the game. One whole set always takes 256 bits.

use kifune_core::{ByColour, Colour};

use super::PackError;
use super::codes::{HCP, PSFEN, SPARE, Tables};
use crate::{Kind, Piece, Position, Setup};

const HEADER_BITS: usize = 15;
/// A word read or written at any bit holds 57 bits, and a square takes up to 8.
const SQUARES_A_WORD: usize = 7;

/// The two ways to put a position in 32 bytes. Neither stores the move number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// `HuffmanCodedPos`, of Apery and dlshogi.
    Hcp,
    /// `PackedSfen`, of YaneuraOu.
    Psfen,
}

/// Bytes with room to spare, so that a word can be read or written at any bit that 79 squares can
/// reach.
struct Stream {
    bytes: [u8; 136],
    cursor: usize,
    /// While writing, the bits of the unfinished byte.
    pending: u64,
}

impl Stream {
    #[inline]
    fn new() -> Stream {
        Stream { bytes: [0; 136], cursor: 0, pending: 0 }
    }

    #[inline(always)]
    fn write(&mut self, value: u64, length: usize) {
        let (byte, offset) = (self.cursor / 8 % 128, self.cursor % 8);
        let word = self.pending | value << offset;
        self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        self.pending = word >> ((offset + length) & !7);
        self.cursor += length;
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let byte = self.cursor / 8 % 128;
        let mut word = [0; 8];
        word.copy_from_slice(&self.bytes[byte..byte + 8]);
        u64::from_le_bytes(word) >> (self.cursor % 8)
    }

    #[inline(always)]
    fn write_off_board(&mut self, tables: &Tables, owner: usize, counts: [u8; 7]) {
        for (bits, count) in tables.off_board[owner].iter().zip(counts) {
            let length = usize::from(bits.length * count);
            self.write(bits.value & ((1 << length) - 1), length);
        }
    }
}

impl Packing {
    fn tables(self) -> &'static Tables {
        match self {
            Packing::Hcp => &HCP,
            Packing::Psfen => &PSFEN,
        }
    }

    pub fn pack(self, position: &Position) -> Result<[u8; 32], PackError> {
        let (tables, setup) = (self.tables(), position.setup());
        let king = |colour| position.king(colour).ok_or(PackError::NoKing(colour));
        let kings = u64::from(king(Colour::Black)?.0) | u64::from(king(Colour::White)?.0) << 7;
        let mut stream = Stream::new();
        stream.write(setup.turn as u64 | kings << 1, HEADER_BITS);
        let mut write_squares = |codes: &[u8]| {
            let (mut value, mut length) = (0, 0);
            for &code in codes {
                let bits = tables.board[usize::from(code % 32)];
                value |= bits.value << length;
                length += usize::from(bits.length);
            }
            stream.write(value, length);
        };
        let (words, rest) = setup.codes[..81].as_chunks::<SQUARES_A_WORD>();
        words.iter().for_each(|codes| write_squares(codes));
        write_squares(rest);
        for colour in Colour::ALL {
            let counts = Kind::IN_HAND.map(|kind| setup.in_hand(colour, kind));
            stream.write_off_board(tables, colour as usize, counts);
        }
        if stream.cursor < 256 {
            stream.write_off_board(tables, SPARE, setup.spare());
        }
        let mut packed = [0; 32];
        packed.copy_from_slice(&stream.bytes[..32]);
        Ok(packed)
    }

    /// Takes the pieces off the board in any order, as writers differ. The move number is 1.
    pub fn unpack(self, packed: &[u8; 32]) -> Result<Position, PackError> {
        let tables = self.tables();
        let mut stream = Stream::new();
        stream.bytes[..32].copy_from_slice(packed);
        let header = stream.peek();
        stream.cursor = HEADER_BITS;
        let mut setup = Setup::empty();
        setup.turn = Colour::ALL[header as usize & 1];
        let kings = ByColour::new((header >> 1) as u8 & 127, (header >> 8) as u8 & 127);
        read_board(&mut stream, tables, kings, &mut setup)?;

        let mut counts = [[0; 8]; 4];
        while stream.cursor < 256 {
            let next = stream.peek() as usize % 256;
            let meaning = usize::from(tables.off_board_decoder.meanings[next]);
            match tables.off_board_decoder.lengths[next] {
                0 => return Err(PackError::UnknownCode(stream.cursor)),
                length => stream.cursor += usize::from(length),
            }
            counts[meaning / 8 % 4][meaning % 8] += 1;
        }
        if stream.cursor > 256 {
            return Err(PackError::Overrun);
        }
        setup.hands = ByColour::new(counts[0], counts[1]);
        // With none spare, the bits add up only if no kind is short or some kind has too many.
        let spare = counts[SPARE];
        if spare != [0; 8] && setup.spare() != Kind::IN_HAND.map(|kind| spare[kind as usize]) {
            return Err(PackError::NotASet);
        }
        Ok(Position::new(setup)?)
    }
}

#[inline(always)]
fn read_board(
    stream: &mut Stream,
    tables: &Tables,
    kings: ByColour<u8>,
    setup: &mut Setup,
) -> Result<(), PackError> {
    if let Some(colour) = Colour::ALL.into_iter().find(|&colour| kings[colour] > 80) {
        return Err(PackError::KingOffBoard(colour, kings[colour]));
    }
    let (black, white) = (usize::from(kings[Colour::Black]), usize::from(kings[Colour::White]));
    if black == white {
        return Err(PackError::KingsTogether);
    }
    let (first, second) = (black.min(white), black.max(white));
    // Without a branch, since whether a square is empty cannot be predicted.
    let mut read_squares = |indices: std::ops::Range<usize>| {
        let mut word = stream.peek();
        for index in indices {
            let next = word as usize % 256;
            let length = tables.board_decoder.lengths[next];
            let square = index + usize::from(index >= first) + usize::from(index + 1 >= second);
            setup.codes[square] = tables.board_decoder.meanings[next];
            word >>= length;
            stream.cursor += usize::from(length);
        }
    };
    for word in 0..79 / SQUARES_A_WORD {
        read_squares(word * SQUARES_A_WORD..(word + 1) * SQUARES_A_WORD);
    }
    read_squares(79 - 79 % SQUARES_A_WORD..79);
    for colour in Colour::ALL {
        setup.codes[usize::from(kings[colour])] = Piece { colour, kind: Kind::King }.code();
    }
    Ok(())
}
