//! The connections that H-search has found, and the OR rule that makes full ones from halves.

use arrayvec::ArrayVec;

use super::bits::{Bits, Point};

/// Of each pair of points. Small carriers are preferred, and leave little for larger ones to add.
const MOST_FULLS: usize = 16;
const USUAL_SEMIS: usize = 20;
/// Beyond the usual number, only those that bring a full connection nearer are kept.
const MOST_SEMIS: usize = 24;
/// The OR rule joins up to this many semi-connections, except between the edges.
const MOST_COMBINED: usize = 5;
/// Between the edges, where each one may narrow the must-play region.
const MOST_THREATS: usize = 32;
/// Connections wait in order of size; from this size on, they share a place.
const QUEUES: usize = 32;
const NO_PAIR: u32 = u32::MAX;

/// A connection that holds once its owner has played the key, which is part of the carrier.
#[derive(Clone, Copy, Debug)]
pub struct Semi<const W: usize> {
    pub carrier: Bits<W>,
    pub key: Point,
}

pub struct Pair<const W: usize> {
    pub ends: [Point; 2],
    pub fulls: ArrayVec<Bits<W>, MOST_FULLS>,
    semis: ArrayVec<Bits<W>, MOST_SEMIS>,
}

/// A connection that has not been chained to others yet.
#[derive(Clone, Copy)]
pub struct Fresh<const W: usize> {
    pair: u32,
    pub carrier: Bits<W>,
    /// `None` for a full connection.
    pub key: Option<u16>,
}

pub struct Links<const W: usize> {
    pub pairs: Vec<Pair<W>>,
    /// The semi-connections between the edges.
    pub threats: Vec<Semi<W>>,
    /// The smallest full connection between the edges.
    pub win: Option<Bits<W>>,
    /// One point for each group of stones, and the edges.
    pub groups: Bits<W>,
    points: usize,
    pair_at: Vec<u32>,
    queues: [Vec<Fresh<W>>; QUEUES],
    /// One bit for each queue that is not empty.
    waiting: u32,
}

impl<const W: usize> Links<W> {
    pub fn new(points: usize) -> Self {
        Links {
            pairs: Vec::new(),
            threats: Vec::new(),
            win: None,
            groups: Bits::NONE,
            points,
            pair_at: vec![NO_PAIR; points * points],
            queues: Default::default(),
            waiting: 0,
        }
    }

    pub fn clear(&mut self) {
        for Pair { ends: [a, b], .. } in &self.pairs {
            self.pair_at[a * self.points + b] = NO_PAIR;
        }
        self.pairs.clear();
        self.threats.clear();
        self.queues.iter_mut().for_each(Vec::clear);
        (self.win, self.groups, self.waiting) = (None, Bits::NONE, 0);
    }

    /// `a` is the lower point.
    pub fn fulls(&self, a: Point, b: Point) -> &[Bits<W>] {
        let pair = self.pairs.get(self.pair_at[a * self.points + b] as usize);
        pair.map_or(&[], |pair| &pair.fulls)
    }

    /// The smallest waiting connection that no better one has replaced, with its ends.
    pub fn next_fresh(&mut self) -> Option<([Point; 2], Fresh<W>)> {
        loop {
            let size = self.waiting.trailing_zeros() as usize;
            let Some(fresh) = self.queues.get_mut(size)?.pop() else {
                self.waiting &= self.waiting - 1;
                continue;
            };
            let pair = &self.pairs[fresh.pair as usize];
            let list = if fresh.key.is_some() { &pair.semis[..] } else { &pair.fulls[..] };
            if list.contains(&fresh.carrier) {
                return Some((pair.ends, fresh));
            }
        }
    }

    #[inline]
    pub fn add_full(&mut self, a: Point, b: Point, carrier: Bits<W>) {
        if self.are_edges(a, b) {
            return self.add_win(carrier);
        }
        let pair = self.pair(a, b);
        if !has_subset(&self.pairs[pair].fulls, carrier) {
            self.keep_full(pair, carrier);
        }
    }

    #[inline]
    pub fn add_semi(&mut self, a: Point, b: Point, semi: Semi<W>) {
        if self.are_edges(a, b) {
            return self.add_threat(semi);
        }
        let index = self.pair(a, b);
        let pair = &self.pairs[index];
        if !has_subset(&pair.fulls, semi.carrier) && !has_subset(&pair.semis, semi.carrier) {
            self.keep_semi(index, semi);
        }
    }

    #[inline]
    fn are_edges(&self, a: Point, b: Point) -> bool {
        a.min(b) == self.points - 2
    }

    #[inline]
    fn pair(&mut self, a: Point, b: Point) -> usize {
        let ends = [a.min(b), a.max(b)];
        let index = &mut self.pair_at[ends[0] * self.points + ends[1]];
        if *index == NO_PAIR {
            *index = self.pairs.len() as u32;
            self.pairs.push(Pair { ends, fulls: ArrayVec::new(), semis: ArrayVec::new() });
        }
        *index as usize
    }

