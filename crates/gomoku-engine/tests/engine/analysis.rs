//! The questions about a position, and the review.

use std::collections::HashSet;
use std::time::Duration;

use kifune_core::{Limits, Score, StopFlag};
use kifune_gomoku::{
    Colour, Foul, Move, Point, Position, RenjuOpening, Size, parse_points, symmetric_duplicates,
};
use kifune_gomoku_engine::Request;
use kifune_gomoku_engine::analysis::{Balance, Objection, Stones};
use kifune_gomoku_engine::review::{Cause, Mark, Review, ReviewError, WinKind};
use kifune_gomoku_engine::solver::{Mode, Solver, Verdict, check};

use crate::{engine, nodes, renju};

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn after(position: &Position, point: Point) -> Position {
    let mut after = position.clone();
    after.play(Move::Place(point)).unwrap();
    after
}

fn review(moves: &str, skipped: usize) -> Review {
    let limits = nodes(20_000).limits;
    engine().review(&renju(moves), skipped, limits, &StopFlag::new(), &mut |_, _| {}).unwrap()
}

#[test]
fn why_not_names_the_objection_and_proves_a_loss() {
    let ask = |moves, name| {
        engine()
            .why_not(&renju(moves), point(name), nodes(30_000).limits, &StopFlag::new())
            .unwrap()
    };
    let loses = ask("h8 h9 i8 i9 j8", "l8");
    assert_eq!((loses.objection, loses.line.score.mate()), (Some(Objection::Loses), Some(-4)));
    check(&renju("h8 h9 i8 i9 j8 l8"), &loses.detail.proof.unwrap(), Mode::Vcf).unwrap();
    let foul = ask("g8 a1 i8 a3 h7 a5 h9 o7", "h8");
    assert_eq!(
        (foul.objection, foul.detail.foul),
        (Some(Objection::Forbidden), Some(Foul::DoubleThree))
    );
    assert_eq!(ask("h8 h9 i8 i9 j8 g10", "a1").objection, Some(Objection::MissesWin));
    assert_eq!(ask("h8 h9 h6 i8", "a1").objection, Some(Objection::Worse));
    let five = ask("h8 h9 i8 i9 j8 j9 k8 k9", "l8");
    assert_eq!((five.objection, five.line.score.mate()), (None, Some(1)));
}

#[test]
fn the_defences_are_moves_that_the_solver_cannot_beat() {
    // White may block the three, or first play a four.
    let position = renju("h8 b2 i8 c2 a2 d2 j8");
    let (stop, request) = (StopFlag::new(), nodes(300_000));
    let found = engine().defences(&position, &request, &stop, &mut |_| {}).unwrap();
    assert_eq!(found.threat.unwrap().plies(), 3);
    let legal: Vec<_> = position.size().points().filter(|&p| position.is_legal(p)).collect();
    assert_eq!(found.analysis.lines.len(), legal.len());
    let mut unbeaten = HashSet::new();
    for point in legal {
        let solution =
            Solver::new().solve(&after(&position, point), Mode::Vct, request.limits, &stop);
        unbeaten.extend(solution.verdict.proof().is_none().then_some(point));
        assert!(!found.no_vct.contains(point) || solution.verdict == Verdict::None);
    }
    assert_eq!(unbeaten, HashSet::from_iter(parse_points("g8 k8 e2 f2").unwrap()));
    // The search may show that some of those lose to quiet moves.
    for line in &found.analysis.lines {
        let point = line.moves[0].point().unwrap();
        assert_eq!(found.holding.contains(&point), !line.score.is_loss(), "{point}");
        assert!(unbeaten.contains(&point) || line.score.is_loss(), "{point}");
    }
}

#[test]
fn no_move_holds_against_an_open_four_but_a_five() {
    let holding = |moves| {
        let found = engine().defences(&renju(moves), &nodes(5_000), &StopFlag::new(), &mut |_| {});
        found.unwrap().holding
    };
    assert_eq!(holding("h8 a1 i8 a3 j8 a5 k8"), []);
    assert_eq!(holding("h8 a1 i8 a2 j8 a3 o1 a4 k8"), [point("a5")]);
}

