use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{PointSet, Position, Rule, Size};

use super::defences::{answers, five_blocks};
use super::vcf::Vcf;
use super::wins::quick_win;
use crate::plain::{legal_moves, loses_within, sharp_position, wins_within};

fn boards(count: u64) -> impl Iterator<Item = (Position, Board)> {
    (0..count).map(|seed| sharp_position(seed, 7..=9)).map(|p| (p.clone(), Board::new(&p)))
}

#[test]
fn quick_wins_and_runs_of_fours_are_real() {
    let mut lengths = [0; 8];
    for (position, mut board) in boards(3_000) {
        let wins = [quick_win(&mut board), Vcf::search(&mut board, &mut 0, 100)];
        for win in wins.into_iter().flatten().filter(|win| win.plies <= 7) {
            assert!(position.is_legal(win.first), "{win:?}\n{position}");
            board.make(win.first);
            assert!(
                loses_within(&mut board, win.plies - 1),
                "{} {win:?}\n{position}",
                board.rule()
            );
            board.undo();
            lengths[win.plies] += 1;
        }
    }
    assert!(lengths[3] > 100 && lengths[5] > 100 && lengths[7] > 5, "{lengths:?}");
}

#[test]
fn every_move_that_is_no_answer_loses() {
    let mut lengths = [0; 7];
    for (position, mut board) in boards(3_000) {
        let Some((points, plies)) = answers(&mut board) else { continue };
        for point in legal_moves(&mut board).into_iter().filter(|&point| !points.contains(point)) {
            board.make(point);
            assert!(wins_within(&mut board, plies - 1), "{} {point}\n{position}", board.rule());
            board.undo();
        }
        lengths[plies] += 1;
    }
    assert!(lengths[4] > 100 && lengths[6] > 20, "{lengths:?}");
}

#[test]
fn the_blocks_of_a_four_are_exactly_the_moves_that_leave_no_five() {
    let mut counts = [0; 3];
    for (position, mut board) in boards(1_000) {
        let attacker = board.to_move();
        for four in board.forcing_points(attacker).iter() {
            board.make(four);
            let mut expected = legal_moves(&mut board);
            expected.retain(|&p| {
                board.with_stone(p, !attacker, |b| b.count(attacker, Threat::Five) == 0)
            });
            let blocks = five_blocks(&mut board);
            counts[blocks.len()] += 1;
            let expected: PointSet = expected.into_iter().collect();
            assert_eq!(blocks.into_iter().collect::<PointSet>(), expected, "{four}\n{position}");
            board.undo();
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_three_that_leads_only_to_overlines_makes_no_four_three() {
    let moves = "b8 g4 e8 a1 f8 a15 j8 o1 g5 o15 g6 c1 g7 m1";
    let win = |rule| {
        quick_win(&mut Board::new(&Position::from_moves(rule, Size::STANDARD, moves).unwrap()))
    };
    assert_eq!(win(Rule::Freestyle).map(|win| win.plies), Some(5));
    assert_eq!(win(Rule::Renju), None);
}
