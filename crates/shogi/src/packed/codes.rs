//! The prefix codes of hcp and packed SFEN, and lookup tables made from them at compile time.

use crate::{Kind, Piece};

/// For each of [`Kind::IN_HAND`], its bits in the order written: on the board, in hand, and out of
/// the game. Colour, and on the board promotion, follow the first two.
type Spelling = [[&'static str; 3]; 7];

const HCP_SPELLING: Spelling = [
    ["10", "00", "010"],
    ["1100", "1000", "10010"],
    ["1110", "1100", "11010"],
    ["1101", "1010", "10110"],
    ["11110", "1110", "10111"],
    ["111110", "111110", "1111000"],
    ["111111", "111111", "1111010"],
];
const PSFEN_SPELLING: Spelling = [
    ["10", "00", "010"],
    ["1100", "1000", "10010"],
    ["1101", "1010", "10110"],
    ["1110", "1100", "11010"],
    ["11110", "1110", "11011"],
    ["111110", "111100", "1111010"],
    ["111111", "111110", "1111110"],
];

pub static HCP: Tables = Tables::new(&HCP_SPELLING, false);
pub static PSFEN: Tables = Tables::new(&PSFEN_SPELLING, true);

/// After the two colours, the third owner of pieces that are off the board.
pub const SPARE: usize = 2;

#[derive(Clone, Copy)]
pub struct Bits {
    pub value: u64,
    pub length: u8,
}

impl Bits {
    const NONE: Bits = Bits { value: 0, length: 0 };

    const fn spelled(text: &str) -> Bits {
        let mut bits = Bits::NONE;
        while (bits.length as usize) < text.len() {
            bits = bits.then(text.as_bytes()[bits.length as usize] == b'1');
        }
        bits
    }

    const fn then(self, bit: bool) -> Bits {
        Bits { value: self.value | (bit as u64) << self.length, length: self.length + 1 }
    }

    /// The same length, with the value repeated to fill the word.
    const fn repeated(mut self) -> Bits {
        let mut filled = self.length;
        while filled < 64 {
            self.value |= self.value << filled;
            filled *= 2;
        }
        self
    }
}

/// What a stream means, by its next eight bits. A length of 0 marks an unused code.
pub struct Decoder {
    pub lengths: [u8; 256],
    pub meanings: [u8; 256],
}

impl Decoder {
    const fn add(&mut self, bits: Bits, meaning: u8) {
        let mut index = bits.value as usize;
        while index < 256 {
            assert!(self.lengths[index] == 0, "one code begins with another");
            (self.lengths[index], self.meanings[index]) = (bits.length, meaning);
            index += 1 << bits.length;
        }
    }
}

pub struct Tables {
    /// By piece code. Kings take no bits here.
    pub board: [Bits; 32],
    /// By owner and place in [`Kind::IN_HAND`], repeated.
    pub off_board: [[Bits; 7]; 3],
    /// Gives piece codes.
    pub board_decoder: Decoder,
    /// Gives 8 times the owner, plus the kind's number.
    pub off_board_decoder: Decoder,
}

impl Tables {
    const fn new(spelling: &Spelling, promotion_first: bool) -> Tables {
        const EMPTY: Decoder = Decoder { lengths: [0; 256], meanings: [0; 256] };
        let mut tables = Tables {
            board: [Bits::NONE; 32],
            off_board: [[Bits::NONE; 7]; 3],
            board_decoder: EMPTY,
            off_board_decoder: EMPTY,
        };
        tables.add_board(Bits::spelled("0"), 0);
        let mut place = 0;
        while place < 7 {
            let [board, hand, spare] = spelling[place];
            tables.add_board_kind(Bits::spelled(board), Kind::IN_HAND[place], promotion_first);
            tables.add_off_board(Bits::spelled(hand).then(false), 0, place);
            tables.add_off_board(Bits::spelled(hand).then(true), 1, place);
            tables.add_off_board(Bits::spelled(spare), SPARE, place);
            place += 1;
        }
        tables
    }

    const fn add_board_kind(&mut self, stem: Bits, kind: Kind, promotion_first: bool) {
        let mut variant = 0;
        while variant < 4 {
            let (colour, promoted) = (kifune_core::Colour::ALL[variant % 2], variant >= 2);
            let is_white = variant % 2 == 1;
            let code = Piece { colour, kind }.code() + 8 * promoted as u8;
            match (kind, promotion_first) {
                (Kind::Gold, _) if promoted => {}
                (Kind::Gold, _) => self.add_board(stem.then(is_white), code),
                (_, true) => self.add_board(stem.then(promoted).then(is_white), code),
                (_, false) => self.add_board(stem.then(is_white).then(promoted), code),
            }
            variant += 1;
        }
    }

    const fn add_board(&mut self, bits: Bits, code: u8) {
        self.board[code as usize] = bits;
        self.board_decoder.add(bits, code);
    }

    const fn add_off_board(&mut self, bits: Bits, owner: usize, place: usize) {
        self.off_board[owner][place] = bits.repeated();
        self.off_board_decoder.add(bits, 8 * owner as u8 + Kind::IN_HAND[place] as u8);
    }
}
