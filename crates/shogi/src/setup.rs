use kifune_core::{ByColour, Colour};

use crate::{Hand, Kind, Piece, Square};

/// Names in English and as KIF has them, and the squares that White starts without.
const HANDICAPS: [(&str, &str, &[u8]); 24] = [
    ("even", "平手", &[]),
    ("lance", "香落ち", &[11]),
    ("right-lance", "右香落ち", &[91]),
    ("both-lances", "両香落ち", &[11, 91]),
    ("bishop", "角落ち", &[22]),
    ("rook", "飛車落ち", &[82]),
    ("rook-lance", "飛香落ち", &[82, 11]),
    ("rook-both-lances", "飛両香落ち", &[82, 11, 91]),
    ("2-piece", "二枚落ち", &[82, 22]),
    ("3-piece", "三枚落ち", &[82, 22, 11]),
    ("4-piece", "四枚落ち", &[82, 22, 11, 91]),
    ("5-piece", "五枚落ち", &[82, 22, 11, 91, 81]),
    ("left-5-piece", "左五枚落ち", &[82, 22, 11, 91, 21]),
    ("6-piece", "六枚落ち", &[82, 22, 11, 91, 81, 21]),
    ("left-7-piece", "左七枚落ち", &[82, 22, 11, 91, 81, 21, 31]),
    ("right-7-piece", "右七枚落ち", &[82, 22, 11, 91, 81, 21, 71]),
    ("8-piece", "八枚落ち", &[82, 22, 11, 91, 81, 21, 71, 31]),
    ("10-piece", "十枚落ち", &[82, 22, 11, 91, 81, 21, 71, 31, 61, 41]),
    (THREE_PAWNS, "歩三兵", &ALL_BUT_THE_KING),
    ("naked-king", "裸玉", &ALL_BUT_THE_KING),
    ("dragonfly", "トンボ", &[71, 31, 61, 41, 81, 21, 91, 11]),
    ("dragonfly-lances", "トンボ＋香", &[71, 31, 61, 41, 81, 21]),
    ("dragonfly-knights-lances", "トンボ＋桂香", &[71, 31, 61, 41]),
    ("taiko", "太閤将棋", &[83]),
];
/// White has three pawns in hand.
const THREE_PAWNS: &str = "3-pawns";
const ALL_BUT_THE_KING: [u8; 19] =
    [82, 22, 11, 91, 81, 21, 71, 31, 61, 41, 13, 23, 33, 43, 53, 63, 73, 83, 93];
/// Other ways to write a part of a Japanese name.
const SPELLINGS: [(&str, &str); 4] = [("落ち", "落"), ("飛車", "飛"), ("左香", "香"), ("+", "＋")];

/// One spelling for all those of a Japanese name, such as `2枚落` and `二枚落ち`.
fn respelt(name: &str) -> String {
    let kanji = |letter: char| {
        let place = ["23456789", "２３４５６７８９"]
            .iter()
            .find_map(|d| d.chars().position(|c| c == letter));
        place.and_then(|place| "二三四五六七八九".chars().nth(place)).unwrap_or(letter)
    };
    let name: String = name.replace("10", "十").replace("１０", "十").chars().map(kanji).collect();
    SPELLINGS.iter().fold(name, |name, (other, usual)| name.replace(other, usual))
}

/// Piece codes by square, padded so that they can be read eight at a time.
pub(crate) type Codes = [u8; 88];

/// Pieces as some input placed them, which may break any rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub(crate) codes: Codes,
    /// Counts by the kind's number.
    pub(crate) hands: ByColour<[u8; 8]>,
    pub turn: Colour,
    /// The number of the next move.
    pub ply: u32,
}

impl Setup {
    #[inline]
    pub fn empty() -> Setup {
        Setup { codes: [0; 88], hands: ByColour::default(), turn: Colour::Black, ply: 1 }
    }

