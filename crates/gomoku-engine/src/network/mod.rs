//! The quantised value and policy network. `docs/network.md` describes its layers.

mod evaluator;
pub(crate) mod features;
mod file;
mod forward;
mod kernel;
mod layer;
mod scalar;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use kifune_core::Score;
use kifune_gomoku::patterns::{Board, LineTable};
use kifune_gomoku::{Colour, Outcome, Point, Position, Rule};

pub(crate) use evaluator::{Evaluator, Rated};
use forward::LineRows;
pub use kernel::Kernel;
use kernel::with_arithmetic;
use layer::Weights;
pub(crate) use layer::{ACTIVATION_UNIT, CELL_CEILING};

const MAX_FILE_MEGABYTES: u64 = 64;

#[derive(Debug, thiserror::Error)]
#[error("cannot load the network {}: {fault}", path.display())]
pub struct NetworkError {
    path: PathBuf,
    fault: file::Fault,
}

/// Weights that serve every rule and size. Engines share one through an [`Arc`].
pub struct Network {
    name: String,
    weights: Box<Weights>,
    rows: [OnceLock<Box<LineRows>>; Rule::ALL.len()],
}

/// What the network makes of a position, without a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// For the side to move.
    pub score: Score,
    pub black_wins: f64,
    pub white_wins: f64,
    pub draw: f64,
    /// Every legal point with its probability, best first.
    pub policy: Vec<(Point, f64)>,
}

impl Network {
    pub fn embedded() -> Arc<Network> {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../networks/gomoku.safetensors");
            Arc::new(Network::parse(bytes).expect("the embedded network is whole"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn load(path: &Path) -> Result<Network, NetworkError> {
        let read = || {
            let (mut bytes, limit) = (Vec::new(), MAX_FILE_MEGABYTES << 20);
            if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
                return Err(file::Fault::TooLarge(MAX_FILE_MEGABYTES));
            }
            Network::parse(&bytes)
        };
        read().map_err(|fault| NetworkError { path: path.to_owned(), fault })
    }

    /// `kifune-` and the checksum of the weights.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A finished game gets its result, and no policy.
    pub fn evaluate(&self, position: &Position) -> Evaluation {
        let mover = position.to_move();
        let (score, draw, policy) = match position.outcome() {
            Some(Outcome::Draw) => (Score::DRAW, 1.0, Vec::new()),
            Some(Outcome::Win(winner)) if winner == mover => (Score::win_in(0), 0.0, Vec::new()),
            Some(Outcome::Win(_)) => (Score::loss_in(0), 0.0, Vec::new()),
            None => self.estimate(position),
        };
        let wins = (score.win_rate() - draw / 2.0).max(0.0);
        let losses = (1.0 - wins - draw).max(0.0);
        let (black_wins, white_wins) =
            if mover == Colour::Black { (wins, losses) } else { (losses, wins) };
        Evaluation { score, black_wins, white_wins, draw, policy }
    }

    fn estimate(&self, position: &Position) -> (Score, f64, Vec<(Point, f64)>) {
        let real = |value: i32| f64::from(value) / f64::from(ACTIVATION_UNIT);
        let board = Board::new(position);
        let mut evaluator = Evaluator::new(self, Kernel::best(), &board);
        let score = evaluator.score(&board);
        let draw = evaluator.draw_chance(&board);

        let legal = position.size().points().filter(|&point| position.is_legal(point));
        let mut rated = Vec::new();
        evaluator.rate(&board, legal.collect(), &mut rated);
        rated.sort_by_key(|entry| -entry.logit);
        let odds = |entry: &Rated| real(entry.logit - rated[0].logit).exp();
        let total: f64 = rated.iter().map(odds).sum();
        (score, draw, rated.iter().map(|entry| (entry.point, odds(entry) / total)).collect())
    }

    fn parse(bytes: &[u8]) -> Result<Network, file::Fault> {
        let (weights, checksum) = file::parse(bytes)?;
        Ok(Network { name: format!("kifune-{checksum:08x}"), weights, rows: Default::default() })
    }

    /// The file holds only the layers that generate these rows, which keeps it small and lets
    /// rare shapes learn from common ones.
    pub(crate) fn line_rows(&self, rule: Rule) -> &LineRows {
        self.rows[rule as usize].get_or_init(|| {
            let kernel = Kernel::best();
            let mut rows: Box<LineRows> = bytemuck::zeroed_box();
            let shapes = rows.iter_mut().zip(LineTable::of(rule).shapes());
            for (row, shape) in shapes.filter(|(_, shape)| !features::is_bare(shape)) {
                row.0 = Colour::ALL.map(|viewer| {
                    let features = features::line_features(shape, rule, viewer);
                    with_arithmetic!(kernel, math => forward::line_view(math, &self.weights, features))
                });
            }
            rows
        })
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
