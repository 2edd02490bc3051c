//! Many positions at once. Decoding comes first, so that a bad record leaves the outputs untouched.

use std::ops::Range;
use std::{panic, thread};

use super::{BOARD_PLANES, FeatureSet, Value, expand, move_label, result_target, win_rate};
use crate::{Layout, PackError, Packing, Position};

/// Fewer positions than this are done sooner than a thread starts.
const LEAST_SHARE: usize = 64;
const MOST_THREADS: usize = 256;
/// About what one process can keep in a last-level cache.
const CACHED_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("record {index}: {error}")]
pub struct BadRecord {
    pub index: usize,
    pub error: PackError,
}

/// What a network learns from one record, all for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Targets {
    /// `None` if the record has no move.
    pub label: Option<usize>,
    pub result: f32,
    pub win_rate: f32,
}

fn share(count: usize, threads: usize) -> usize {
    count.div_ceil(threads.clamp(1, MOST_THREADS)).max(LEAST_SHARE)
}

/// The first task runs on this thread, and each other on its own.
fn run_all<T: Send, R: Send>(
    mut tasks: impl Iterator<Item = T>,
    run: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    thread::scope(|scope| {
        let (first, run) = (tasks.next(), &run);
        let others: Vec<_> = tasks.map(|task| scope.spawn(move || run(task))).collect();
        let joined = (others.into_iter())
            .map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        first.map(run).into_iter().chain(joined).collect()
    })
}

fn decode_all<T: Send>(
    count: usize,
    threads: usize,
    decode: impl Fn(usize) -> Result<(Position, T), PackError> + Sync,
) -> Result<(Vec<Position>, Vec<T>), BadRecord> {
    let decode_range = |range: Range<usize>| {
        let mut part = (Vec::with_capacity(range.len()), Vec::with_capacity(range.len()));
        for index in range {
            let (position, extra) = decode(index).map_err(|error| BadRecord { index, error })?;
            part.0.push(position);
            part.1.push(extra);
        }
        Ok(part)
    };
    let share = share(count, threads);
    let ranges = (0..count).step_by(share).map(|start| start..count.min(start + share));
    let mut parts = run_all(ranges, decode_range).into_iter();
    let mut whole = parts.next().transpose()?.unwrap_or_default();
    for part in parts {
        let (positions, extras) = part?;
        whole.0.extend(positions);
        whole.1.extend(extras);
    }
    Ok(whole)
}

pub fn read_rows(
    layout: Layout,
    bytes: &[u8],
    threads: usize,
) -> Result<(Vec<Position>, Vec<Targets>), BadRecord> {
    let size = layout.size();
    decode_all(bytes.len().div_ceil(size), threads, |index| {
        let row = &bytes[index * size..bytes.len().min((index + 1) * size)];
        let (position, annotation) = layout.read(row)?;
        let targets = Targets {
            label: move_label(annotation.best, position.turn()),
            result: result_target(annotation.outcome, position.turn()),
            win_rate: win_rate(annotation.eval),
        };
        Ok((position, targets))
    })
}

pub fn unpack_all(
    packing: Packing,
    packed: &[[u8; 32]],
    threads: usize,
) -> Result<Vec<Position>, BadRecord> {
    Ok(decode_all(packed.len(), threads, |index| Ok((packing.unpack(&packed[index])?, ())))?.0)
}

/// Fills both of the network's inputs, one position after another.
///
/// # Panics
///
/// Unless the slices hold 81 values for each plane of each position.
pub fn write_features<T: Value>(
    positions: &[Position],
    set: FeatureSet,
    features1: &mut [T],
    features2: &mut [T],
    threads: usize,
) {
    let sizes = [BOARD_PLANES * 81, set.flag_planes() * 81];
    assert_eq!([features1.len(), features2.len()], sizes.map(|size| size * positions.len()));
    let are_large = size_of_val(features1) + size_of_val(features2) > CACHED_BYTES;
    let share = share(positions.len(), threads);
    let outputs =
        features1.chunks_mut(share * sizes[0]).zip(features2.chunks_mut(share * sizes[1]));
    run_all(positions.chunks(share).zip(outputs), |(positions, (first, second))| {
        expand::write(positions, set, expand::Outputs { first, second, are_large });
    });
}
