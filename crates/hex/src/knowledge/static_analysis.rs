//! All that is known of a position without search: a winner, or the moves worth trying.

use kifune_core::Colour;
use kifune_hex_rules::Size;

use super::bits::{Bits, Point};
use super::circuit::Circuit;
use super::graph::Graph;
use super::hsearch::{Goal, HSearch};
use super::layout::Layout;
use super::links::cover;
use super::pattern::Pattern;

/// A win that holds even if the loser is given every empty cell outside the carrier.
#[derive(Clone, Copy, Debug)]
pub struct Proof<const W: usize> {
    pub winner: Colour,
    pub carrier: Bits<W>,
    /// The winning move, if the winner is to move and needs one.
    pub key: Option<Point>,
}

#[derive(Default)]
pub struct Finding<const W: usize> {
    pub proof: Option<Proof<W>>,
    /// Whether the opponent would win by moving first.
    pub is_threatened: bool,
    /// Every move outside these cells loses.
    pub must_play: Bits<W>,
    /// The threats that show it, and the cells that they need.
    pub threats: Vec<Proof<W>>,
    pub needed: Bits<W>,
    /// The must-play cells that no answer kills. Any other move is no better than a pass.
    pub live: Bits<W>,
    /// With their scores, best first. If any move wins, one of these does.
    pub moves: Vec<(Point, f32)>,
    /// Cells left out of `moves`, each with a move that is at least as good.
    pub dominated: Vec<(Point, Point)>,
}

impl<const W: usize> Finding<W> {
    /// Before any H-search. Only the cells of `open` are considered; the caller has refuted the others.
    pub fn new(graph: &Graph<W>, mover: Colour, open: Bits<W>) -> Self {
        Finding {
            proof: graph.winner.map(|winner| Proof { winner, carrier: Bits::NONE, key: None }),
            must_play: open,
            live: open.iter().filter(|&point| graph.killers(!mover, point).is_empty()).collect(),
            ..Finding::default()
        }
    }
}

pub struct StaticAnalysis<const W: usize> {
    pub layout: Layout<W>,
    theirs: HSearch<W>,
    ours: HSearch<W>,
    circuit: Circuit,
}

impl<const W: usize> StaticAnalysis<W> {
    pub fn new(size: Size) -> Self {
        let layout = Layout::new(size);
        let (theirs, ours) = (HSearch::new(&layout), HSearch::new(&layout));
        StaticAnalysis { layout, theirs, ours, circuit: Circuit::default() }
    }

    pub fn assess(&mut self, graph: &Graph<W>, mover: Colour) -> Finding<W> {
        let mut finding = Finding::new(graph, mover, graph.empty);
        if graph.winner.is_none() {
            self.find_threats(graph, mover, &[], &mut finding);
        }
        if finding.proof.is_none() && finding.live.is_empty() {
            let carrier = with_killers(graph, !mover, finding.must_play, finding.needed);
            finding.proof = Some(Proof { winner: !mover, carrier, key: None });
        }
        // The mover needs only a semi-connection.
        finding.proof = finding.proof.or_else(|| self.connect(graph, mover, &[]));
        if finding.proof.is_none() {
            let currents = self.currents(graph, true);
            finding.moves = finding.live.iter().map(|point| (point, currents[point])).collect();
            finding.dominated = drop_dominated(graph, mover, &mut finding.moves, usize::MAX);
        }
        finding
    }

    /// The opponent's connections end the game, or say where the mover must play.
    pub fn find_threats(
        &mut self,
        graph: &Graph<W>,
        mover: Colour,
        known: &[Pattern<W>],
        finding: &mut Finding<W>,
    ) {
        self.theirs.run(&self.layout, graph, !mover, Goal::Full, known);
        let (links, winner) = (&self.theirs.links, !mover);
        if let Some(carrier) = links.win {
            finding.proof = Some(Proof { winner, carrier, key: None });
            return;
        }
        finding.is_threatened = !links.threats.is_empty();
        let carriers = links.threats.iter().map(|semi| semi.carrier);
        (finding.must_play, finding.needed) = cover(carriers, finding.must_play);
        let used = links.threats.iter().filter(|semi| semi.carrier.is_within(finding.needed));
        finding.threats =
            used.map(|semi| Proof { winner, carrier: semi.carrier, key: Some(semi.key) }).collect();
        finding.live &= finding.must_play;
    }

    /// A win by connections alone, for a colour that is to move in a game that is not over.
    pub fn connect(
        &mut self,
        graph: &Graph<W>,
        winner: Colour,
        known: &[Pattern<W>],
    ) -> Option<Proof<W>> {
        self.ours.run(&self.layout, graph, winner, Goal::Semi, known);
        let links = &self.ours.links;
        let semis = links.threats.iter().map(|semi| (semi.carrier, Some(semi.key)));
        let wins = semis.chain(links.win.map(|carrier| (carrier, None)));
        let (carrier, key) = wins.min_by_key(|(carrier, _)| carrier.len())?;
        Some(Proof { winner, carrier, key })
    }

    /// Each point's share of the current, after `find_threats`. The mover's counts too if
    /// `with_ours`, which needs `connect`.
    pub fn currents(&mut self, graph: &Graph<W>, with_ours: bool) -> Vec<f32> {
        let mut scores = vec![0.0; self.layout.points()];
        for search in with_ours.then_some(&self.ours).into_iter().chain([&self.theirs]) {
            self.circuit.add_currents(&self.layout, graph.empty, &search.links, &mut scores);
        }
        scores
    }
}

/// Sorts the moves, and drops those that one of the best `most` dominates. That one takes over the
/// higher score. It returns the pairs, the worse move first.
pub fn drop_dominated<const W: usize>(
    graph: &Graph<W>,
    mover: Colour,
    moves: &mut Vec<(Point, f32)>,
    most: usize,
) -> Vec<(Point, Point)> {
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut kept: Bits<W> = moves.iter().map(|&(point, _)| point).collect();
    let mut dominated = Vec::new();
    for index in 0..most.min(moves.len()) {
        let point = moves[index].0;
        if kept.contains(point) {
            let gained = graph.gained_by(mover, point) & kept;
            let earlier = moves[..index].iter().filter(|(worse, _)| gained.contains(*worse));
            moves[index].1 = earlier.fold(moves[index].1, |best, &(_, score)| best.max(score));
            dominated.extend(gained.iter().map(|worse| (worse, point)));
            kept -= gained;
        }
    }
    moves.retain(|&(point, _)| kept.contains(point));
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    dominated
}

/// Completes a carrier with the loser's `vulnerable` moves, and the answers that kill them.
pub fn with_killers<const W: usize>(
    graph: &Graph<W>,
    winner: Colour,
    vulnerable: Bits<W>,
    carrier: Bits<W>,
) -> Bits<W> {
    vulnerable.iter().fold(carrier | vulnerable, |carrier, point| {
        let killers = graph.killers(winner, point);
        killers.first().filter(|_| !killers.meets(carrier)).map_or(carrier, |k| carrier.with(k))
    })
}
