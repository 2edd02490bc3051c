//! The hash table that all threads share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kifune_core::Score;
use kifune_gomoku::Point;

use super::depth::Depth;
use super::shortlist;
use crate::network::Estimate;
use crate::pages::LargePages;
use crate::prefetch::prefetch;

const CACHE_LINE: usize = 64;
const WAYS: usize = CACHE_LINE / size_of::<Slot>();
const NO_POINT: u64 = Point::SLOTS as u64 - 1;
const MAX_DEPTH: i32 = (1 << 14) - 1;
const AGES: u64 = 1 << 6;
/// An eighth of the table holds shortlists, up to this many: more would fall out of the cache.
const MOST_SHORTLISTS: usize = 1 << 16;

/// The bits of a key that a slot keeps. The others chose its bucket.
const CHECK_BITS: u32 = 48;

/// The evaluation's spread over the key XOR the data, and the data. A slot torn by two writers then
/// matches no key.
type Slot = [AtomicU64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Point>,
    /// The network's own opinion.
    pub eval: Estimate,
    /// Whether that opinion comes from its closer look.
    pub is_revalued: bool,
}

pub struct Table {
    /// Has room for a spare bucket, so that each can start on a cache line.
    words: LargePages<AtomicU64>,
    buckets: usize,
    /// The cache lines after the buckets.
    shortlists: usize,
    age: u64,
}

impl Table {
    /// `None` if the memory is not to be had.
    pub fn new(bytes: usize) -> Option<Table> {
        let lines = (bytes / CACHE_LINE).max(2);
        let shortlists = (lines / 8).clamp(1, MOST_SHORTLISTS);
        let words = LargePages::new((lines + 1) * 2 * WAYS)?;
        Some(Table { words, buckets: lines - shortlists, shortlists, age: 0 })
    }

    pub fn clear(&mut self) {
        self.words.wipe();
        self.age = 0;
    }

    pub fn expect_full_use(&mut self) {
        self.words.expect_full_use();
    }

    /// Makes what is stored so far the first to be replaced.
    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Starts loading the bucket of `key`, so that it arrives while the move is being made.
    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.bucket(key)[0]);
    }

    /// Proven scores are counted from the root, which is `ply` moves back.
    #[inline]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = unpack(self.find(key)?.1);
        Some(Entry { score: further(entry.score, ply as i32), ..entry })
    }

    #[inline]
    pub(super) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        entry.score = further(entry.score, -(ply as i32));
        let slot = if let Some((slot, words)) = self.find(key) {
            let old = unpack(words);
            if !entry.outranks(&old, words[1] % AGES == self.age) {
                return;
            }
            entry.best = entry.best.or(old.best);
            slot
        } else {
            let worth = |slot: &&Slot| {
                let data = slot[1].load(Relaxed);
                let staleness = (self.age + AGES - data % AGES) % AGES;
                let depth = unpack([0, data]).depth - Depth::plies(4 * staleness as u32);
                if data == 0 { i32::MIN } else { depth.0 }
            };
            self.bucket(key).iter().min_by_key(worth).expect("a bucket has slots")
        };
        let data = pack(&entry) | self.age;
        let spread = u64::from(u16::from_le_bytes([entry.eval.fall, entry.eval.rise]));
        slot[0].store(spread << CHECK_BITS | check(key, data), Relaxed);
        slot[1].store(data, Relaxed);
    }

    #[inline]
    fn find(&self, key: u64) -> Option<(&Slot, [u64; 2])> {
        self.bucket(key).iter().find_map(|slot| {
            let words = [slot[0].load(Relaxed), slot[1].load(Relaxed)];
            (words[0] % (1 << CHECK_BITS) == check(key, words[1])).then_some((slot, words))
        })
    }

    #[inline]
    pub(super) fn shortlist(&self, key: u64) -> &shortlist::Line {
        self.line(self.buckets + share(key, self.shortlists))
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot] {
        self.line(share(key, self.buckets)).as_chunks().0
    }

    #[inline]
    fn line(&self, index: usize) -> &[AtomicU64; 2 * WAYS] {
        let padding = self.words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        self.words[padding + index * 2 * WAYS..].first_chunk().expect("the line is in the table")
    }
}

