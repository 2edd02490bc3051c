//! Single moves and positions, written as CSA, KI2 and KIF's diagrams have them.

use std::fmt::Write;

use arrayvec::{ArrayString, ArrayVec};
use kifune_core::Colour;

use super::csa_setup::NAMES;
use crate::bitboard::{bit, promotion_zone, squares};
use crate::{Action, Game, IllegalMove, Kind, Move, Piece, Position, Square};

const FILES: [&str; 9] = ["１", "２", "３", "４", "５", "６", "７", "８", "９"];
const RANKS: [&str; 9] = ["一", "二", "三", "四", "五", "六", "七", "八", "九"];
const SIGNS: [u8; 2] = *b"+-";

/// Room for the longest, such as `▲５五成銀左上`.
pub type Ki2 = ArrayString<32>;

/// One character for each kind, as in a diagram.
pub(crate) fn kanji(kind: Kind) -> &'static str {
    let all = ["歩", "香", "桂", "銀", "角", "飛", "金", "玉", "と", "杏", "圭", "全", "馬", "龍"];
    all[kind as usize - 1]
}

fn csa_name(kind: Kind) -> [u8; 2] {
    *NAMES[kind as usize - 1]
}

/// Such as `+7776FU`. `piece` is as it stands after the move.
#[inline]
pub fn csa_move(action: Action, piece: Piece) -> ArrayString<7> {
    let digits = |square: Square| [b'0' + square.file(), b'0' + square.rank()];
    let [a, b] = if let Action::Board { from, .. } = action { digits(from) } else { *b"00" };
    let ([file, rank], [first, second]) = (digits(action.to()), csa_name(piece.kind));
    let bytes = [SIGNS[piece.colour as usize], a, b, file, rank, first, second];
    ArrayString::from_byte_string(&bytes).unwrap_or_default()
}

impl Position {
    /// The rows `P1` to `P9`, the hands, and the side to move.
    pub fn to_csa(&self) -> String {
        let mut text = Vec::with_capacity(512);
        for rank in 0..9 {
            text.extend([b'P', b'1' + rank]);
            for file in (0..9).rev() {
                text.extend(self.piece_on(Square(9 * file + rank)).map_or(*b" * ", |piece| {
                    let [first, second] = csa_name(piece.kind);
                    [SIGNS[piece.colour as usize], first, second]
                }));
            }
            text.push(b'\n');
        }
        for colour in Colour::ALL {
            text.extend([b'P', SIGNS[colour as usize]]);
            for kind in Kind::IN_HAND {
                let [first, second] = csa_name(kind);
                (0..self.in_hand(colour, kind))
                    .for_each(|_| text.extend([b'0', b'0', first, second]));
            }
            text.push(b'\n');
        }
        text.push(SIGNS[self.turn() as usize]);
        String::from_utf8(text).unwrap_or_default()
    }

    fn write_bod_hand(&self, text: &mut String, colour: Colour) {
        text.extend([["先手", "後手"][colour as usize], "の持駒："]);
        let mut separator = "";
        for kind in Kind::IN_HAND.into_iter().rev().filter(|&kind| self.in_hand(colour, kind) > 0) {
            let count = usize::from(self.in_hand(colour, kind));
            let tens = if count >= 10 { "十" } else { "" };
            let units = if count == 1 || count == 10 { "" } else { RANKS[count % 10 - 1] };
            text.extend([separator, kanji(kind), tens, units]);
            separator = "　";
        }
        if separator.is_empty() {
            *text += "なし";
        }
    }