#[test]
fn every_start_within_the_rules_is_one_of_the_26_openings() {
    let within = |reach: usize| {
        let near = move |p: &Point| p.x().abs_diff(7).max(p.y().abs_diff(7)) <= reach;
        Size::STANDARD.points().filter(near).filter(|&p| p != point("h8"))
    };
    let mut codes = HashSet::new();
    for second in within(1) {
        for third in within(2).filter(|&third| third != second) {
            codes.insert(RenjuOpening::of(&renju(&format!("h8{second}{third}a1"))).unwrap().code);
        }
    }
    assert_eq!(codes.len(), 26);
    assert_eq!(RenjuOpening::of(&renju("h8 g8 g7")).unwrap().to_string(), "D4 Kagetsu (花月)");
    assert_eq!(RenjuOpening::of(&renju("h8 g7 i7")).unwrap().name, "Hogetsu");
    assert_eq!(
        ["h8 h9", "h8 h10 h9", "h8 h9 h11"].map(|moves| RenjuOpening::of(&renju(moves))),
        [None; 3]
    );
}

#[test]
fn fifth_moves_are_never_mirror_images() {
    let twins = |moves| symmetric_duplicates(&renju(moves), &[]);
    assert_eq!(twins("").len(), 225 - 36);
    assert_eq!(twins("h8 h9 h6 h7").len(), 7 * 15);
    assert_eq!(twins("h8 h9 j10 i7"), []);
    // The axis of this square lies between two columns.
    assert!(twins("h8 h9 i8 i9").contains(&point("j8")));
    assert!(!symmetric_duplicates(&renju("h8 h9 i8 i9"), &[point("g8")]).contains(&point("j8")));

    let request = Request { lines: 8, ..nodes(30_000) };
    let found =
        engine().fifth_moves(&renju("h8 h9 h6 h7"), &request, &StopFlag::new(), &mut |_| {});
    let points = found.unwrap().lines.into_iter().map(|line| line.moves[0].point().unwrap());
    assert_eq!(points.map(|p| (p.x().abs_diff(7), p.y())).collect::<HashSet<_>>().len(), 8);
}

#[test]
fn balanced_moves_come_near_their_target() {
    let (position, stop) = (renju("h8 i9 f6 h9"), StopFlag::new());
    for (stones, count, target) in
        [(Stones::One, 1, -300), (Stones::Two, 2, 0), (Stones::Two, 2, 300)]
    {
        let balance = Balance { stones, target: Score(target) };
        let found = engine().balance(&position, balance, &nodes(200_000), &stop).unwrap();
        let moves = &found.lines[0].moves[..count];
        let end = moves.iter().fold(position.clone(), |p, next| after(&p, next.point().unwrap()));
        let score = engine().search(&end, &nodes(20_000), &stop, &mut |_| {}).unwrap().score();
        let score = if count == 1 { -score } else { score };
        assert!(
            (score.win_rate() - Score(target).win_rate()).abs() < 0.17,
            "{moves:?} gives {score}, not {target}"
        );
    }
}

#[test]
fn a_review_finds_the_blunder_the_missed_win_and_the_turning_point() {
    // White leaves a three open, Black overlooks it, and White leaves it open again.
    let review = review("h8 h9 i8 g9 j8 g10 a1 i9 k8 g8 l8", 5);
    let findings: Vec<_> = review.moves.iter().map(|m| m.finding.as_ref()).collect();
    let missed = findings[1].unwrap();
    assert_eq!((missed.mark, missed.cause), (Mark::MissedWin, Cause::MissesWin));
    assert_eq!(missed.detail.win, Some(WinKind::Fours));
    check(&renju("h8 h9 i8 g9 j8 g10"), missed.detail.proof.as_ref().unwrap(), Mode::Vcf).unwrap();
    assert!(missed.to_string().starts_with("Black could have won by continuous fours at "));
    let blunder = findings[0].unwrap();
    assert_eq!((blunder.colour, blunder.cause), (Colour::White, Cause::AllowsWin));
    assert_eq!(blunder.detail.win, Some(WinKind::Fours));
    assert!(findings[2].unwrap().to_string().ends_with("after i9, Black wins instead."));
    assert_eq!(review.moves[review.turning_point.unwrap()].number, 8);
    assert_eq!(findings[3..], [None; 3]);
}

