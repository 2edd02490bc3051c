//! When the character speaks, what it says, and which files it loads.

use std::collections::{HashMap, HashSet};

use kifune_character::{Character, Cue, Game, Key, Remark};

const KON: &str = include_str!("../characters/kon/character.toml");

/// Kon's file up to a table.
fn kon_before(table: &str) -> Character {
    with_picture(KON.split_once(table).unwrap().0.as_bytes())
}

fn with_picture(file: &[u8]) -> Character {
    let picture = include_bytes!("../characters/kon/kon.svg");
    let files = [("kon.toml".into(), file.to_vec()), ("kon.svg".into(), picture.to_vec())];
    Character::from_files(&files.into()).unwrap()
}

fn cue(seed: u64, ply: usize, key: Key) -> Cue<'static> {
    Cue { game: Game::Gomoku, seed, ply, key, language: "en", point: Some("h8") }
}

fn all_keys() -> impl Iterator<Item = (Game, Key)> {
    let games = [Game::Gomoku, Game::Hex, Game::Coach];
    games.into_iter().flat_map(|game| Key::of(game).map(move |key| (game, key)))
}

/// A file in which every key has these English lines.
fn file_with(lines: &str) -> String {
    let keys =
        Key::of(Game::Gomoku).map(|key| format!("[keys.{key}]\npose = 'idle'\nen = [{lines}]\n"));
    format!("version = 1\n[name]\nen = 'Test'\n{}", keys.collect::<String>())
}

fn parse(text: &str) -> Character {
    Character::parse(text.as_bytes()).unwrap()
}

fn transcript(character: &Character, seed: u64) -> Vec<Remark> {
    let mut said = Vec::new();
    for (ply, key) in (0..20).flat_map(|ply| Key::of(Game::Gomoku).map(move |key| (ply, key))) {
        said.extend(character.remark(&cue(seed, ply, key), &said));
    }
    said
}

#[test]
fn speaking_rates_are_within_two_points_over_ten_thousand_draws() {
    let character = Character::shipped();
    for (game, key) in all_keys() {
        let expected = match key.name() {
            "four" | "block_four" | "open_three" | "block_three" | "three" => 5_000,
            "sets_up" => 5_000,
            "opens" | "saves_bridge" | "cuts" | "joins" | "makes_bridge" | "intrudes" => 5_000,
            "develop" | "think" | "obstructs" | "extends" | "develops" => 2_000,
            _ => 10_000,
        };
        for plies in [1, 100, 10_000] {
            let cues = (0..10_000).map(|i| cue((i / plies) as u64, i % plies, key));
            let spoken = cues.filter_map(|cue| character.remark(&Cue { game, ..cue }, &[])).count();
            let allowed = if expected == 10_000 { 0 } else { 200 };
            assert!(spoken.abs_diff(expected) <= allowed, "{key}: {spoken} of 10,000");
        }
    }
}

#[test]
fn a_rarely_spoken_key_still_uses_its_lines_evenly() {
    let (character, mut counts) = (Character::shipped(), HashMap::new());
    for remark in (0..30_000).filter_map(|seed| character.remark(&cue(seed, 4, Key::Think), &[])) {
        *counts.entry(remark.text).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 6);
    assert!(counts.values().all(|count| (850..1_150).contains(count)), "{counts:?}");
}

#[test]
fn the_seed_decides_what_is_said_and_the_lines_never_decide_when() {
    let character = Character::shipped();
    assert_eq!(transcript(&character, 1), transcript(&character, 1));
    assert_ne!(transcript(&character, 1), transcript(&character, 2));
    let moments = |said: Vec<Remark>| said.iter().map(|r| (r.ply, r.key)).collect::<Vec<_>>();
    let terse = parse(&file_with("'Hm.'"));
    assert_eq!(moments(transcript(&terse, 1)), moments(transcript(&character, 1)));
}

