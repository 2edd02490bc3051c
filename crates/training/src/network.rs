//! A network that the caller runs, on many positions at once, so that any framework or a GPU can.

use kifune_alphazero::search::Answer;
use kifune_envs::{Shape, View};

/// Half-precision arithmetic can leave a softmax or a tanh this far outside its range.
const ROUNDING: f32 = 0.01;

/// Passed on as it is, so that the caller finds its own error in it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub trait Network {
    /// There is at least one position, and no game is over.
    fn evaluate(&mut self, positions: Positions) -> Result<Answers, Error>;

    /// Called instead while a search has nothing to ask, so that an error can still end it.
    fn poll(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: FnMut(Positions) -> Result<Answers, Error>> Network for F {
    fn evaluate(&mut self, positions: Positions) -> Result<Answers, Error> {
        self(positions)
    }
}

/// A position that a network can be asked about.
pub trait Encode {
    /// Of each point in [`Encode::write_features`].
    const FEATURE_BYTES: usize;

    fn view(&self) -> View;
    /// Writes what the game's own residual network reads, which also sets the policy's layout.
    fn write_features(&self, features: &mut [u8]);
}

pub struct Positions {
    pub shape: Shape,
    pub count: usize,
    pub inputs: Inputs,
}

pub enum Inputs {
    /// The observations of `kifune_envs`: `[positions, planes, rows, columns]`.
    Planes(Vec<f32>),
    /// `[positions, rows, columns]`, with one byte or several for each.
    Features(Vec<u8>),
}

/// A policy, a value and the chance of a draw for each position, all within their ranges.
pub struct Answers {
    policies: Vec<f32>,
    values: Vec<f32>,
    draws: Vec<f32>,
}

#[derive(Debug, thiserror::Error)]
#[error("the network's {name}[{index}] is {found}, but must be from {least} to 1{advice}")]
pub struct OutOfRange {
    name: &'static str,
    index: String,
    found: f32,
    least: f32,
    advice: &'static str,
}

impl Answers {
    /// There are as many `draws` as `values`, which are the mover's from -1 to 1. Each has a row of
    /// `policies`, with at least a number for each point.
    pub fn new(
        policies: Vec<f32>,
        values: Vec<f32>,
        draws: Vec<f32>,
    ) -> Result<Answers, OutOfRange> {
        let width = policies.len() / values.len();
        if let Some((index, found)) = first_outside(&policies, 0.0) {
            let index = format!("{}, {}", index / width, index % width);
            let advice = if found.is_nan() { "" } else { ": for logits, pass logits=True" };
            return Err(OutOfRange { name: "policies", index, found, least: 0.0, advice });
        }
        for (name, numbers, least) in [("values", &values, -1.0), ("draws", &draws, 0.0)] {
            if let Some((index, found)) = first_outside(numbers, least) {
                return Err(OutOfRange {
                    name,
                    index: index.to_string(),
                    found,
                    least,
                    advice: "",
                });
            }
        }
        Ok(Answers { policies, values, draws })
    }

    pub(crate) fn get(&self, index: usize) -> Answer<'_> {
        let width = self.policies.len() / self.values.len();
        Answer {
            policy: &self.policies[index * width..][..width],
            win_rate: self.values[index].clamp(-1.0, 1.0).midpoint(1.0),
            draw: self.draws[index],
        }
    }
}

fn first_outside(numbers: &[f32], least: f32) -> Option<(usize, f32)> {
    let range = least * (1.0 + ROUNDING)..=1.0 + ROUNDING;
    // Without an early exit, the usual case compiles to vector instructions.
    if numbers.iter().fold(true, |all, n| all & (n >= range.start()) & (n <= range.end())) {
        return None;
    }
    numbers.iter().copied().enumerate().find(|(_, number)| !range.contains(number))
}
