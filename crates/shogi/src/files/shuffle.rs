use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::inputs::{common_layout, find, total_bytes};
use super::output::{Output, folder_of};
use super::scan::{Item, Job};
use super::spill::{GROUP, Spill};
use super::{Counts, Error, Options, Progress, Report};
use crate::Layout;

/// Writes the records of hcpe or psv files in random order.
///
/// Each record goes to a random bucket and each bucket is shuffled, which makes every order equally
/// likely. The same inputs, seed and [`Options::memory`] give the same order.
pub fn shuffle(
    paths: &[PathBuf],
    path: &Path,
    seed: u64,
    options: &Options,
    progress: Progress,
) -> Result<Report, Error> {
    let inputs = find(paths, options.from, Some(path))?;
    let layout = common_layout(&inputs, path)?;
    let mut output = Output::create(path, options.overwrite)?;
    let (bytes, size) = (total_bytes(&inputs), layout.size());
    let mut job = Job::new(options, progress, 2 * bytes)?;
    let mut spill = Spill::new(folder_of(path), bytes / size as u64, size, options.memory)?;
    let mut random = Pcg64Mcg::seed_from_u64(seed);

    let copy = |item: Item, rows: &mut Vec<u8>, counts: &mut Counts| {
        if let Item::Row { bytes, .. } = item {
            rows.extend_from_slice(bytes);
            counts.positions = 1;
        }
        Ok(())
    };
    let report = job.scan(&inputs, copy, |rows| {
        (rows.chunks(size))
            .try_for_each(|row| spill.push(random.random_range(0..spill.buckets()), row))
    })?;

    let seeds: Vec<(usize, u64)> = (0..spill.buckets()).map(|at| (at, random.random())).collect();
    for group in seeds.chunks(GROUP) {
        let mix = |&(bucket, seed): &(usize, u64)| shuffled(&spill, bucket, layout, seed);
        for rows in job.pool.install(|| group.par_iter().map(mix).collect::<Vec<_>>()) {
            let rows = rows?;
            output.write(&rows)?;
            job.advance(rows.len() as u64)?;
        }
    }
    job.finish()?;
    output.commit()?;
    Ok(report)
}

fn shuffled(spill: &Spill, bucket: usize, layout: Layout, seed: u64) -> Result<Vec<u8>, Error> {
    let mut rows = Vec::with_capacity(spill.bytes(bucket));
    spill.read(bucket, |some| rows.extend_from_slice(some))?;
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    match layout {
        Layout::Hcpe => rows.as_chunks_mut::<{ Layout::Hcpe.size() }>().0.shuffle(random),
        Layout::Psv => rows.as_chunks_mut::<{ Layout::Psv.size() }>().0.shuffle(random),
    }
    Ok(rows)
}
