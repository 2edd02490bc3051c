//! Proven patterns, and the search for those that a position holds.
//!
//! They are stored sideways: for each cell, one bit for each pattern that needs it. So a position is
//! compared with hundreds of patterns at once.

use std::array;
use std::collections::VecDeque;

use crate::knowledge::{Bits, Pattern};

const WORDS: usize = 8;
const BLOCK: usize = 64 * WORDS;

/// One bit for each pattern of a block.
type Marks = Bits<WORDS>;

struct Block<const W: usize> {
    patterns: Vec<Pattern<W>>,
    /// By cell, the patterns that have a stone there, and those that need it at all.
    stones: Vec<Marks>,
    cells: Vec<Marks>,
    /// The cells at which those have any mark.
    any_stones: Bits<W>,
    any_cells: Bits<W>,
}

/// When it is full, the oldest block makes way.
pub struct Library<const W: usize> {
    blocks: VecDeque<Block<W>>,
    most_blocks: usize,
    cells: usize,
    count: u64,
}

impl<const W: usize> Library<W> {
    pub fn new(cells: usize, most_patterns: usize, most_bytes: u64) -> Self {
        let block_bytes = BLOCK * size_of::<Pattern<W>>() + 2 * cells * size_of::<Marks>();
        let most_blocks = (most_bytes / block_bytes as u64).min((most_patterns / BLOCK) as u64);
        Library {
            blocks: VecDeque::new(),
            most_blocks: most_blocks.max(1) as usize,
            cells,
            count: 0,
        }
    }

    /// The patterns that were ever added.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn add(&mut self, pattern: Pattern<W>) {
        if self.count.is_multiple_of(BLOCK as u64) {
            if self.blocks.len() == self.most_blocks {
                self.blocks.pop_front();
            }
            self.blocks.push_back(Block::new(self.cells));
        }
        self.blocks.back_mut().expect("the first pattern starts a block").add(pattern);
        self.count += 1;
    }

    /// The patterns that meet no `hostile` stone, and have at most one stone on an `empty` cell. The
    /// first `seen` that were ever added are passed over.
    pub fn fitting(&self, hostile: Bits<W>, empty: Bits<W>, seen: u64) -> Vec<Pattern<W>> {
        let (mut found, mut unseen) = (Vec::new(), self.count - seen);
        for block in self.blocks.iter().rev() {
            if unseen == 0 {
                break;
            }
            let count = block.patterns.len();
            let fresh = unseen.min(count as u64);
            unseen -= fresh;
            let among = first(count) - first(count - fresh as usize);
            block.fitting(among, hostile, empty).each(|index| found.push(block.patterns[index]));
        }
        found
    }
}

fn first(count: usize) -> Marks {
    let word = |word: usize| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32);
    Bits(array::from_fn(word))
}

impl<const W: usize> Block<W> {
    fn new(cells: usize) -> Self {
        let [stones, cells] = [(); 2].map(|()| vec![Marks::NONE; cells]);
        let (any_stones, any_cells) = (Bits::NONE, Bits::NONE);
        Block { patterns: Vec::with_capacity(BLOCK), stones, cells, any_stones, any_cells }
    }

    fn add(&mut self, pattern: Pattern<W>) {
        let (index, cells) = (self.patterns.len(), pattern.stones | pattern.carrier);
        let (word, bit) = (index / 64, 1 << (index % 64));
        pattern.stones.each(|point| self.stones[point].0[word] |= bit);
        cells.each(|point| self.cells[point].0[word] |= bit);
        self.any_stones |= pattern.stones;
        self.any_cells |= cells;
        self.patterns.push(pattern);
    }

    #[inline]
    fn fitting(&self, mut among: Marks, hostile: Bits<W>, empty: Bits<W>) -> Marks {
        (hostile & self.any_cells).each(|point| among -= self.cells[point]);
        let mut lacking = Marks::NONE;
        if !among.is_empty() {
            (empty & self.any_stones).each(|point| {
                among -= lacking & self.stones[point];
                lacking |= self.stones[point];
            });
        }
        among
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn it_finds_what_looking_at_each_kept_pattern_finds() {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut cells = |share| Bits::<2>::from_iter((0..81).filter(|_| random.random_bool(share)));
        let (mut library, mut all, mut fits) = (Library::new(81, 3 * BLOCK, 1 << 20), vec![], 0);
        for count in 1..=5 * BLOCK {
            let stones = cells(0.04);
            all.push(Pattern { ends: [81, 82], stones, carrier: cells(0.1) - stones });
            library.add(all[count - 1]);
            if count % 37 == 0 || count % BLOCK == 0 {
                let (hostile, seen) = (cells(0.15), count * (count % 5) / 4);
                let (empty, dropped) = (cells(0.7) - hostile, count.div_ceil(BLOCK).max(3) - 3);
                let mut expected = all[seen.max(dropped * BLOCK)..].to_vec();
                expected.retain(|p| {
                    !hostile.meets(p.stones | p.carrier) && (p.stones & empty).len() < 2
                });
                let found = library.fitting(hostile, empty, seen as u64);
                assert!(
                    found.len() == expected.len() && found.iter().all(|p| expected.contains(p))
                );
                fits += found.len();
            }
        }
        assert!(fits > 1000, "{fits}");
    }
}
