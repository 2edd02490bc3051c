use std::collections::HashSet;
use std::fmt::Debug;

use kifune_shogi::dlshogi::{self, BOARD_PLANES, FeatureSet, LABELS, Value, move_label};
use kifune_shogi::{Colour, Layout, Outcome, Position};

use crate::{assert_names, mv, plain, position, random_positions, random_rows};

/// `skip` moves the outputs off their alignment.
fn assert_matches<T>(positions: &[Position], set: FeatureSet, skip: usize, threads: usize)
where
    T: Value + From<u8> + PartialEq + Debug,
{
    let sizes = [BOARD_PLANES * 81, set.flag_planes() * 81];
    let [mut first, mut second] = sizes.map(|size| vec![T::from(7); skip + size * positions.len()]);
    dlshogi::write_features(positions, set, &mut first[skip..], &mut second[skip..], threads);
    for (index, position) in positions.iter().enumerate() {
        let expected = plain::features(position.setup());
        for ((found, expected), size) in [&first, &second].into_iter().zip(expected).zip(sizes) {
            let found = &found[skip + index * size..][..size];
            let wrong =
                found.iter().zip(expected).position(|(&ours, plain)| ours != T::from(plain));
            assert_eq!(wrong.map(|at| (at / 81, at % 81)), None, "{position}");
        }
    }
}

#[test]
fn features_match_the_plain_twin() {
    let mut positions = random_positions(4, 600);
    positions.push(position("RB2K4/PPPPPPPP1/9/9/9/9/9/9/4k4 b RB 1"));
    positions.push(position("RBG1K4/PPPPPPPP1/9/9/9/9/9/9/4k4 w RBG9p 1"));
    assert_matches::<f32>(&positions, FeatureSet::Standard, 0, 1);
    assert_matches::<f32>(&positions, FeatureSet::EnteringKing, 1, 3);
    assert_matches::<u8>(&positions, FeatureSet::EnteringKing, 3, 2);
    for skip in 0..16 {
        assert_matches::<f32>(&positions[..skip], FeatureSet::Standard, skip, 1);
    }
}

#[test]
fn each_legal_move_has_its_own_label() {
    let known = [("7g7f", 59), ("8h2b+", 982), ("P*1a", 1620), ("G*1a", 2106), ("2i3g", 672)];
    for (usi, label) in known {
        assert_eq!(move_label(mv(usi), Colour::Black), Some(label), "{usi}");
    }
    assert_eq!(move_label(mv("3c3d"), Colour::White), Some(59));
    assert_eq!(move_label(mv("1a5b"), Colour::Black), None);
    for position in random_positions(5, 500) {
        let moves = position.legal_moves();
        let labels: HashSet<_> =
            moves.iter().filter_map(|&mv| move_label(mv, position.turn())).collect();
        assert_eq!(labels.len(), moves.len());
        assert!(labels.iter().all(|&label| label < LABELS));
    }
}

#[test]
fn a_batch_keeps_its_order_and_names_its_first_bad_record() {
    let mut rows = random_rows(6, 300, Layout::Psv);
    let (positions, targets) = dlshogi::read_rows(Layout::Psv, &rows.concat(), 3).unwrap();
    assert_eq!((positions.len(), targets.len()), (300, 300));
    for ((row, position), targets) in rows.iter().zip(&positions).zip(targets) {
        let (expected, annotation) = Layout::Psv.read(row).unwrap();
        assert_eq!(*position, expected);
        assert_eq!(targets.result, (f32::from(row[38] as i8) + 1.0) / 2.0);
        assert_eq!(targets.result == 1.0, annotation.outcome == Outcome::Win(position.turn()));
    }
    assert!((dlshogi::win_rate(756) - 0.731).abs() < 0.001);
    (rows[150][38], rows[290][38]) = (9, 9);
    assert_names(dlshogi::read_rows(Layout::Psv, &rows.concat(), 3).unwrap_err(), "record 150:");
}
