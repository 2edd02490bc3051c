//! Clocks and endings, with the time and the engine's moves supplied by hand.

use kifune_gomoku::{Point, Position, Rule, Size, parse_points};
use serde_json::{Value, json};

use super::*;

fn at(ms: u64) -> Moment {
    Moment { ms, service_started_ms: 0 }
}

fn start(settings: Value) -> Game {
    let settings = serde_json::from_value::<NewGame>(settings).unwrap().check(1).unwrap();
    Game::new("id".into(), settings, None, at(0)).unwrap().0
}

fn engine_plays(text: &str, ms: u64) -> Reply {
    let decision = Decision::Move { next: text.to_owned(), win_rate: 0.5 };
    Reply { decision, elapsed: Duration::from_millis(ms) }
}

fn keys(occasions: Occasions) -> Vec<Key> {
    occasions.unwrap().iter().map(|occasion| occasion.key).collect()
}

fn timed() -> Game {
    let mut game = start(json!({"clock": {"initial_ms": 10_000, "increment_ms": 1_000}}));
    game.play("h8", at(50_000)).unwrap();
    game
}

fn times(game: &Game) -> [Option<u64>; 2] {
    Colour::ALL.map(|colour| game.record.players[colour].time_ms)
}

#[test]
fn a_person_pays_for_the_wait_and_the_engine_for_its_search() {
    let mut game = timed();
    assert!(game.drop_flag(at(99_000)).is_none());
    game.reply(engine_plays("h9", 300), at(100_000)).unwrap();
    game.play("i9", at(104_000)).unwrap();
    assert_eq!(times(&game), [Some(8_000), Some(10_700)]);
}

#[test]
fn a_flag_falls_on_the_millisecond_but_not_across_a_restart() {
    let mut game = timed();
    game.reply(engine_plays("h9", 0), at(60_000)).unwrap();
    assert!(game.drop_flag(at(70_999)).is_none());
    assert!(game.drop_flag(Moment { ms: 500_000, service_started_ms: 499_000 }).is_none());
    assert_eq!(keys(Ok(game.drop_flag(at(71_000)).unwrap())), [Key::Win]);
    assert_eq!(
        game.check_unfinished().unwrap_err().message,
        "the game is over: white has won on time"
    );
}

#[test]
fn a_take_back_returns_the_increments_down_to_a_second() {
    let mut game = timed();
    game.reply(engine_plays("h9", 300), at(60_000)).unwrap();
    game.take_back(at(62_000)).unwrap();
    assert_eq!(times(&game), [Some(8_000), Some(9_700)]);

    for (waited_ms, left_ms) in [(9_500, 1_000), (10_600, 400)] {
        let mut game = timed();
        game.reply(engine_plays("h9", 0), at(60_000)).unwrap();
        game.take_back(at(60_000 + waited_ms)).unwrap();
        assert_eq!(times(&game)[0], Some(left_ms));
    }

    let clock = json!({"initial_ms": 10_000, "increment_ms": 1_000});
    let mut opening = start(json!({"opening": "swap2", "clock": clock}));
    opening.play("h8", at(0)).unwrap();
    opening.take_back(at(0)).unwrap();
    assert_eq!(times(&opening), [Some(10_000); 2]);
}

#[test]
fn the_engine_can_lose_on_time_too() {
    let mut game = timed();
    assert_eq!(keys(game.reply(engine_plays("h9", 10_000), at(60_000))), [Key::Lose]);
    assert_eq!((game.record.moves.len(), times(&game)[1]), (1, Some(0)));
}

#[test]
fn a_block_that_also_makes_a_threat_is_a_crisis() {
    let mut game = start(json!({}));
    for (own, reply) in [("d6", "a8"), ("d7", "b8"), ("o1", "c8")] {
        assert_eq!(keys(game.play(own, at(0))), [Key::Think]);
        game.reply(engine_plays(reply, 0), at(0)).unwrap();
    }
    assert_eq!(keys(game.play("d8", at(0))), [Key::Crisis, Key::Think]);
    assert_eq!(game.record.moves[6].reason, "block_four");
    assert_eq!(keys(game.reply(engine_plays("d9", 0), at(0))), [Key::BlockOpenFour]);
}

#[test]
fn hex_has_its_own_occasions() {
    let mut game = start(json!({"game": "hex", "size": 3}));
    assert_eq!(keys(game.play("c1", at(0))), [Key::Think]);
    assert_eq!(keys(game.reply(engine_plays("swap", 0), at(0))), [Key::Swaps]);
    game.play("b1", at(0)).unwrap();
    game.reply(engine_plays("a1", 0), at(0)).unwrap();
    assert_eq!(keys(game.play("b2", at(0))), [Key::Crisis, Key::Think]);
    assert_eq!(keys(game.reply(engine_plays("b3", 0), at(0))), [Key::Blocks]);
    game.play("c1", at(0)).unwrap();
    assert_eq!(keys(game.reply(engine_plays("c3", 0), at(0))), [Key::Connects, Key::Win]);
}

#[test]
fn black_passes_when_only_forbidden_points_are_left() {
    let mut game = start(json!({"opponent": "person", "rule": "renju", "size": 6}));
    // Row 1 is Black's but for c1, an overline; the rest is filled in pairs that make no five.
    let is_black = |p: &Point| p.y() == 0 || (p.x() / 2 + p.y()).is_multiple_of(2);
    let free = parse_points("c1 a2").unwrap();
    let (black, white) =
        Size::new(6).unwrap().points().filter(|p| !free.contains(p)).partition(is_black);
    let stones = kifune_core::ByColour::new(black, white);
    let (rule, size) = (Rule::Renju, Size::new(6).unwrap());
    let setup = kifune_gomoku::Setup { rule, size, stones, dead: vec![], to_move: Colour::White };
    game.board = Board::Gomoku(Position::from_setup(&setup).unwrap().into());
    game.push("a2").unwrap();
    let points: Vec<_> = game.record.moves.iter().map(|played| played.point.as_str()).collect();
    assert_eq!(points, ["a2", "pass"]);
    game.push("c1").unwrap();
    assert_eq!(
        game.record.result.map(|ending| (ending.winner, ending.cause)),
        Some((None, Cause::NoMoves))
    );
}
