use kifune_core::Colour;
use kifune_files::shard::{Fault, Header, open};
use kifune_hex_rules::{Move, Position};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Game, SelfPlay, Shard};
use crate::network::{Answers, Error, Inputs, Positions};
use crate::selfplay::Settings;
use crate::shard::StoredGame;

/// Games with a network that knows nothing, so that only the search can find a good move.
fn play(side: usize, visits: usize, seeds: std::ops::Range<u64>) -> Shard {
    let mut uniform = |Positions { shape, count, .. }| -> Result<Answers, Error> {
        Ok(Answers::new(vec![1.0; count * shape.area()], vec![0.0; count], vec![0.0; count])?)
    };
    let mut games = SelfPlay::new(side, Settings::trainer(visits, 99, seeds.start)).unwrap();
    while games.step(&mut uniform, seeds.clone().count()).unwrap() {}
    Shard { network: "uniform".to_owned(), nodes: visits as u64, games: games.take() }
}

#[test]
fn a_policy_is_read_in_the_layout_of_the_features_for_either_colour() {
    let mut first_empty = |Positions { count, inputs, .. }| -> Result<Answers, Error> {
        let Inputs::Features(kinds) = inputs else { panic!("it reads features") };
        let policy = |kinds: &[u8]| {
            let first = kinds.iter().position(|&kind| kind == 0);
            (0..kinds.len()).map(move |place| f32::from(Some(place) == first))
        };
        let policies = kinds.chunks(49).flat_map(policy).collect();
        Ok(Answers::new(policies, vec![0.0; count], vec![0.0; count])?)
    };
    let mut games = SelfPlay::new(7, Settings::trainer(2, 9, 0)).unwrap();
    while games.step(&mut first_empty, 9).unwrap() {}
    for sample in games.take().iter().flat_map(|game| game.samples().into_iter().take(4)) {
        let first = sample.kinds.iter().position(|&kind| kind == 0);
        assert_eq!(Some(sample.places[0] as usize), first);
    }
}

#[test]
fn a_game_depends_on_its_seed_alone() {
    assert_eq!(play(5, 8, 0..100).games[90..], play(5, 8, 90..100).games);
}

#[test]
fn games_are_legal_and_a_finished_one_names_its_winner() {
    let mut finished = 0;
    for game in play(4, 32, 0..80).games {
        let mut position = Position::new(game.size, false);
        for cell in game.stones() {
            position.play(Move::Place(cell)).unwrap();
        }
        assert!(position.winner().is_none_or(|winner| winner == game.winner));
        finished += usize::from(position.winner().is_some());
    }
    assert!((1..80).contains(&finished), "{finished}");
}

#[test]
fn the_targets_favour_the_winner_and_empty_cells() {
    for game in play(5, 16, 0..30).games {
        let (plies, winner) = (game.opening.len() + game.turns.len(), game.winner);
        let (samples, last_mover) = (game.samples(), Colour::ALL[(plies - 1) % 2]);
        assert_eq!(samples.last().unwrap().win_rate > 0.5, last_mover == winner);
        assert!(samples.iter().all(|sample| sample.kinds[sample.places[0] as usize] == 0));
    }
}

#[test]
fn a_shard_survives_a_round_trip_and_no_damage_panics() {
    let shard = play(4, 4, 0..3);
    let bytes = shard.encode().unwrap();
    let decode = |bytes: &[u8]| {
        let (Header { network, nodes }, games) = open(Game::KIND, bytes, Game::read)?;
        Ok::<_, Fault>(Shard { network, nodes, games: games.collect::<Result<_, _>>()? })
    };
    assert_eq!(decode(&bytes).unwrap(), shard);
    let (mut random, mut refused) = (Pcg64Mcg::seed_from_u64(0), 0);
    for _ in 0..2000 {
        let mut damaged = bytes.clone();
        damaged[random.random_range(0..bytes.len())] ^= 1 << random.random_range(0..8);
        assert!(decode(&damaged).is_err());
        let (body, checksum) = damaged.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        let samples = |shard: Shard| shard.games.iter().flat_map(Game::samples).count();
        refused += usize::from(decode(&damaged).map(samples).is_err());
    }
    assert!(refused > 500);
}
