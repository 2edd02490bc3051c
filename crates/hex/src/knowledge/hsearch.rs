//! H-search: virtual connections, built up from adjacency.
//!
//! A *full* connection joins two points even if the opponent moves first, using only the empty
//! cells of its *carrier*; a *semi*-connection does so if its owner moves first. The AND rule chains
//! two full connections with disjoint carriers: through a group they make a full one, and through
//! an empty cell a semi-connection. The OR rule is in [`super::links`].
//!
//! Only connections that end in a group or an edge are derived. Between two empty cells, which are
//! most of the pairs, adjacency and bridges stand for all.

use kifune_core::Colour;

use super::bits::{Bits, Point};
use super::graph::Graph;
use super::layout::{Layout, Leg};
use super::links::{Links, Semi};
use super::pattern::Pattern;

/// Bounds the time that one search takes on the largest boards.
const MOST_CHAINED: usize = 5000;

/// What ends a search early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Either kind of connection between the edges: enough for the side to move.
    Semi,
    Full,
    Everything,
}

/// The connections at one point that have been chained so far.
#[derive(Clone, Default)]
struct Legs<const W: usize> {
    to_groups: Vec<Leg<W>>,
    to_cells: Vec<Leg<W>>,
    /// With their keys.
    semis_to_groups: Vec<(Leg<W>, Point)>,
}

pub struct HSearch<const W: usize> {
    pub links: Links<W>,
    legs: Vec<Legs<W>>,
    /// For each group, the cells that touch it, and so need no other connection to it.
    touching: Vec<Bits<W>>,
    /// The point that stands for each stone's group, and for any other point that point itself.
    leaders: Vec<Point>,
    /// A known semi-connection comes without the two full ones at its key, so it is chained itself.
    has_known: bool,
}

impl<const W: usize> HSearch<W> {
    pub fn new(layout: &Layout<W>) -> Self {
        let points = layout.points();
        HSearch {
            links: Links::new(points),
            legs: vec![Legs::default(); points],
            touching: vec![Bits::NONE; points],
            leaders: vec![0; points],
            has_known: false,
        }
    }

    /// For a game that is not over. It also starts from the `known` patterns, none of which may meet
    /// an opposing stone or lack two stones.
    pub fn run(
        &mut self,
        layout: &Layout<W>,
        graph: &Graph<W>,
        colour: Colour,
        goal: Goal,
        known: &[Pattern<W>],
    ) {
        self.links.clear();
        for legs in &mut self.legs {
            legs.to_groups.clear();
            legs.to_cells.clear();
            legs.semis_to_groups.clear();
        }
        self.touching.fill(Bits::NONE);
        self.leaders.iter_mut().zip(0..).for_each(|(leader, point)| *leader = point);
        for (group, stones, around) in groups(layout, graph.stones[colour], colour) {
            self.links.groups |= Bits::of(group);
            stones.each(|stone| self.leaders[stone] = group);
            self.touching[group] = around & graph.empty;
            for cell in self.touching[group].iter() {
                self.links.add_full(group, cell, Bits::NONE);
            }
        }
        known.iter().for_each(|&pattern| self.add_known(graph.empty, pattern));
        self.has_known = !known.is_empty();
        for _ in 0..MOST_CHAINED {
            let Some(([a, b], fresh)) = self.links.next_fresh() else { break };
            for (middle, end) in [(a, b), (b, a)] {
                let leg = Leg { points: fresh.carrier.with(end), end };
                match fresh.key {
                    // Chains along an edge are many, and crowd out better connections.
                    _ if layout.edges.contains(&middle) => {}
                    Some(key) => self.chain_semi(middle, leg, key.into()),
                    None if graph.empty.contains(middle) => {
                        self.chain_at_cell(&layout.steps[middle], graph.empty, middle, leg);
                    }
                    None => self.chain_at_group(middle, leg),
                }
            }
            let is_reached = match goal {
                Goal::Semi => self.links.win.is_some() || !self.links.threats.is_empty(),
                Goal::Full => self.links.win.is_some(),
                Goal::Everything => false,
            };
            if is_reached {
                break;
            }
        }
    }

