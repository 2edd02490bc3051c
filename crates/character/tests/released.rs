//! A character file with the keys that commit 9c13bdf had.

use kifune_character::{Character, Game, Key};

#[test]
fn it_loads_with_every_line() {
    let text = std::fs::read_to_string(kifune_test_data::own("released/character.toml")).unwrap();
    let character = Character::parse(text.as_bytes()).unwrap();
    assert_eq!(character.pictures(), Character::shipped().pictures(), "its figure was the fox");
    let mut loaded = 0;
    for game in [Game::Gomoku, Game::Hex] {
        for key in Key::of(game) {
            for line in character.lines(game, key, "en") {
                let pose = character.pose(game, key).unwrap();
                assert!(text.contains(&format!(".{key}]\npose = \"{pose}\"\nen = [\"{line}\"]")));
                loaded += 1;
            }
        }
    }
    assert_eq!(loaded, text.matches("\nen = [").count());
}
