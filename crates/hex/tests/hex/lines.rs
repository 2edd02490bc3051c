//! Several lines, and excluded moves.

use kifune_core::{StopFlag, Value};
use kifune_hex::analysis::{Line, LinesError, Selection};
use kifune_hex::{Cell, Engine, Move, Options, Policy, Position, Request, Size};

use crate::brute::{Brute, empty_cells, positions};
use crate::{a_move, game};

fn engine(policy: Policy) -> Engine {
    let mut options = Options::default();
    options.policy = policy;
    Engine::new(options).unwrap()
}

fn lines(
    engine: &mut Engine,
    position: &Position,
    iterations: u64,
    (lines, excluded): (usize, &[Cell]),
) -> Result<Vec<Line>, LinesError> {
    let selection = Selection { lines, excluded: excluded.to_vec() };
    let request = Request::iterations(iterations);
    Ok(engine.lines(position, &request, &selection, &StopFlag::new(), |_| {})?.lines)
}

fn first_cell(line: &Line) -> Cell {
    let Move::Place(cell) = line.moves[0] else { panic!("{line:?}") };
    cell
}

#[test]
fn every_line_is_legal_and_goes_on_past_its_move() {
    let position = Position::from_moves(Size::new(9, 8).unwrap(), false, "a2 e5").unwrap();
    for (policy, iterations) in [(Policy::Network, 200), (Policy::RaveUcb, 20_000)] {
        let found = lines(&mut engine(policy), &position, iterations, (4, &[])).unwrap();
        assert_eq!(found.len(), 4);
        for line in found {
            let (mut after, least) = (position.clone(), 2 + usize::from(policy == Policy::Network));
            line.moves.iter().for_each(|&next| after.play(next).unwrap());
            assert!(line.moves.len() >= least, "{policy}: {line:?}");
        }
    }
}

#[test]
fn with_the_best_moves_excluded_what_is_proven_agrees_with_brute_force() {
    let (mut engine, mut proven) = (engine(Policy::Network), [0, 0]);
    for position in positions().step_by(97).filter(|p| empty_cells(p).len() > 2) {
        let (mut brute, mut excluded) = (Brute::new(&position), Vec::new());
        for _ in 0..2 {
            let found = lines(&mut engine, &position, 60, (2, &excluded)).unwrap();
            for line in &found {
                assert!(!excluded.contains(&first_cell(line)), "{position}");
                if line.score.is_proven {
                    let wins = brute.wins_with(position.to_move(), first_cell(line));
                    assert_eq!(line.score.is_win(), wins, "{line:?}\n{position}");
                    proven[usize::from(wins)] += 1;
                }
            }
            excluded.push(first_cell(&found[0]));
        }
    }
    assert!(proven.iter().all(|&count| count >= 20), "{proven:?}");
}

#[test]
fn a_forced_move_can_be_excluded_but_not_every_move() {
    let position = game(3, "b1 a2 b2");
    for policy in [Policy::Network, Policy::RaveUcb] {
        let (mut engine, mut excluded) = (engine(policy), Vec::new());
        for _ in empty_cells(&position) {
            let cell = first_cell(&lines(&mut engine, &position, 30, (1, &excluded)).unwrap()[0]);
            assert!(!excluded.contains(&cell), "{policy}");
            excluded.push(cell);
        }
        assert_eq!(lines(&mut engine, &position, 30, (1, &excluded)), Err(LinesError::AllExcluded));
    }
}

#[test]
fn a_swap_has_a_line_and_is_judged_with_every_cell() {
    let mut engine = engine(Policy::Network);
    let strong = lines(&mut engine, &game(5, "c3"), 100, (2, &["a1".parse().unwrap()])).unwrap();
    assert!(strong[0].moves[0] == a_move("swap") && strong[0].moves.len() > 1 && strong.len() == 2);
    // Only the centre wins here, and leaving it out does not make the swap any good.
    let weak = lines(&mut engine, &game(3, "a1"), 100, (3, &["b2".parse().unwrap()])).unwrap();
    assert!(weak.iter().all(|line| line.moves[0] != a_move("swap")), "{weak:?}");
}
