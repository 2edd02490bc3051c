//! Moves in Japanese: `７六歩(77)` as KIF has them, and `▲５八金右` as KI2 does.

use arrayvec::ArrayVec;
use kifune_core::Colour;

use crate::bitboard::{bit, promotion_zone, squares};
use crate::{Action, Kind, Move, Position, Square};

/// Arabic of either width, or kanji.
pub fn digit(letter: char) -> Option<u8> {
    match letter {
        '0'..='9' => Some(letter as u8 - b'0'),
        '０'..='９' => Some((letter as u32 - '０' as u32) as u8),
        _ => (1..).zip(KANJI_DIGITS).find(|&(_, kanji)| kanji == letter).map(|(value, _)| value),
    }
}

const KANJI_DIGITS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

pub fn kind(letter: char) -> Option<Kind> {
    Some(match letter {
        '歩' => Kind::Pawn,
        '香' => Kind::Lance,
        '桂' => Kind::Knight,
        '銀' => Kind::Silver,
        '金' => Kind::Gold,
        '角' => Kind::Bishop,
        '飛' => Kind::Rook,
        '玉' | '王' => Kind::King,
        'と' => Kind::PromotedPawn,
        '杏' => Kind::PromotedLance,
        '圭' => Kind::PromotedKnight,
        '全' => Kind::PromotedSilver,
        '馬' => Kind::Horse,
        '龍' | '竜' => Kind::Dragon,
        _ => return None,
    })
}

