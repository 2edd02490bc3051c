//! A position's likeliest moves, which the hash table keeps: half of all nodes are opened again.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kifune_gomoku::Point;

use crate::network::Rated;

/// What fits in a cache line beside the key.
pub const LENGTH: usize = 14;
/// Moves that are rated this far below the best are not worth sorting.
const REACH: i32 = 5 * 256;
const POINT_BITS: u32 = Point::SLOTS.ilog2();

/// The key XOR all moves, over the count and the threat; then the moves. A line torn by two writers
/// matches no key.
pub type Line = [AtomicU64; 1 + LENGTH / 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortlist {
    /// Each logit over its point, so that no two are equal.
    moves: [i32; LENGTH],
    count: u8,
    /// If the opponent threatens to win, the plies in which it does; else 0.
    threat_plies: u8,
}

impl Shortlist {
    /// Drops what is not to be on a list.
    pub fn select(rated: &mut Vec<Rated>) {
        let floor = rated.iter().map(|entry| entry.logit).max().unwrap_or(0) - REACH;
        let mut kept = 0;
        for i in 0..rated.len() {
            rated[kept] = rated[i];
            kept += usize::from(rated[i].logit >= floor);
        }
        if kept > LENGTH {
            rated[..kept].select_nth_unstable_by_key(LENGTH, |&entry| -packed(entry));
        }
        rated.truncate(kept.min(LENGTH));
    }

    /// `selected` is what [`Shortlist::select`] has left.
    pub fn new(selected: &[Rated], threat_plies: Option<usize>) -> Shortlist {
        let (count, threat_plies) = (selected.len() as u8, threat_plies.unwrap_or(0) as u8);
        let mut list = Shortlist { moves: [0; LENGTH], count, threat_plies };
        list.moves.iter_mut().zip(selected).for_each(|(word, &entry)| *word = packed(entry));
        list
    }

    /// In no particular order.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Rated> {
        self.moves[..self.count.into()].iter().map(|&packed| Rated {
            point: Point::from_index(packed as usize % Point::SLOTS),
            logit: packed >> POINT_BITS,
        })
    }

    #[inline]
    pub fn threat_plies(&self) -> Option<usize> {
        (self.threat_plies > 0).then_some(self.threat_plies.into())
    }

    #[inline]
    pub fn load([first, rest @ ..]: &Line, key: u64) -> Option<Shortlist> {
        let first = first.load(Relaxed);
        let words: [u64; LENGTH / 2] = std::array::from_fn(|i| rest[i].load(Relaxed));
        let (count, threat_plies) = (first as u8 & 15, first as u8 >> 4);
        (first >> 8 == check(key, &words)).then(|| Shortlist {
            moves: bytemuck::cast(words),
            count,
            threat_plies,
        })
    }

    #[inline]
    pub fn store(&self, [first, rest @ ..]: &Line, key: u64) {
        let words: [u64; LENGTH / 2] = bytemuck::cast(self.moves);
        rest.iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
        first.store(
            check(key, &words) << 8 | u64::from(self.threat_plies << 4 | self.count),
            Relaxed,
        );
    }
}

#[inline]
fn packed(Rated { point, logit }: Rated) -> i32 {
    logit.clamp(i16::MIN.into(), i16::MAX.into()) << POINT_BITS | point.index() as i32
}

/// The top of a key chose the line, so that is the part to lose.
#[inline]
fn check(key: u64, words: &[u64]) -> u64 {
    words.iter().fold(key, |check, word| check ^ word ^ word >> 56) % (1 << 56)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn a_stored_list_holds_the_top_of_the_sorted_moves() {
        let mut random = Pcg64Mcg::seed_from_u64(0);
        for count in 0..80 {
            let rate = |i| Rated {
                point: Point::from_index(6 * i),
                logit: random.random_range(-2_000..2_000),
            };
            let mut rated: Vec<Rated> = (0..count).map(rate).collect();
            let rank = |entry: &Rated| std::cmp::Reverse((entry.logit, entry.point.index()));
            let mut expected = rated.clone();
            expected.sort_by_key(rank);
            let floor = expected.first().map_or(0, |best| best.logit - REACH);
            expected.retain(|entry| entry.logit >= floor);
            expected.truncate(LENGTH);

            let (line, key) = (Line::default(), random.random());
            Shortlist::select(&mut rated);
            Shortlist::new(&rated, Some(6)).store(&line, key);
            let list = Shortlist::load(&line, key).unwrap();
            let mut found: Vec<Rated> = list.moves().collect();
            found.sort_by_key(rank);
            assert_eq!((found, list.threat_plies()), (expected, Some(6)));

            assert_eq!(Shortlist::load(&line, key ^ 1), None);
            line[1 + count % 7].fetch_xor(1 << (count % 64), Relaxed);
            assert_eq!(Shortlist::load(&line, key), None);
        }
    }
}
