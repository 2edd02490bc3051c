//! Slow twins, written straight from the rules and the formats, with no bitboards or tables.

use kifune_shogi::Kind::{self, Bishop, Gold, King, Knight, Lance, Pawn, Rook, Silver};
use kifune_shogi::{Action, Colour, Move, Packing, Piece, Setup, Square};

type Offsets = &'static [(i8, i8)];

const DIAGONAL: Offsets = &[(1, 1), (1, -1), (-1, 1), (-1, -1)];
const STRAIGHT: Offsets = &[(1, 0), (-1, 0), (0, 1), (0, -1)];

/// Steps and slides, as files and ranks forwards.
fn movement(kind: Kind) -> (Offsets, Offsets) {
    match kind {
        Pawn => (&[(0, 1)], &[]),
        Lance => (&[], &[(0, 1)]),
        Knight => (&[(1, 2), (-1, 2)], &[]),
        Silver => (&[(0, 1), (1, 1), (1, -1), (-1, 1), (-1, -1)], &[]),
        Bishop => (&[], DIAGONAL),
        Rook => (&[], STRAIGHT),
        King => (&[(1, 1), (1, -1), (-1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)], &[]),
        Kind::Horse => (STRAIGHT, DIAGONAL),
        Kind::Dragon => (DIAGONAL, STRAIGHT),
        _ => (&[(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1)], &[]),
    }
}

pub fn pieces(setup: &Setup, colour: Colour) -> impl Iterator<Item = (Square, Kind)> {
    let own = move |square| setup.piece_on(square).filter(|piece| piece.colour == colour);
    Square::all().filter_map(move |square| Some((square, own(square)?.kind)))
}

pub fn reach(setup: &Setup, colour: Colour, kind: Kind, from: Square) -> Vec<Square> {
    let forwards = if colour == Colour::Black { -1 } else { 1 };
    let next = |at: Square, (files, ranks): (i8, i8)| {
        Square::new((at.file() as i8 + files) as u8, (at.rank() as i8 + forwards * ranks) as u8)
    };
    let (steps, slides) = movement(kind);
    let mut squares: Vec<_> = steps.iter().filter_map(|&step| next(from, step)).collect();
    for &slide in slides {
        let onwards = |&at: &Square| next(at, slide).filter(|_| setup.piece_on(at).is_none());
        squares.extend(std::iter::successors(next(from, slide), onwards));
    }
    squares
}

pub fn is_in_check(setup: &Setup, colour: Colour) -> bool {
    let king = Some(Piece { colour, kind: King });
    pieces(setup, !colour)
        .flat_map(|(from, kind)| reach(setup, !colour, kind, from))
        .any(|to| setup.piece_on(to) == king)
}

pub fn after(setup: &Setup, mv: Move) -> Setup {
    let (us, action) = (setup.turn, mv.action().unwrap());
    let mut next = Setup::empty();
    (next.turn, next.ply) = (!us, setup.ply + 1);
    Square::all().for_each(|square| next.set(square, setup.piece_on(square)));
    let (kind, dropped) = match action {
        Action::Drop { kind, .. } => (kind, Some(kind)),
        Action::Board { from, promotes, .. } => {
            next.set(from, None);
            let kind = setup.piece_on(from).unwrap().kind;
            (if promotes { kind.promoted().unwrap() } else { kind }, None)
        }
    };
    next.set(action.to(), Some(Piece { colour: us, kind }));
    let taken = setup.piece_on(action.to()).map(|piece| piece.kind.unpromoted());
    for kind in Kind::IN_HAND {
        let ours = setup.in_hand(us, kind) + u8::from(taken == Some(kind));
        assert!(next.add_to_hand(us, kind, ours - u8::from(dropped == Some(kind))));
        assert!(next.add_to_hand(!us, kind, setup.in_hand(!us, kind)));
    }
    next
}

fn can_move_on(colour: Colour, kind: Kind, square: Square) -> bool {
    !reach(&Setup::empty(), colour, kind, square).is_empty()
}

pub fn legal_moves(setup: &Setup) -> Vec<Move> {
    let us = setup.turn;
    let in_zone = |square: Square| square.seen_by(us).rank() <= 3;
    let mut moves = Vec::new();
    for (from, kind) in pieces(setup, us) {
        for to in reach(setup, us, kind, from) {
            if setup.piece_on(to).is_some_and(|piece| piece.colour == us) {
                continue;
            }
            if can_move_on(us, kind, to) {
                moves.push(Move::board(from, to, false));
            }
            if kind.promoted().is_some() && (in_zone(from) || in_zone(to)) {
                moves.push(Move::board(from, to, true));
            }
        }
    }
    for kind in Kind::IN_HAND.into_iter().filter(|&kind| setup.in_hand(us, kind) > 0) {
        for to in Square::all().filter(|&to| setup.piece_on(to).is_none()) {
            let doubles = || pieces(setup, us).any(|(at, on)| on == Pawn && at.file() == to.file());
            if can_move_on(us, kind, to) && !(kind == Pawn && doubles()) {
                moves.push(Move::drop(kind, to));
            }
        }
    }
    moves.retain(|&mv| {
        let next = after(setup, mv);
        let drops_a_pawn = matches!(mv.action(), Some(Action::Drop { kind: Pawn, .. }));
        let mates = || is_in_check(&next, !us) && legal_moves(&next).is_empty();
        !(is_in_check(&next, us) || drops_a_pawn && mates())
    });
    moves.sort();
    moves
}

