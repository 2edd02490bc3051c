use std::sync::LazyLock;

use kifune_core::{ByColour, Colour};

use crate::attacks::{attacks, between, open_reach, steps};
use crate::bitboard::{Bitboard, advanced, bit, dead_ends, doubled_file, squares, toggle};
use crate::setup::Codes;
use crate::{Action, Kind, Piece, Setup, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    #[error("there are {count} {kind}s, and a set has {}", kind.in_set())]
    TooMany { kind: Kind, count: u32 },
    #[error("{0} has more than one king")]
    Kings(Colour),
    #[error("the {0} on {1} could never move")]
    Stuck(Piece, Square),
    #[error("{0} has two pawns on file {1}")]
    TwoPawns(Colour, u8),
    #[error("{0} is in check, but it is not {0}'s turn")]
    WaitingInCheck(Colour),
}

/// A position that can be played on. Pieces may be missing, even kings, as in mating problems.
///
/// It parses from SFEN, and prints as SFEN.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    setup: Setup,
    /// By the kind's number.
    kinds: [Bitboard; 16],
    colours: ByColour<Bitboard>,
    kings: ByColour<Option<Square>>,
}

/// The squares whose code has bit `place` set.
#[inline(always)]
fn bit_plane(codes: &Codes, place: u32) -> Bitboard {
    let mut bytes = [0; 16];
    for (byte, eight) in bytes.iter_mut().zip(codes.as_chunks().0) {
        // The product gathers the lowest bit of each byte in its top byte.
        let lowest = u64::from_le_bytes(*eight) >> place & 0x0101_0101_0101_0101;
        *byte = (lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    Bitboard::from_le_bytes(bytes)
}

impl Position {
    pub fn start() -> Position {
        static START: LazyLock<Position> = LazyLock::new(|| Position::index(Setup::start()));
        START.clone()
    }

    /// With the board turned half round, and the sides exchanged.
    pub fn flipped(&self) -> Position {
        Position::index(self.setup.flipped())
    }

    #[inline]
    pub fn new(setup: Setup) -> Result<Position, PositionError> {
        let census = setup.census();
        for kind in Kind::IN_HAND {
            let count = census[kind as usize];
            if count > kind.in_set().into() {
                return Err(PositionError::TooMany { kind, count });
            }
        }
        let position = Position::index(setup);
        position.check_placement(Colour::Black)?;
        position.check_placement(Colour::White)?;
        if position.checkers(!position.turn()) != 0 {
            return Err(PositionError::WaitingInCheck(!position.turn()));
        }
        Ok(position)
    }

    #[inline]
    pub(crate) fn index(setup: Setup) -> Position {
        let plane = |place| bit_plane(&setup.codes, place);
        let (planes, white) = ([plane(0), plane(1), plane(2), plane(3)], plane(4));
        let occupied = planes[0] | planes[1] | planes[2] | planes[3];
        let pairs = |low: Bitboard, high: Bitboard| {
            [occupied & !(low | high), low & !high, high & !low, low & high]
        };
        let (low, high) = (pairs(planes[0], planes[1]), pairs(planes[2], planes[3]));
        let kinds: [_; 16] = std::array::from_fn(|number| low[number % 4] & high[number / 4]);
        let colours = ByColour::new(occupied ^ white, white);
        let kings =
            ByColour::from_fn(|side| squares(kinds[Kind::King as usize] & colours[side]).next());
        Position { setup, kinds, colours, kings }
    }

    #[inline(always)]
    fn check_placement(&self, colour: Colour) -> Result<(), PositionError> {
        let kings = self.pieces(colour, Kind::King);
        if kings & kings.wrapping_sub(1) != 0 {
            return Err(PositionError::Kings(colour));
        }
        for kind in [Kind::Pawn, Kind::Lance, Kind::Knight] {
            if let Some(square) =
                squares(self.pieces(colour, kind) & dead_ends(colour, kind)).next()
            {
                return Err(PositionError::Stuck(Piece { colour, kind }, square));
            }
        }
        let doubled = doubled_file(colour, self.pieces(colour, Kind::Pawn));
        doubled.map_or(Ok(()), |file| Err(PositionError::TwoPawns(colour, file)))
    }

    #[inline]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    #[inline]
    pub fn turn(&self) -> Colour {
        self.setup.turn
    }

    /// The number of the next move.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.setup.ply
    }

    #[inline]
    pub fn set_ply(&mut self, ply: u32) {
        self.setup.ply = ply;
    }

    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.setup.piece_on(square)
    }

    #[inline]
    pub fn in_hand(&self, colour: Colour, kind: Kind) -> u8 {
        self.setup.in_hand(colour, kind)
    }

    #[inline]
    pub fn king(&self, colour: Colour) -> Option<Square> {
        self.kings[colour]
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        self.checkers(self.turn()) != 0
    }

    /// Equal in all but the move number.
    pub fn repeats(&self, other: &Position) -> bool {
        self.has_board_of(other) && self.setup.hands == other.setup.hands
    }

    /// Equal in all but the hands and the move number.
    pub(crate) fn has_board_of(&self, other: &Position) -> bool {
        self.colours == other.colours
            && self.turn() == other.turn()
            && self.setup.codes == other.setup.codes
    }

    /// Whether the side to move holds at least the pieces that it holds in `other`.
    pub(crate) fn holds_all_of(&self, other: &Position) -> bool {
        let [ours, theirs] = [self, other].map(|position| position.setup.hands[self.turn()]);
        ours.iter().zip(theirs).all(|(&count, least)| count >= least)
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.colours[Colour::Black] | self.colours[Colour::White]
    }

    #[inline]
    pub fn side(&self, colour: Colour) -> Bitboard {
        self.colours[colour]
    }

    #[inline]
    pub fn kind(&self, kind: Kind) -> Bitboard {
        self.kinds[kind as usize]
    }

    #[inline]
    pub fn pieces(&self, colour: Colour, kind: Kind) -> Bitboard {
        self.colours[colour] & self.kind(kind)
    }

    /// The lances, those that slide like bishops, and those that slide like rooks.
    #[inline]
    pub fn sliders(&self) -> [Bitboard; 3] {
        [
            self.kind(Kind::Lance),
            self.kind(Kind::Bishop) | self.kind(Kind::Horse),
            self.kind(Kind::Rook) | self.kind(Kind::Dragon),
        ]
    }

    /// The sliders of `colour` that would attack `square` if nothing stood between.
    #[inline]
    pub(crate) fn snipers(&self, colour: Colour, square: Square) -> Bitboard {
        let line = |kind| open_reach(Piece { colour: !colour, kind }.code(), square);
        let (lines, sliders) = ([Kind::Lance, Kind::Bishop, Kind::Rook].map(line), self.sliders());
        (lines[0] & sliders[0] | lines[1] & sliders[1] | lines[2] & sliders[2]) & self.side(colour)
    }

    /// The pieces that move as golds do.
    #[inline]
    pub fn golds(&self) -> Bitboard {
        let promoted = &self.kinds[Kind::PromotedPawn as usize..=Kind::PromotedSilver as usize];
        promoted.iter().fold(self.kind(Kind::Gold), |all, kind| all | kind)
    }

    /// What the pieces of this colour and kind attack.
    #[inline]
    pub fn attacks_by(&self, piece: Piece) -> Bitboard {
        let pieces = self.pieces(piece.colour, piece.kind);
        if piece.kind == Kind::Pawn {
            return advanced(piece.colour, pieces);
        }
        squares(pieces).fold(0, |all, from| all | attacks(piece, from, self.occupied()))
    }

    /// The pieces of `colour` that attack `square`, if just the squares of `occupied` stop a slide.
    #[inline]
    pub fn attackers(&self, colour: Colour, square: Square, occupied: Bitboard) -> Bitboard {
        let reach = |kind| steps(Piece { colour: !colour, kind }.code(), square);
        let kings = self.kind(Kind::King) | self.kind(Kind::Horse) | self.kind(Kind::Dragon);
        let steppers = reach(Kind::Pawn) & self.kind(Kind::Pawn)
            | reach(Kind::Knight) & self.kind(Kind::Knight)
            | reach(Kind::Silver) & self.kind(Kind::Silver)
            | reach(Kind::Gold) & self.golds()
            | reach(Kind::King) & kings;
        squares(self.snipers(colour, square))
            .filter(|&sniper| between(square, sniper) & occupied == 0)
            .fold(steppers & self.side(colour), |all, sniper| all | bit(sniper))
    }

    /// The pieces that check the king of `colour`.
    #[inline]
    pub(crate) fn checkers(&self, colour: Colour) -> Bitboard {
        self.king(colour).map_or(0, |king| self.attackers(!colour, king, self.occupied()))
    }

    /// Puts the piece with this code on an empty square, or takes it off its square.
    #[inline]
    fn toggle(&mut self, square: Square, code: u8) {
        let colour = if code < 16 { Colour::Black } else { Colour::White };
        self.setup.codes[square.index()] ^= code;
        toggle(&mut self.kinds[usize::from(code % 16)], square);
        toggle(&mut self.colours[colour], square);
    }

    /// Plays a move that is known to be legal. Returns the code of the piece taken.
    #[inline(always)]
    pub(crate) fn make(&mut self, action: Action) -> u8 {
        let colour = self.turn();
        let taken = self.setup.codes[action.to().index()];
        match action {
            Action::Board { from, to, promotes } => {
                if taken != 0 {
                    self.toggle(to, taken);
                    self.setup.hands[colour][usize::from(taken % 8)] += 1;
                }
                let code = self.setup.codes[from.index()];
                self.toggle(from, code);
                self.toggle(to, code + 8 * u8::from(promotes));
                if code % 16 == Kind::King as u8 {
                    self.kings[colour] = Some(to);
                }
            }
            Action::Drop { kind, to } => {
                self.setup.hands[colour][kind as usize] -= 1;
                self.toggle(to, Piece { colour, kind }.code());
            }
        }
        self.setup.turn = !colour;
        self.setup.ply = self.setup.ply.wrapping_add(1);
        taken
    }

    #[inline(always)]
    pub(crate) fn unmake(&mut self, action: Action, taken: u8) {
        let colour = !self.turn();
        let code = self.setup.codes[action.to().index()];
        self.toggle(action.to(), code);
        match action {
            Action::Board { from, to, promotes } => {
                self.toggle(from, code - 8 * u8::from(promotes));
                if code % 16 == Kind::King as u8 {
                    self.kings[colour] = Some(from);
                }
                if taken != 0 {
                    self.toggle(to, taken);
                    self.setup.hands[colour][usize::from(taken % 8)] -= 1;
                }
            }
            Action::Drop { kind, .. } => self.setup.hands[colour][kind as usize] += 1,
        }
        self.setup.turn = colour;
        self.setup.ply = self.setup.ply.wrapping_sub(1);
    }
}
