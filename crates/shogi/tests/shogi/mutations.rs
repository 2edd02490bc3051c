//! Damaged input is refused, or read as something sound. It never causes a panic.

use kifune_shogi::record::{self, Record};
use kifune_shogi::{Game, Kind, Layout, Packing, Position};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::files::{Folder, check};
use crate::records::{CSA, KI2, KIF, usi};
use crate::{MATSURI, plain, position, random_positions, random_rows, seeded};

/// Replaces, inserts, removes or repeats a few items.
fn mutated<T: Copy>(random: &mut Pcg64Mcg, original: &[T], alphabet: &[T]) -> Vec<T> {
    let mut items = original.to_vec();
    for _ in 0..random.random_range(1..=3) {
        let at = random.random_range(0..items.len());
        let span = at..items.len().min(at + random.random_range(1..12));
        match random.random_range(0..6) {
            0 => items.insert(at, *alphabet.choose(random).unwrap()),
            1 if span.len() < items.len() => drop(items.drain(span)),
            2 => drop(items.splice(at..at, items[span].to_vec())),
            _ => items[at] = *alphabet.choose(random).unwrap(),
        }
    }
    items
}

fn assert_sound(read: &Position) {
    assert_eq!(position(&read.to_string()), *read);
    assert!(!plain::is_in_check(read.setup(), !read.turn()), "{read}");
}

#[test]
fn a_flipped_bit_is_refused_or_gives_another_sound_position() {
    let (mut accepted, mut refused) = (0, 0);
    for original in random_positions(12, 60).into_iter().chain([Position::start()]) {
        for (packing, bit) in [Packing::Hcp, Packing::Psfen]
            .into_iter()
            .flat_map(|p| (0..256).map(move |bit| (p, bit)))
        {
            let mut bytes = packing.pack(&original).unwrap();
            bytes[bit / 8] ^= 1 << (bit % 8);
            let Ok(read) = packing.unpack(&bytes) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            assert_sound(&read);
            assert!(!read.repeats(&original), "bit {bit} of {original}");
            // Only the order of the pieces off the board may differ.
            let ones = |bytes: [u8; 32]| bytes.iter().map(|byte| byte.count_ones()).sum::<u32>();
            assert_eq!(ones(plain::pack(packing, read.setup(), Kind::IN_HAND)), ones(bytes));
        }
    }
    assert!(accepted > 1000 && refused > accepted);
}

#[test]
fn a_damaged_row_is_refused_or_can_be_written_again() {
    let (mut random, mut accepted) = (seeded(13), 0);
    for layout in [Layout::Hcpe, Layout::Psv] {
        for original in random_rows(13, 200, layout).iter().cycle().take(40_000) {
            let mut row = original.clone();
            let start = random.random_range(0..row.len());
            let length = *[1, 1, 2, 40].choose(&mut random).unwrap();
            random.fill(&mut row[start..layout.size().min(start + length)]);
            if let Ok((position, annotation)) = layout.read(&row) {
                accepted += 1;
                assert_sound(&position);
                let again = layout.write(&position, &annotation).unwrap();
                assert_eq!(again[32..layout.size() - 1], row[32..layout.size() - 1]);
            }
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn damaged_hcpe3_converts_only_if_it_passes_the_check() {
    let (folder, mut random) = (Folder::new(), seeded(14));
    let original = folder.convert(&folder.put("a.kif", KIF.repeat(2)), "a.hcpe3").unwrap();
    let alphabet: Vec<u8> = (0..=255).chain([0; 100]).collect();
    let mut passed = 0;
    for round in 0..600 {
        let cut = original.get(..round).filter(|cut| cut.len() < original.len());
        let bytes = cut.map_or_else(|| mutated(&mut random, &original, &alphabet), <[u8]>::to_vec);
        let input = folder.put("b.hcpe3", &bytes);
        let is_good = check(&input).counts.bad == 0;
        assert!(cut.is_none() || is_good == (round % (original.len() / 2) == 0), "cut at {round}");
        assert_eq!(folder.convert(&input, "b.psv").is_ok(), is_good);
        passed += usize::from(is_good);
    }
    assert!(passed > 5);
}

fn assert_replays(record: &Record) {
    assert_sound(&record.start);
    let mut paths: Vec<Vec<_>> = Vec::new();
    for line in record.lines() {
        let shared = line.parent.map_or(&[][..], |parent| &paths[parent][..line.depth]);
        let path: Vec<_> =
            shared.iter().copied().chain(line.moves.iter().map(|entry| entry.mv)).collect();
        let mut game = Game::new(record.start.clone());
        path.iter().for_each(|&mv| game.play(mv).unwrap());
        paths.push(path);
    }
}

#[test]
fn a_damaged_text_is_refused_at_one_of_its_lines_or_replays() {
    let mut random = seeded(15);
    let alphabet: Vec<char> =
        [KIF, KI2, CSA, "\r\0\t成打左直引☗０999😀"].concat().chars().collect();
    for original in [KIF, KI2, CSA] {
        let (letters, mut accepted) = (original.chars().collect::<Vec<_>>(), 0);
        for _ in 0..6000 {
            let text: String = mutated(&mut random, &letters, &alphabet).into_iter().collect();
            for game in record::games(&text) {
                match game {
                    Ok(record) => {
                        assert_replays(&record);
                        accepted += 1;
                    }
                    Err(error) => {
                        assert!((1..=text.split(['\r', '\n']).count()).contains(&error.line))
                    }
                }
            }
            let bytes = mutated(&mut random, original.as_bytes(), &[0, 0x82, 0xa4, 0xfe, 0xff]);
            if let Ok(text) = record::decode(&bytes) {
                record::games(&text).flatten().for_each(|record| assert_replays(&record));
            }
        }
        assert!(accepted > 100);
    }
}

#[test]
fn a_cut_text_never_gives_a_wrong_move_or_a_wrong_winner() {
    for original in [KIF, KI2, CSA] {
        let whole = record::games(original).next().unwrap().unwrap();
        // KI2 cut just before a 打 is whole as it stands, and means the piece on the board.
        let is_visible = |&(_, lost): &(usize, char)| (original, lost) != (KI2, '打');
        for (end, _) in original.char_indices().filter(is_visible) {
            if let Some(Ok(cut)) = record::games(&original[..end]).next() {
                let (line, moves) = (cut.main_line(), usi(whole.main_line()) + " ");
                assert!(
                    line.moves.is_empty() || moves.starts_with(&(usi(line) + " ")),
                    "{}",
                    &original[..end]
                );
                assert!(line.outcome.is_none() || line.outcome == whole.main_line().outcome);
            }
        }
    }
}

#[test]
fn a_damaged_usi_position_is_refused_or_sound() {
    let (mut random, mut accepted) = (seeded(16), 0);
    let original: Vec<char> = format!("sfen {MATSURI} moves P*5e R*5a").chars().collect();
    let alphabet = [&original[..], &['+', '9', '0', 'K', '歩']].concat();
    for _ in 0..20_000 {
        let text: String = mutated(&mut random, &original, &alphabet).into_iter().collect();
        if let Ok(game) = text.parse::<Game>() {
            assert_sound(game.position());
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
