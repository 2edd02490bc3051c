//! One thread's pass through the network.

use fearless_simd::Level;
use kifune_alphazero::network::Activations;
use kifune_core::Colour;
use kifune_hex_rules::{Board, Frame};

use super::{Evaluation, Network, Output, Query};

const LOWEST_LOGIT: f32 = -30.0;

pub struct Evaluator {
    network: Network,
    /// What the policy's logits are multiplied by.
    sharpness: f32,
    /// With the rows and columns that they are laid out for.
    activations: Option<((usize, usize), Activations)>,
}

impl Evaluator {
    pub fn new(network: Network) -> Evaluator {
        Evaluator::with_temperature(network, 1.0)
    }

    /// A `temperature` above 1 evens out the policy.
    pub fn with_temperature(network: Network, temperature: f32) -> Evaluator {
        Evaluator { network, sharpness: temperature.recip(), activations: None }
    }

    /// One that gives the same answers, for another thread.
    pub fn helper(&self) -> Evaluator {
        Evaluator { network: self.network.clone(), sharpness: self.sharpness, activations: None }
    }

    /// For a game that is not over.
    pub fn evaluate(&mut self, frame: &Frame, board: &Board, mover: Colour) -> Evaluation {
        let query = Query::upright(frame, board, mover);
        let output = self.answer(&query);
        let policy = query.policy(&output, board.empty_cells(frame).iter()).collect();
        Evaluation { win_rate: output.win_rate, policy }
    }

    pub fn answer(&mut self, query: &Query) -> Output {
        let (layers, shape) = (&self.network.0.layers, (query.view.rows, query.view.columns));
        self.activations.take_if(|(laid_out, _)| *laid_out != shape);
        let lay_out = || (shape, Activations::new(layers, Level::new(), shape.0, shape.1));
        let (_, activations) = self.activations.get_or_insert_with(lay_out);
        activations.run(layers, query.kinds.iter().copied(), |_, _| {});
        let empty = || (0..query.kinds.len()).filter(|&place| query.kinds[place] == 0);
        let mut shares = vec![0.0; query.kinds.len()];
        empty().for_each(|place| shares[place] = activations.logit(layers, place));
        let highest = empty().fold(f32::MIN, |highest, place| highest.max(shares[place]));
        // The floor keeps every move possible, and absurd weights from making a NaN.
        let sharpness = self.sharpness;
        let weight = |logit: f32| libm::expf(((logit - highest) * sharpness).max(LOWEST_LOGIT));
        empty().for_each(|place| shares[place] = weight(shares[place]));
        let total: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let win_rate = 1.0 / (1.0 + libm::expf(-activations.values(layers)[0]));
        Output { win_rate, shares }
    }
}
