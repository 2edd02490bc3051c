//! The workers of one search, and the sum of what they find.

use std::thread;

use kifune_core::StopFlag;
use kifune_hex_rules::{Cell, CellSet, Position};
use web_time::Instant;

use super::worker::{Task, Worker};
use crate::options::Options;
use crate::report::{Candidate, Counters, TreeResult, Variation};

pub struct Team(Vec<Worker>);

impl Team {
    /// `earlier` is a team of the same options and count, with the moves made since its search.
    pub fn new(
        position: &Position,
        options: &Options,
        seed: u64,
        count: usize,
        earlier: Option<(Team, Vec<Cell>)>,
    ) -> Team {
        let (old_workers, path) = earlier.map(|(team, path)| (team.0, path)).unwrap_or_default();
        let mut old_trees = old_workers.into_iter().map(Worker::into_tree);
        let worker = |index| {
            let tree = old_trees.next().and_then(|tree| tree.into_subtree(&path));
            Worker::new(&Task { position, options, seed, index, count }, tree)
        };
        Team((0..count).map(worker).collect())
    }

    pub fn exclude(&mut self, cells: &CellSet) {
        self.0.iter_mut().for_each(|worker| worker.exclude(cells));
    }

    /// Leaves the root only its moves among `cells`, unless there are none.
    pub fn narrow_root(&mut self, cells: &[Cell]) {
        self.0.iter_mut().for_each(|worker| worker.narrow_root(cells));
    }

    pub fn use_knowledge(&mut self) {
        self.0.iter_mut().for_each(Worker::use_knowledge);
    }

    pub fn is_forced(&self) -> bool {
        self.0[0].is_forced()
    }

    /// Fixed shares keep the result independent of how the threads are scheduled.
    pub fn set_quota(&mut self, iterations: u64) {
        let count = self.0.len() as u64;
        for (index, worker) in (0..).zip(&mut self.0) {
            worker.set_quota(iterations / count + u64::from(index < iterations % count));
        }
    }

    pub fn is_done(&self) -> bool {
        self.0.iter().all(Worker::is_done)
    }

    pub fn run(&mut self, until: Instant, stop: &StopFlag) {
        let mut busy = self.0.iter_mut().filter(|worker| !worker.is_done());
        let first = busy.next();
        thread::scope(|scope| {
            for worker in busy {
                // A worker that gets no thread keeps its quota for a later round.
                let _ = thread::Builder::new().spawn_scoped(scope, || worker.run(until, stop));
            }
            first.into_iter().for_each(|worker| worker.run(until, stop));
        });
    }

    pub fn result(&self) -> TreeResult {
        let candidates = self.candidates();
        let variation = |&Candidate { cell, .. }: &Candidate| {
            let busiest = self.0.iter().max_by_key(|worker| worker.candidate(cell).visits);
            Variation { cells: busiest.map_or_else(Vec::new, |w| w.line(cell)), is_won: None }
        };
        let mut counters = Counters::default();
        self.0.iter().for_each(|worker| counters += worker.counters);
        TreeResult {
            variations: candidates.iter().map(variation).collect(),
            candidates,
            iterations: self.0.iter().map(|worker| worker.iterations).sum(),
            reused_visits: self.0.iter().map(|worker| worker.reused_visits).sum(),
            nodes: self.0.iter().map(Worker::nodes).sum(),
            counters,
            is_won: None,
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        let merged = |cell| {
            let parts = self.0.iter().map(|worker| worker.candidate(cell));
            parts.reduce(|sum, part| Candidate {
                cell,
                visits: sum.visits + part.visits,
                wins: sum.wins + part.wins,
                amaf_visits: sum.amaf_visits + part.amaf_visits,
                amaf_wins: sum.amaf_wins + part.amaf_wins,
            })
        };
        let mut candidates: Vec<_> = self.0[0].root_moves().filter_map(merged).collect();
        candidates
            .sort_by_key(|c| (std::cmp::Reverse((c.visits, c.wins as u64, c.amaf_wins)), c.cell));
        candidates
    }
}
