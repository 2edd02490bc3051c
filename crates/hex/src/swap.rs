//! The swap decision, and the first stone that goes with it.
//!
//! The network's search tells a winning first stone from a losing one, and on a small board so do
//! playouts. On a large board they do not: random play values a cell alike for both colours, and all
//! within a few points of a half. There their decision follows the shape that the solved boards share.

use crate::cell::{Cell, Size};
use crate::options::Policy;
use crate::position::Position;
use crate::report::Report;

const SMALLEST_SIDE_BY_SHAPE: usize = 7;

/// Whether a first stone is taken to win. `None` where the search has to judge.
fn is_strong(size: Size, cell: Cell) -> Option<bool> {
    let side = size.width();
    if side != size.height() || side < SMALLEST_SIDE_BY_SHAPE {
        return None;
    }
    // Half a turn of the board changes nothing, so the stone is taken to be in the upper half.
    let (row, column) = (cell.row(), cell.column()).min({
        let last = side - 1;
        (last - cell.row(), last - cell.column())
    });
    let from_obtuse_corner = side - 1 - column;
    Some(match row {
        0 | 1 => from_obtuse_corner <= row,
        2 => column > 0 && from_obtuse_corner > 0,
        _ => true,
    })
}

/// The first stones on either side of where, along the opponent's edges, weak turns into strong.
/// `None` where the search has to judge.
pub fn balanced_openings(size: Size) -> Option<Vec<Cell>> {
    let last = size.width() - 1;
    let is_balanced = |cell: &Cell| {
        let from_own_edge = cell.row().min(last - cell.row());
        [0, last].contains(&cell.column()) && [2, 3].contains(&from_own_edge)
    };
    is_strong(size, size.cells().next()?)?;
    Some(size.cells().filter(is_balanced).collect())
}

/// A swap hands the opponent the mover's position, so it is worth one minus the best stone.
pub fn apply_swap_rule(report: &mut Report, position: &Position, policy: Policy) {
    if position.invites_swap() {
        report.counters.balanced_openings = 1;
        report.win_rate = report.win_rate.min(1.0 - report.win_rate);
    } else if let Some(swap) = position.swap_move() {
        report.counters.swap_decisions = 1;
        let first = position.stones(!position.to_move()).next();
        let is_judged = report.is_proven || policy == Policy::Network;
        let by_shape =
            first.filter(|_| !is_judged).and_then(|cell| is_strong(position.size(), cell));
        if by_shape.unwrap_or(report.win_rate < 0.5) {
            report.counters.swaps = 1;
            (report.best, report.win_rate) = (swap, 1.0 - report.win_rate);
        }
    }
}
