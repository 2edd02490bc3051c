use serde_json::{Value, json};
use tungstenite::Message;

use crate::analysis::{connect, read, read_past_progress};
use crate::client::{Service, column};
use crate::games::play_out;

fn two_people(service: &Service, size: u32) -> Value {
    service.create(json!({"game": "hex", "opponent": "person", "size": size}))
}

#[test]
fn a_seed_replays_a_whole_game_in_which_the_character_keeps_to_hex() {
    let service = Service::start();
    let replay = |seed: u32| {
        let game = play_out(&service, service.create(json!({"game": "hex", "seed": seed})));
        assert_eq!(service.reload(&game), game);
        assert_eq!(game["result"]["cause"], "connection");
        assert_eq!(game["result"]["winner"], "white");
        let keys = column(&game["remarks"], "key");
        assert_eq!((keys[0], &keys[keys.len() - 2..]), ("greet", &["connects", "win"][..]));
        for line in column(&game["remarks"], "text") {
            let lines = include_str!("../../../character/characters/kon/character.toml");
            let lines = lines.split_once("[hex.").unwrap().1;
            let is_written = |point| lines.contains(&line.replace(point, "{move}"));
            assert!(column(&game["moves"], "point").into_iter().any(is_written), "{line}");
        }
        (game["moves"].clone(), game["remarks"].clone())
    };
    assert_eq!(replay(1), replay(1));
    assert_ne!(replay(1).0, replay(2).0);
}

#[test]
fn a_swap_mirrors_the_first_stone_and_can_be_taken_back() {
    let service = Service::start();
    let empty = two_people(&service, 3);
    assert_eq!(
        (&empty["settings"]["rule"], &empty["turn"]["can_swap"]),
        (&json!(null), &json!(false))
    );
    let opened = service.play(&empty, "c1");
    assert_eq!(opened["turn"]["can_swap"], true);
    let swapped = service.play(&opened, "SWAP");
    let swap = json!({
        "point": "swap", "colour": "white", "reason": "swaps", "stones": ["c1"], "swapped_to": "a3",
    });
    assert_eq!((&swapped["moves"][1], &swapped["turn"]["player"]), (&swap, &json!("black")));
    assert_eq!(service.get("games").ok()["games"][0]["swapped_to"], "a3");

    let back = service.just(&swapped, "take-back");
    assert_eq!((&back["moves"], &back["turn"]), (&opened["moves"], &opened["turn"]));
    let over = service.play(&back, "swap c1 b2 a1 c2");
    let ending = json!({"winner": "white", "cause": "connection", "line": ["a3", "b2", "c2"]});
    assert_eq!(over["result"], ending);
    assert_eq!(service.just(&over, "rematch")["settings"]["game"], "hex");
}

#[test]
fn the_engine_swaps_the_centre_but_not_a_corner() {
    let service = Service::start();
    let answer = |level, opening, first| {
        let settings = json!({"game": "hex", "level": level, "opening": opening, "seed": 1});
        service.just(&service.play(&service.create(settings), first), "reply")
    };
    for level in ["beginner", "casual"] {
        let swapped = answer(level, "swap", "f6");
        assert_eq!(swapped["moves"][1]["point"], "swap");
        assert_eq!(column(&swapped["remarks"], "key").last(), Some(&"swaps"));
        assert_ne!(answer(level, "swap", "a1")["moves"][1]["point"], "swap");
        assert_ne!(answer(level, "free", "f6")["moves"][1]["point"], "swap");
    }
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let service = Service::start();
    let game = service.play(&two_people(&service, 5), "c3");
    let play = |game: &Value, point: &str| service.act(game, "moves", json!({"point": point}));
    play(&game, "c3").assert_refused(422, "illegal_move", "c3 is occupied");
    play(&game, "f1").assert_refused(422, "illegal_move", "off the 5x5 board");
    play(&game, "swap-sides").assert_refused(422, "illegal_move", "use swap");
    for nonsense in ["pass", "", "콘", "a0", "z99"] {
        play(&game, nonsense).assert_refused(400, "bad_request", "not a cell");
    }
    assert_eq!(service.reload(&game), game);
    play(&service.play(&game, "a1"), "swap").assert_refused(422, "illegal_move", "first stone");
}

