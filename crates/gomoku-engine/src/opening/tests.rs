use std::collections::HashSet;

use kifune_gomoku::{Rule, Size, parse_steps, symmetric_duplicates, write_steps};

use super::*;
use crate::{Config, Level};

fn opening(rule: OpeningRule, steps: &str) -> Opening {
    let game = if rule.is_renju() { Rule::Renju } else { Rule::Standard };
    let mut opening = Opening::new(rule, game, Size::STANDARD).unwrap();
    opening.play_all(parse_steps(steps).unwrap()).unwrap();
    opening
}

fn engine() -> Engine {
    Engine::new(Config { hash_bytes: 1 << 20, ..Config::default() }).unwrap()
}

fn request(nodes: u64, seed: u64) -> Request {
    Request {
        limits: Limits { nodes: Some(nodes), ..Limits::default() },
        seed,
        ..Request::default()
    }
}

fn decide(opening: &Opening, book: Option<&dyn OpeningBook>) -> Vec<Step> {
    engine().open(opening, &request(30_000, 0), book, &StopFlag::new()).unwrap()
}

/// The engine in both seats. Each decision must be legal, and one player's.
fn play_out(mut opening: Opening, mut request: Request, stop: &StopFlag) -> Opening {
    let mut engine = engine();
    while opening.stage().is_some() {
        let (seat, made) = (opening.seat(opening.actor()), opening.history().len());
        opening.play_all(engine.open(&opening, &request, None, stop).unwrap()).unwrap();
        let added = &opening.history()[made..];
        assert!(!added.is_empty() && added.iter().all(|entry| entry.0 == seat), "{added:?}");
        request.seed += 1_000;
    }
    assert_eq!(engine.open(&opening, &request, None, stop), Err(OpeningError::Over));
    opening
}

#[test]
fn every_level_plays_every_rule_and_the_seed_varies_it() {
    for rule in OpeningRule::ALL.into_iter().skip(1) {
        let played = |level: Level, seed| {
            let request = Request { strength: level.strength(), ..request(1_500, seed) };
            write_steps(play_out(opening(rule, ""), request, &StopFlag::new()).steps())
        };
        for level in Level::ALL {
            played(level, 0);
        }
        let openings: HashSet<_> = (0..5).map(|seed| played(Level::Master, seed)).collect();
        assert!(openings.len() >= 4, "{rule}: {openings:?}");
        assert!(openings.contains(&played(Level::Master, 0)), "{rule} does not repeat a seed");
    }
}

#[test]
fn a_stopped_decision_is_still_legal_on_the_smallest_board() {
    let stop = StopFlag::new();
    stop.stop();
    for rule in OpeningRule::ALL {
        let size = Size::new(if rule.has_zones() { 9 } else { 5 }).unwrap();
        play_out(Opening::new(rule, Rule::Renju, size).unwrap(), Request::default(), &stop);
    }
    let twenty = opening(OpeningRule::Yamaguchi, "h8 h9 i9 declare:20 keep i8 offer:a1");
    assert_eq!(play_out(twenty, Request::default(), &stop).offers().len(), 20);
}

#[test]
fn stones_before_a_swap_are_nearly_level() {
    let fifth = opening(OpeningRule::Taraguchi10, "h8 keep h9 keep i9 keep g7 keep");
    let stop = StopFlag::new();
    for start in [opening(OpeningRule::Swap2, ""), fifth] {
        // A search of one sharp opening can swing by 200 points from one depth to the next.
        let misses = [0, 1, 2, 3, 4].map(|seed| {
            let (mut opening, request) = (start.clone(), request(30_000, seed));
            opening.play_all(engine().open(&start, &request, None, &stop).unwrap()).unwrap();
            let analysis = engine().search(opening.position(), &request, &stop, &mut |_| {});
            analysis.unwrap().score().0.abs()
        });
        assert!(misses.iter().sum::<i32>() < 5 * 100, "{misses:?}");
    }
}