    /// The semi-connections from a group to the other groups and the edges, with their keys.
    pub fn semis_from(&self, group: Point) -> &[(Leg<W>, Point)] {
        &self.legs[group].semis_to_groups
    }

    /// A missing stone is the key, unless it is an end.
    fn add_known(&mut self, empty: Bits<W>, pattern: Pattern<W>) {
        let [a, b] = pattern.ends.map(|end| self.leaders[usize::from(end)]);
        let carrier = ((pattern.stones | pattern.carrier) & empty).without(a).without(b);
        match (pattern.stones & carrier).first() {
            _ if a == b => {}
            Some(key) => self.links.add_semi(a, b, Semi { carrier, key }),
            None => self.links.add_full(a, b, carrier),
        }
    }

    /// `leg` leads from an empty cell, which becomes the key, to a group.
    fn chain_at_cell(&mut self, steps: &[Leg<W>], empty: Bits<W>, key: Point, leg: Leg<W>) {
        let mut add = |other: &Leg<W>| {
            let semi = Semi { carrier: joined(leg, *other).with(key), key };
            self.links.add_semi(leg.end, other.end, semi);
        };
        let (free, touching) = (empty - leg.points, self.touching[leg.end]);
        let is_new = |step: &&Leg<W>| step.points.is_within(free) && !touching.contains(step.end);
        steps.iter().filter(is_new).for_each(&mut add);
        let to_groups = &mut self.legs[key].to_groups;
        to_groups.iter().filter(|other| !other.points.meets(leg.points)).for_each(add);
        to_groups.push(leg);
    }

    fn chain_at_group(&mut self, group: Point, leg: Leg<W>) {
        let Legs { to_groups, to_cells, semis_to_groups } = &mut self.legs[group];
        let is_apart = |other: &&Leg<W>| !other.points.meets(leg.points);
        for &other in to_groups.iter().filter(is_apart) {
            self.links.add_full(leg.end, other.end, joined(leg, other));
        }
        let ends_in_group = self.links.groups.contains(leg.end);
        if self.has_known || !ends_in_group {
            for &(other, key) in semis_to_groups.iter().filter(|(other, _)| is_apart(&other)) {
                self.links.add_semi(leg.end, other.end, Semi { carrier: joined(leg, other), key });
            }
        }
        if ends_in_group {
            for &other in to_cells.iter().filter(is_apart) {
                self.links.add_full(leg.end, other.end, joined(leg, other));
            }
            to_groups.push(leg);
        } else {
            to_cells.push(leg);
        }
    }

    /// Carries a semi-connection between groups on to empty cells. The AND rule alone would need
    /// the connection from its key to each of those.
    fn chain_semi(&mut self, group: Point, leg: Leg<W>, key: Point) {
        let Legs { to_groups, to_cells, semis_to_groups } = &mut self.legs[group];
        let to_groups = if self.has_known { &to_groups[..] } else { &[] };
        for &other in
            to_cells.iter().chain(to_groups).filter(|other| !other.points.meets(leg.points))
        {
            self.links.add_semi(leg.end, other.end, Semi { carrier: joined(leg, other), key });
        }
        semis_to_groups.push((leg, key));
    }
}

/// The carrier from one far end to the other.
#[inline]
fn joined<const W: usize>(first: Leg<W>, second: Leg<W>) -> Bits<W> {
    (first.points | second.points).without(first.end).without(second.end)
}

/// For each group: the point that stands for it, its stones, and the cells that touch it. The
/// edges come first, and own the stones that touch them.
pub fn groups<const W: usize>(
    layout: &Layout<W>,
    stones: Bits<W>,
    colour: Colour,
) -> impl Iterator<Item = (Point, Bits<W>, Bits<W>)> {
    let mut left = stones;
    let mut edges = layout.edges.into_iter().zip(layout.sides[colour]);
    std::iter::from_fn(move || {
        let (point, seeds) = edges.next().or_else(|| left.first().map(|p| (p, Bits::of(p))))?;
        let (stones, around) = layout.group(left, seeds);
        left -= stones;
        Some((point, stones, around | seeds))
    })
}
