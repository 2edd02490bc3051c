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
use crate::packed::hcpe3;

/// Writes the records of hcpe or psv files, or the games of hcpe3 files, in random order.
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
    let (bytes, size) = (total_bytes(&inputs), layout.map_or(1, Layout::size));
    let mut job = Job::new(options, progress, 2 * bytes)?;
    let mut spill = Spill::new(folder_of(path), bytes / size as u64, size, options.memory)?;
    let mut random = Pcg64Mcg::seed_from_u64(seed);

    let copy = |item: Item, rows: &mut Vec<u8>, counts: &mut Counts| {
        let (bytes, positions) = match item {
            Item::Row { bytes, .. } => (bytes, 1),
            Item::Game { bytes, playout, .. } => (bytes, playout.samples().count()),
            Item::Record(_) => return Ok(()),
        };
        rows.extend_from_slice(bytes);
        counts.positions = positions as u64;
        Ok(())
    };
    let mut deal = |record: &[u8]| spill.push(random.random_range(0..spill.buckets()), record);
    let report = job.scan(&inputs, copy, |records| match layout {
        Some(_) => records.chunks(size).try_for_each(&mut deal),
        None => hcpe3::split(records).try_for_each(&mut deal),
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

fn shuffled(
    spill: &Spill,
    bucket: usize,
    layout: Option<Layout>,
    seed: u64,
) -> Result<Vec<u8>, Error> {
    let mut rows = Vec::with_capacity(spill.bytes(bucket));
    spill.read(bucket, |some| rows.extend_from_slice(some))?;
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    match layout {
        Some(Layout::Hcpe) => rows.as_chunks_mut::<{ Layout::Hcpe.size() }>().0.shuffle(random),
        Some(Layout::Psv) => rows.as_chunks_mut::<{ Layout::Psv.size() }>().0.shuffle(random),
        None => {
            let mut games = Vec::from_iter(hcpe3::split(&rows));
            games.shuffle(random);
            return Ok(games.concat());
        }
    }
    Ok(rows)
}
