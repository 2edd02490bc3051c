//! A proof cut down to the stones and cells that it needs, so that it can be known again elsewhere.

use kifune_core::Colour;

use super::bits::{Bits, Point};
use super::graph::Graph;
use super::hsearch::groups;
use super::layout::Layout;
use super::static_analysis::Proof;

/// A colour that has these stones, and can have these empty cells, joins the ends whoever moves
/// first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern<const W: usize> {
    /// Each is an edge, or one of the stones.
    pub ends: [u16; 2],
    pub stones: Bits<W>,
    pub carrier: Bits<W>,
}

/// An edge or a group of a pattern.
#[derive(Clone, Copy)]
struct Group<const W: usize> {
    point: Point,
    stones: Bits<W>,
    /// The cells of the carrier that it touches.
    touched: Bits<W>,
}

impl<const W: usize> Pattern<W> {
    /// The proof's key counts among the stones. Where either of two stones would do, one of `lasting`
    /// is kept. `None` if no empty cell is needed.
    pub fn of(
        layout: &Layout<W>,
        graph: &Graph<W>,
        proof: Proof<W>,
        lasting: Bits<W>,
    ) -> Option<Self> {
        let Proof { winner, carrier, key } = proof;
        let mut rest = graph.conceding(!winner, carrier);
        key.into_iter().for_each(|key| _ = rest.place(winner, key));
        let stones = rest.stones[winner];
        rest.fill_for(!winner);
        if rest.winner.is_some() {
            return None;
        }
        let whole = Pattern { ends: layout.edges.map(|e| e as u16), stones, carrier: rest.empty };
        let needed = |group: Group<W>| group.needed(layout, group.side(layout, winner), lasting);
        let stones = whole.groups(layout, winner).map(needed).fold(Bits::NONE, |all, s| all | s);
        Some(Pattern { stones, ..whole })
    }

    /// What a pattern between the edges proves, where at most one of its stones is still to be
    /// played.
    pub fn proof(self, winner: Colour, empty: Bits<W>) -> Proof<W> {
        let carrier = (self.stones | self.carrier) & empty;
        Proof { winner, carrier, key: (self.stones & empty).first() }
    }

    /// Cuts a pattern between the edges at each group through which all its chains go. Each part
    /// holds by itself, or the opponent would win there. None if there is no such group.
    pub fn parts(self, layout: &Layout<W>, owner: Colour, lasting: Bits<W>) -> Vec<Self> {
        let groups = Vec::from_iter(self.groups(layout, owner));
        let before = |cut: usize| Some((self.cut_off(layout, &groups, cut)?, cut));
        let mut cuts = Vec::from_iter((2..groups.len()).filter_map(before));
        if cuts.is_empty() {
            return Vec::new();
        }
        cuts.sort_by_key(|(cells, _)| cells.len());
        cuts.insert(0, (Bits::NONE, 0));
        cuts.push((self.carrier, 1));
        let part = |&[(passed, first), (reached, second)]: &[(Bits<W>, usize); 2]| {
            let mut part = Pattern { ends: [0; 2], stones: Bits::NONE, carrier: reached - passed };
            for (index, &group) in groups.iter().enumerate() {
                let group = Group { touched: group.touched & part.carrier, ..group };
                if let Some(end) = [first, second].iter().position(|&end| end == index) {
                    let (point, seeds) = group.anchor(layout, owner);
                    part.ends[end] = point as u16;
                    part.stones |= group.needed(layout, Some(seeds), lasting);
                } else if !group.touched.is_empty() {
                    part.stones |= group.stones;
                }
            }
            part
        };
        cuts.array_windows().map(part).collect()
    }

    /// The edges come first.
    fn groups(self, layout: &Layout<W>, owner: Colour) -> impl Iterator<Item = Group<W>> {
        groups(layout, self.stones, owner).map(move |(point, stones, around)| Group {
            point,
            stones,
            touched: around & self.carrier,
        })
    }

    /// The cells that the first edge reaches without the group `cut`, unless it reaches the second.
    fn cut_off(self, layout: &Layout<W>, groups: &[Group<W>], cut: usize) -> Option<Bits<W>> {
        let (mut reached, mut added) = (Bits::NONE, groups[0].touched);
        while !added.is_empty() {
            reached |= layout.group(self.carrier, added).0;
            let others = (2..groups.len()).filter(|&index| index != cut).map(|i| groups[i].touched);
            added =
                others.filter(|cells| cells.meets(reached)).fold(reached, |a, b| a | b) - reached;
        }
        (!reached.meets(groups[1].touched)).then_some(reached)
    }
}

