//! SFEN, the position notation of USI.

use std::fmt;
use std::str::FromStr;

use arrayvec::{ArrayString, ArrayVec};
use kifune_core::Colour;

use crate::{Kind, Piece, Position, PositionError, Setup};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SfenError {
    #[error("an SFEN has a board, a side, hands and perhaps a move number, but this has {0} parts")]
    Parts(usize),
    #[error("the board has {0} ranks, not 9")]
    Ranks(usize),
    #[error("rank {0} does not have 9 squares")]
    RankLength(u8),
    #[error("rank {0} has {1:?} where a piece should be")]
    Piece(u8, char),
    #[error("the side to move is not b or w")]
    Turn,
    #[error("the hands are not - or a list such as R2Pb, from character {0} of theirs on")]
    Hands(usize),
    #[error("the move number is not a whole number below 2^32")]
    Ply,
    #[error(transparent)]
    Position(#[from] PositionError),
}

/// By piece code.
const LETTERS: &[u8; 32] = b" PLNSBRGKPLNSBR  plnsbrgkplnsbr ";

/// By byte: the code of its unpromoted piece, and how many squares it stands for.
static MEANINGS: [(u8, u8); 256] = {
    let (mut table, mut index) = ([(0, 0); 256], 1);
    while index <= 9 {
        table[b'0' as usize + index] = (0, index as u8);
        if index <= Kind::King as usize {
            table[LETTERS[index] as usize] = (index as u8, 1);
            table[LETTERS[16 + index] as usize] = (16 + index as u8, 1);
        }
        index += 1;
    }
    table
};

fn read_board(setup: &mut Setup, text: &str) -> Result<(), SfenError> {
    let (mut bytes, mut rank, mut files) = (text.bytes().enumerate(), 1, 9u8);
    while let Some((at, byte)) = bytes.next() {
        let (mut code, mut width) = MEANINGS[usize::from(byte)];
        if width == 0 {
            if byte == b'/' && files == 0 && rank < 9 {
                (rank, files) = (rank + 1, 9);
                continue;
            } else if byte == b'/' || files == 0 {
                return Err(SfenError::RankLength(rank));
            }
            let letter = bytes.next().filter(|_| byte == b'+').map(|(_, letter)| letter);
            let piece = letter.and_then(|letter| Piece::from_letter(letter.into())?.promoted());
            let unknown = || SfenError::Piece(rank, text[at..].chars().next().unwrap_or_default());
            (code, width) = (piece.ok_or_else(unknown)?.code(), 1);
        }
        files = files.checked_sub(width).ok_or(SfenError::RankLength(rank))?;
        setup.codes[usize::from(9 * files + rank - 1)] = code;
    }
    if (rank, files) == (9, 0) { Ok(()) } else { Err(SfenError::RankLength(rank)) }
}

/// As `split_whitespace`, but quick over ASCII.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let is_plain =
            |part: &&[u8; 16]| part.iter().fold(true, |all, byte| all & byte.is_ascii_graphic());
        let plain = 16 * text.as_bytes().as_chunks().0.iter().take_while(is_plain).count();
        let end = text[plain..].find(char::is_whitespace).map_or(text.len(), |at| plain + at);
        let word;
        (word, text) = text.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

fn read_hands(setup: &mut Setup, text: &str) -> Result<(), SfenError> {
    let mut place = 1;
    for item in text.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
        let digits = item.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let count = if digits.is_empty() { Some(1) } else { digits.parse().ok() };
        let found = item.chars().next_back().and_then(Piece::from_letter).zip(count);
        if !found.is_some_and(|(piece, count)| setup.add_to_hand(piece.colour, piece.kind, count)) {
            return Err(SfenError::Hands(place));
        }
        place += item.len();
    }
    Ok(())
}

/// Also takes `startpos`, and a leading `sfen`.
impl FromStr for Setup {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Setup, SfenError> {
        let mut words = words(text.trim_start_matches('\u{feff}')).peekable();
        words.next_if_eq(&"sfen");
        let parts: ArrayVec<_, 5> = words.by_ref().take(5).collect();
        let (board, turn, hands, ply) = match parts[..] {
            ["startpos"] => return Ok(Position::start().setup().clone()),
            [board, turn, hands] => (board, turn, hands, "1"),
            [board, turn, hands, ply] => (board, turn, hands, ply),
            _ => return Err(SfenError::Parts(parts.len() + words.count())),
        };
        let mut setup = Setup::empty();
        read_board(&mut setup, board).map_err(|error| match board.split('/').count() {
            9 => error,
            ranks => SfenError::Ranks(ranks),
        })?;
        setup.turn = match turn {
            "b" => Colour::Black,
            "w" => Colour::White,
            _ => return Err(SfenError::Turn),
        };
        if hands != "-" {
            read_hands(&mut setup, hands)?;
        }
        setup.ply = ply.parse().map_err(|_| SfenError::Ply)?;
        Ok(setup)
    }
}

impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Position, SfenError> {
        Ok(Position::new(text.parse()?)?)
    }
}

impl Setup {
    pub fn to_sfen(&self) -> ArrayString<256> {
        // Each byte is written, and kept only if it is needed, since a branch would be mispredicted.
        let (mut bytes, mut length) = ([0; 256], 0);
        let mut put = |byte: u8, is_needed: bool| {
            bytes[length % 256] = byte;
            length += usize::from(is_needed);
        };
        for rank in 0..9 {
            let mut gap = 0;
            for file in (0..9).rev() {
                let code = self.codes[9 * file + rank];
                put(b'0' + gap, (gap > 0) & (code != 0));
                put(b'+', code % 16 > Kind::King as u8);
                put(LETTERS[usize::from(code % 32)], code != 0);
                gap = (gap + 1) * u8::from(code == 0);
            }
            put(b'0' + gap, gap > 0);
            put(if rank < 8 { b'/' } else { b' ' }, true);
        }
        put(b"bw"[self.turn as usize], true);
        put(b' ', true);
        put(b'-', self.hands == Default::default());
        for colour in Colour::ALL {
            for kind in Kind::IN_HAND.into_iter().rev() {
                let count = self.in_hand(colour, kind);
                put(b'0' + count / 100, count >= 100);
                put(b'0' + count / 10 % 10, count >= 10);
                put(b'0' + count % 10, count > 1);
                put(LETTERS[usize::from(Piece { colour, kind }.code())], count > 0);
            }
        }
        put(b' ', true);
        for place in (0..=self.ply.checked_ilog10().unwrap_or(0)).rev() {
            put(b'0' + (self.ply / 10u32.pow(place) % 10) as u8, true);
        }
        let mut text = ArrayString::from_byte_string(&bytes).unwrap_or_default();
        text.truncate(length);
        text
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.setup().to_sfen())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