    /// `write_to` writes the destination, and is told whether just one character will follow it.
    fn describe(&self, action: Action, write_to: impl FnOnce(&mut Ki2, bool)) -> Ki2 {
        let (us, to) = (self.turn(), action.to());
        let (kind, from) = match action {
            Action::Drop { kind, .. } => (Some(kind), None),
            Action::Board { from, .. } => (self.piece_on(from).map(|piece| piece.kind), Some(from)),
        };
        let mut text = Ki2::new();
        let Some(kind) = kind else { return text };
        let is_minor =
            matches!(kind, Kind::PromotedLance | Kind::PromotedKnight | Kind::PromotedSilver);
        let name = if is_minor { ["成", kanji(kind.unpromoted())] } else { ["", kanji(kind)] };
        let others = self.pieces(us, kind) & !from.map_or(0, bit);
        let rivals = if others == 0 { 0 } else { others & self.attackers(us, to, self.occupied()) };
        let which = match from {
            _ if rivals == 0 => ["", ""],
            None => ["打", ""],
            Some(from) => {
                let rivals: ArrayVec<_, 10> = squares(rivals).map(|at| at.seen_by(us)).collect();
                distinction(kind, from.seen_by(us), to.seen_by(us), &rivals)
            }
        };
        let promotion = match action {
            Action::Board { promotes: true, .. } => "成",
            Action::Board { from, .. }
                if kind.promoted().is_some() && promotion_zone(us) & (bit(from) | bit(to)) != 0 =>
            {
                "不成"
            }
            _ => "",
        };
        text.push_str(["▲", "△"][us as usize]);
        write_to(&mut text, !is_minor && rivals == 0 && promotion.is_empty());
        for part in [name[0], name[1], which[0], which[1], promotion] {
            if !part.is_empty() {
                text.push_str(part);
            }
        }
        text
    }
}

/// The words that tell a piece from the others of its kind that can reach `to`, by the rules of the
/// Japan Shogi Association. The squares are as Black sees them.
fn distinction(kind: Kind, from: Square, to: Square, rivals: &[Square]) -> [&'static str; 2] {
    let motion = |at: Square| ["引", "寄", "上"][(at.rank().cmp(&to.rank()) as i8 + 1) as usize];
    let alike = || rivals.iter().filter(|&&rival| motion(rival) == motion(from));
    let Some(rival) = alike().next() else { return ["", motion(from)] };
    let side = |is_left: bool| if is_left { "左" } else { "右" };
    if matches!(kind.unpromoted(), Kind::Bishop | Kind::Rook) {
        return [side(from.file() > rival.file()), ""];
    }
    if from.file() == to.file() {
        return ["直", ""];
    }
    let flank = |at: Square| at.file().cmp(&to.file());
    let is_shared = rivals.iter().any(|&rival| flank(rival) == flank(from));
    [side(from.file() > to.file()), if is_shared { motion(from) } else { "" }]
}

fn write_square(text: &mut Ki2, square: Square) {
    text.push_str(FILES[usize::from(square.file() - 1)]);
    text.push_str(RANKS[usize::from(square.rank() - 1)]);
}

impl Game {
    /// The next move as KI2 has it, such as `▲５八金右` or `△同　歩`.
    pub fn ki2_move(&self, mv: Move) -> Result<Ki2, IllegalMove> {
        self.check_move(mv)?;
        let action = mv.trusted_action();
        let last = self.last_placement().map(|(last, _)| last.trusted_action().to());
        Ok(self.position().describe(action, |text, is_short| match last == Some(action.to()) {
            true => text.push_str(if is_short { "同　" } else { "同" }),
            false => write_square(text, action.to()),
        }))
    }

    /// KIF's diagram of the position, and the move that led to it.
    pub fn to_bod(&self) -> String {
        const EDGE: &str = "+---------------------------+\n";
        let (position, mut text) = (self.position(), String::with_capacity(768));
        position.write_bod_hand(&mut text, Colour::White);
        text.extend(["\n  ９ ８ ７ ６ ５ ４ ３ ２ １\n", EDGE]);
        for (rank, label) in (0..).zip(RANKS) {
            text.push('|');
            for file in (0..9).rev() {
                let piece = position.piece_on(Square(9 * file + rank));
                text.push(if piece.is_some_and(|on| on.colour == Colour::White) {
                    'v'
                } else {
                    ' '
                });
                text += piece.map_or("・", |piece| kanji(piece.kind));
            }
            text.extend(["|", label, "\n"]);
        }
        text += EDGE;
        position.write_bod_hand(&mut text, Colour::Black);
        if position.turn() == Colour::White {
            text += "\n後手番";
        }
        let mut actions = self.moves().rev().filter_map(Move::action);
        if let (Some(before), Some(last)) = (self.previous(), actions.next()) {
            let retakes = actions.next().is_some_and(|earlier| earlier.to() == last.to());
            let written = before.describe(last, |text, _| {
                write_square(text, last.to());
                text.push_str(if retakes { "同" } else { "" });
            });
            // Writing to a string cannot fail.
            let _ = write!(text, "\n手数＝{}　{written}　まで", before.ply());
        }
        text
    }
}