impl<const W: usize> Group<W> {
    /// The cells along the edge, if this is one.
    fn side(self, layout: &Layout<W>, owner: Colour) -> Option<Bits<W>> {
        let edge = layout.edges.iter().position(|&edge| edge == self.point);
        edge.map(|index| layout.sides[owner][index])
    }

    /// The point that stands for the group as an end, and the cells from which its stones start:
    /// the edge, or else the stone that touches most.
    fn anchor(self, layout: &Layout<W>, owner: Colour) -> (Point, Bits<W>) {
        let touches = |&stone: &Point| (layout.neighbours[stone] & self.touched).len();
        match (self.side(layout, owner), self.stones.iter().max_by_key(touches)) {
            (None, Some(stone)) => (stone, Bits::of(stone)),
            (side, _) => (self.point, side.unwrap_or_default()),
        }
    }

    /// Stones enough to put each touched cell in touch with `seeds`, or without those, with every
    /// other.
    fn needed(self, layout: &Layout<W>, seeds: Option<Bits<W>>, lasting: Bits<W>) -> Bits<W> {
        let joins = |stones: Bits<W>| {
            let reaches = |seeds| self.touched.is_within(layout.group(stones, seeds).1 | seeds);
            let from_each = || self.touched.iter().all(|c| reaches(layout.neighbours[c].with(c)));
            seeds.map_or_else(from_each, reaches)
        };
        let in_turn = (self.stones - lasting).iter().chain((self.stones & lasting).iter());
        in_turn.fold(self.stones, |kept, stone| {
            if joins(kept.without(stone)) { kept.without(stone) } else { kept }
        })
    }
}

#[cfg(test)]
mod tests {
    use kifune_hex_rules::{Move, Position, Size};
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::knowledge::StaticAnalysis;

    /// By trying every move, with the opponent to move.
    fn holds(layout: &Layout<1>, owner: Colour, pattern: Pattern<1>) -> bool {
        let [from, to] =
            pattern.ends.map(|end| match usize::from(end).checked_sub(layout.edges[0]) {
                Some(edge) => layout.sides[owner][edge],
                None => Bits::of(end.into()),
            });
        let joins = |stones| layout.group(stones, from).0.meets(to);
        let Pattern { stones, carrier, .. } = pattern;
        let is_answered = |cut| {
            let left = carrier.without(cut);
            let after =
                |at| Pattern { stones: stones.with(at), carrier: left.without(at), ..pattern };
            left.iter().any(|at| holds(layout, owner, after(at)))
        };
        joins(stones) || joins(stones | carrier) && carrier.iter().all(is_answered)
    }

    #[test]
    fn a_pattern_and_each_of_its_parts_hold_with_their_own_stones_alone() {
        let (size, mut random) = (Size::new(7, 6).unwrap(), Pcg64Mcg::seed_from_u64(1));
        let (mut analysis, mut checked, mut spared) = (StaticAnalysis::<1>::new(size), [0, 0], 0);
        for _ in 0..30 {
            let mut position = Position::new(size, false);
            while position.winner().is_none() {
                let graph = Graph::new(&analysis.layout, position.board());
                if let Some(proof) = analysis.assess(&graph, position.to_move()).proof
                    && let (layout, owner) = (&analysis.layout, proof.winner)
                    && let Some(whole) = Pattern::of(layout, &graph, proof, Bits::NONE)
                {
                    spared += (graph.stones[owner] - whole.stones).len();
                    let all = [whole].into_iter().chain(whole.parts(layout, owner, Bits::NONE));
                    for pattern in all.filter(|pattern| pattern.carrier.len() <= 9) {
                        assert!(holds(layout, owner, pattern), "{pattern:?}\n{position}");
                        checked[usize::from(pattern != whole)] += 1;
                    }
                }
                let next: Move = *position.legal_moves().choose(&mut random).unwrap();
                position.play(next).unwrap();
            }
        }
        assert!(checked.iter().all(|&count| count > 200) && spared > 1000, "{checked:?} {spared}");
    }
}
