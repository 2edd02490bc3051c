//! Value and policy networks of three kinds, behind one interface. `docs/network.md` has them.

mod byte_dot;
mod convolutional;
mod evaluator;
mod fault;
mod kernel;
mod layer;
mod lines;
mod mix9svq;
mod scalar;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use kifune_core::Score;
use kifune_files::tensors::{self, Tensors};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{ByColour, Colour, Outcome, Point, Position, Rule, Size};

#[cfg(test)]
pub(crate) use convolutional::tests::random_network as random_convolutional;
pub use convolutional::{Square, squares};
use evaluator::Opinion;
pub use evaluator::{Estimate, Evaluator, Rated, Wdl};
use fault::Fault;
pub use kernel::Kernel;
pub use layer::{ACTIVATION_UNIT, CELL_CEILING};
pub use lines::{features, neighbours};
#[cfg(test)]
pub(crate) use mix9svq::tests::random_network as random_mix9svq;

#[derive(Debug, thiserror::Error)]
#[error("cannot load the network {source_name}: {fault}")]
pub struct NetworkError {
    source_name: String,
    fault: Fault,
}

/// A rule and size that a network does not serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the network was not made for {rule} on a {size}x{size} board")]
pub struct UnsupportedGame {
    rule: Rule,
    size: Size,
}

/// Weights. Engines share one through an [`Arc`].
pub struct Network {
    name: String,
    kind: Kind,
}

enum Kind {
    Lines(Box<lines::Model>),
    /// By the side to move.
    Mix9svq(ByColour<Arc<mix9svq::Model>>),
    Convolutional(Box<convolutional::Model>),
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
    /// It serves every rule and size.
    pub fn embedded() -> Arc<Network> {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../networks/gomoku.safetensors");
            Arc::new(Network::parse(bytes).expect("the embedded network is whole"))
        });
        Arc::clone(&EMBEDDED)
    }

    /// Reads a network of any kind, which it tells by the content.
    pub fn load(path: &Path) -> Result<Network, NetworkError> {
        load_with(path, Network::parse)
    }

    /// As [`Network::load`], from the file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        Network::parse(bytes).map_err(error_in("from memory"))
    }

    /// Reads the two mix9svq files that renju has, one for each side to move.
    pub fn load_pair(black: &Path, white: &Path) -> Result<Network, NetworkError> {
        let load = |path| load_with(path, mix9svq::Model::read);
        Ok(Network::pair(load(black)?, load(white)?))
    }

    /// As [`Network::load_pair`], from the files' contents.
    pub fn pair_from_bytes(black: &[u8], white: &[u8]) -> Result<Network, NetworkError> {
        let read = |bytes, name| mix9svq::Model::read(bytes).map_err(error_in(name));
        Ok(Network::pair(read(black, "for Black")?, read(white, "for White")?))
    }

    fn pair(black: mix9svq::Model, white: mix9svq::Model) -> Network {
        let name = format!("mix9svq-{:08x}-{:08x}", black.checksum, white.checksum);
        Network { name, kind: Kind::Mix9svq(ByColour::new(Arc::new(black), Arc::new(white))) }
    }

    /// Its kind, and the checksum of its weights.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it can play this game.
    pub fn check(&self, rule: Rule, size: Size) -> Result<(), UnsupportedGame> {
        let serves = match &self.kind {
            Kind::Lines(_) => true,
            _ if crate::IS_SLIM => false,
            Kind::Convolutional(_) => true,
            Kind::Mix9svq(models) => Colour::ALL.iter().all(|&c| models[c].serves(rule, size)),
        };
        serves.then_some(()).ok_or(UnsupportedGame { rule, size })
    }

    /// The memory that the weights take, for those who must stay within a limit.
    pub fn bytes(&self) -> usize {
        match &self.kind {
            Kind::Lines(model) => model.bytes(),
            Kind::Mix9svq(models) => {
                let are_one = Arc::ptr_eq(&models[Colour::Black], &models[Colour::White]);
                mix9svq::Model::BYTES * if are_one { 1 } else { 2 }
            }
            Kind::Convolutional(model) => model.bytes(),
        }
    }

    /// A finished game gets its result, and no policy.
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation, UnsupportedGame> {
        self.check(position.rule(), position.size())?;
        let mover = position.to_move();
        let ended = |score| (score, Wdl::of_proof(score), Vec::new());
        let (score, Wdl { win_rate, draw }, policy) = match position.outcome() {
            Some(Outcome::Draw) => ended(Score::DRAW),
            Some(Outcome::Win(winner)) if winner == mover => ended(Score::win_in(0)),
            Some(Outcome::Win(_)) => ended(Score::loss_in(0)),
            None => self.estimate(position),
        };
        let wins = (win_rate - draw / 2.0).max(0.0);
        let losses = (1.0 - wins - draw).max(0.0);
        let (black_wins, white_wins) =
            if mover == Colour::Black { (wins, losses) } else { (losses, wins) };
        Ok(Evaluation { score, black_wins, white_wins, draw, policy })
    }

    /// Builds the tables that the first evaluation under `rule` would have to.
    pub(crate) fn prepare(&self, rule: Rule) {
        if let Kind::Lines(model) = &self.kind {
            model.prepare(rule);
        }
    }

    /// Whether an evaluation works through the whole board, and so costs far more than a move.
    pub(crate) fn is_convolutional(&self) -> bool {
        matches!(self.kind, Kind::Convolutional(_))
    }

    fn estimate(&self, position: &Position) -> Opinion {
        let board = Board::new(position);
        let mut evaluator = Evaluator::new(self, Kernel::best(), &board);
        let (score, wdl, mut policy) = evaluator.opinion(&board, position.legal_points());
        policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        let highest = policy.first().map_or(0.0, |entry| entry.1);
        policy.iter_mut().for_each(|entry| entry.1 = libm::exp(entry.1 - highest));
        let total: f64 = policy.iter().map(|entry| entry.1).sum();
        policy.iter_mut().for_each(|entry| entry.1 /= total);
        (score, wdl, policy)
    }

    fn parse(bytes: &[u8]) -> Result<Network, Fault> {
        if mix9svq::is_compressed(bytes) {
            let model = Arc::new(mix9svq::Model::read(bytes)?);
            if model.is_for_renju_alone() {
                return Err(Fault::HalfOfPair);
            }
            let name = format!("mix9svq-{:08x}", model.checksum);
            return Ok(Network { name, kind: Kind::Mix9svq(ByColour::new(model.clone(), model)) });
        }
        let formats = &[
            (lines::FORMAT, 2),
            (convolutional::FORMAT, 1),
            (convolutional::SINGLE_SIZE_FORMAT, 1),
        ];
        let file = Tensors::read(bytes, formats)?;
        let (prefix, kind) = if file.format == lines::FORMAT {
            ("kifune", Kind::Lines(Box::new(lines::Model::read(&file)?)))
        } else {
            ("conv", Kind::Convolutional(Box::new(convolutional::Model::read(&file)?)))
        };
        Ok(Network { name: format!("{prefix}-{:08x}", file.checksum), kind })
    }
}

fn load_with<T>(path: &Path, parse: fn(&[u8]) -> Result<T, Fault>) -> Result<T, NetworkError> {
    let parsed = tensors::read(path).map_err(Fault::from).and_then(|bytes| parse(&bytes));
    parsed.map_err(error_in(path.display()))
}

fn error_in(source: impl fmt::Display) -> impl FnOnce(Fault) -> NetworkError {
    move |fault| NetworkError { source_name: source.to_string(), fault }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
