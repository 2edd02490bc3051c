//! Entries dealt into buckets on disk, each small enough to work on in memory.
//!
//! All buckets share one file, so the limit on open files never matters. It has no name, and the
//! system removes it however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::Error;

/// The buckets that are worked on at once.
pub const GROUP: usize = 4;
/// Leaves room for a group, and for a hash table of up to twice each bucket's size.
const BUCKETS_IN_MEMORY: usize = 4 * GROUP;
const LEAST_MEMORY: usize = 1 << 20;
const BLOCK_BYTES: std::ops::RangeInclusive<usize> = 4 << 10..=256 << 10;

#[derive(Clone, Default)]
struct Bucket {
    /// The numbers of its blocks in the file.
    blocks: Vec<u64>,
    /// What has not yet filled a block.
    tail: Vec<u8>,
}

pub struct Spill<'a> {
    folder: &'a Path,
    file: Mutex<File>,
    blocks: u64,
    /// A whole number of entries.
    block_bytes: usize,
    buckets: Vec<Bucket>,
}

impl<'a> Spill<'a> {
    pub fn new(
        folder: &'a Path,
        entries: u64,
        entry_bytes: usize,
        memory: usize,
    ) -> Result<Spill<'a>, Error> {
        let memory = memory.max(LEAST_MEMORY);
        let bucket_entries = (memory / BUCKETS_IN_MEMORY / entry_bytes) as u64;
        let buckets = entries.div_ceil(bucket_entries).max(1) as usize;
        let block = (memory / 4 / buckets).clamp(*BLOCK_BYTES.start(), *BLOCK_BYTES.end());
        Ok(Spill {
            folder,
            file: Mutex::new(tempfile::tempfile_in(folder).map_err(Error::at(folder))?),
            blocks: 0,
            block_bytes: block - block % entry_bytes,
            buckets: vec![Bucket::default(); buckets],
        })
    }

    pub fn buckets(&self) -> usize {
        self.buckets.len()
    }

    /// Every push must come before the first read.
    pub fn push(&mut self, bucket: usize, mut entries: &[u8]) -> Result<(), Error> {
        let Bucket { blocks, tail } = &mut self.buckets[bucket];
        tail.reserve_exact(self.block_bytes - tail.len());
        while let Some(filling) = entries.split_off(..self.block_bytes - tail.len()) {
            tail.extend_from_slice(filling);
            let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
            file.write_all(tail).map_err(Error::at(self.folder))?;
            tail.clear();
            blocks.push(self.blocks);
            self.blocks += 1;
        }
        tail.extend_from_slice(entries);
        Ok(())
    }

    pub fn bytes(&self, bucket: usize) -> usize {
        let Bucket { blocks, tail } = &self.buckets[bucket];
        blocks.len() * self.block_bytes + tail.len()
    }

    /// Gives a bucket's entries in the order they came, some at a time.
    pub fn read(&self, bucket: usize, mut visit: impl FnMut(&[u8])) -> Result<(), Error> {
        let mut buffer = vec![0; self.block_bytes];
        for &block in &self.buckets[bucket].blocks {
            self.read_block(block, &mut buffer).map_err(Error::at(self.folder))?;
            visit(&buffer);
        }
        visit(&self.buckets[bucket].tail);
        Ok(())
    }

    fn read_block(&self, block: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(block * self.block_bytes as u64))?;
        file.read_exact(buffer)
    }
}