pub fn mark(letter: char) -> Option<Colour> {
    match letter {
        '▲' | '▼' | '☗' => Some(Colour::Black),
        '△' | '▽' | '☖' => Some(Colour::White),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
    Straight,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Unsaid,
    Hand,
    Square(Square),
}

/// A move as it was written.
pub struct Written {
    pub colour: Option<Colour>,
    /// `None` for 同, the square of the last move.
    to: Option<Square>,
    kind: Kind,
    origin: Origin,
    side: Option<Side>,
    /// 1 for forwards, 0 for sideways and -1 for backwards.
    advance: Option<i8>,
    promotes: Option<bool>,
}

/// Takes the first character off `text` if `meaning` has one for it.
fn take<T>(text: &mut &str, meaning: impl FnOnce(char) -> Option<T>) -> Option<T> {
    let mut letters = text.chars();
    let found = meaning(letters.next()?)?;
    *text = letters.as_str();
    Some(found)
}

fn skip(text: &mut &str, word: &str) -> bool {
    text.strip_prefix(word).map(|rest| *text = rest).is_some()
}

impl Written {
    /// The move that `text` starts with, and the text after it.
    pub fn parse(mut text: &str) -> Option<(Written, &str)> {
        let text = &mut text;
        let colour = take(text, mark);
        *text = text.trim_start();
        let to = match take(text, digit) {
            Some(file) => Some(Square::new(file, take(text, digit)?)?),
            None => None,
        };
        if skip(text, "同") || skip(text, "仝") {
            *text = text.trim_start();
        } else {
            to?;
        }
        let kind =
            if skip(text, "成") { take(text, kind)?.promoted()? } else { take(text, kind)? };
        let side = take(text, |letter| match letter {
            '左' => Some(Side::Left),
            '右' => Some(Side::Right),
            '直' => Some(Side::Straight),
            _ => None,
        });
        let advance = take(text, |letter| match letter {
            '上' | '行' | '入' => Some(1),
            '寄' => Some(0),
            '引' | '下' => Some(-1),
            _ => None,
        });
        let declines = skip(text, "不成") || skip(text, "生");
        let promotes = if declines { Some(false) } else { skip(text, "成").then_some(true) };
        let mut origin = if skip(text, "打") { Origin::Hand } else { Origin::Unsaid };
        let mut after = text.trim_start();
        if (skip(&mut after, "(") || skip(&mut after, "（"))
            && let (Some(file), Some(rank)) = (take(&mut after, digit), take(&mut after, digit))
            && (skip(&mut after, ")") || skip(&mut after, "）"))
        {
            *text = after;
            origin = match (file, rank, origin) {
                (0, 0, _) => Origin::Hand,
                (.., Origin::Hand) => return None,
                _ => Origin::Square(Square::new(file, rank)?),
            };
        }
        Some((Written { colour, to, kind, origin, side, advance, promotes }, *text))
    }

    pub fn has_origin(&self) -> bool {
        self.origin != Origin::Unsaid
    }

    /// Whether `mv` could have promoted, and the text says neither that it did nor that it did not.
    pub fn may_lack_promotion(&self, mv: Move, turn: Colour) -> bool {
        let Some(Action::Board { from, to, .. }) = mv.action() else { return false };
        let touches_zone = promotion_zone(turn) & (bit(from) | bit(to)) != 0;
        self.promotes.is_none() && self.kind.promoted().is_some() && touches_zone
    }

    /// The move that is meant, which may still be illegal.
    pub fn resolve(&self, position: &Position, last: Option<Move>) -> Result<Move, String> {
        let (turn, kind) = (position.turn(), self.kind);
        if self.colour.is_some_and(|colour| colour != turn) {
            return Err(format!("it is {turn}'s turn"));
        }
        let last_square = || Some(last?.action()?.to());
        let to = self.to.or_else(last_square).ok_or("同 needs a move before it")?;
        let promotes = self.promotes == Some(true);
        match self.origin {
            Origin::Hand if promotes => Err("a dropped piece cannot promote".into()),
            Origin::Hand => Ok(Move::drop(kind, to)),
            Origin::Square(from) if position.pieces(turn, kind) & bit(from) != 0 => {
                Ok(Move::board(from, to, promotes))
            }
            Origin::Square(from) => Err(format!("there is no {turn} {kind} on {from}")),
            Origin::Unsaid => self.find_origin(position, to),
        }
    }

    fn find_origin(&self, position: &Position, to: Square) -> Result<Move, String> {
        let (turn, kind) = (position.turn(), self.kind);
        let reaching = position.attackers(turn, to, position.occupied()) & position.kind(kind);
        let (file, rank) =
            (|at: Square| at.seen_by(turn).file(), |at: Square| at.seen_by(turn).rank());
        let advance = |from: Square| rank(from).cmp(&rank(to)) as i8;
        // A square has ten neighbours that can attack it, counting the knights'.
        let mut origins: ArrayVec<Square, 10> = squares(reaching)
            .filter(|&from| self.advance.is_none_or(|said| said == advance(from)))
            .collect();
        let files = origins.iter().map(|&from| file(from));
        match (self.side, files.clone().min(), files.max()) {
            (Some(Side::Right), Some(edge), _) | (Some(Side::Left), _, Some(edge)) => {
                origins.retain(|from| file(*from) == edge);
            }
            (Some(Side::Straight), ..) => {
                origins.retain(|from| file(*from) == file(to) && advance(*from) == 1);
            }
            _ => {}
        }
        // cshogi and rsshogi may write a bare 右 or 左 for one of two pieces on a file. It is the
        // one that 上, 寄 or 引 alone could not name, or failing that the one that goes sideways.
        if let (Some(_), &[one, other]) = (self.side, &origins[..]) {
            let is_shared =
                |from| squares(reaching ^ bit(from)).any(|at| advance(at) == advance(from));
            let claim = |from| (is_shared(from), is_shared(from) && advance(from) == 0);
            origins.retain(|from| claim(*from) == claim(one).max(claim(other)));
        }
        let moving = |from: Square| Move::board(from, to, self.promotes == Some(true));
        let is_legal = |mv: Move| position.check_move(mv).is_ok();
        let is_bare = self.side.is_none() && self.advance.is_none() && self.promotes.is_none();
        let drop =
            Some(Move::drop(kind, to)).filter(|_| is_bare && position.in_hand(turn, kind) > 0);
        // Some writers count a pinned piece when they choose their words, and some do not.
        let mut legal = origins.iter().map(|&from| moving(from)).filter(|&mv| is_legal(mv));
        match (legal.next(), legal.next()) {
            (Some(mv), None) => Ok(mv),
            (Some(one), Some(other)) => Err(format!("it could be {one} or {other}")),
            (None, _) => (drop.or(origins.first().map(|&from| moving(from))))
                .ok_or_else(|| format!("no {turn} {kind} can go to {to} that way")),
        }
    }
}
