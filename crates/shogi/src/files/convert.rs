use std::error::Error as StdError;
use std::path::{Path, PathBuf};

use kifune_core::{Colour, Outcome};

use super::inputs::{find, total_bytes};
use super::output::Output;
use super::scan::{Item, Job, Work};
use super::{Counts, Error, Format, Options, Progress, Report};
use crate::Layout;
use crate::packed::hcpe3::{self, Playout, Turn};
use crate::record::{Ending, Record};

/// Which positions of a game become training records. Variations never do. The default leaves out
/// whatever would get a false label.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// No training format can say "unknown", so by default such games are left out.
    pub unfinished_as_draw: bool,
    /// Leave out the positions that have no eval. If not, they get 0, which says "level".
    pub require_eval: bool,
    /// In rows made from hcpe3, keep the moves into repeated, superior or inferior positions.
    pub keep_repetitions: bool,
}

impl Default for Selection {
    fn default() -> Selection {
        Selection { unfinished_as_draw: false, require_eval: true, keep_repetitions: false }
    }
}

/// Writes all the inputs, in order, as one file in the format `to`, or else that of its name.
pub fn convert(
    paths: &[PathBuf],
    path: &Path,
    to: Option<Format>,
    selection: Selection,
    options: &Options,
    progress: Progress,
) -> Result<Report, Error> {
    let layout = match to.or(Format::of(path)) {
        Some(Format::Rows(layout)) => Some(layout),
        Some(Format::Hcpe3) => None,
        Some(Format::Text) | None => return Err(Error::UnknownOutput(path.to_owned())),
    };
    let inputs = find(paths, options.from, Some(path))?;
    let mut output = Output::create(path, options.overwrite)?;
    let mut job = Job::new(options, progress, total_bytes(&inputs))?;
    let report = job.scan(&inputs, translator(layout, selection), |bytes| output.write(bytes))?;
    job.finish()?;
    output.commit()?;
    Ok(report)
}

/// As [`convert`], but into memory.
pub fn load(
    paths: &[PathBuf],
    layout: Layout,
    selection: Selection,
    options: &Options,
    progress: Progress,
) -> Result<(Vec<u8>, Report), Error> {
    let inputs = find(paths, options.from, None)?;
    let mut rows = Vec::new();
    let mut job = Job::new(options, progress, total_bytes(&inputs))?;
    let report = job.scan(&inputs, translator(Some(layout), selection), |bytes| {
        rows.try_reserve(bytes.len()).map_err(Error::at(&inputs[0].path))?;
        rows.extend_from_slice(bytes);
        Ok(())
    })?;
    job.finish()?;
    Ok((rows, report))
}

/// Reads everything, and reports the bad records.
pub fn check(paths: &[PathBuf], options: &Options, progress: Progress) -> Result<Report, Error> {
    let inputs = find(paths, options.from, None)?;
    let options = Options { skip_bad: true, ..options.clone() };
    let count = |item: Item, _: &mut Vec<u8>, counts: &mut Counts| {
        counts.positions = match item {
            Item::Row { .. } => 1,
            Item::Game { playout, .. } => playout.samples().count() as u64,
            Item::Record(record) => {
                let line = record.main_line();
                counts.unfinished = line.outcome.is_none().into();
                counts.without_eval = without_eval(record);
                line.moves.len() as u64
            }
        };
        Ok(())
    };
    let mut job = Job::new(&options, progress, total_bytes(&inputs))?;
    let report = job.scan(&inputs, count, |_| Ok(()))?;
    job.finish()?;
    Ok(report)
}

/// To rows, or with no layout to hcpe3.
pub(super) fn translator(layout: Option<Layout>, selection: Selection) -> impl Work {
    move |item: Item, output: &mut Vec<u8>, counts: &mut Counts| {
        translate(item, layout, selection, output, counts).map_err(|error| error.to_string())
    }
}

fn translate(
    item: Item,
    layout: Option<Layout>,
    selection: Selection,
    output: &mut Vec<u8>,
    counts: &mut Counts,
) -> Result<(), Box<dyn StdError>> {
    let made;
    let playout = match (item, layout) {
        (Item::Row { position, annotation, .. }, Some(layout)) => {
            output.extend_from_slice(&layout.write(position, annotation)?);
            counts.positions = 1;
            return Ok(());
        }
        (Item::Row { position, annotation, .. }, None) => {
            if annotation.best.is_placeholder() {
                return Err("it has no move, which hcpe3 needs".into());
            }
            let turns = vec![Turn { mv: annotation.best, eval: annotation.eval, is_sample: true }];
            made =
                Playout { start: position.clone(), outcome: annotation.outcome, flags: 0, turns };
            &made
        }
        // Copied, to keep the candidates.
        (Item::Game { bytes, playout, .. }, None) => {
            output.extend_from_slice(bytes);
            counts.positions = playout.samples().count() as u64;
            return Ok(());
        }
        (Item::Game { playout, .. }, Some(_)) if selection.keep_repetitions => playout,
        (Item::Game { playout, .. }, Some(_)) => {
            made = playout.without_repetitions();
            counts.repetitions = (playout.samples().count() - made.samples().count()) as u64;
            &made
        }
        (Item::Record(record), _) => {
            let outcome = record.main_line().outcome;
            counts.unfinished = outcome.is_none().into();
            let assumed = selection.unfinished_as_draw.then_some(Outcome::Draw);
            let Some(outcome) = outcome.or(assumed) else { return Ok(()) };
            counts.without_eval = without_eval(record);
            made = main_line(record, outcome, selection.require_eval);
            &made
        }
    };
    counts.positions = playout.samples().count() as u64;
    match layout {
        _ if counts.positions == 0 => {}
        Some(layout) => playout.write_rows(layout, output)?,
        None => playout.write(output)?,
    }
    Ok(())
}

fn without_eval(record: &Record) -> u64 {
    record.main_line().moves.iter().filter(|entry| entry.eval.is_none()).count() as u64
}

fn main_line(record: &Record, outcome: Outcome, require_eval: bool) -> Playout {
    let line = record.main_line();
    let signs = if record.start.turn() == Colour::Black { [1, -1] } else { [-1, 1] };
    let turns = line.moves.iter().zip(signs.into_iter().cycle()).map(|(entry, sign)| Turn {
        mv: entry.mv,
        eval: sign * entry.eval.unwrap_or(0).clamp(-32_767, 32_767) as i16,
        is_sample: entry.eval.is_some() || !require_eval,
    });
    let flags = match line.ending {
        Some(Ending::Repetition) => hcpe3::REPETITION,
        Some(Ending::Declaration) => hcpe3::DECLARATION,
        Some(Ending::MoveLimit) => hcpe3::MOVE_LIMIT,
        _ => 0,
    };
    Playout { start: record.start.clone(), outcome, flags, turns: turns.collect() }
}
