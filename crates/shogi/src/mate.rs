//! Whether a side is mated, and whether it can mate at once.

use arrayvec::ArrayVec;

use crate::attacks::{attacks, between, bishop, lance, open_reach, ray, rook, steps, surroundings};
use crate::bitboard::{Bitboard, advanced, bit, dead_ends, promotion_zone, squares};
use crate::{Kind, Move, Piece, Position, Square};

/// What the side to move attacks near the enemy king, as if that king were off the board.
struct Siege {
    king: Square,
    /// The squares next to the king that its own pieces leave free.
    exits: Bitboard,
    once: Bitboard,
    twice: Bitboard,
    /// The pieces whose move would open a slider's line to the king or to a square next to it.
    screens: Bitboard,
    /// Pieces, and the squares that they can go to and might check from.
    checks: ArrayVec<(Square, Bitboard), 40>,
}

impl Siege {
    #[inline(always)]
    fn add(&mut self, position: &Position, from: Square, slides: Bitboard) {
        let (code, ours) = (position.setup().codes[from.index()], position.side(position.turn()));
        let reach = slides | steps(code, from);
        self.twice |= self.once & reach;
        self.once |= reach;
        // A piece checks from where the same piece of the other side would go from the king.
        let promoted = if code % 16 < Kind::Gold as u8 { code + 8 } else { code };
        let checking = open_reach(code ^ 16, self.king) | open_reach(promoted ^ 16, self.king);
        if reach & checking & !ours != 0 {
            self.checks.push((from, reach & checking & !ours));
        }
        let near = steps(Kind::King as u8, self.king) | bit(self.king);
        if slides != 0 && open_reach(code, from) & near != 0 {
            for screen in squares(slides & ours).filter(|&at| ray(from, at) & near != 0) {
                self.screens |= bit(screen);
            }
        }
    }

    /// Where the king could go now.
    #[inline]
    fn flights(&self) -> Bitboard {
        self.exits & !self.once
    }
}

impl Position {
    /// The side to move has no legal move, and so has lost, in check or not.
    pub fn is_mated(&self) -> bool {
        !self.can_move(self.is_check())
    }

    #[inline]
    pub(crate) fn can_move(&self, is_check: bool) -> bool {
        !is_check && self.has_obvious_move() || self.find_any_move()
    }

    /// Out of check, any piece but a pawn can be dropped somewhere, and a pawn cannot be pinned if
    /// it shares no line with its king.
    #[inline]
    fn has_obvious_move(&self) -> bool {
        let us = self.turn();
        u64::from_le_bytes(self.setup().hands[us]) >> 16 != 0 || {
            let lines =
                |king| open_reach(Kind::Bishop as u8, king) | open_reach(Kind::Rook as u8, king);
            let free = self.pieces(us, Kind::Pawn) & !self.king(us).map_or(0, lines);
            advanced(us, free) & !self.side(us) != 0
        }
    }

    #[inline(never)]
    fn find_any_move(&self) -> bool {
        let can_step = |king| self.king_steps(king).next().is_some();
        self.king(self.turn()).is_some_and(can_step) || !self.legal_moves().is_empty()
    }

    /// A legal move that gives check and leaves no reply. None is missed, however far the check.
    pub fn mate_in_one(&self) -> Option<Move> {
        let (us, king) = (self.turn(), self.king(!self.turn())?);
        let (ring, ours) = (steps(Kind::King as u8, king), self.side(us));
        let occupied = self.occupied() ^ bit(king);
        let exits = ring & !self.side(!us);
        let mut siege =
            Siege { king, exits, once: 0, twice: 0, screens: 0, checks: ArrayVec::new() };
        let [lances, bishops, rooks] = self.sliders();
        let steppers = ours & surroundings(king) & !(lances | bishops | rooks);
        squares(steppers).for_each(|from| siege.add(self, from, 0));
        let lance_code = Piece { colour: us, kind: Kind::Lance }.code();
        for from in squares(ours & lances).filter(|&from| open_reach(lance_code, from) & ring != 0)
        {
            siege.add(self, from, lance(us, from, occupied));
        }
        squares(ours & bishops).for_each(|from| siege.add(self, from, bishop(from, occupied)));
        squares(ours & rooks).for_each(|from| siege.add(self, from, rook(from, occupied)));

        let uncovering = if siege.screens == 0 { 0 } else { self.lone_blockers(us, king) & ours };
        let direct = siege.checks.iter().filter(|(from, _)| uncovering & bit(*from) == 0).copied();
        (self.mating_drop(&siege))
            .or_else(|| {
                direct.into_iter().find_map(|(from, to)| self.mating_move(&siege, from, to))
            })
            .or_else(|| squares(uncovering).find_map(|from| self.mating_discovery(king, from)))
    }

