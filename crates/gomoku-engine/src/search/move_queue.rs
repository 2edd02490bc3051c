//! Which of a node's moves one thread searches, and in what order.
//!
//! A move that another thread is searching is put off until the others are done. By then its result
//! is in the hash table, or the two threads share out the moves below it.

use arrayvec::ArrayVec;
use kifune_gomoku::Point;

use super::abdada::Abdada;
use super::node::{Kind, Node};
use super::picker::{Candidate, Picker};
use super::worker::Worker;

pub struct MoveQueue<'a> {
    pub picker: Picker,
    abdada: Option<&'a Abdada>,
    postponed: ArrayVec<Candidate, 8>,
    is_catching_up: bool,
}

impl<'a> MoveQueue<'a> {
    /// `hint` comes first, and `skipped` not at all.
    #[inline]
    pub fn new(
        worker: &Worker<'a>,
        node: &Node,
        hint: Option<Point>,
        skipped: Option<Point>,
    ) -> MoveQueue<'a> {
        let picker = Picker::new(hint, skipped, node.depth.0 >= worker.params.wide_depth);
        let abdada = worker.abdada_for(node);
        MoveQueue { picker, abdada, postponed: ArrayVec::new(), is_catching_up: false }
    }

    /// Unlikely moves are dropped, but not while `all_lose`, which would prove a false loss.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, node: &Node, all_lose: bool) -> Option<Candidate> {
        while !self.is_catching_up {
            // A postponed move may yet save the node.
            let is_desperate = all_lose && self.postponed.is_empty();
            let Some(candidate) = self.picker.next(worker, is_desperate) else { break };
            let is_wanted = is_desperate || !is_too_unlikely(worker, node, candidate);
            if is_wanted && self.claim(worker, node, candidate) {
                return Some(candidate);
            }
            if !is_wanted && self.postponed.is_empty() {
                return None;
            }
            // An unlikely move waits too: it is needed if all those before it turn out to lose.
            self.postponed.push(candidate);
            self.is_catching_up = !is_wanted || self.postponed.is_full();
        }
        let candidate = self.postponed.pop_at(0)?;
        self.is_catching_up = !self.postponed.is_empty();
        (all_lose || !is_too_unlikely(worker, node, candidate)).then_some(candidate)
    }

    /// Frees a move that has been searched, whoever claimed it: its result is now in the hash table.
    #[inline]
    pub fn release(&self, worker: &Worker, point: Point) {
        if let Some(abdada) = self.abdada {
            abdada.release(worker.board.hash_after(point));
        }
    }

    #[inline]
    fn claim(&self, worker: &Worker, node: &Node, candidate: Candidate) -> bool {
        let Some(abdada) = self.abdada else { return true };
        // All threads go into the moves that are likely to set the window or to end the node.
        let searched_together = match node.kind {
            Kind::All => 0,
            Kind::Pv => 1,
            Kind::Cut => 2,
        };
        candidate.rank < searched_together || abdada.claim(worker.board.hash_after(candidate.point))
    }
}

#[inline]
fn is_too_unlikely(worker: &Worker, node: &Node, candidate: Candidate) -> bool {
    worker.params.is_too_unlikely(node, candidate, &worker.frames[worker.board.ply()])
}

#[cfg(test)]
mod tests {
    use kifune_core::Score;
    use kifune_gomoku::PointSet;

    use super::super::depth::Depth;
    use super::super::shortlist::Shortlist;
    use super::super::thread_tests::{quiet_position, with_job};
    use super::super::threads::Team;
    use super::*;
    use crate::network::Rated;

    #[test]
    fn only_a_deep_node_goes_on_past_its_shortlist() {
        with_job(&quiet_position(), |job| {
            let team = Team::new(job, None);
            let mut worker = Worker::new(&team);
            (worker.params.move_limit_base, worker.params.surprise_limit_base) = (50_000, 30_000);
            worker.params.share_depth = 30_000;
            worker.make("a1".parse().unwrap());
            let (key, (likely, _)) = (worker.board.hash(), worker.likely_points());
            let point = likely.iter().next().unwrap();
            Shortlist::new(&[Rated { point, logit: 0 }], None).store(job.table.shortlist(key), key);

            let [shallow, deep] = [-1, 0].map(|offset| {
                let depth = Depth(worker.params.wide_depth + offset);
                let node = Node { alpha: Score(0), beta: Score(1), depth, kind: Kind::All };
                let mut queue = MoveQueue::new(&worker, &node, None, None);
                let next = || Some(queue.next(&mut worker, &node, false)?.point);
                Vec::from_iter(std::iter::from_fn(next))
            });
            assert_eq!((shallow, deep[0], deep.len()), (vec![point], point, likely.len()));
            assert!(PointSet::from_iter(deep) == likely);
        });
    }
}