/// On the board, in hand, and out of the game.
fn spelling(packing: Packing, kind: Kind) -> [&'static str; 3] {
    match (kind.unpromoted(), packing) {
        (Pawn, _) => ["10", "00", "010"],
        (Lance, _) => ["1100", "1000", "10010"],
        (Knight, Packing::Hcp) | (Silver, Packing::Psfen) => ["1110", "1100", "11010"],
        (Knight, _) | (Silver, _) => ["1101", "1010", "10110"],
        (Gold, Packing::Hcp) => ["11110", "1110", "10111"],
        (Gold, _) => ["11110", "1110", "11011"],
        (Bishop, Packing::Hcp) => ["111110", "111110", "1111000"],
        (Bishop, _) => ["111110", "111100", "1111010"],
        (_, Packing::Hcp) => ["111111", "111111", "1111010"],
        (_, _) => ["111111", "111110", "1111110"],
    }
}

/// With the pieces off the board in the order of `kinds`.
pub fn pack(packing: Packing, setup: &Setup, kinds: [Kind; 7]) -> [u8; 32] {
    let flag = |is_set: bool| if is_set { "1" } else { "0" };
    let mut bits = String::from(flag(setup.turn == Colour::White));
    for colour in Colour::ALL {
        let (king, _) = pieces(setup, colour).find(|&(_, kind)| kind == King).unwrap();
        bits.extend((0..7).map(|place| flag(king.index() >> place & 1 == 1)));
    }
    for square in Square::all() {
        match setup.piece_on(square) {
            None => bits += "0",
            Some(Piece { kind: King, .. }) => {}
            Some(Piece { colour, kind }) => {
                let promotion = if kind == Gold { "" } else { flag(kind != kind.unpromoted()) };
                let (stem, colour) = (spelling(packing, kind)[0], flag(colour == Colour::White));
                bits += &match packing {
                    Packing::Hcp => [stem, colour, promotion].concat(),
                    Packing::Psfen => [stem, promotion, colour].concat(),
                };
            }
        }
    }
    for colour in Colour::ALL {
        for kind in kinds {
            let code = [spelling(packing, kind)[1], flag(colour == Colour::White)].concat();
            bits += &code.repeat(setup.in_hand(colour, kind).into());
        }
    }
    for kind in kinds {
        let owned = |colour| {
            let placed = pieces(setup, colour).filter(|(_, on)| on.unpromoted() == kind).count();
            placed + usize::from(setup.in_hand(colour, kind))
        };
        let spare = in_set(kind) - owned(Colour::Black) - owned(Colour::White);
        bits += &spelling(packing, kind)[2].repeat(spare);
    }
    assert_eq!(bits.len(), 256);
    std::array::from_fn(|at| u8::from_str_radix(&bits[8 * at..][..8], 2).unwrap().reverse_bits())
}

fn in_set(kind: Kind) -> usize {
    match kind {
        Pawn => 18,
        Bishop | Rook => 2,
        _ => 4,
    }
}

/// Both inputs, the second with its entering-king planes.
pub fn features(setup: &Setup) -> [Vec<u8>; 2] {
    let sides = [setup.turn, !setup.turn];
    let mut board = vec![0; 62 * 81];
    for (planes, colour) in board.chunks_mut(31 * 81).zip(sides) {
        let mut attackers = [0; 81];
        for (from, kind) in pieces(setup, colour) {
            planes[(kind as usize - 1) * 81 + from.seen_by(setup.turn).index()] = 1;
            for to in reach(setup, colour, kind, from) {
                let to = to.seen_by(setup.turn).index();
                planes[(kind as usize + 13) * 81 + to] = 1;
                planes[(28 + attackers[to].min(2)) * 81 + to] = 1;
                attackers[to] += 1;
            }
        }
    }
    let mut flags = Vec::new();
    for colour in sides {
        for (kind, planes) in Kind::IN_HAND.into_iter().zip([8, 4, 4, 4, 4, 2, 2]) {
            flags.extend((0..planes).map(|plane| plane < setup.in_hand(colour, kind)));
        }
    }
    flags.push(is_in_check(setup, setup.turn));
    for colour in sides {
        let entered = pieces(setup, colour).filter(|(at, _)| at.seen_by(colour).rank() <= 3);
        let (kings, others): (Vec<_>, Vec<_>) = entered.map(|on| on.1).partition(|&on| on == King);
        let worth = |kind: Kind| if matches!(kind.unpromoted(), Bishop | Rook) { 5 } else { 1 };
        let held = Kind::IN_HAND.map(|kind| usize::from(setup.in_hand(colour, kind)) * worth(kind));
        let points: usize = others.iter().map(|&kind| worth(kind)).chain(held).sum();
        flags.push(!kings.is_empty());
        flags.extend((0..10).map(|lacking| others.len() + lacking == 10));
        flags.extend((0..20).map(|lacking| points + lacking == 28 - colour as usize));
    }
    [board, flags.into_iter().flat_map(|flag| [u8::from(flag); 81]).collect()]
}