    #[inline]
    fn mating_drop(&self, siege: &Siege) -> Option<Move> {
        let (us, king, flights) = (self.turn(), siege.king, siege.flights());
        let ring = steps(Kind::King as u8, king);
        // The king would take a piece next to it that nothing protects.
        let safe = (ring & siege.once | !ring) & !self.occupied();
        for kind in [Kind::Gold, Kind::Rook, Kind::Silver, Kind::Bishop, Kind::Lance, Kind::Knight]
        {
            if self.in_hand(us, kind) == 0 {
                continue;
            }
            let piece = Piece { colour: us, kind };
            let mut targets = open_reach(piece.code() ^ 16, king) & safe;
            for flight in squares(flights).take(2) {
                targets &= open_reach(piece.code() ^ 16, flight);
            }
            for to in squares(targets) {
                if flights & !open_reach(piece.code(), to) == 0
                    && self.is_unanswered(king, 0, to)
                    && self.traps(king, piece, 0, to)
                    && self.mates(Move::drop(kind, to))
                {
                    return Some(Move::drop(kind, to));
                }
            }
        }
        None
    }

    /// By a check from the piece on `from` itself.
    #[inline]
    fn mating_move(&self, siege: &Siege, from: Square, mut targets: Bitboard) -> Option<Move> {
        let mut needed = bit(siege.king);
        if siege.screens & bit(from) == 0 {
            needed |= siege.flights();
            targets &= siege.twice | !steps(Kind::King as u8, siege.king);
        }
        if targets == 0 {
            return None;
        }
        self.first_mate(siege.king, from, targets, |piece, to| {
            needed & !open_reach(piece.code(), to) == 0
                && self.is_unanswered(siege.king, bit(from), to)
        })
    }

    fn mating_discovery(&self, king: Square, from: Square) -> Option<Move> {
        let targets =
            attacks(self.piece_on(from)?, from, self.occupied()) & !self.side(self.turn());
        self.first_mate(king, from, targets, |_, _| true)
    }

    #[inline]
    fn first_mate(
        &self,
        king: Square,
        from: Square,
        targets: Bitboard,
        is_promising: impl Fn(Piece, Square) -> bool,
    ) -> Option<Move> {
        let piece @ Piece { colour, kind } = self.piece_on(from)?;
        let attempt = |after: Piece, targets: Bitboard| {
            squares(targets)
                .filter(|&to| is_promising(after, to) && self.traps(king, after, bit(from), to))
                .map(|to| Move::board(from, to, after != piece))
                .find(|&mv| self.mates(mv))
        };
        let zone = promotion_zone(colour);
        let promoting = if zone & bit(from) == 0 { targets & zone } else { targets };
        (kind.promoted().and_then(|kind| attempt(Piece { colour, kind }, promoting)))
            .or_else(|| attempt(piece, targets & !dead_ends(colour, kind)))
    }

    /// Whether a lone check from `to` would reach the king, and meet no obvious drop or capture.
    #[inline]
    fn is_unanswered(&self, king: Square, vacated: Bitboard, to: Square) -> bool {
        let (us, gap) = (self.turn(), between(king, to));
        let can_drop_anywhere = u64::from_le_bytes(self.setup().hands[!us]) >> 32 != 0;
        gap & self.occupied() == 0 && (gap == 0 || !can_drop_anywhere) && {
            let (snipers, occupied) = (self.snipers(us, king), self.occupied() ^ vacated);
            let takers = self.attackers(!us, to, occupied) & !bit(king);
            squares(takers).all(|taker| ray(king, taker) & snipers != 0)
        }
    }

    /// Whether the king has no step once a piece has left `vacated` and stands on `to` as `piece`.
    #[inline(never)]
    fn traps(&self, king: Square, piece: Piece, vacated: Bitboard, to: Square) -> bool {
        let occupied = (self.occupied() ^ bit(king) ^ vacated) | bit(to);
        let exits = steps(Kind::King as u8, king) & (!self.side(!piece.colour) | bit(to));
        squares(exits & !attacks(piece, to, occupied))
            .all(|exit| self.attackers(piece.colour, exit, occupied) & !vacated != 0)
    }

    #[inline(never)]
    fn mates(&self, mv: Move) -> bool {
        let mut after = self.clone();
        after.play(mv).is_ok() && after.is_check() && !after.can_move(true)
    }
}
