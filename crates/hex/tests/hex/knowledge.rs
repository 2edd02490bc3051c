use std::collections::BTreeMap;

use kifune_core::Colour::{self, Black, White};
use kifune_hex::{Cell, Edge, End, Position, assess, connections};

use crate::brute::{Brute, empty_cells, positions, side};
use crate::{game, rows};

fn names(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_pruning_rule_agrees_with_brute_force() {
    let mut fired = BTreeMap::<&str, usize>::new();
    for position in positions() {
        let (found, mover, mut brute) =
            (assess(&position), position.to_move(), Brute::new(&position));
        let mut check = |rule, holds: bool| {
            assert!(holds, "{rule}, {mover} to move:\n{position}\n{found:?}");
            *fired.entry(rule).or_default() += usize::from(position.size().width() > 3);
        };
        let winner = brute.winner(&[], mover);
        let mut winning = empty_cells(&position);
        winning.retain(|&cell| brute.wins_with(mover, cell));

        let mut keeps_result = |given: &[(Colour, Cell)]| {
            Colour::ALL
                .into_iter()
                .all(|first| brute.winner(given, first) == brute.winner(&[], first))
        };
        let owned = |colour: Colour, cells: &[Cell]| -> Vec<_> {
            cells.iter().map(|&cell| (colour, cell)).collect()
        };
        let captured = Colour::ALL.map(|colour| owned(colour, &found.captured[colour]));
        for cells in captured.iter().filter(|cells| !cells.is_empty()) {
            check("captured", keeps_result(cells));
        }
        for colour in Colour::ALL.into_iter().filter(|_| !found.dead.is_empty()) {
            check("dead", keeps_result(&[captured.concat(), owned(colour, &found.dead)].concat()));
        }
        for &(cell, killer) in &found.vulnerable {
            let mut after = |owner| brute.winner(&[(owner, cell), (!mover, killer)], mover);
            check("vulnerable", after(mover) == after(!mover));
        }
        for (worse, better) in &found.dominated {
            check("dominated", !winning.contains(worse) || winning.contains(better));
        }
        if let Some(cells) = &found.must_play {
            let forcing = &found.captured[!mover];
            check("must-play", winning.iter().all(|c| cells.contains(c) || forcing.contains(c)));
        }
        if let Some(claimed) = found.winner {
            check("winner", claimed == winner);
        }
        check(
            "candidates",
            found.candidates.iter().any(|c| winning.contains(c)) == (winner == mover),
        );
    }
    assert!(fired.len() == 7 && fired.values().all(|&count| count >= 50), "{fired:?}");
}

#[test]
fn every_connection_holds_against_brute_force_within_its_carrier() {
    let mut longest = 0;
    for position in positions().filter(|position| position.size().width() > 3).step_by(3) {
        for colour in Colour::ALL {
            let cells = |end: &End| match end.edge {
                Some(edge) => {
                    side(position.size(), colour, matches!(edge, Edge::Bottom | Edge::Right))
                }
                None => end.stones.clone(),
            };
            for found in connections(&position, colour) {
                let ends = found.ends.each_ref().map(cells);
                let mut brute = Brute::joining(&position, colour, found.carrier.clone(), ends);
                let key: Vec<_> = found.key.iter().map(|&key| (colour, key)).collect();
                assert_eq!(brute.winner(&key, !colour), colour, "{found:?}\n{position}");
                longest = longest.max(found.carrier.len());
            }
        }
    }
    assert!(longest >= 9);
}

fn to_top(position: &Position) -> Option<(usize, bool)> {
    let mut found = connections(position, Black).into_iter();
    let found = found.find(|c| c.ends[0].edge.is_none() && c.ends[1].edge == Some(Edge::Top))?;
    Some((found.carrier.len(), found.key.is_none()))
}

#[test]
fn it_finds_the_edge_templates_on_boards_of_every_word_count() {
    for side in [7, 11, 19] {
        assert_eq!(to_top(&game(side, "d2")), Some((2, true)));
        assert_eq!(to_top(&game(side, "d3")), Some((8, true)));
        assert_eq!(to_top(&game(side, "d2 d1")), Some((1, false)));
    }
    assert_eq!(connections(&game(2, "a1 b1 a2"), Black), []);
}

/// A ring of six cells in which each colour can only ever form one arc leaves its middle dead.
#[test]
fn it_finds_every_cell_that_its_six_neighbours_make_dead() {
    const RING: [usize; 6] = [17, 18, 25, 31, 30, 23];
    let mut dead_rings = 0;
    for code in 0..3usize.pow(6) {
        let ring: [usize; 6] = std::array::from_fn(|place| code / 3usize.pow(place as u32) % 3);
        let changes = |rest: usize| {
            let colour =
                |i: usize| if ring[i % 6] == 2 { rest >> (i % 6) & 1 } else { ring[i % 6] };
            (0..6).filter(|&i| colour(i) != colour(i + 1)).count()
        };
        if (0..64).all(|rest| changes(rest) <= 2) {
            let mut cells = ["0"; 49];
            RING.iter().zip(ring).for_each(|(&at, stone)| cells[at] = ["R", "B", "0"][stone]);
            let text: Vec<_> = cells.chunks(7).map(<[_]>::concat).collect();
            let found = assess(&rows(&text.join(","), Black));
            let filled = [&found.dead[..], &found.captured[Black], &found.captured[White]].concat();
            assert!(filled.contains(&"d4".parse().unwrap()), "{ring:?}");
            dead_rings += 1;
        }
    }
    assert!(dead_rings > 100);
}

#[test]
fn the_must_play_region_is_where_all_threats_meet() {
    assert_eq!(assess(&game(11, "f6")).must_play, None);
    let found = assess(&rows("RB0,RB0,000", White));
    assert_eq!(found.must_play.as_deref().map(names).as_deref(), Some("a3"));
    let lost = assess(&game(5, "c3"));
    assert_eq!((lost.winner, lost.must_play), (Some(Black), Some(Vec::new())));
}
