use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kifune_character::Character;
use serde_json::{Value, json};

use crate::client::{Answer, Service, column, id};

const MAREN: &str = "version = 2\nname.en = '<b>Maren</b>'\nid = 'maren'\npictures.idle = 'art/a.svg'\n\
                     [keys.greet]\nen = '<i>Ahoy</i>'\n[keys.cut_short]\nen = 'Fog.'";
const PICTURE: &str = "<svg xmlns='http://www.w3.org/2000/svg'/>";

fn add(service: &Service, files: &[(&str, &str)]) -> Answer {
    let files = files.iter().map(|&(path, text)| (path, STANDARD.encode(text)));
    service.post("characters", json!({"files": Value::from_iter(files)}))
}

fn add_maren(service: &Service, file: &str) -> Value {
    add(service, &[("m.toml", file), ("a.svg", PICTURE)]).ok()
}

#[test]
fn a_game_has_the_character_that_it_chose() {
    let service = Service::start();
    let list = service.get("characters").ok();
    assert_eq!(
        (column(&list["characters"], "id"), &list["default"]),
        (vec!["kon", "gen"], &json!("kon"))
    );
    assert_eq!(service.get("character").ok(), service.get("characters/kon").ok());
    assert_eq!(service.create(json!({}))["settings"]["character"], "kon");
    assert_eq!(service.create(json!({"opponent": "person"}))["settings"]["character"], Value::Null);

    let game = service.create(json!({"character": "gen", "language": "ja"}));
    assert_eq!(game["remarks"][0]["pose"], "bow");
    assert!(service.get("characters/gen").ok()["pictures"]["bow"].is_string());
    let rematch = service.just(&service.just(&game, "resign"), "rematch");
    assert_eq!(rematch["remarks"][0]["pose"], "ledger");
    let file = service.get(&format!("games/{}/export", id(&game))).ok();
    assert!(file.as_str().unwrap().contains("PW[ゲン (casual)]"), "{file}");

    let refused =
        |settings, cause| service.post("games", settings).assert_refused(400, "bad_request", cause);
    refused(json!({"character": "tanuki"}), "use kon or gen");
    refused(json!({"character": "gen", "opponent": "person"}), "two people");
}

#[test]
fn an_added_character_is_kept_and_its_games_outlast_it() {
    let first = Service::start();
    let lacking = add(&first, &[("m.toml", MAREN)]);
    assert_eq!(lacking.body["detail"], json!({"kind": "missing_pictures", "files": "art/a.svg"}));
    add_maren(&first, &MAREN.replace("Ahoy", "Draft"));
    assert_eq!(first.create(json!({"character": "maren"}))["remarks"][0]["text"], "<i>Draft</i>");
    let added = add_maren(&first, MAREN);
    let game = first.create(json!({"character": "maren"}));
    assert_eq!(game["remarks"][0]["text"], "<i>Ahoy</i>");

    let service = Service::on(first.data, |_| {});
    assert_eq!(service.get("characters/maren").ok(), added);
    let (backup, other) = (service.get("backup").ok(), Service::start());
    let restored = [(); 2].map(|()| other.post("backup", backup.clone()).ok()["characters"].take());
    assert_eq!((restored, other.get("characters/maren").ok()), ([json!(1), json!(0)], added));
    assert_eq!(service.send("DELETE /api/characters/maren", &[], "").status, 204);
    service.get("characters/maren").assert_refused(404, "not_found", "no such character");
    assert_eq!(service.reload(&game), game);
    let ended = service.just(&service.just(&service.play(&game, "h8"), "reply"), "resign");
    assert_eq!(ended["remarks"], game["remarks"], "nobody speaks in its place");
    assert_eq!(ended["settings"]["character_names"], json!({"en": "<b>Maren</b>"}));
}

#[test]
fn the_services_own_characters_cannot_be_replaced_or_removed() {
    let service = Service::with(|config| {
        config.voice.install(Character::parse(b"version = 2\nname.en = 'Mute'").unwrap());
        assert!(config.voice.set_default("mute"));
    });
    assert_eq!(service.get("character").ok()["names"], json!({"en": "Mute"}));
    assert_eq!(service.create(json!({}))["remarks"], json!([]));
    add(&service, &[("k.toml", "version = 2\nname.en = 'Kon'")])
        .assert_refused(422, "bad_file", "is taken");
    service.send("DELETE /api/characters/kon", &[], "").assert_refused(400, "bad_request", "added");
    add(&service, &[("a.svg", PICTURE)]).assert_refused(422, "bad_file", "one .toml file");
    let unread = service.post("characters", json!({"files": {"m.toml": MAREN}}));
    unread.assert_refused(400, "bad_request", "m.toml");
}

#[test]
fn a_level_is_a_name_or_a_number() {
    let service = Service::start();
    for game in ["gomoku", "hex"] {
        let played = |level: Value| {
            let settings =
                json!({"game": game, "size": 7, "level": level, "seed": 5, "colour": "white"});
            service.just(&service.create(settings), "reply")
        };
        let (named, numbered) = (played(json!(" Beginner")), played(json!(0)));
        assert_eq!(
            [&named["settings"]["level"], &numbered["settings"]["level"]],
            [&json!("beginner"), &json!(0)]
        );
        assert_eq!(named["moves"], numbered["moves"]);
        assert_eq!(played(json!("37"))["settings"]["level"], 37);
    }
    for level in [json!(101), json!(-1), json!(2.5), json!("dan"), json!(true)] {
        let refusal = service.post("games", json!({"level": level}));
        refusal.assert_refused(400, "bad_request", "master, or a number from 0 to 100");
    }
}
