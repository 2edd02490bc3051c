use kifune_hex::{IllegalMove, Move, Position, Size, explain, makes_threat};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::{a_move, game};

#[test]
fn each_reason_names_its_cells() {
    for (side, before, chosen, expected) in [
        (7, "", "d4", "opens []"),
        (7, "c2", "swap", "swaps [c2]"),
        (3, "b1 a1 b2 a2", "b3", "connects [b1, b2, b3]"),
        (3, "b1 a3 b2", "b3", "blocks [b1, b2, b3]"),
        (7, "d3 a7 c5 c4", "d4", "saves_bridge [c5, d3, c4]"),
        (7, "d2 d1", "e1", "saves_bridge [d2, d1]"),
        (3, "b1 a1", "b2", "threatens [a3, b3]"),
        (7, "d3 c4 c5 a7 g7", "d4", "cuts [c5, d3]"),
        (7, "d3 a7 d5 a6", "d4", "joins [d3, d5]"),
        (7, "d3 a7", "c5", "makes_bridge [d3, c4, d4]"),
        (7, "g7 a7", "d2", "makes_bridge [d1, e1]"),
        (7, "d3 a7 c5", "c4", "intrudes [d3, c5, d4]"),
        (7, "d3", "d4", "obstructs [d3]"),
        (7, "d3 a7", "d4", "extends [d3]"),
        (7, "a1", "d4", "develops []"),
    ] {
        let reason = explain(&game(side, before), a_move(chosen)).unwrap();
        assert_eq!(format!("{} {:?}", reason.kind.name(), reason.cells), expected);
    }
    let occupied = explain(&game(3, "a1"), a_move("a1"));
    assert_eq!(occupied, Err(IllegalMove::Occupied("a1".parse().unwrap())));
}

#[test]
fn a_threat_counts_whatever_the_reason() {
    for (side, before, cell, expected) in [
        (3, "b1 a1", "b2", true),
        (3, "b1 a3 b2", "b3", true),
        (7, "d3 c4 c5 a7 g7", "d4", true),
        (7, "d3 a7 c5", "c4", false),
        (3, "b1 a1 b2 a2", "b3", false),
        (3, "b1 a1", "a1", false),
    ] {
        let threatens = makes_threat(&game(side, before), cell.parse().unwrap());
        assert_eq!(threatens, expected, "{before} {cell}");
    }
}

#[test]
fn every_move_of_a_random_game_points_only_at_the_board() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for (width, height) in [(2, 2), (2, 19), (19, 3), (5, 5), (19, 19)] {
        let size = Size::new(width, height).unwrap();
        let mut position = Position::new(size, true);
        while let Some(&chosen) = position.legal_moves().choose(&mut random) {
            let reason = explain(&position, chosen).unwrap();
            position.play(chosen).unwrap();
            assert!(reason.cells.iter().all(|&cell| size.contains(cell)));
            assert_eq!(reason.kind.name() == "connects", position.winner().is_some());
            assert_eq!(reason.kind.name() == "swaps", !matches!(chosen, Move::Place(_)));
        }
    }
}
