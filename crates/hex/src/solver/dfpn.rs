//! Depth-first proof-number search, focused on each node's few best moves.
//!
//! Every proof comes with its carrier. So a refutation of one move refutes all the moves outside
//! its carrier too, and the must-play region shrinks as the search goes on. Every proof is also kept
//! as a pattern, which does the same in any other position that holds it.

use arrayvec::ArrayVec;
use kifune_core::{ByColour, Colour};

use super::budget::Budget;
use super::memory::Memory;
use super::numbers::Numbers;
use super::scout::{Place, Scout};
use super::table::{Key, LISTED, Listed, Node};
use crate::knowledge::{Bits, Graph, Pattern, Point, Proof, cover, with_killers};

/// The focus holds one move and a half, and this percentage of the candidates.
const FOCUS_PERCENT: usize = 27;
/// A child is left only once it looks this much harder than the next, to spare switching.
const STAY_PERCENT: u64 = 30;
/// How many times harder a child looks for each other thread in it. In a likely loss every child
/// needs a refutation, so the threads spread out; in a likely win they mostly stay together.
const CROWDING_IN_A_LOSS: u64 = 1000;
const CROWDING_IN_A_WIN: u64 = 1;
/// H-search finds a connection with fewer cells by itself.
const SMALLEST_PART: usize = 7;

/// A search returns once either of its node's numbers has reached its threshold, or this descent
/// has assessed so many nodes.
#[derive(Clone, Copy)]
struct Thresholds {
    win: u64,
    loss: u64,
    nodes: u64,
}

/// A move in focus. Its results are kept here too, in case the table drops them.
struct Child<const W: usize> {
    point: Point,
    key: Key<W>,
    captured: ByColour<Bits<W>>,
    numbers: Numbers,
    carrier: Bits<W>,
}

type Children<const W: usize> = ArrayVec<Child<W>, LISTED>;

/// What all threads work on.
pub struct Task<'a, const W: usize> {
    pub root: Place<W>,
    /// Whether half a turn of the board leaves the position as it is.
    pub is_symmetric: bool,
    pub memory: &'a Memory<W>,
    pub budget: &'a Budget<'a>,
}

/// One thread's descent from the root.
pub struct Dfpn<'a, const W: usize> {
    task: &'a Task<'a, W>,
    scout: &'a mut Scout<W>,
    /// Whether other threads are at work too.
    is_shared: bool,
    nodes: u64,
}

impl<'a, const W: usize> Dfpn<'a, W> {
    /// It returns after `nodes` at the latest. The root is assessed even if the budget is spent.
    pub fn descend(
        task: &'a Task<W>,
        scout: &'a mut Scout<W>,
        is_shared: bool,
        nodes: u64,
    ) -> Node<W> {
        let limit = Thresholds { win: u64::MAX, loss: u64::MAX, nodes };
        Dfpn { task, scout, is_shared, nodes: 0 }.search(&task.root, limit)
    }

    fn search(&mut self, place: &Place<W>, limit: Thresholds) -> Node<W> {
        let (key, memory) = (Key::new(&place.graph, place.mover), self.task.memory);
        let mut node = memory.get(&key).unwrap_or_else(|| Node::new(place.graph.empty));
        let (mut children, mut counted) = (Children::new(), self.nodes);
        loop {
            self.settle(place, &mut node, &mut children);
            node.work = node.work.saturating_add((self.nodes - counted).try_into().unwrap_or(!0));
            counted = self.nodes;
            let (win, loss) = (u64::from(node.numbers.win), u64::from(node.numbers.loss));
            let is_over = node.numbers.is_solved() || win >= limit.win || loss >= limit.loss;
            if is_over || self.nodes >= limit.nodes || self.task.budget.is_spent() {
                return memory.put(key, node);
            }
            let patience = self.scout.nodes_until_guided(place, &node);
            if patience == 0 {
                self.scout.guide(place, &mut node);
                children.clear();
                continue;
            }
            let (best, runner_up) = self.most_proving(&node, &children);
            let child = &mut children[best];
            let (own, bar) = (child.numbers, runner_up + runner_up * STAY_PERCENT / 100);
            let child_limit = Thresholds {
                win: limit.loss - loss + u64::from(own.win),
                // Crowding may have chosen a child whose number is past both bounds.
                loss: limit.win.min(bar + 1).max(u64::from(own.loss) + 1),
                nodes: limit.nodes.min(self.nodes.saturating_add(patience)),
            };
            self.visit(place.after(child.point, node.outlook), child, child_limit);
        }
    }

