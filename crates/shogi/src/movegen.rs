//! All the legal moves, from checks and pins and without trying any.

use arrayvec::ArrayVec;

use crate::attacks::{attacks, between, ray, steps};
use crate::bitboard::{ALL, Bitboard, bit, dead_ends, pawn_files, promotion_zone, squares};
use crate::{Colour, Kind, Move, Piece, Position, Square};

/// With both kings the most is 593. Without, there are still at most 567 drops and 400 other moves.
pub type MoveList = ArrayVec<Move, 1024>;

impl Position {
    /// Includes the moves that decline a promotion.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        moves
    }

    /// The moves that an engine would try before it looks at its king's safety. They leave out the
    /// refusals to promote that gain nothing. In check they answer the check, but
    /// may uncover another or step into one.
    pub fn pseudo_legal_moves(&self) -> MoveList {
        let (us, occupied, mut moves) = (self.turn(), self.occupied(), MoveList::new());
        let (checkers, mut targets) = (self.checkers(us), ALL & !self.side(us));
        if let Some(king) = self.king(us) {
            let swept =
                |at| self.piece_on(at).map_or(0, |on| attacks(on, at, occupied ^ bit(king)));
            let exits = squares(checkers).fold(targets, |exits, at| exits & !swept(at));
            let exits = squares(steps(Kind::King as u8, king) & exits);
            moves.extend(exits.map(|to| Move::board(king, to, false)));
            squares(checkers).for_each(|checker| targets &= between(king, checker) | bit(checker));
        }
        for from in squares(self.side(us) & !self.kind(Kind::King)) {
            let Some(piece) = self.piece_on(from) else { continue };
            let pointless = match piece.kind {
                Kind::Pawn | Kind::Bishop | Kind::Rook => ALL,
                Kind::Lance => dead_ends(us, Kind::Knight),
                _ => 0,
            };
            let reach = attacks(piece, from, occupied) & targets;
            add_board_moves(&mut moves, piece, from, reach, pointless);
        }
        self.add_drops(&mut moves, targets & !occupied);
        moves
    }

    /// The number of move sequences of this length.
    pub fn perft(&self, depth: u32) -> u64 {
        self.clone().count_leaves(depth)
    }

    fn count_leaves(&mut self, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        if depth == 1 {
            return moves.len() as u64;
        }
        let mut leaves = 0;
        for action in moves.iter().filter_map(|mv| mv.action()) {
            let taken = self.make(action);
            leaves += self.count_leaves(depth - 1);
            self.unmake(action, taken);
        }
        leaves
    }

    fn generate(&self, moves: &mut MoveList) {
        let (us, occupied) = (self.turn(), self.occupied());
        let king = self.king(us);
        let mut targets = ALL & !self.side(us);
        let mut pinned = 0;
        if let Some(king) = king {
            moves.extend(self.king_steps(king).map(|to| Move::board(king, to, false)));
            let checkers = self.attackers(!us, king, occupied);
            if checkers & checkers.wrapping_sub(1) != 0 {
                return;
            }
            if let Some(checker) = squares(checkers).next() {
                targets = between(king, checker) | checkers;
            }
            pinned = self.lone_blockers(!us, king);
        }
        for from in squares(self.side(us) & !self.kind(Kind::King)) {
            let Some(piece) = self.piece_on(from) else { continue };
            let mut reach = attacks(piece, from, occupied) & targets;
            if let Some(king) = king.filter(|_| pinned & bit(from) != 0) {
                reach &= ray(king, from);
            }
            add_board_moves(moves, piece, from, reach, 0);
        }
        self.add_drops(moves, targets & !occupied);
    }

    /// Where the mover's king can go.
    #[inline]
    pub(crate) fn king_steps(&self, king: Square) -> impl Iterator<Item = Square> {
        let (us, occupied) = (self.turn(), self.occupied() ^ bit(king));
        squares(steps(Kind::King as u8, king) & !self.side(us))
            .filter(move |&to| self.attackers(!us, to, occupied) == 0)
    }

    /// The pieces that stand alone between `king` and a slider of `attacker`.
    #[inline]
    pub(crate) fn lone_blockers(&self, attacker: Colour, king: Square) -> Bitboard {
        squares(self.snipers(attacker, king))
            .map(|sniper| between(king, sniper) & self.occupied())
            .filter(|blockers| blockers & blockers.wrapping_sub(1) == 0)
            .fold(0, |all, blocker| all | blocker)
    }

    fn add_drops(&self, moves: &mut MoveList, empty: Bitboard) {
        let us = self.turn();
        for kind in Kind::IN_HAND.into_iter().filter(|&kind| self.in_hand(us, kind) > 0) {
            let mut targets = empty & !dead_ends(us, kind);
            if kind == Kind::Pawn {
                targets &= !pawn_files(us, self.pieces(us, kind));
                let facing = Piece { colour: !us, kind }.code();
                let checking = self.king(!us).map_or(0, |king| steps(facing, king)) & targets;
                if squares(checking).any(|to| self.pawn_drop_mates(to)) {
                    targets ^= checking;
                }
            }
            moves.extend(squares(targets).map(|to| Move::drop(kind, to)));
        }
    }
}

/// On the squares of `forced`, a piece that can promote does.
#[inline]
fn add_board_moves(
    moves: &mut MoveList,
    piece: Piece,
    from: Square,
    reach: Bitboard,
    forced: Bitboard,
) {
    let zone = promotion_zone(piece.colour);
    let promoting = if zone & bit(from) == 0 { reach & zone } else { reach };
    let mut plain = reach;
    if promoting != 0 && piece.kind.promoted().is_some() {
        moves.extend(squares(promoting).map(|to| Move::board(from, to, true)));
        plain &= !(dead_ends(piece.colour, piece.kind) | promoting & forced);
    }
    moves.extend(squares(plain).map(|to| Move::board(from, to, false)));
}