    fn keep_full(&mut self, index: usize, carrier: Bits<W>) {
        let pair = &mut self.pairs[index];
        pair.fulls.retain(|full| !carrier.is_within(*full));
        if !pair.fulls.is_full() || drop_larger(&mut pair.fulls, carrier) {
            pair.fulls.push(carrier);
            pair.semis.retain(|semi| !carrier.is_within(*semi));
            self.enqueue(Fresh { pair: index as u32, carrier, key: None });
        }
    }

    fn keep_semi(&mut self, index: usize, Semi { carrier, key }: Semi<W>) {
        let pair = &mut self.pairs[index];
        let common = pair.semis.iter().fold(Bits([!0; W]), |common, &semi| common & semi);
        pair.semis.retain(|semi| !carrier.is_within(*semi));
        let room = if common.is_within(carrier) { USUAL_SEMIS } else { MOST_SEMIS };
        if pair.semis.len() >= room && !drop_larger(&mut pair.semis, carrier) {
            return;
        }
        pair.semis.push(carrier);
        let joins_groups = pair.ends.iter().all(|&end| self.groups.contains(end));
        if !common.meets(carrier) {
            let semis = pair.semis.clone();
            self.combine(index, &semis, carrier, carrier, MOST_COMBINED - 1);
        }
        if joins_groups {
            self.enqueue(Fresh { pair: index as u32, carrier, key: Some(key as u16) });
        }
    }

    /// The OR rule: semi-connections with no cell in common make a full one, since no intrusion
    /// breaks them all. Some next one must leave out the first of the cells still in `common`.
    fn combine(
        &mut self,
        index: usize,
        semis: &[Bits<W>],
        union: Bits<W>,
        common: Bits<W>,
        most_added: usize,
    ) {
        let Some(shared) = common.first() else { return self.keep_full(index, union) };
        let (mut useful, mut left) = (ArrayVec::<_, MOST_SEMIS>::new(), common);
        for &semi in semis {
            let helps = if most_added > 1 { !common.is_within(semi) } else { !common.meets(semi) };
            if helps && !has_subset(&self.pairs[index].fulls, union | semi) {
                useful.push(semi);
                left &= semi;
            }
        }
        // Each one that has been tried is left out of the later tries, so no set comes up twice.
        while let Some(place) = useful.iter().position(|semi| !semi.contains(shared))
            && left.is_empty()
        {
            let semi = useful.remove(place);
            if !has_subset(&self.pairs[index].fulls, union | semi) {
                self.combine(index, &useful, union | semi, common & semi, most_added - 1);
            }
        }
    }

    fn enqueue(&mut self, fresh: Fresh<W>) {
        let size = fresh.carrier.len().min(QUEUES - 1);
        self.queues[size].push(fresh);
        self.waiting |= 1 << size;
    }

    fn add_win(&mut self, carrier: Bits<W>) {
        if self.win.is_none_or(|known| carrier.len() < known.len()) {
            self.win = Some(carrier);
        }
    }

    fn add_threat(&mut self, semi: Semi<W>) {
        let mut common = Bits([!0; W]);
        for threat in &self.threats {
            if threat.carrier.is_within(semi.carrier) {
                return;
            }
            common &= threat.carrier;
        }
        self.threats.retain(|threat| !semi.carrier.is_within(threat.carrier));
        if self.threats.len() < MOST_THREATS || !common.is_within(semi.carrier) {
            self.threats.push(semi);
            if !common.meets(semi.carrier) {
                let carriers = self.threats.iter().map(|threat| threat.carrier);
                self.add_win(cover(carriers, Bits([!0; W])).1);
            }
        }
    }
}

/// The cells of `among` that all `carriers` hold, and a small union of carriers that shows it.
pub fn cover<const W: usize>(
    carriers: impl Iterator<Item = Bits<W>> + Clone,
    among: Bits<W>,
) -> (Bits<W>, Bits<W>) {
    let (mut common, mut union) = (among, Bits::NONE);
    let mut chosen = Vec::new();
    loop {
        let narrowing = carriers.clone().filter(|&carrier| !common.is_within(carrier));
        let Some(next) = narrowing.min_by_key(|&c| ((c - union).len(), (c & common).len())) else {
            break;
        };
        (common, union) = (common & next, union | next);
        chosen.push(next);
    }
    // An early choice may have been made needless by later ones.
    for index in (0..chosen.len()).rev() {
        let others = chosen[..index].iter().chain(&chosen[index + 1..]);
        if others.fold(among, |cells, &carrier| cells & carrier) == common {
            chosen.remove(index);
        }
    }
    (common, chosen.into_iter().fold(Bits::NONE, |cells, carrier| cells | carrier))
}

#[inline]
fn has_subset<const W: usize>(carriers: &[Bits<W>], of: Bits<W>) -> bool {
    carriers.iter().any(|carrier| carrier.is_within(of))
}

/// Makes room by dropping the largest carrier, if that is larger than the newcomer.
fn drop_larger<const W: usize, const N: usize>(
    carriers: &mut ArrayVec<Bits<W>, N>,
    newcomer: Bits<W>,
) -> bool {
    let largest = carriers.iter().map(|carrier| carrier.len()).zip(0..).max();
    let place = largest.filter(|&(size, _)| size > newcomer.len());
    place.map(|(_, place)| carriers.swap_remove(place)).is_some()
}
