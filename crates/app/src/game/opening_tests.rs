//! Games under the opening rules and from a position, as a client sees them.

use kifune_gomoku::{parse_steps, write_steps};
use serde_json::{Value, json};

use super::*;

const NOW: Moment = Moment { ms: 0, service_started_ms: 0 };

fn start(settings: Value) -> Result<Game, ApiError> {
    let settings = serde_json::from_value::<NewGame>(settings).unwrap().check(1)?;
    Ok(Game::new("id".into(), settings, None, NOW)?.0)
}

fn between_people(opening: &str, words: &str) -> Game {
    let settings = json!({"opening": opening, "opponent": "person", "name": "opener"});
    act(start(settings).unwrap(), words).unwrap()
}

/// Each word is a point, a choice, a count or `back`. The game is stored and read after each.
fn act(mut game: Game, words: &str) -> Result<Game, ApiError> {
    for word in words.split_whitespace() {
        match (serde_json::from_value(json!(word)), word.parse()) {
            (Ok(choice), _) => game.choose(choice, NOW),
            (_, Ok(count)) => game.declare(count, NOW),
            _ if word == "back" => game.take_back(NOW),
            _ => game.play(word, NOW),
        }?;
        let stored = serde_json::to_string(&game.record).unwrap();
        let restored = Game::restore(serde_json::from_str(&stored).unwrap())?;
        assert_eq!(view(&restored), view(&game), "{word}");
        game = restored;
    }
    Ok(game)
}

fn view(game: &Game) -> Value {
    serde_json::to_value(GameView::new(game.clone(), None, NOW)).unwrap()
}

#[test]
fn soosyrv_is_played_shown_and_exported() {
    let game = between_people("soosyrv8", "h8 h9");
    assert_eq!(view(&game)["settings"]["rule"], "renju");
    assert_eq!(view(&game)["turn"]["zone"], json!({"side": 5, "outside": false}));
    let game = act(game, "h10 black h7").unwrap();
    assert_eq!(view(&game)["turn"]["most_offers"], 8);
    let game = act(game, "2").unwrap();
    let next = json!({"player": "black", "task": "offer", "zone": null});
    assert_eq!(view(&game)["turn"]["after_choice"], next);
    let game = act(game, "white g8").unwrap();
    assert_eq!(view(&game)["turn"]["symmetric"], json!({"i8": "g8"}));
    let game = act(game, "g9 g9 i9").unwrap();

    let shown = view(&game);
    assert_eq!(
        (&shown["players"]["black"]["name"], &shown["imposed"]),
        (&json!("opener"), &json!(5))
    );
    let told = shown["decisions"].as_array().unwrap().iter().map(|decided| {
        let fields = ["ply", "by_opener", "player", "step", "colour", "points"];
        fields.map(|field| decided[field].to_string().replace('"', "")).join(" ")
    });
    let expected = [
        "3 false white swap black []",
        "4 true black declare white []",
        "4 false white swap white []",
        "4 true black offer black [g8,g9]",
        "5 false white pick white [g9]",
    ];
    assert_eq!(Vec::from_iter(told), expected);
    let opening = game.export().unwrap().opening().unwrap().unwrap();
    let steps = "h8 h9 h10 swap h7 declare:2 swap offer:g8 offer:g9 pick:g9";
    assert_eq!(write_steps(opening.steps()), steps);
}

