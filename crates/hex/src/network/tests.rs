//! The cache and the threads, against one evaluator on its own.

use std::sync::Arc;

use kifune_hex_rules::{Cell, Move, Position, Size};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::cache::Cache;
use super::{Evaluator, Network, Pipeline, Query};

/// Each with its image after half a turn.
fn positions(count: usize) -> Vec<[Position; 2]> {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let pair = |_| {
        let size = Size::new(random.random_range(4..7), random.random_range(4..7)).unwrap();
        let cells = Vec::from_iter(size.cells());
        let mut pair = [(); 2].map(|()| Position::new(size, false));
        let places = Vec::from_iter(0..cells.len());
        let stones = random.random_range(1..7);
        for &place in places.choose_multiple(&mut random, stones) {
            pair[0].play(Move::Place(cells[place])).unwrap();
            pair[1].play(Move::Place(cells[cells.len() - 1 - place])).unwrap();
        }
        pair
    };
    (0..count).map(pair).collect()
}

fn canonical(position: &Position) -> Query {
    Query::canonical(position.frame(), position.board(), position.to_move())
}

#[test]
fn a_position_and_its_image_share_the_plain_evaluation_of_one_of_them() {
    let (network, mut turned) = (Network::built_in(), 0);
    for pair in positions(40) {
        assert_eq!(canonical(&pair[0]).key, canonical(&pair[1]).key);
        let output = Evaluator::new(network.clone()).answer(&canonical(&pair[0]));
        let plain = pair.each_ref().map(|position| network.evaluate(position).unwrap());
        let seen = plain.iter().position(|plain| plain.win_rate == output.win_rate).unwrap();
        for (side, position) in pair.iter().enumerate() {
            let empty = position.board().empty_cells(position.frame());
            let share = |(_, share): (Cell, f32)| share;
            let mut shares =
                Vec::from_iter(canonical(position).policy(&output, empty.iter()).map(share));
            if side != seen {
                shares.reverse();
            }
            assert_eq!(shares, Vec::from_iter(plain[seen].policy.iter().copied().map(share)));
        }
        turned += seen;
    }
    assert!((10..30).contains(&turned), "{turned}");
}

#[test]
fn threads_and_a_cache_of_any_size_give_the_plain_answers() {
    let queries = Vec::from_iter(positions(30).iter().flatten().map(canonical));
    let evaluator = || Evaluator::with_temperature(Network::built_in(), 2.0);
    let mut plain = evaluator();
    for (threads, bytes) in [(1, 0), (1, 1 << 20), (3, 2_000), (3, 1 << 20)] {
        let (mut pipeline, mut jobs) = (Pipeline::new(evaluator(), bytes), Vec::new());
        // Jobs outlast a run, as they do between two reports of a search.
        for round in queries.chunks(7).chain(queries.chunks(9)) {
            pipeline.run(threads, |feed| {
                let earlier = std::mem::take(&mut jobs);
                jobs.extend(round.iter().map(|query| feed.ask(query.clone())));
                for job in earlier {
                    assert_eq!(*feed.finish(&job), plain.answer(&job.query));
                }
            });
        }
    }
}

#[test]
fn a_temperature_of_two_takes_the_square_root_of_the_policy() {
    let query = canonical(&positions(1)[0][0]);
    let [plain, even] = [1.0, 2.0].map(|temperature| {
        Evaluator::with_temperature(Network::built_in(), temperature).answer(&query)
    });
    let total: f32 = plain.shares.iter().map(|share| share.sqrt()).sum();
    for (plain, even) in plain.shares.iter().zip(&even.shares) {
        assert!((plain.sqrt() / total - even).abs() < 1e-5, "{plain} {even}");
    }
    assert_eq!(plain.win_rate, even.win_rate);
}

#[test]
fn a_full_cache_keeps_the_latest_outputs() {
    let queries = Vec::from_iter(positions(40).iter().map(|pair| canonical(&pair[0])));
    let output = Arc::new(Evaluator::new(Network::built_in()).answer(&queries[0]));
    let mut cache = Cache::new(2_000);
    queries.iter().for_each(|query| cache.keep(query, &output));
    let kept = Vec::from_iter(queries.iter().map(|query| cache.get(query).is_some()));
    assert!(kept.ends_with(&[true; 4]) && kept.iter().filter(|&&is| is).count() < 15, "{kept:?}");
}
