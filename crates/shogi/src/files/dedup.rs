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
use crate::packed::hcpe3::{self, Entry};
use crate::{Layout, Packing, Position};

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
/// In hcpe3 a move from a position that has occurred loses its candidates, so that it is only
/// replayed, and a game that is left with no candidates is dropped.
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
    let rows = bytes / layout.map_or(hcpe3::SAMPLE_BYTES, Layout::size) as u64;
    let mut job = Job::new(options, progress, 2 * bytes + rows * ENTRY_BYTES as u64)?;
    let mut spill = Spill::new(folder_of(path), rows, ENTRY_BYTES, options.memory)?;

    let (hasher, buckets) = (RandomState::new(), spill.buckets());
    let mut report = job.scan(&inputs, write_entries, |entries| {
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

    let mut kept = 0;
    units::for_each(&inputs, |unit| {
        match &unit.content {
            Content::Rows(layout, rows) => {
                let numbered = (unit.serial..).zip(rows.chunks(layout.size()));
                for (_, row) in numbered.filter(|&(serial, _)| firsts.get(serial)) {
                    output.write(row)?;
                    kept += 1;
                }
            }
            Content::Games(games, _) => {
                let mut serial = unit.serial;
                for game in hcpe3::split(games) {
                    kept += write_game(game, serial, &firsts, &mut output)?;
                    serial += game.len() as u64;
                }
            }
            Content::Text | Content::Unreadable(_) => {}
        }
        job.advance(unit.bytes())
    })?;
    let counts = &mut report.counts;
    (counts.positions, counts.duplicates) = (kept, counts.positions.saturating_sub(kept));
    job.finish()?;
    output.commit()?;
    Ok(report)
}

/// A number of its own for each move with candidates, in the game that starts at byte `serial`.
fn sample_number(serial: u64, entry: Entry) -> u64 {
    (serial + entry.offset as u64) / hcpe3::SAMPLE_BYTES as u64
}

fn write_entries(item: Item, entries: &mut Vec<u8>, counts: &mut Counts) -> Result<(), String> {
    let mut write = |position: &Position, number: u64| {
        entries.extend(Packing::Hcp.pack(position).map_err(|error| error.to_string())?);
        entries.extend(number.to_le_bytes());
        counts.positions += 1;
        Ok(())
    };
    match item {
        Item::Row { position, serial, .. } => write(position, serial),
        Item::Game { bytes, serial, playout } => {
            let mut position = playout.start.clone();
            for (entry, turn) in hcpe3::entries(bytes).zip(&playout.turns) {
                if entry.is_sample() {
                    write(&position, sample_number(serial, entry))?;
                }
                if let Some(action) = turn.mv.action() {
                    position.make(action);
                }
            }
            Ok(())
        }
        Item::Record(_) => Ok(()),
    }
}

/// Returns how many of its moves keep their candidates.
fn write_game(game: &[u8], serial: u64, firsts: &Marks, output: &mut Output) -> Result<u64, Error> {
    let is_kept = |entry: &Entry| entry.is_sample() && firsts.get(sample_number(serial, *entry));
    let kept = hcpe3::entries(game).filter(is_kept).count() as u64;
    if kept > 0 {
        output.write(&game[..hcpe3::HEADER_BYTES])?;
        for entry in hcpe3::entries(game) {
            let replayed = entry.without_candidates();
            output.write(if is_kept(&entry) { entry.bytes } else { &replayed })?;
        }
    }
    Ok(kept)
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
