use kifune_core::Score;
use kifune_gomoku::{Colour, Outcome, Rule, Size};
use kifune_gomoku_engine::Config;
use kifune_gomoku_engine::training::selfplay::Player;
use kifune_gomoku_engine::training::shard::{Game, Shard};

fn player(rule: Rule, side: usize) -> Player {
    Player::new(Config::default(), rule, Size::new(side).unwrap(), 100).unwrap()
}

fn small_shard() -> Shard {
    let games =
        Rule::ALL.into_iter().zip([5, 22, 9, 6, 7]).map(|(rule, side)| player(rule, side).play(1));
    Shard { network: "kifune-test".to_owned(), nodes: 100, games: games.collect() }
}

#[test]
fn a_game_depends_on_its_seed_alone() {
    let mut warm = player(Rule::Renju, 15);
    let other = warm.play(1);
    let game = warm.play(2);
    assert_eq!(game, player(Rule::Renju, 15).play(2));
    assert_ne!(game.opening, other.opening);
}

#[test]
fn a_shard_reads_back_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, shard) = (folder.path().join("a.shard"), small_shard());
    shard.write(&path).unwrap();
    assert!(Shard { games: Vec::new(), ..shard.clone() }.write(&path).is_err());
    assert_eq!(Shard::read(&path).unwrap(), shard);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn any_cut_or_changed_byte_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.shard");
    small_shard().write(&path).unwrap();
    let whole = std::fs::read(&path).unwrap();
    for place in (0..whole.len()).step_by(3) {
        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        for bytes in [&whole[..place], &changed] {
            std::fs::write(&path, bytes).unwrap();
            assert!(Shard::read(&path).unwrap_err().to_string().contains("a.shard"));
        }
    }
}

/// Spelt out from the documented layout, so that stored shards keep opening.
#[test]
fn version_1_reads() {
    let mut bytes = b"KIFUNESP\x01\0\x10\x27\0\0\0\0\0\0\x03\0net".to_vec();
    bytes.extend(b"\x02\x0f\x02\x09\0\0\0\0\0\0\0\x01\0\x01\0\x07\x07\x06\x08\x9c\xff");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let game = Game {
        rule: Rule::Renju,
        size: Size::STANDARD,
        seed: 9,
        opening: vec!["h8".parse().unwrap()],
        moves: vec![("g9".parse().unwrap(), Score(-100))],
        outcome: Outcome::Win(Colour::White),
    };
    let expected = Shard { network: "net".to_owned(), nodes: 10_000, games: vec![game] };
    assert_eq!(Shard::read(file.path()).unwrap(), expected);
}
