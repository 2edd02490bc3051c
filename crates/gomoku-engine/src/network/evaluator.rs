//! What a search asks of a network of any kind.

use kifune_core::Score;
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::{ACTIVATION_UNIT, Kernel, Kind, Network, convolutional, lines, mix9svq};

/// A point and its policy logit, in activation units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rated {
    pub point: Point,
    pub logit: i32,
}

impl Rated {
    #[inline]
    pub(super) fn from_real(point: Point, logit: f32) -> Rated {
        Rated { point, logit: i32::from((logit * ACTIVATION_UNIT as f32) as i16) }
    }
}

/// The network's score, and how far below and above it a search ends one time in ten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub score: Score,
    /// Both are percentages of the usual distance.
    pub fall: u8,
    pub rise: u8,
}

impl Estimate {
    /// From a network that does not judge its own error.
    #[inline]
    pub const fn usual(score: Score) -> Estimate {
        Estimate { score, fall: 100, rise: 100 }
    }
}

/// The chances of the side to move. They come from `libm`, so they are the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wdl {
    /// A draw counts half.
    pub win_rate: f64,
    pub draw: f64,
}

impl Wdl {
    /// The expected result leaves only so much room for draws; the logit says how much is used.
    pub fn from_logits(advantage: f64, draw_logit: f64) -> Wdl {
        let sigmoid = |logit: f64| 1.0 / (1.0 + libm::exp(-logit));
        let win_rate = sigmoid(advantage);
        Wdl { win_rate, draw: 2.0 * win_rate.min(1.0 - win_rate) * sigmoid(draw_logit) }
    }

    /// `score` is a win, a loss, or else a certain draw.
    #[inline]
    pub fn of_proof(score: Score) -> Wdl {
        match score.is_proven() {
            true => Wdl { win_rate: f64::from(score.is_win()), draw: 0.0 },
            false => Wdl { win_rate: 0.5, draw: 1.0 },
        }
    }

    pub fn score(self) -> Score {
        let advantage = libm::log(self.win_rate / (1.0 - self.win_rate));
        Score::estimate((advantage * f64::from(Score::SCALE)).round() as i32)
    }
}

/// The score, the chances, and a number for each move.
pub(super) type Opinion = (Score, Wdl, Vec<(Point, f64)>);

/// Follows one board. Moves cost nothing until a position is evaluated.
#[expect(clippy::large_enum_variant, reason = "the large one is the hot one, and a thread has one")]
pub enum Evaluator<'a> {
    Lines(lines::Evaluator<'a>),
    Mix9svq(Box<mix9svq::Evaluator<'a>>),
    Convolutional(Box<convolutional::Evaluator<'a>>),
}

macro_rules! delegate {
    ($self:ident.$($call:tt)+) => {
        match $self {
            Evaluator::Lines(inner) => inner.$($call)+,
            _ if crate::IS_SLIM => unreachable!("the network has passed its check"),
            Evaluator::Mix9svq(inner) => inner.$($call)+,
            Evaluator::Convolutional(inner) => inner.$($call)+,
        }
    };
}

impl<'a> Evaluator<'a> {
    /// `board` must have no moves made on it, and pass [`Network::check`].
    pub fn new(network: &'a Network, kernel: Kernel, board: &Board) -> Evaluator<'a> {
        debug_assert_eq!(board.ply(), 0);
        match &network.kind {
            Kind::Lines(model) => Evaluator::Lines(lines::Evaluator::new(model, kernel, board)),
            _ if crate::IS_SLIM => unreachable!("the network has passed its check"),
            Kind::Mix9svq(models) => {
                Evaluator::Mix9svq(Box::new(mix9svq::Evaluator::new(models, kernel, board)))
            }
            Kind::Convolutional(model) => Evaluator::Convolutional(Box::new(
                convolutional::Evaluator::new(model, kernel, board),
            )),
        }
    }

    /// To be called after every undo of a move that may have been evaluated.
    #[inline]
    pub fn retreat(&mut self, board: &Board) {
        delegate!(self.retreat(board));
    }

    #[inline]
    pub fn score(&mut self, board: &Board) -> Score {
        self.estimate(board).score
    }

    #[inline]
    pub fn estimate(&mut self, board: &Board) -> Estimate {
        match self {
            Evaluator::Lines(inner) => inner.estimate(board),
            _ => Estimate::usual(self.wdl(board).score()),
        }
    }

    pub fn wdl(&mut self, board: &Board) -> Wdl {
        delegate!(self.wdl(board))
    }

    /// Appends the empty `points` to `rated`, in index order.
    #[inline]
    pub fn rate(&mut self, board: &Board, points: PointSet, rated: &mut Vec<Rated>) {
        delegate!(self.rate(board, points, rated));
    }

    /// Takes a closer look at the likeliest of `rated`, if the network can. They must include the
    /// position's best-rated moves.
    #[inline]
    pub fn rerank(&mut self, board: &Board, rated: &mut [Rated]) {
        if let Evaluator::Lines(inner) = self {
            inner.rerank(board, rated);
        }
    }

    /// Whether the closer look changes the estimate.
    #[inline]
    pub fn revalues(&self) -> bool {
        matches!(self, Evaluator::Lines(inner) if inner.revalues())
    }

    /// The estimate after the closer look, which [`Evaluator::rerank`] must just have taken.
    #[inline]
    pub fn revalued_estimate(&mut self, board: &Board) -> Estimate {
        match self {
            Evaluator::Lines(inner) => inner.revalued(board).estimate(),
            _ => self.estimate(board),
        }
    }

    /// All that the network can tell without a search. A float network's logits are not rounded.
    pub(super) fn opinion(&mut self, board: &Board, points: PointSet) -> Opinion {
        let logits = match self {
            Evaluator::Convolutional(inner) if !crate::IS_SLIM => {
                points.iter().map(|point| (point, inner.logit(board, point).into())).collect()
            }
            _ => {
                let mut rated = Vec::new();
                self.rate(board, points, &mut rated);
                self.rerank(board, &mut rated);
                let unit = f64::from(ACTIVATION_UNIT);
                rated.iter().map(|entry| (entry.point, f64::from(entry.logit) / unit)).collect()
            }
        };
        match self {
            Evaluator::Lines(inner) => {
                let value = inner.revalued(board);
                (value.estimate().score, value.wdl(), logits)
            }
            _ => (self.score(board), self.wdl(board), logits),
        }
    }
}
