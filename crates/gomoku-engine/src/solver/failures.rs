//! Positions in which a search of fours has failed.

const LEAST_SLOTS: usize = 1 << 12;
const MOST_SLOTS: usize = 1 << 22;

/// Each slot is a hash whose low byte says how many fours were allowed. The table starts small,
/// since most searches are, and grows with use.
pub struct Failures {
    slots: Vec<u64>,
    stores: usize,
}

impl Default for Failures {
    fn default() -> Failures {
        Failures { slots: vec![0; LEAST_SLOTS], stores: 0 }
    }
}

impl Failures {
    #[inline]
    pub fn contains(&self, hash: u64, fours: u8) -> bool {
        let slot = self.slots[self.index(hash)];
        slot >> 8 == hash >> 8 && slot as u8 >= fours
    }

    #[inline]
    pub fn insert(&mut self, hash: u64, fours: u8) {
        let index = self.index(hash);
        self.slots[index] = hash >> 8 << 8 | u64::from(fours);
        self.stores += 1;
        if self.stores > self.slots.len() / 2 && self.slots.len() < MOST_SLOTS {
            self.grow();
        }
    }

    #[inline]
    fn index(&self, hash: u64) -> usize {
        (hash >> 8) as usize & (self.slots.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 4 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&s| s != 0) {
            let index = self.index(slot);
            self.slots[index] = slot;
        }
    }
}