#[test]
fn no_line_comes_twice_running_unless_it_is_the_only_one() {
    let repeats = |said: &[Remark]| said.windows(2).filter(|w| w[0].text == w[1].text).count();
    for seed in 0..20 {
        assert_eq!(repeats(&transcript(&parse(&file_with("'A', 'B', 'A'")), seed)), 0);
        let said = transcript(&Character::shipped(), seed);
        for key in Key::of(Game::Gomoku) {
            let for_key: Vec<_> = said.iter().filter(|r| r.key == key).cloned().collect();
            assert_eq!(repeats(&for_key), 0, "{key}");
        }
    }
    let said = transcript(&parse(&file_with("'A'")), 0);
    assert_eq!(repeats(&said), said.len() - 1);
}

#[test]
fn the_shipped_character_has_six_lines_a_key_in_three_languages() {
    let character = Character::shipped();
    let languages = |key| ["en", "ko", "ja"].map(|tag| (key, tag));
    for ((game, key), language) in all_keys().flat_map(languages) {
        assert_eq!(character.language_for(language), language);
        let lines: HashSet<_> = character.lines(game, key, language).iter().collect();
        assert!(lines.len() >= 6, "{key} {language}");
    }
    assert_eq!([character.language_for("ko-KR"), character.language_for("fr")], ["ko", "en"]);
    let said = transcript(&character, 0);
    assert!(
        said.iter().any(|r| r.text.contains("h8")) && said.iter().all(|r| !r.text.contains('{'))
    );
}

#[test]
fn the_second_character_has_lines_and_a_picture_of_its_own_for_every_key() {
    let [kon, tortoise] = Character::all_shipped();
    for (game, key) in all_keys() {
        assert!(tortoise.pictures().contains_key(tortoise.pose(game, key).unwrap()), "{key}");
        for language in ["en", "ko", "ja"] {
            let [own, others] = [&tortoise, &kon].map(|who| who.lines(game, key, language));
            assert!(own.len() >= 3 && own.iter().all(|line| !others.contains(line)), "{key}");
        }
    }
    assert_eq!((tortoise.id(), tortoise.names().len()), ("gen", 3));
}

#[test]
fn a_character_is_silent_for_the_keys_that_it_leaves_out() {
    let terse = parse("version = 2\nname.en = 'Maren'\n[keys.win]\nen = 'Done.'");
    let said = transcript(&terse, 1);
    assert_eq!(said.len(), 20);
    assert!(said.iter().all(|r| (r.key, &*r.pose, &*r.text) == (Key::Win, "idle", "Done.")));
    assert!(terse.pictures().is_empty());
}

#[test]
fn hex_has_its_own_lines_or_none() {
    let (shipped, without_hex) = (Character::shipped(), kon_before("[hex."));
    let terms = ["three", "four", "five", "in a row", "셋", "넷", "다섯", "오목", "三", "四", "五"];
    for key in Key::of(Game::Hex) {
        for line in ["en", "ko", "ja"].iter().flat_map(|tag| shipped.lines(Game::Hex, key, tag)) {
            assert!(!terms.iter().any(|term| line.to_lowercase().contains(term)), "{line}");
        }
        let cues = (0..50).map(|seed| Cue { game: Game::Hex, ..cue(seed, 3, key) });
        assert_eq!(cues.filter_map(|cue| without_hex.remark(&cue, &[])).count(), 0);
    }
    assert_eq!(transcript(&without_hex, 1), transcript(&shipped, 1));

    let greets = parse(&(file_with("'Five!'") + "[hex.greet]\npose = 'sad'\nen = ['Hex!']"));
    let said = |key| greets.remark(&Cue { game: Game::Hex, ..cue(0, 0, key) }, &[]);
    assert_eq!((said(Key::Greet).unwrap().text.as_str(), said(Key::Win)), ("Hex!", None));
}

