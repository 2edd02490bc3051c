use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::inputs::{common_layout, find, total_bytes};
use super::output::{Output, folder_of};
use super::scan::{Item, Job};
use super::spill::{GROUP, Spill};
use super::units::{self, Content};
use super::{Counts, Error, Options, Progress, Report};

/// A position packed afresh, since writers order the hands differently. Then the row's number.
const KEY_BYTES: usize = 32;
const ENTRY_BYTES: usize = KEY_BYTES + 8;

/// One bit a row.
struct Marks(Vec<AtomicU64>);

impl Marks {
    fn set(&self, row: u64) {
        self.0[(row / 64) as usize].fetch_or(1 << (row % 64), Ordering::Relaxed);
    }

    fn get(&self, row: u64) -> bool {
        self.0[(row / 64) as usize].load(Ordering::Relaxed) >> (row % 64) & 1 == 1
    }
}

/// Writes the first record of each position in hcpe or psv files, unchanged and in order.
///
/// Whole positions are compared, so no record is lost to a hash collision.
pub fn dedup(
    paths: &[PathBuf],
    path: &Path,
    options: &Options,
    progress: Progress,
) -> Result<Report, Error> {
    let inputs = find(paths, options.from, Some(path))?;
    let layout = common_layout(&inputs, path)?;
    let mut output = Output::create(path, options.overwrite)?;
    let bytes = total_bytes(&inputs);
    let rows = bytes / layout.size() as u64;
    let mut job = Job::new(options, progress, 2 * bytes + rows * ENTRY_BYTES as u64)?;
    let mut spill = Spill::new(folder_of(path), rows, ENTRY_BYTES, options.memory)?;

    let key = |item: Item, entries: &mut Vec<u8>, _: &mut Counts| {
        if let Item::Row { position, serial, .. } = item {
            entries.extend(layout.packing().pack(position).map_err(|error| error.to_string())?);
            entries.extend(serial.to_le_bytes());
        }
        Ok(())
    };
    let (hasher, buckets) = (RandomState::new(), spill.buckets());
    let mut report = job.scan(&inputs, key, |entries| {
        (entries.chunks(ENTRY_BYTES)).try_for_each(|entry| {
            spill.push(hasher.hash_one(&entry[..KEY_BYTES]) as usize % buckets, entry)
        })
    })?;

    let firsts = Marks((0..rows.div_ceil(64)).map(|_| AtomicU64::new(0)).collect());
    for start in (0..buckets).step_by(GROUP) {
        let group = start..buckets.min(start + GROUP);
        let mark = |bucket| mark_firsts(&spill, bucket, rows as usize / buckets, &firsts);
        job.pool.install(|| group.clone().into_par_iter().try_for_each(mark))?;
        job.advance(group.map(|bucket| spill.bytes(bucket) as u64).sum())?;
    }
    drop(spill);

    units::for_each(&inputs, |unit| {
        if let Content::Rows(_, rows) = &unit.content {
            let numbered = (unit.serial..).zip(rows.chunks(layout.size()));
            for (_, row) in numbered.filter(|&(serial, _)| firsts.get(serial)) {
                output.write(row)?;
                report.counts.positions += 1;
            }
        }
        job.advance(unit.bytes())
    })?;
    let counts = &mut report.counts;
    counts.duplicates = counts.records - counts.bad - counts.positions;
    job.finish()?;
    output.commit()?;
    Ok(report)
}

/// A bucket swollen by one common position is no trouble, as only distinct ones are held.
fn mark_firsts(spill: &Spill, bucket: usize, usual: usize, firsts: &Marks) -> Result<(), Error> {
    let mut seen = HashSet::<[u8; KEY_BYTES]>::with_capacity(usual);
    spill.read(bucket, |entries| {
        for entry in entries.chunks(ENTRY_BYTES) {
            if let (Some(key), Some(serial)) = (entry.first_chunk(), entry.last_chunk())
                && seen.insert(*key)
            {
                firsts.set(u64::from_le_bytes(*serial));
            }
        }
    })
}