    pub fn start() -> Setup {
        use Kind::{Bishop, Gold, King, Knight, Lance, Pawn, Rook, Silver};
        let back_rank = [Lance, Knight, Silver, Gold, King, Gold, Silver, Knight, Lance];
        let mut setup = Setup::empty();
        for colour in Colour::ALL {
            let mut put = |file: u8, rank: u8, kind| {
                let square = Square(9 * (file - 1) + rank - 1).seen_by(colour);
                setup.set(square, Some(Piece { colour, kind }));
            };
            for (file, kind) in (1..).zip(back_rank) {
                put(file, 9, kind);
                put(file, 7, Pawn);
            }
            put(2, 8, Rook);
            put(8, 8, Bishop);
        }
        setup
    }

    /// By one of [`Setup::handicap_names`] or its Japanese name. White gives it, and moves first.
    ///
    /// With `得` for `落ち`, as in `角得`, the pieces go to Black's hand.
    pub fn handicap(name: &str) -> Option<Setup> {
        let given_away = name.strip_suffix('得').map(|pieces| format!("{pieces}落"));
        let japanese = respelt(given_away.as_deref().unwrap_or(name));
        let &(english, _, removed) = (HANDICAPS.iter())
            .find(|entry| entry.0 == name || entry.1 == name || respelt(entry.1) == japanese)?;
        let mut setup = Setup::start();
        for square in removed {
            let square = Square::new(square / 10, square % 10)?;
            let kind = setup.piece_on(square)?.kind;
            setup.hands[Colour::Black][kind as usize] += u8::from(given_away.is_some());
            setup.set(square, None);
            setup.turn = Colour::White;
        }
        if english == THREE_PAWNS {
            setup.hands[Colour::White][Kind::Pawn as usize] = 3;
        }
        Some(setup)
    }

    pub fn handicap_names() -> impl Iterator<Item = &'static str> {
        HANDICAPS.iter().map(|entry| entry.0)
    }

    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        Piece::from_code(self.codes[square.index()])
    }

    #[inline]
    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.codes[square.index()] = piece.map_or(0, Piece::code);
    }

    #[inline]
    pub fn in_hand(&self, colour: Colour, kind: Kind) -> u8 {
        self.hands[colour].get(kind as usize).copied().unwrap_or(0)
    }

    /// The [`Piece::code`] on each square.
    #[inline]
    pub fn codes(&self) -> &[u8] {
        &self.codes[..81]
    }

    #[inline]
    pub fn hand(&self, colour: Colour) -> Hand {
        Hand(self.hands[colour])
    }

    #[inline]
    pub fn set_hand(&mut self, colour: Colour, hand: Hand) {
        self.hands[colour] = hand.0;
    }

    /// With the board turned half round, and the sides exchanged.
    pub fn flipped(&self) -> Setup {
        let hands = ByColour::from_fn(|colour| self.hands[!colour]);
        let mut flipped = Setup { codes: self.codes, hands, turn: !self.turn, ply: self.ply };
        flipped.codes[..81].reverse();
        flipped.codes.iter_mut().for_each(|code| *code ^= 16 * u8::from(*code != 0));
        flipped
    }

    /// Returns false, and does nothing, for a kind that no hand can hold.
    #[must_use]
    pub fn add_to_hand(&mut self, colour: Colour, kind: Kind, count: u8) -> bool {
        let held = self.hands[colour].get_mut(kind as usize);
        held.map(|held| *held = held.saturating_add(count)).is_some()
    }

    /// The pieces on the board and in hand, by the number of their unpromoted kind. Kings and
    /// empty squares count under 0.
    #[inline]
    pub(crate) fn census(&self) -> [u32; 8] {
        const LANES: [u64; 8] = [1, 1 << 8, 1 << 16, 1 << 24, 1 << 32, 1 << 40, 1 << 48, 1 << 56];
        let sum: u64 = self.codes.iter().map(|&code| LANES[usize::from(code % 8)]).sum();
        let counts = [sum.to_le_bytes(), self.hands[Colour::Black], self.hands[Colour::White]];
        std::array::from_fn(|kind| counts.iter().map(|place| u32::from(place[kind])).sum())
    }

    /// How many of a set's pieces of each kind in [`Kind::IN_HAND`] are not in play.
    pub(crate) fn spare(&self) -> [u8; 7] {
        let census = self.census();
        Kind::IN_HAND
            .map(|kind| u32::from(kind.in_set()).saturating_sub(census[kind as usize]) as u8)
    }
}