#[test]
fn the_better_colour_is_taken() {
    for (rule, steps, expected) in [
        (OpeningRule::Swap2, "h8 a1 i8", Step::Swap),
        (OpeningRule::Swap2, "a1 h8 o1", Step::Keep),
        (OpeningRule::Swap2, "h8 a1 i8 add_two a15 j8", Step::Keep),
        (OpeningRule::Swap2, "a1 h8 o1 add_two i8 a15", Step::Swap),
        (OpeningRule::Soosyrv8, "h8 h9 i9 keep a1 declare:1", Step::Keep),
        (OpeningRule::Yamaguchi, "h8 h9 i9 declare:1", Step::Swap),
        (OpeningRule::Yamaguchi, "h8 i9 f6 declare:20", Step::Keep),
    ] {
        assert_eq!(decide(&opening(rule, steps), None), [expected], "{rule} {steps}");
    }
}

#[test]
fn the_worst_offer_is_picked() {
    let offered = opening(OpeningRule::Rif, "h8 h9 i9 keep g7 offer:i8 offer:a1");
    assert_eq!(write_steps(decide(&offered, None)), "pick:a1");
}

/// After any four stones, the fifth moves in the order of the points get the scores that `fourth`
/// gives for the fourth stone, and then a very low one.
struct Scripted(fn(&str) -> Vec<i32>);

impl OpeningBook for Scripted {
    fn moves(&self, position: &Position) -> Vec<(Point, Score)> {
        let [_, _, _, fourth] = position.moves() else { return Vec::new() };
        let scores = self.0(&fourth.to_string()).into_iter().chain([-900; 10]).map(Score);
        let twins = symmetric_duplicates(position, &[]);
        let is_fifth = |point: &Point| position.is_legal(*point) && !twins.contains(point);
        position.size().points().filter(is_fifth).zip(scores).collect()
    }
}

#[test]
fn a_fourth_move_is_judged_by_the_nth_best_fifth() {
    // After e5 Black has the best single move, and after k11 the best third one.
    let book = Scripted(|fourth| match fourth {
        "e5" => vec![500, 400, -300],
        "k11" => vec![200, 200, 200],
        _ => vec![600; 12],
    });
    let decide = |rule, steps| write_steps(decide(&opening(rule, steps), Some(&book)));
    assert_eq!(decide(OpeningRule::Rif, "h8 h9 j10 keep"), "k11");
    assert_eq!(decide(OpeningRule::Yamaguchi, "h8 h9 j10 declare:3 keep"), "e5");
    assert_eq!(decide(OpeningRule::Yamaguchi, "h8 h9 j10 declare:2"), "swap");
    assert_eq!(decide(OpeningRule::Yamaguchi, "h8 h9 j10 declare:3"), "keep");
    assert_eq!(decide(OpeningRule::Soosyrv8, "h8 h9 j10 keep e5"), "declare:3");
    assert_eq!(decide(OpeningRule::Soosyrv8, "h8 h9 j10 keep e5 declare:2"), "keep");
    assert_eq!(decide(OpeningRule::Soosyrv8, "h8 h9 j10 keep e5 declare:3"), "swap");
}

#[test]
fn ten_are_offered_only_if_the_tenth_is_good_and_they_are_the_books() {
    // The next best is level, so a swap would win nothing.
    let book =
        Scripted(|fourth| [vec![600; if fourth == "e5" { 10 } else { 9 }], vec![0]].concat());
    let after =
        |fourth| opening(OpeningRule::Taraguchi10, &format!("h8 keep h9 keep j10 keep {fourth}"));
    assert_eq!(decide(&after("k11"), Some(&book)), [Step::Swap]);
    let steps = decide(&after("e5"), Some(&book));
    let first_row = (0..10).map(|x| Step::Offer(Point::new(x, 0).unwrap()));
    assert_eq!(steps[0], Step::Branch(Branch::OfferTen));
    assert_eq!(HashSet::<_>::from_iter(steps[1..].iter().copied()), first_row.collect());
}
