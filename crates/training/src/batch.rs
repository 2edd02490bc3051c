//! Many searches in step, each waiting for the network's word on one position.

use kifune_alphazero::search::Answer;
use kifune_envs::Shape;
use rayon::prelude::*;

use crate::network::{Encode, Error, Inputs, Network, Positions};

/// Fewer jobs are not worth handing to another thread.
const JOBS_PER_TASK: usize = 32;

/// Work that asks the network about one position after another, such as a game.
pub trait Job: Send + Sync {
    type Position: Encode;

    /// The position that it waits for.
    fn asked(&self) -> &Self::Position;
    /// Takes the network's answer, and goes on until it needs another or is done.
    fn advance(&mut self, answer: Answer);
    fn is_done(&self) -> bool;
}

pub struct Batch<J> {
    /// None of them is done.
    pub jobs: Vec<J>,
    /// Of every job's board.
    pub shape: Shape,
    /// Whether the network reads features, and not planes.
    pub has_features: bool,
    /// Whether the jobs are shared among all the processors.
    pub is_parallel: bool,
}

impl<J: Job> Batch<J> {
    /// Asks the network once, and hands back the jobs that this finishes. An error changes nothing.
    pub fn step(&mut self, network: &mut dyn Network) -> Result<Vec<J>, Error> {
        if self.jobs.is_empty() {
            return Ok(Vec::new());
        }
        let inputs = if self.has_features {
            let length = self.shape.area() * J::Position::FEATURE_BYTES;
            Inputs::Features(self.rows(length, J::Position::write_features))
        } else {
            let write = |asked: &J::Position, row: &mut _| asked.view().write_planes(row);
            Inputs::Planes(self.rows(self.shape.observation_len(), write))
        };
        let answers =
            network.evaluate(Positions { shape: self.shape, count: self.jobs.len(), inputs })?;
        let advance = |(index, job): (usize, &mut J)| job.advance(answers.get(index));
        match self.is_parallel {
            true => {
                self.jobs.par_iter_mut().enumerate().with_min_len(JOBS_PER_TASK).for_each(advance)
            }
            false => self.jobs.iter_mut().enumerate().for_each(advance),
        }
        Ok(self.jobs.extract_if(.., |job| job.is_done()).collect())
    }

    fn rows<T: Clone + Default + Send>(
        &self,
        length: usize,
        write: impl Fn(&J::Position, &mut [T]) + Sync,
    ) -> Vec<T> {
        let mut rows = vec![T::default(); self.jobs.len() * length];
        let write = |(row, job): (&mut [T], &J)| write(job.asked(), row);
        if self.is_parallel {
            let pairs = rows.par_chunks_mut(length).zip(&self.jobs);
            pairs.with_min_len(JOBS_PER_TASK).for_each(write);
        } else {
            rows.chunks_mut(length).zip(&self.jobs).for_each(write);
        }
        rows
    }
}