/// Below `count`, by the top of `key`.
#[inline]
fn share(key: u64, count: usize) -> usize {
    ((u128::from(key) * count as u128) >> 64) as usize
}

impl Entry {
    /// A proof holds at any depth.
    #[inline]
    pub fn is_proof(&self) -> bool {
        (self.score.is_win() && self.bound != Bound::Upper)
            || (self.score.is_loss() && self.bound != Bound::Lower)
    }

    #[inline]
    pub fn proves_win(&self) -> bool {
        self.score.is_win() && self.is_proof()
    }

    /// Whether this settles a search of `depth` between `alpha` and `beta`.
    #[inline]
    pub fn settles(&self, alpha: Score, beta: Score, depth: Depth) -> bool {
        let is_outside = match self.bound {
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
            Bound::Exact => true,
        };
        is_outside && (self.depth >= depth || self.is_proof())
    }

    #[inline]
    fn outranks(&self, old: &Entry, is_same_search: bool) -> bool {
        if self.is_proof() || old.is_proof() {
            return self.is_proof();
        }
        let tolerance = Depth::plies(if is_same_search { 2 } else { 5 });
        self.depth + tolerance > old.depth && (self.depth > Depth::ZERO || old.depth == Depth::ZERO)
    }
}

/// The same proven result, `plies` further away.
#[inline]
fn further(score: Score, plies: i32) -> Score {
    if score.is_proven() { score - score.0.signum() * plies } else { score }
}

#[inline]
fn check(key: u64, data: u64) -> u64 {
    (key ^ data ^ data >> CHECK_BITS) % (1 << CHECK_BITS)
}

/// Leaves the low six bits for the age.
#[inline]
fn pack(entry: &Entry) -> u64 {
    let best = entry.best.map_or(NO_POINT, |point| point.index() as u64);
    let depth = entry.depth.0.clamp(0, MAX_DEPTH) as u64;
    let [score, eval] = [entry.score, entry.eval.score].map(|score| u64::from(score.0 as u16));
    let flags = (entry.bound as u64) << 1 | u64::from(entry.is_revalued);
    score << 48 | eval << 32 | depth << 18 | best << 9 | flags << 6
}

#[inline]
fn unpack([first, data]: [u64; 2]) -> Entry {
    let [.., fall, rise] = first.to_le_bytes();
    let best = data >> 9 & NO_POINT;
    Entry {
        score: Score(i32::from((data >> 48) as i16)),
        eval: Estimate { score: Score(i32::from((data >> 32) as i16)), fall, rise },
        depth: Depth((data >> 18) as i32 & MAX_DEPTH),
        best: (best != NO_POINT).then(|| Point::from_index(best as usize)),
        is_revalued: data >> 6 & 1 == 1,
        bound: match data >> 7 & 3 {
            0 => Bound::Lower,
            1 => Bound::Upper,
            _ => Bound::Exact,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_of_up_to_256_mb_are_claimed_at_once() {
        for (megabytes, expected) in [(256, true), (257, false)] {
            assert_eq!(Table::new(megabytes << 20).unwrap().words.expect_full_use(), expected);
        }
    }

    fn entry(score: Score, bound: Bound, plies: u32) -> Entry {
        Entry {
            score,
            bound,
            depth: Depth::plies(plies),
            best: Point::new(21, 21),
            eval: Estimate { score: Score(-77), fall: 3, rise: 250 },
            is_revalued: plies > 0,
        }
    }

    #[test]
    fn a_proof_keeps_its_distance_from_the_position() {
        let table = Table::new(4096).unwrap();
        table.store(42, 3, entry(Score::loss_in(9), Bound::Upper, 120));
        assert_eq!(table.probe(42, 5), Some(entry(Score::loss_in(11), Bound::Upper, 120)));
        assert_eq!(table.probe(43, 5), None);
    }

    #[test]
    fn an_estimate_never_replaces_a_proof() {
        let table = Table::new(0).unwrap();
        let proof = entry(Score::win_in(5), Bound::Lower, 0);
        table.store(42, 0, proof);
        table.store(42, 0, entry(Score(10), Bound::Exact, 30));
        assert_eq!(table.probe(42, 0), Some(proof));
    }
}
