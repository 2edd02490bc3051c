//! The solver's part in choosing a move: how much of the budget it gets.

use std::time::Duration;

use kifune_core::Limits;
use kifune_hex_rules::Position;

use crate::options::{Options, Policy};
use crate::search::TimeManager;

/// A board with no more empty cells than this is worth a try at any stage.
const FEW_EMPTY_CELLS: usize = 49;
/// Otherwise the game is late once one cell in this many is taken.
const CELLS_PER_STONE: usize = 5;
/// Less time than this is then better spent on the search.
const LEAST_TIME: Duration = Duration::from_millis(10);
/// About so many playouts take as long as one of the solver's nodes, as does one evaluation.
const PLAYOUTS_PER_NODE: u64 = 25;
/// For a search that only its stop flag ends.
const NODES_WITHOUT_LIMIT: u64 = 20_000;

/// A win that is already proven is followed up whatever the iterations, and with nearly all of the
/// time. Early in a game the solver only assesses the position itself.
pub fn solver_limits(
    position: &Position,
    iterations: Option<u64>,
    options: &Options,
    time_manager: &TimeManager,
    holds_win: bool,
) -> Limits {
    let (area, stones) = (position.size().area(), position.stone_count());
    let time = time_manager.usual().map(|time| time / 100 * options.solver_share as u32);
    let is_worth_a_try = area - stones <= FEW_EMPTY_CELLS
        || stones * CELLS_PER_STONE >= area && time.is_none_or(|time| time >= LEAST_TIME);
    let (move_time, nodes) = if holds_win {
        (time_manager.maximum().map(|time| time - time / 10), None)
    } else if is_worth_a_try && options.solver_share > 0 {
        let per_node = if options.policy == Policy::Network { 1 } else { PLAYOUTS_PER_NODE };
        let nodes = iterations
            .map(|count| count.saturating_mul(options.solver_share as u64) / (100 * per_node));
        (time, nodes.or(time.is_none().then_some(NODES_WITHOUT_LIMIT)))
    } else {
        (None, Some(1))
    };
    Limits { move_time, nodes, ..Limits::default() }
}

#[cfg(test)]
mod tests {
    use kifune_hex_rules::{Move, Size};

    use super::*;

    /// The solver's milliseconds and nodes, for a move of `ms` or of 400 iterations.
    fn share(side: usize, stones: usize, ms: Option<u64>, percent: usize) -> [Option<u64>; 2] {
        let mut position = Position::new(Size::square(side).unwrap(), false);
        for cell in position.size().cells().take(stones) {
            position.play(Move::Place(cell)).unwrap();
        }
        let limits = Limits { move_time: ms.map(Duration::from_millis), ..Limits::default() };
        let options = Options { solver_share: percent, ..Options::default() };
        let (iterations, time) = (ms.is_none().then_some(400), TimeManager::new(&limits, 50));
        let found = solver_limits(&position, iterations, &options, &time, false);
        [found.move_time.map(|time| time.as_millis() as u64), found.nodes]
    }

    #[test]
    fn the_solver_gets_its_share_only_where_it_may_prove_something() {
        assert_eq!(share(11, 30, Some(200), 25), [Some(50), None]);
        assert_eq!(share(11, 30, None, 10), [None, Some(40)]);
        assert_eq!(share(7, 0, Some(20), 25), [Some(5), None]);
        for (stones, ms, percent) in [(10, 200, 25), (30, 20, 25), (30, 200, 0)] {
            assert_eq!(share(11, stones, Some(ms), percent), [None, Some(1)]);
        }
    }
}
