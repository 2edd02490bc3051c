//! Whole hcpe3 files: loading, shuffling and dropping duplicates.

use std::collections::HashSet;

use kifune_shogi::files::{self, Options, Selection};
use kifune_shogi::{Layout, Packing, Position, dlshogi};
use rand::Rng;

use crate::files::{Folder, cramped, go_on};
use crate::{random_game, seeded};

/// Games from the start, so that their first positions recur. One move in six has no candidates.
fn random_games(seed: u64, count: usize) -> Vec<Vec<u8>> {
    let mut random = seeded(seed);
    let mut write = |number: usize| {
        let (game, mut position) =
            (random_game(&mut random, Position::start(), 1 + number % 40), Position::start());
        let mut words = vec![game.moves().len() as u16, number as u16 % 3];
        for mv in game.moves() {
            let legal = position.legal_moves();
            let count = random.random_range(0..6).min(legal.len());
            words.extend([mv.apery_code(), number as u16, count as u16]);
            words.extend(legal[..count].iter().flat_map(|mv| [mv.apery_code(), mv.0 % 100]));
            position.play(mv).unwrap();
        }
        let header = Packing::Hcp.pack(&Position::start()).unwrap();
        header.into_iter().chain(words.into_iter().flat_map(u16::to_le_bytes)).collect()
    };
    (0..count).map(&mut write).collect()
}

fn load(folder: &Folder, name: &str) -> files::Games {
    files::load_games(&[folder.path(name)], Selection::default(), &cramped(2), &mut go_on)
        .unwrap()
        .0
}

/// Each row with its candidates.
fn samples(games: &files::Games) -> Vec<(&[u8], &[[u16; 3]])> {
    let candidates = |ends: &[i64]| &games.candidates[ends[0] as usize..ends[1] as usize];
    games.rows.chunks(38).zip(games.offsets.windows(2).map(candidates)).collect()
}

#[test]
fn loaded_games_have_their_rows_and_candidates() {
    let (folder, written) = (Folder::new(), random_games(31, 200));
    let input = folder.put("a.hcpe3", written.concat());
    let games = load(&folder, "a.hcpe3");
    assert!(games.headers.chunks(36).eq(written.iter().map(|game| &game[..36])));
    let all = Selection { keep_repetitions: true, ..Selection::default() };
    assert_eq!(
        games.rows,
        files::load(&input, Layout::Hcpe, all, &cramped(1), &mut go_on).unwrap().0
    );
    assert_eq!(samples(&games).len(), games.game_indices.len());
    for ((row, candidates), &index) in samples(&games).into_iter().zip(&games.game_indices) {
        let (position, annotation) = Layout::Hcpe.read(row).unwrap();
        assert!(i64::from(annotation.eval) == index && !candidates.is_empty());
        for (&mv, candidate) in position.legal_moves().iter().zip(candidates) {
            let label = dlshogi::move_label(mv, position.turn()).unwrap() as u16;
            assert_eq!(*candidate, [mv.apery_code(), mv.0 % 100, label]);
        }
    }
}

#[test]
fn a_shuffle_moves_whole_games() {
    let (folder, written) = (Folder::new(), random_games(32, 1500));
    let input = folder.put("a.hcpe3", written.concat());
    let shuffled = |seed, threads| {
        files::shuffle(&input, &folder.path("b.hcpe3"), seed, &cramped(threads), &mut go_on)
            .unwrap();
        folder.get("b.hcpe3")
    };
    let bytes = shuffled(1, 1);
    assert!(bytes == shuffled(1, 3) && bytes != shuffled(2, 1));
    let (mut rest, mut order) = (&bytes[..], Vec::new());
    while !rest.is_empty() {
        // A game's evals are its number.
        let number = usize::from(u16::from_le_bytes([rest[38], rest[39]]));
        rest = rest.strip_prefix(&written[number][..]).unwrap();
        order.push(number);
    }
    assert!((680..820).contains(&order.windows(2).filter(|pair| pair[0] < pair[1]).count()));
    order.sort();
    assert!(order.into_iter().eq(0..1500));
}

#[test]
fn dedup_keeps_the_first_candidates_of_each_position() {
    let (folder, mut written) = (Folder::new(), random_games(33, 600));
    written[7][34] = 3;
    let inputs = [("a.hcpe3", &written[..400]), ("b.hcpe3", &written[200..])]
        .map(|(name, games)| folder.put(name, games.concat())[0].clone());
    let options = Options { skip_bad: true, ..cramped(2) };
    let counts =
        files::dedup(&inputs, &folder.path("c.hcpe3"), &options, &mut go_on).unwrap().counts;
    let before = files::load_games(&inputs, Selection::default(), &options, &mut go_on).unwrap().0;
    let (after, mut seen) = (load(&folder, "c.hcpe3"), HashSet::new());
    let mut firsts = samples(&before);
    firsts.retain(|(row, _)| seen.insert(&row[..32]));
    assert!(samples(&after) == firsts);
    let (kept, all) = (firsts.len() as u64, before.game_indices.len() as u64);
    assert_eq!((counts.bad, counts.positions, counts.duplicates), (1, kept, all - kept));
    assert_eq!(HashSet::<_>::from_iter(&after.game_indices).len(), after.headers.len() / 36);
}
