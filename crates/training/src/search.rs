//! The search of one position by a network that the caller runs, within the limits of a move.

use std::time::{Duration, Instant};

use kifune_alphazero::search::{Batched, Edge, Game, ROOT, Tree};
use kifune_core::{Limits, StopFlag};
use kifune_envs::Shape;
use kifune_gomoku_engine::TimeManager;

use crate::network::{Answers, Encode, Error, Inputs, Network, Positions};

/// The tree counts visits in 32 bits.
const MOST_VISITS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// `nodes` counts descents from the root, and `depth` means nothing.
    pub limits: Limits,
    /// The most positions that the network is given at once.
    pub batch: usize,
    /// The search ends once its tree may have this size.
    pub memory_bytes: usize,
}

/// Who searches, and what may end it early.
pub struct Searcher<'a> {
    pub network: &'a mut dyn Network,
    pub request: Request,
    pub stop: &'a StopFlag,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found<M> {
    /// Best first; never empty.
    pub candidates: Vec<Candidate<M>>,
    /// The mover's.
    pub win_rate: f32,
    pub is_proven: bool,
    pub visits: u64,
    pub evaluations: u64,
    pub elapsed: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate<M> {
    /// The move, and the play expected after it.
    pub line: Vec<M>,
    pub visits: u32,
    /// The mover's, if the move has had a visit.
    pub win_rate: Option<f32>,
}

impl<M> Found<M> {
    /// For a move after which the opponent may take either side: the nearest to level is the best.
    pub(crate) fn levelled(mut self) -> Found<M> {
        let gap = |c: &Candidate<M>| c.win_rate.map_or(1.0, |rate| (rate - 0.5).abs());
        self.candidates.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let rate = self.candidates[0].win_rate.unwrap_or(0.5);
        Found { win_rate: rate.min(1.0 - rate), is_proven: false, ..self }
    }
}

impl Searcher<'_> {
    /// The root of `game` must have a move. A search that `surveys` visits all its moves alike.
    pub(crate) fn run<G: Game + Encode, M>(
        &mut self,
        game: &mut G,
        (shape, empty_points): (Shape, usize),
        surveys: bool,
        as_move: fn(G::Move) -> M,
    ) -> Result<Found<M>, Error> {
        let (Request { limits, batch, memory_bytes }, start) = (self.request, Instant::now());
        let time = TimeManager::new(&limits, empty_points).map(|time| time.optimum);
        let most_visits = limits.nodes.unwrap_or(MOST_VISITS).min(MOST_VISITS) as usize;
        let most_nodes = memory_bytes / Tree::<G::Move>::node_bytes(shape.area());
        let mut planes = Vec::new();
        add_planes(&mut planes, shape, game);
        let (root, mut evaluations) = (self.evaluate(shape, planes)?, 1);
        let mut search = Batched::new(game, root.get(0), surveys);
        let is_forced = search.tree().node(ROOT).edges().len() == 1 && limits.nodes.is_none();
        let mut last_round = start.elapsed();
        while search.descents() < most_visits
            && search.tree().node_count() < most_nodes
            && !search.is_settled()
            && !(is_forced && search.descents() > 0)
            && !self.stop.is_stopped()
            && time.is_none_or(|time| start.elapsed() + 2 * last_round < time)
        {
            // Rounds at most double. So the last one tells whether there is time for the next, and
            // a young tree is not spread thin.
            let (began, done) = (Instant::now(), search.descents());
            let (most, mut planes) = (batch.min(done + 1).min(most_visits - done), Vec::new());
            search.gather(game, most, |leaf| add_planes(&mut planes, shape, leaf));
            let count = planes.len() / shape.observation_len();
            if count == 0 {
                self.network.poll()?;
                continue;
            }
            let answers = self.evaluate(shape, planes)?;
            search.answer(game, (0..count).map(|index| answers.get(index)));
            // A round that was cut short says little of a full one.
            last_round =
                began.elapsed().max(if count < most { last_round } else { Duration::ZERO });
            evaluations += count as u64;
        }
        let (tree, root) = (search.tree(), search.tree().node(ROOT));
        let candidates =
            Vec::from_iter(tree.ranked(root).into_iter().map(|e| candidate(tree, e, as_move)));
        Ok(Found {
            win_rate: candidates[0].win_rate.unwrap_or(root.win_rate()),
            candidates,
            is_proven: root.is_won.is_some(),
            visits: search.descents() as u64,
            evaluations,
            elapsed: start.elapsed(),
        })
    }

    fn evaluate(&mut self, shape: Shape, planes: Vec<f32>) -> Result<Answers, Error> {
        let count = planes.len() / shape.observation_len();
        self.network.evaluate(Positions { shape, count, inputs: Inputs::Planes(planes) })
    }
}

fn add_planes(planes: &mut Vec<f32>, shape: Shape, position: &impl Encode) {
    let start = planes.len();
    planes.resize(start + shape.observation_len(), 0.0);
    position.view().write_planes(&mut planes[start..]);
}

fn candidate<A: Copy + PartialEq, M>(
    tree: &Tree<A>,
    edge: &Edge<A>,
    as_move: fn(A) -> M,
) -> Candidate<M> {
    let reply = |edge: &&Edge<A>| {
        let best = tree.ranked(tree.child(edge)?).into_iter().next();
        best.filter(|edge| tree.child(edge).is_some())
    };
    Candidate {
        line: std::iter::successors(Some(edge), reply).map(|edge| as_move(edge.action)).collect(),
        visits: tree.child(edge).map_or(0, |child| child.visits),
        win_rate: tree.child(edge).map(|child| 1.0 - child.win_rate()),
    }
}