    fn visit(&mut self, place: Place<W>, child: &mut Child<W>, limit: Thresholds) {
        let shared = self.is_shared.then_some(self.task.memory);
        shared.inspect(|memory| memory.enter(child.key));
        let found = self.search(&place, limit);
        shared.inspect(|memory| memory.leave(&child.key));
        (child.numbers, child.carrier) = (found.numbers, found.carrier);
        // A reply that needed no search is found again as easily.
        if let (Numbers::WON, Some(reply), 2..) = (found.numbers, found.key(), found.work) {
            self.scout.history.record(place.mover, child.point, reply);
        }
    }

    /// Takes in what is known of the node and its children, and works out its numbers.
    fn settle(&mut self, place: &Place<W>, node: &mut Node<W>, children: &mut Children<W>) {
        let (graph, mover) = (&place.graph, place.mover);
        if !node.numbers.is_solved() {
            self.recall(graph, mover, node);
        }
        while !node.numbers.is_solved() {
            children.retain(|child| node.open.contains(child.point));
            if let Some(child) = children.iter().find(|child| child.numbers == Numbers::LOST) {
                let carrier = (child.carrier | child.captured[mover]).with(child.point);
                let proof = Proof { winner: mover, carrier, key: Some(child.point) };
                node.prove(mover, self.learn(graph, proof));
            } else if let Some(child) = children.iter().find(|c| c.numbers == Numbers::WON) {
                let refutation = graph.trimmed(!mover, child.carrier | child.captured[!mover]);
                node.open &= refutation;
                node.carrier |= refutation;
                self.check_loss(graph, mover, node);
            } else if let Some(listed) = next_in_focus(node, children) {
                children.push(self.child(place, node.outlook, listed));
            } else if children.is_empty() {
                self.assess(place, node);
            } else {
                let unfocused = node.moves_left().len().saturating_sub(children.len());
                let focus = children.iter().map(|child| child.numbers);
                node.numbers = Numbers::above(focus, unfocused, node.outlook);
                return;
            }
        }
    }

    /// Applies the patterns that have been learnt since the node was last looked at.
    fn recall(&mut self, graph: &Graph<W>, mover: Colour, node: &mut Node<W>) {
        let [wins, threats] =
            [mover, !mover].map(|owner| self.task.memory.wins(owner, graph, &mut node.seen[owner]));
        let proofs = wins.iter().chain(threats.iter().filter(|threat| threat.key.is_none()));
        if let Some(&proof) = proofs.min_by_key(|proof| proof.carrier.len()) {
            return node.prove(mover, proof);
        }
        let (open, needed) = cover(threats.iter().map(|threat| threat.carrier), node.open);
        if open != node.open {
            (node.open, node.carrier) = (open, node.carrier | needed);
            self.check_loss(graph, mover, node);
        }
    }

    /// The mover has lost once an answer kills every move that is left.
    fn check_loss(&mut self, graph: &Graph<W>, mover: Colour, node: &mut Node<W>) {
        let completed = |(open, carrier): (Bits<W>, Bits<W>)| {
            let is_lost = open.iter().all(|point| !graph.killers(!mover, point).is_empty());
            is_lost.then(|| with_killers(graph, !mover, open, carrier))
        };
        let Some(so_far) = completed((node.open, node.carrier)) else { return };
        // Later refutations may have made earlier ones needless.
        let threats = self.task.memory.wins(!mover, graph, &mut 0);
        let afresh = completed(cover(threats.iter().map(|threat| threat.carrier), graph.empty));
        let carrier = afresh.filter(|cells| cells.len() < so_far.len()).unwrap_or(so_far);
        node.prove(mover, self.learn(graph, Proof { winner: !mover, carrier, key: None }));
    }

