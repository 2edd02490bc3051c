//! Seeded random walks of moves and take-backs, under every rule.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{
    Bitboard, ByColour, Colour, Move, Outcome, Point, Position, Rule, Setup, Size,
};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{forbidden, setup};

const SIDES: [usize; 6] = [5, 6, 9, 15, 20, 22];
const STEPS: usize = 120;

/// Calls `check` after every step, with a `Board` that has been through all of them.
fn walk(rule: Rule, seed: u64, mut check: impl FnMut(&Position, &mut Board)) {
    let mut rng = Pcg64::seed_from_u64(seed);
    let size = Size::new(SIDES[seed as usize % SIDES.len()]).unwrap();
    // Stones crowd round one point, so that rows and fouls arise on large boards too.
    let focus = size.points().choose(&mut rng).unwrap();
    let is_near = |p: &Point| p.x().abs_diff(focus.x()) <= 5 && p.y().abs_diff(focus.y()) <= 5;
    let dead_share = if seed.is_multiple_of(5) { 0.0 } else { 0.03 };
    let dead = size.points().filter(|_| rng.random_bool(dead_share)).collect();
    let to_move = Colour::ALL[rng.random_range(0..2)];
    let mut position =
        Position::from_setup(&Setup { size, dead, ..setup(rule, "", "", to_move) }).unwrap();
    let (mut board, mut threats) = (Board::new(&position), Vec::new());
    for _ in 0..STEPS {
        let next = board.empty_points().iter().filter(is_near).choose(&mut rng);
        let goes_on = position.outcome().is_none() && (board.ply() == 0 || rng.random_bool(0.85));
        if let Some(next) = next.filter(|_| goes_on) {
            let (predicted, mover) = (board.hash_after(next), board.to_move());
            threats.truncate(board.ply());
            threats.push((mover, board.threat(next, mover)));
            position.play(Move::Place(next)).unwrap();
            board.make(next);
            assert_eq!(board.hash(), predicted);
            for (ply, &(colour, threat)) in threats.iter().enumerate() {
                assert_eq!(board.threat_made(ply, colour), threat);
            }
        } else {
            position.undo().unwrap();
            board.undo();
        }
        if position.outcome().is_none() {
            check(&position, &mut board);
        }
    }
}

fn assert_same(board: &Board, fresh: &Board) {
    assert_eq!((board.hash(), board.to_move()), (fresh.hash(), fresh.to_move()));
    assert_eq!(board.empty_points(), fresh.empty_points());
    for p in board.empty_points().iter() {
        assert_eq!(board.lines(p), fresh.lines(p), "{p}");
        for colour in Colour::ALL {
            assert_eq!(board.classes(p, colour), fresh.classes(p, colour), "{p}");
            assert_eq!(board.threat(p, colour), fresh.threat(p, colour), "{p}");
        }
    }
}

fn assert_totals_match_points(board: &Board) {
    use Threat::*;
    for colour in Colour::ALL {
        let points = || board.empty_points().iter();
        let forcing = points().filter(|&p| board.threat(p, colour).is_forcing()).collect();
        assert_eq!(board.forcing_points(colour), forcing);
        for threat in [DoubleThree, SuspectFour, Four, FourPlus, FourThree, OpenFour, Five] {
            let counted = points().filter(|&p| board.threat(p, colour) == threat).count();
            assert_eq!(board.count(colour, threat), counted, "{colour} {threat:?}");
        }
    }
}

#[test]
fn an_updated_board_equals_a_recomputed_one() {
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..6).map(move |n| (rule, n))) {
        walk(rule, seed, |position, board| {
            assert_same(board, &Board::new(position));
            assert_totals_match_points(board);
        });
    }
}

#[test]
fn board_and_position_agree_on_fives() {
    for rule in Rule::ALL {
        let mut fives = 0;
        for seed in 100..112 {
            walk(rule, seed, |position, board| {
                let (mover, mut trial) = (position.to_move(), position.clone());
                for p in board.empty_points().iter() {
                    trial.play(Move::Place(p)).unwrap();
                    let wins = trial.outcome() == Some(Outcome::Win(mover));
                    assert_eq!(board.threat(p, mover) == Threat::Five, wins, "{p} on\n{position}");
                    if position.is_legal(p) {
                        assert_eq!(Bitboard::new(position).play(p), trial.outcome(), "{p}");
                    }
                    fives += usize::from(wins);
                    trial.undo();
                }
            });
        }
        assert!(fives > 0, "the walks never reached a five under {rule}");
    }
}

#[test]
fn board_and_position_agree_on_forbidden_points() {
    let mut fouls = 0;
    for seed in 200..236 {
        walk(Rule::Renju, seed, |position, board| {
            let found: Vec<_> =
                board.empty_points().iter().filter(|&p| board.is_forbidden(p)).collect();
            assert_eq!(found, forbidden(position), "on\n{position}");
            // The recursion makes and undoes moves of its own, which must leave no trace.
            assert_same(board, &Board::new(position));
            fouls += found.len();
        });
    }
    assert!(fouls > 100, "the walks reached only {fouls} forbidden points");
}

/// Black's stones lie thick and White's thin, so that fouls depend on one another.
#[test]
fn bitboard_and_position_agree_on_crowded_boards() {
    let (mut rng, mut fouls) = (Pcg64::seed_from_u64(1), 0);
    for round in 0..1500 {
        let size = Size::new(SIDES[round % SIDES.len()]).unwrap();
        let (black, mut stones) = (rng.random_range(0.15..0.35), ByColour::<Vec<_>>::default());
        for point in size.points() {
            let draw: f64 = rng.random();
            if draw < black + 0.03 {
                stones[Colour::ALL[usize::from(draw > black)]].push(point);
            }
        }
        let set_up = Setup { size, stones, ..setup(Rule::Renju, "", "", Colour::Black) };
        let position = Position::from_setup(&set_up).unwrap();
        fouls += forbidden(&position).len();
        let legal = size.points().filter(|&point| position.is_legal(point));
        assert_eq!(position.legal_points(), legal.collect());
    }
    assert!(fouls > 10_000, "only {fouls} forbidden points");
}
