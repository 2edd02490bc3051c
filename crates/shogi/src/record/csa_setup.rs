//! The start position of a CSA record: `PI`, the rows `P1` to `P9`, and `P+` and `P-`.

use kifune_core::Colour;

use super::text::quoted;
use crate::{Kind, Piece, Position, Setup, Square};

pub const NAMES: [&[u8; 2]; 14] = [
    b"FU", b"KY", b"KE", b"GI", b"KA", b"HI", b"KI", b"OU", b"TO", b"NY", b"NK", b"NG", b"UM",
    b"RY",
];
const ALL_ROWS: u16 = 0b11_1111_1110;

#[inline]
pub fn kind(name: [u8; 2]) -> Option<Kind> {
    // No two names have the same hash, so one comparison is enough.
    const fn hash([first, second]: [u8; 2]) -> usize {
        (first as usize * 3 + second as usize) % 64
    }
    static KINDS: [Option<Kind>; 64] = {
        let (mut kinds, mut index) = ([None; 64], 0);
        while index < NAMES.len() {
            assert!(kinds[hash(*NAMES[index])].replace(Kind::ALL[index]).is_none());
            index += 1;
        }
        kinds
    };
    KINDS[hash(name)].filter(|&kind| *NAMES[kind as usize - 1] == name)
}

#[inline]
pub fn square(file: u8, rank: u8) -> Option<Square> {
    Square::new(file.wrapping_sub(b'0'), rank.wrapping_sub(b'0'))
}

pub fn colour(sign: u8) -> Option<Colour> {
    match sign {
        b'+' => Some(Colour::Black),
        b'-' => Some(Colour::White),
        _ => None,
    }
}

#[derive(Default)]
pub struct CsaSetup {
    setup: Option<Setup>,
    /// One bit for each row given.
    rows: u16,
    takes_the_rest: Option<Colour>,
}

impl CsaSetup {
    pub fn read(&mut self, statement: &str) -> Result<(), String> {
        let bytes: Vec<u8> = statement.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let understood = match bytes[..] {
            [_, b'I', ref removed @ ..] => self.read_handicap(removed),
            [_, rank @ b'1'..=b'9', ref cells @ ..] => self.read_row(rank - b'0', cells),
            [_, sign, ref pieces @ ..] => self.read_pieces(sign, pieces),
            _ => None,
        };
        understood.ok_or_else(|| {
            format!("{} is malformed, or does not fit the board so far", quoted(statement))
        })
    }

    fn read_handicap(&mut self, removed: &[u8]) -> Option<()> {
        let (None, (items, [])) = (&self.setup, removed.as_chunks()) else { return None };
        let setup = self.setup.insert(Setup::start());
        for &[file, rank, first, second] in items {
            let (square, kind) = (square(file, rank)?, kind([first, second])?);
            setup.piece_on(square).filter(|piece| piece.kind == kind)?;
            setup.set(square, None);
        }
        Some(())
    }

    fn read_row(&mut self, rank: u8, mut cells: &[u8]) -> Option<()> {
        let setup = self.setup.get_or_insert_with(Setup::empty);
        for file in (1..=9).rev() {
            let piece;
            (piece, cells) = match *cells {
                [b'*', ref rest @ ..] => (None, rest),
                [sign, first, second, ref rest @ ..] => {
                    (Some(Piece { colour: colour(sign)?, kind: kind([first, second])? }), rest)
                }
                _ => return None,
            };
            setup.set(Square::new(file, rank)?, piece);
        }
        let is_new = self.rows & 1 << rank == 0;
        self.rows |= 1 << rank;
        (is_new && cells.is_empty()).then_some(())
    }

    fn read_pieces(&mut self, sign: u8, pieces: &[u8]) -> Option<()> {
        let (colour, (items, [])) = (colour(sign)?, pieces.as_chunks()) else { return None };
        let setup = self.setup.get_or_insert_with(Setup::empty);
        for item in items {
            match *item {
                [b'0', b'0', b'A', b'L'] => self.takes_the_rest = Some(colour),
                [b'0', b'0', first, second] => {
                    setup.add_to_hand(colour, kind([first, second])?, 1).then_some(())?;
                }
                [file, rank, first, second] => {
                    let square = square(file, rank).filter(|&at| setup.piece_on(at).is_none())?;
                    setup.set(square, Some(Piece { colour, kind: kind([first, second])? }));
                }
            }
        }
        Some(())
    }

    pub fn finish(self, turn: Colour) -> Result<Position, String> {
        let mut setup = self.setup.ok_or("the record has no start position, such as PI")?;
        if self.rows != 0 && self.rows != ALL_ROWS {
            return Err(format!("row P{} is missing", (self.rows | 1).trailing_ones()));
        }
        if let Some(colour) = self.takes_the_rest {
            for (kind, count) in Kind::IN_HAND.into_iter().zip(setup.spare()) {
                setup.hands[colour][kind as usize] += count;
            }
        }
        setup.turn = turn;
        Position::new(setup).map_err(|error| format!("the start position is impossible: {error}"))
    }
}