    fn assess(&mut self, place: &Place<W>, node: &mut Node<W>) {
        self.nodes += 1;
        self.task.budget.count_node();
        let (graph, mover) = (&place.graph, place.mover);
        let finding = self.scout.assess(place, node, self.task.memory);
        if let Some(proof) = finding.proof {
            return node.prove(mover, self.learn(graph, proof));
        }
        finding.threats.iter().for_each(|&threat| _ = self.learn(graph, threat));
        (node.open, node.carrier) = (finding.must_play, node.carrier | finding.needed);
        if finding.live.is_empty() {
            self.check_loss(graph, mover, node);
        }
    }

    /// Returns the proof, cut down to what it needs.
    fn learn(&mut self, graph: &Graph<W>, proof: Proof<W>) -> Proof<W> {
        let Task { root, is_symmetric, memory, .. } = self.task;
        let (layout, owner) = (&self.scout.analysis.layout, proof.winner);
        let lasting = root.graph.stones[owner];
        let Some(pattern) = Pattern::of(layout, graph, proof, lasting) else { return proof };
        memory.add_win(owner, pattern);
        if *is_symmetric {
            let [stones, carrier] = [pattern.stones, pattern.carrier].map(|p| layout.turned(p));
            memory.add_win(owner, Pattern { stones, carrier, ..pattern });
        }
        let parts = pattern.parts(layout, owner, lasting).into_iter();
        for part in parts.filter(|part| part.carrier.len() >= SMALLEST_PART) {
            memory.add_part(owner, part, layout.inside);
        }
        pattern.proof(owner, graph.empty)
    }

    fn child(&self, place: &Place<W>, outlook: f32, listed: Listed) -> Child<W> {
        let (point, mover) = (listed.point(), place.mover);
        let (after, filled) = place.graph.after(mover, point);
        let key = Key::new(&after, !mover);
        let (numbers, carrier) = match (after.winner, self.task.memory.get(&key)) {
            (Some(winner), _) if winner == mover => (Numbers::LOST, Bits::NONE),
            (Some(_), _) => (Numbers::WON, Bits::NONE),
            (None, Some(node)) => (node.numbers, node.carrier),
            (None, None) => (Numbers::unseen(outlook, listed.doubt()), Bits::NONE),
        };
        Child { point, key, captured: filled.captured, numbers, carrier }
    }

    /// The child whose loss looks easiest to prove, and the next one's number.
    fn most_proving(&self, node: &Node<W>, children: &Children<W>) -> (usize, u64) {
        let crowding = if node.outlook < 0.0 { CROWDING_IN_A_LOSS } else { CROWDING_IN_A_WIN };
        let number = |child: &Child<W>| {
            let threads = if self.is_shared { self.task.memory.threads_in(&child.key) } else { 0 };
            u64::from(child.numbers.loss) * (1 + crowding * threads as u64)
        };
        let losses: ArrayVec<_, LISTED> = children.iter().map(number).zip(0..).collect();
        let best = losses.iter().min().map_or(0, |&(_, index)| index);
        let runner_up = losses.iter().filter(|&&(_, index)| index != best).min();
        (best, runner_up.map_or(u32::MAX.into(), |&(loss, _)| loss))
    }
}

/// The next best move, while the focus has room.
fn next_in_focus<const W: usize>(node: &Node<W>, children: &Children<W>) -> Option<Listed> {
    let room = (150 + FOCUS_PERCENT * node.moves_left().len()) / 100;
    let listed = node.moves.iter().filter(|listed| node.open.contains(listed.point()));
    listed.take(room).nth(children.len()).copied()
}