#[test]
fn a_refused_step_names_its_cause() {
    for (opening, before, word, cause) in [
        ("pro", "h8 a1", "j10", "not_in_zone"),
        ("rif", "h8", "h8", "occupied"),
        ("rif", "h8 h9 h10 white h7 g8", "i8", "symmetric"),
        ("rif", "h8 h9 h10 white h7 g8", "g8", "offered"),
        ("rif", "h8 h9 h10 white h7 g8 g9", "a1", "not_offered"),
        ("yamaguchi", "h8 h9 h10", "0", "bad_count"),
        ("yamaguchi", "h8 h9 h10", "a1", "a count must be declared first"),
        ("swap", "h8 h9 h10", "add_two", "that is not among turn.choices"),
        ("swap", "h8 h9 h10", "3", "no count is to be declared now"),
        ("taraguchi10", "h8", "offer_ten", "that is not among turn.choices"),
    ] {
        let Err(refusal) = act(between_people(opening, before), word) else { panic!("{word}") };
        assert_eq!(refusal.detail.get("kind").unwrap_or(&refusal.message), cause);
    }
    for (settings, kind) in [
        (json!({"opening": "rif", "rule": "standard"}), "opening_needs_renju"),
        (json!({"opening": "pro", "size": 20}), "opening_needs_centre"),
        (json!({"opening": "rif", "moves": "h8 a1"}), "not_in_zone"),
        (json!({"opening": "rif", "moves": "h8 h9 h10 h7 g8"}), "not_due"),
        (json!({"opening": "swap2", "black": "h8", "to_move": "white"}), "opening_after_set_up"),
        (json!({"moves": "a1 b1 a2 b2 a3 b3 a4 b4 a5"}), "already_over"),
    ] {
        assert_eq!(start(settings).err().unwrap().detail["kind"], kind);
    }
}

#[test]
fn only_what_nobody_has_judged_is_taken_back() {
    let can = |opening, words| view(&between_people(opening, words))["can_take_back"] == true;
    assert!(can("soosyrv8", "h8 h9 h10 white h7") && can("pro", "h8 h9 h11 a1 back back back"));
    assert!(!can("soosyrv8", "h8 h9 h10 white h7 back") && !can("taraguchi10", "h8"));
    assert!(!can("rif", "h8 h9 h10 white h7 g8 g9") && !can("rif", "h8 h9 h10 white h7 g8 g9 g9"));
    let game = between_people("rif", "h8 h9 h10 white h7 g8 back i8");
    assert_eq!(game.record.offers, ["i8"]);
}

#[test]
fn the_character_speaks_of_the_engines_steps() {
    let mut game = act(start(json!({"opening": "rif"})).unwrap(), "h8 h9 h10").unwrap();
    let decision = Decision::Opening(parse_steps("swap").unwrap());
    let occasions = game.reply(Reply { decision, elapsed: Duration::ZERO }, NOW).unwrap();
    assert_eq!(Vec::from_iter(occasions.iter().map(|said| said.key)), [Key::SwapsColours]);
    assert!(game.record.players.black.engine && game.check_person_acts().is_ok());
}

#[test]
fn a_game_starts_from_a_set_up_which_a_take_back_and_a_rematch_keep() {
    let game = start(json!({
        "black": "h8 i8 j8", "white": "a1", "to_move": "white", "moves": "g8 k8",
        "colour": "white", "clock": {"initial_ms": 5_000, "increment_ms": 1_000},
    }));
    let game = game.unwrap();
    let shown = view(&game);
    assert_eq!(shown["turn"]["player"], "white");
    assert!(shown["can_take_back"] == false && shown["turn"]["clock_running"] == false);
    assert_eq!(act(game.clone(), "h8").err().unwrap().detail["kind"], "occupied");
    let mut game = act(game, "l8 back").unwrap();
    assert_eq!(view(&game), shown);
    let file = game.export().unwrap();
    assert_eq!(
        (file.tree.notes(kifune_records::NodeId::ROOT).setup.len(), file.imposed_moves()),
        (4, 2)
    );
    game.resign(None, NOW).unwrap();
    let again = view(&game.rematch("next".into(), 2, NOW).unwrap().0);
    assert!(again["moves"] == shown["moves"] && again["turn"]["engine"] == true);
}

#[test]
fn an_opening_rule_goes_on_from_given_moves_and_hex_starts_from_a_position() {
    let game = start(json!({"opening": "taraguchi10", "moves": "h8 i9 j10", "colour": "white"}));
    let shown = view(&act(game.unwrap(), "black").unwrap());
    assert_eq!(
        (shown["decisions"].as_array().unwrap().len(), &shown["turn"]["zone"]["side"]),
        (1, &json!(7))
    );
    let hex = start(json!({"game": "hex", "size": 3, "black": "a1 a2", "to_move": "black"}));
    assert_eq!(view(&act(hex.unwrap(), "a3").unwrap())["result"]["cause"], "connection");
}