#[test]
fn a_review_names_a_foul_and_can_be_stopped() {
    let game = "g8 a1 i8 a3 h7 a5 h9 o7 h8";
    let foul = review(game, 8).moves.remove(0).finding.unwrap();
    assert!(foul.to_string().starts_with("h8 is forbidden (double three), and loses. Better was"));
    let stop = StopFlag::new();
    let stopped =
        engine().review(&renju(game), 0, nodes(100).limits, &stop, &mut |_, _| stop.stop());
    assert_eq!(stopped, Err(ReviewError::Stopped));
}

#[test]
fn a_defence_is_certain_only_if_no_question_can_refute_it() {
    // f6 leaves White no VCT, and loses to a quiet move.
    let (position, stop) = (renju("h8 h9 h6 i10 i6 i9"), StopFlag::new());
    let found = engine().defences(&position, &nodes(1_500_000), &stop, &mut |_| {}).unwrap();
    assert!(found.no_vct.contains(point("g9")) && found.certain.is_empty(), "{found:?}");
    let answer = engine().why_not(&position, point("f6"), nodes(400_000).limits, &stop).unwrap();
    assert!(answer.detail.no_vct && answer.detail.proof.is_none());

    let race = renju("h8 a1 i8 a2 j8 a3 o1 a4 k8");
    let found = engine().defences(&race, &nodes(5_000), &stop, &mut |_| {}).unwrap();
    assert_eq!(Vec::from_iter(found.certain.iter()), [point("a5")]);
}

#[test]
fn mirror_images_are_equally_good_defences() {
    let position = renju("h8 a1 g8 o1 i8");
    let found = engine().defences(&position, &nodes(30_000), &StopFlag::new(), &mut |_| {});
    let found = found.unwrap();
    let score = |at: Point| {
        found.analysis.lines.iter().find(|line| line.moves[0] == Move::Place(at)).unwrap().score
    };
    for at in position.size().points().filter(|&at| position.is_legal(at)) {
        let image = Point::new(14 - at.x(), at.y()).unwrap();
        assert_eq!(score(at), score(image));
        assert_eq!(found.holding.contains(&at), found.holding.contains(&image));
        assert_eq!(found.no_vct.contains(at), found.no_vct.contains(image));
    }
}

#[test]
fn balance_gives_the_lines_asked_for_most_even_first() {
    for (stones, lines) in [(Stones::One, 1), (Stones::One, 20), (Stones::Two, 5)] {
        let balance = Balance { stones, target: Score::DRAW };
        let request = Request { lines, ..nodes(10_000) };
        let found = engine().balance(&renju("h8 h9"), balance, &request, &StopFlag::new()).unwrap();
        assert_eq!(found.lines.len(), lines);
        assert!(found.lines.is_sorted_by_key(|line| line.score.0.abs()));
    }
}

#[test]
fn a_review_says_that_a_game_was_lost_before_it_was_judged() {
    let review = review("h8 a1 i8 a3 j8 a5 k8 g8 l8", 7);
    assert_eq!((review.turning_point, review.lost_since), (None, Some(0)));
}

#[test]
fn a_timed_review_is_the_same_every_time() {
    let limits = Limits { move_time: Some(Duration::from_millis(5)), ..Limits::default() };
    let (game, mut engine) = (renju("h8 i9 f6 h9 g9 a1"), engine());
    let mut review = || engine.review(&game, 0, limits, &StopFlag::new(), &mut |_, _| {}).unwrap();
    assert_eq!(review(), review());
}
