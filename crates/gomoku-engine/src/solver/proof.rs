use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, Position};

use super::Mode;
use super::replay::{holds, refitted};
use crate::tactics::is_foul;

/// A winning strategy: a move, and the answer to everything that the defender can then do.
///
/// Each move that stops the attacker's *threat* is listed as a *reply*, with a proof of its own.
/// Any other move loses to the threat itself, which is a five or a VCF. A move without a threat
/// is the winning five. Clones are cheap, and lines that meet again share their proof.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof(Arc<Branching>);

#[derive(PartialEq, Eq)]
struct Branching {
    attack: Point,
    threat: Option<Proof>,
    replies: Vec<(Point, Proof)>,
    plies: usize,
    mode: Mode,
}

/// One move of a proof, with its followers as indices into [`Proof::nodes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofNode {
    pub attack: Point,
    pub threat: Option<usize>,
    pub replies: Vec<(Point, usize)>,
}

impl Proof {
    /// Takes its word for it: only [`check`](super::check) tells whether the proof is sound.
    pub fn new(attack: Point, threat: Option<Proof>, replies: Vec<(Point, Proof)>) -> Proof {
        let followers = || threat.iter().chain(replies.iter().map(|(_, proof)| proof));
        let plies = followers().map(|proof| proof.plies() + 2).max().unwrap_or(1);
        let is_vcf = threat.as_ref().is_none_or(Proof::is_five)
            && followers().all(|proof| proof.mode() == Mode::Vcf);
        let mode = if is_vcf { Mode::Vcf } else { Mode::Vct };
        Proof(Arc::new(Branching { attack, threat, replies, plies, mode }))
    }

    pub(super) fn five(point: Point) -> Proof {
        Proof::new(point, None, Vec::new())
    }

    pub fn attack(&self) -> Point {
        self.0.attack
    }

    /// How the attacker wins if the defender passes.
    pub fn threat(&self) -> Option<&Proof> {
        self.0.threat.as_ref()
    }

    pub fn replies(&self) -> &[(Point, Proof)] {
        &self.0.replies
    }

    /// How the win goes on after any legal reply to [`Proof::attack`]. With it a person can try
    /// out every defence.
    pub fn answer(&self, reply: Point) -> Option<&Proof> {
        self.listed(reply).or(self.threat())
    }

    /// The longest that the defender can hold out, up to and including the five. A shorter proof
    /// may exist.
    pub fn plies(&self) -> usize {
        self.0.plies
    }

    /// [`Mode::Vcf`] if it has nothing but fours.
    pub fn mode(&self) -> Mode {
        self.0.mode
    }

    /// The stoutest defence. It starts with the attack, and ends in the five after
    /// [`Proof::plies`], or a ply sooner in Black's foul. `position` is the one that was solved.
    pub fn line(&self, position: &Position) -> Vec<Point> {
        self.line_on(&mut Board::new(position))
    }

    /// As [`Proof::line`], on a board that it leaves as it was.
    pub(crate) fn line_on(&self, board: &mut Board) -> Vec<Point> {
        let (start, mut line, mut proof) = (board.ply(), Vec::new(), self.clone());
        loop {
            line.push(proof.attack());
            board.make(proof.attack());
            let Some((reply, next)) = proof.longest_defence(board) else {
                // Taking the threat's own point would be a reply, were it not forbidden.
                line.extend(proof.threat().map(Proof::attack));
                (start..board.ply()).for_each(|_| board.undo());
                return line;
            };
            line.push(reply);
            board.make(reply);
            proof = next;
        }
    }

    /// The reply that holds out longest, and the win after it. `None` if the game ends with the
    /// attack, which is on `board`, or with the forbidden block of a four.
    fn longest_defence(&self, board: &mut Board) -> Option<(Point, Proof)> {
        let is_direct = |reply| !board.threat(reply, board.to_move()).is_forcing();
        let listed = self.replies().iter().max_by_key(|r| (r.1.plies(), is_direct(r.0))).cloned();
        let longest = listed.as_ref().map_or(1, |(_, next)| next.plies());
        // Now and then every way to stop the threat loses sooner than the threat does.
        let slower = self.threat().filter(|threat| threat.plies() > longest);
        slower.and_then(|threat| self.idle_reply(board, threat)).or(listed)
    }

    /// The move nearest the attack that leaves `threat` as it is.
    fn idle_reply(&self, board: &mut Board, threat: &Proof) -> Option<(Point, Proof)> {
        let (attack, defender) = (self.attack(), board.to_move());
        let mut points = Vec::from_iter(board.empty_points().iter());
        points.retain(|&point| self.listed(point).is_none() && !is_foul(board, point));
        points.sort_by_key(|p| p.x().abs_diff(attack.x()) + p.y().abs_diff(attack.y()));
        points.into_iter().find_map(|point| {
            let rest = |board: &mut Board| holds(board, threat).then(|| refitted(board, threat));
            let rest = board.with_stone(point, defender, rest)?;
            (rest.plies() == threat.plies()).then_some((point, rest))
        })
    }

    /// The whole proof as a list, with shared parts only once. The first node is the root.
    pub fn nodes(&self) -> Vec<ProofNode> {
        let (mut queue, mut indices) = (vec![self], HashMap::from([(self.identity(), 0)]));
        let mut nodes = Vec::new();
        while let Some(&proof) = queue.get(nodes.len()) {
            let mut index_of = |follower| {
                *indices.entry(Proof::identity(follower)).or_insert_with(|| {
                    queue.push(follower);
                    queue.len() - 1
                })
            };
            let threat = proof.threat().map(&mut index_of);
            let replies = proof.replies().iter().map(|(at, next)| (*at, index_of(next))).collect();
            nodes.push(ProofNode { attack: proof.attack(), threat, replies });
        }
        nodes
    }

    pub(super) fn listed(&self, reply: Point) -> Option<&Proof> {
        self.replies().iter().find(|(point, _)| *point == reply).map(|(_, proof)| proof)
    }

    pub(super) fn is_five(&self) -> bool {
        self.threat().is_none()
    }

    /// The same for clones, and for no other proof that is alive.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} of {} plies from {}", self.mode(), self.plies(), self.attack())
    }
}
