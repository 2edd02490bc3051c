//! Batches of one board size each, from a stream that has several.

use std::collections::BTreeMap;

use pyo3::prelude::*;

use crate::stream::Items;

/// The size may be more than a side, such as a side and a rule.
pub struct BySize<S, Size = usize> {
    samples: Items<S>,
    side: fn(&S) -> Size,
    waiting: BTreeMap<Size, Vec<S>>,
}

impl<S, Size: Copy + Ord> BySize<S, Size> {
    pub fn new(samples: Items<S>, side: fn(&S) -> Size) -> Self {
        BySize { samples, side, waiting: BTreeMap::new() }
    }

    /// The first `count` samples that share a side, and at the stream's end what is left of each.
    pub fn next(&mut self, count: usize) -> PyResult<Option<Vec<S>>> {
        for sample in &mut self.samples {
            let sample = sample?;
            let side = (self.side)(&sample);
            let group = self.waiting.entry(side).or_default();
            group.push(sample);
            if group.len() >= count {
                return Ok(self.waiting.remove(&side));
            }
        }
        Ok(self.waiting.pop_first().map(|(_, group)| group))
    }
}