#[test]
fn analysis_gives_lines_with_reasons_and_the_swap() {
    let service = Service::start();
    let analyse = |mut request: Value| {
        request["game"] = json!("hex");
        service.post("analysis", request)
    };
    let setup = json!({"size": 3, "black": "b1, b2", "white": "a3", "to_move": "black"});
    let report = analyse(setup).ok();
    assert_eq!((&report["best"], &report["reason"]), (&json!("b3"), &json!("connects")));
    assert_eq!(report["stones"], json!(["b1", "b2", "b3"]));

    let request = json!({"size": 5, "moves": "c3", "nodes": 3_000, "lines": 3});
    let report = analyse(request.clone()).ok();
    let lines = report["lines"].as_array().unwrap();
    assert_eq!((&report["best"], lines.len()), (&json!("swap"), 3));
    assert!(lines[0]["win_rate"].as_f64() > Some(0.5) && lines[1]["win_rate"].as_f64() < Some(0.5));
    assert!(lines[1]["win_rate"].as_f64() >= lines[2]["win_rate"].as_f64());
    assert_eq!(analyse(request).ok()["lines"], report["lines"]);

    let link = "https://hexworld.org/board/#9x7c1,e4a1";
    let best = analyse(json!({"moves": link, "nodes": 20})).ok()["best"].clone();
    let rest = json!({"size": 9, "rows": 7, "moves": "e4 a1", "nodes": 20, "exclude": best});
    assert_ne!(analyse(rest).ok()["best"], best);
    let game = service.post("games", json!({"game": "hex", "moves": link}));
    game.assert_refused(400, "bad_request", "square board");

    let cases = [
        (json!({"moves": "a1 zz"}), 400, "bad_request", "moves: move 2"),
        (json!({"moves": "a1 a1"}), 422, "illegal_move", "move 2: a1 is occupied"),
        (json!({"moves": "a1 swap", "opening": "free"}), 422, "illegal_move", "swap rule"),
        (json!({"moves": "a1 b1 a2", "size": 2}), 409, "game_over", "black has won"),
        (json!({"white": "a0", "to_move": "black"}), 400, "bad_request", "white"),
        (json!({"black": "a1"}), 400, "bad_request", "to_move"),
        (json!({"depth": 3}), 400, "bad_request", "depth"),
        (json!({"exclude": "l1"}), 400, "bad_request", "exclude: l1 is outside the 11x11 board"),
        (json!({"size": 2, "moves": "a1", "exclude": "a2 b1 b2"}), 400, "bad_request", "every"),
        (json!({"rows": 20}), 400, "bad_request", "rows"),
        (json!({"size": 9, "rows": 7, "moves": "a8"}), 422, "illegal_move", "9x7"),
        (json!({"rule": "renju"}), 400, "bad_request", "rule"),
    ];
    for (request, status, error, mention) in cases {
        analyse(request).assert_refused(status, error, mention);
    }
}

#[test]
fn a_live_search_reports_until_it_is_stopped() {
    let mut socket = connect(&Service::start());
    socket.send(Message::text(r#"{"game": "hex", "moves": "a2 f6", "time_ms": 60000}"#)).unwrap();
    let [first, second] = [(); 2].map(|()| read(&mut socket));
    assert_eq!((&first["type"], &second["type"]), (&json!("progress"), &json!("progress")));
    assert!(first["nodes"].as_u64() < second["nodes"].as_u64());
    socket.send(Message::text("stop")).unwrap();
    assert_eq!(read_past_progress(&mut socket)["type"], "result");
}
