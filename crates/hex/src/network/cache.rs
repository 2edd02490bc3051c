//! The network's latest outputs. Moves in another order reach the same position, and the next
//! move's search goes over much of this one's ground.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Output, Query};

/// Of an entry, besides its policy: the output's own fields, and its slot in a map that may be
/// half empty.
const ENTRY_BYTES: usize = 96;

/// When the recent entries fill half of its memory, it drops the older ones.
pub struct Cache {
    recent: HashMap<u64, Arc<Output>>,
    older: HashMap<u64, Arc<Output>>,
    recent_bytes: u64,
    bytes: u64,
}

impl Cache {
    pub fn new(bytes: u64) -> Cache {
        Cache { recent: HashMap::new(), older: HashMap::new(), recent_bytes: 0, bytes }
    }

    pub fn get(&self, query: &Query) -> Option<Arc<Output>> {
        self.recent.get(&query.key).or_else(|| self.older.get(&query.key)).cloned()
    }

    pub fn keep(&mut self, query: &Query, output: &Arc<Output>) {
        let bytes = (ENTRY_BYTES + size_of_val(&output.shares[..])) as u64;
        if self.recent.insert(query.key, Arc::clone(output)).is_none() {
            self.recent_bytes += bytes;
        }
        if 2 * self.recent_bytes > self.bytes {
            (self.older, self.recent_bytes) = (std::mem::take(&mut self.recent), 0);
        }
    }
}