#[test]
fn a_file_without_lines_for_coaching_loads_and_is_silent_there() {
    let character = kon_before("[coach.");
    assert_eq!(Key::of(Game::Coach).count(), 6);
    for key in Key::of(Game::Coach) {
        assert_eq!(character.remark(&Cue { game: Game::Coach, ..cue(0, 0, key) }, &[]), None);
    }
}

#[test]
fn a_character_may_have_nothing_to_say_of_a_game_cut_short() {
    let file = file_with("'Hm.'");
    let without = file.replace("[keys.cut_short]\npose = 'idle'\nen = ['Hm.']\n", "");
    assert!(parse(&file).remark(&cue(0, 0, Key::CutShort), &[]).is_some());
    assert_eq!(parse(&without).remark(&cue(0, 0, Key::CutShort), &[]), None);
}

#[test]
fn a_remark_translates_to_what_the_same_game_says_in_that_language() {
    let (character, other) = (Character::shipped(), parse(&file_with("'Hm.'")));
    for ((game, key), seed) in all_keys().flat_map(|key| (0..8).map(move |n| (key, n))) {
        let say = |language| character.remark(&Cue { game, language, ..cue(seed, 3, key) }, &[]);
        let Some(remark) = say("ko") else { continue };
        let expected = ["en", "ja", "ko"].map(|tag| (tag.to_owned(), say(tag).unwrap().text));
        assert_eq!(character.translate(game, &remark, Some("h8")), expected.into());
        let texts = other.translate(game, &remark, Some("h8"));
        assert_eq!(texts, [("ko".to_owned(), remark.text)].into());
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let lines = Vec::from_iter(KON.lines());
    let windows = format!("\u{feff}{}", lines.join("\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(with_picture(windows.as_bytes()), Character::shipped());
    assert_eq!(with_picture(&utf16), Character::shipped());
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_place() {
    let good = file_with("'Hm.'");
    let think = "[keys.think]\npose = 'idle'\nen = ['Hm.']\n";
    let with_think = |body: &str| good.replace(think, &format!("[keys.think]\n{body}\n"));
    let cases = [
        (with_think("pose = 'idle'\nen = []"), "[keys.think] has no lines"),
        (with_think("pose = 'idle'\nen = ['A', ' ']"), "entry 2: the line is blank"),
        (with_think("pose = 'idle'\nen = ['{move}']"), "not about a move"),
        (with_think("pose = 'idle'\nen = ['{name}']"), "only placeholder"),
        (with_think("pose = 'idle'\nen = ['A']\nfr = ['B']"), "\"fr\""),
        (with_think("pose = 'smug'\nen = ['A']"), "smug"),
        (with_think("en = 3"), "a line in quotes"),
        (good.replace("keys.think", "keys.thonk"), "thonk"),
        (format!("{good}[hex.cuts]\npose = 'idle'"), "[hex.cuts] has no lines"),
        (format!("{good}[hex.swaps]\npose = 'idle'\nen = ['{{move}}']"), "not about a move"),
        (format!("{good}[hex.four]\npose = 'idle'\nen = ['A']"), "[hex.four] never comes up"),
        (format!("{good}[keys.cuts]\npose = 'idle'\nen = ['A']"), "[keys.cuts] never comes up"),
        (format!("{good}[coach.win]\npose = 'idle'\nen = ['A']"), "[coach.win] never comes up"),
        (good.replace("en = 'Test'", "en = 'Test'\nko = 'T'"), "no lines in \"ko\""),
        (good.replace("en = 'Test'", "en = 'Test"), "line 3"),
        (good.replace("version = 1", "version = 3"), "version = 2"),
        (" ".repeat(Character::MAX_BYTES + 1), "larger than"),
    ];
    for (text, expected) in cases {
        let error = Character::parse(text.as_bytes()).unwrap_err();
        assert!(std::error::Error::source(&error).is_none(), "a report would say it twice");
        let message = error.to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
    let latin1 = Character::parse(b"version = 1\n# caf\xe9").unwrap_err();
    assert!(latin1.to_string().starts_with("line 2 is not UTF-8"));
}
