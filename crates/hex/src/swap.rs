//! The swap decision, and the first stone that goes with it.
//!
//! The network's search tells a winning first stone from a losing one, and on a small board so do
//! playouts. On a large board they do not: random play values a cell alike for both colours, and all
//! within a few points of a half. There they ask the network.

use std::time::Duration;

use kifune_core::StopFlag;
use kifune_hex_rules::{Cell, Move, Position, Size};
use web_time::Instant;

use crate::analysis::RootMoves;
use crate::network::{Network, Pipeline};
use crate::options::{Options, Policy};
use crate::puct::Searcher;
use crate::report::Report;
use crate::solver::Solution;

const SMALLEST_LARGE_SIDE: usize = 7;
/// For the network's word on a swap.
const EVALUATIONS: u64 = 64;
/// The first stones, not counting their images, among which playouts choose.
const EVEN_OPENINGS: usize = 3;

fn is_large(size: Size) -> bool {
    size.width() == size.height() && size.width() >= SMALLEST_LARGE_SIDE
}

/// Where to look first for an even first stone: on the solved boards, weak turns into strong along
/// the opponent's edges, two or three cells from the corners. `None` on a small board.
pub fn likely_openings(size: Size) -> Option<Vec<Cell>> {
    let last = size.width() - 1;
    let is_likely = |cell: &Cell| {
        let from_own_edge = cell.row().min(last - cell.row());
        [0, last].contains(&cell.column()) && [2, 3].contains(&from_own_edge)
    };
    is_large(size).then(|| size.cells().filter(is_likely).collect())
}

/// What the network tells a playout policy about the swap rule.
#[derive(Default)]
pub struct SwapPlan {
    /// On the empty board, the most even first stones.
    pub openings: Option<Vec<Cell>>,
    /// After the first stone, the mover's win rate without a swap.
    win_rate: Option<f64>,
}

impl SwapPlan {
    /// Empty where the search can judge by itself. It is cut short after `time`, or by `stop`.
    pub fn new(
        position: &Position,
        options: &Options,
        time: Option<Duration>,
        stop: &StopFlag,
    ) -> SwapPlan {
        if !options.swap || options.policy == Policy::Network || !is_large(position.size()) {
            return SwapPlan::default();
        }
        let start = Instant::now();
        let is_over = || stop.is_stopped() || time.is_some_and(|time| start.elapsed() >= time);
        let network = || options.network.clone().unwrap_or_else(Network::built_in);
        SwapPlan {
            openings: position.invites_swap().then(|| even_openings(position, &network(), is_over)),
            win_rate: position.swap_move().and_then(|_| win_rate(position, network(), is_over)),
        }
    }

    /// A swap hands the opponent the mover's position, so it is worth one minus the best stone.
    pub fn apply(&self, report: &mut Report, position: &Position) {
        if position.invites_swap() {
            report.counters.balanced_openings = 1;
            report.win_rate = report.win_rate.min(1.0 - report.win_rate);
        } else if let Some(swap) = position.swap_move() {
            report.counters.swap_decisions = 1;
            report.win_rate =
                self.win_rate.filter(|_| !report.is_proven).unwrap_or(report.win_rate);
            if report.win_rate < 0.5 {
                report.counters.swaps = 1;
                (report.best, report.win_rate) = (swap, 1.0 - report.win_rate);
            }
        }
    }
}

fn win_rate(position: &Position, network: Network, is_over: impl Fn() -> bool) -> Option<f64> {
    let options = Options { network: Some(network), ..Options::default() };
    let mut pipeline = Pipeline::new(options.evaluator(), 0);
    let (solution, moves) = (Solution::default(), RootMoves::default());
    let mut searcher = Searcher::new(position, &options, &solution, None, &moves, &mut pipeline);
    searcher.set_quota(EVALUATIONS);
    loop {
        searcher.run(&mut pipeline, Instant::now(), &StopFlag::new());
        if searcher.is_done() || is_over() {
            return searcher.result().candidates[0].win_rate();
        }
    }
}

fn even_openings(empty: &Position, network: &Network, is_over: impl Fn() -> bool) -> Vec<Cell> {
    // Half a turn of the board, which changes nothing, reverses the order of the cells.
    let cells = Vec::from_iter(empty.size().cells());
    let images = cells.iter().copied().zip(cells.iter().copied().rev());
    let mut pairs = Vec::from_iter(images.take(cells.len().div_ceil(2)));
    let likely = likely_openings(empty.size()).unwrap_or_default();
    pairs.sort_by_key(|(cell, _)| !likely.contains(cell));
    let mut rated = Vec::new();
    for (cell, image) in pairs {
        let mut after = empty.clone();
        after.play(Move::Place(cell)).expect("the board is empty");
        let evaluation = network.evaluate(&after).expect("one stone ends no large game");
        rated.push(((evaluation.win_rate - 0.5).abs(), [cell, image]));
        if is_over() {
            break;
        }
    }
    rated.sort_by(|a, b| a.0.total_cmp(&b.0));
    rated.into_iter().take(EVEN_OPENINGS).flat_map(|(_, pair)| pair).collect()
}
