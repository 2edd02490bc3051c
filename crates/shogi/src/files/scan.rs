//! Reads and checks every record, in threads, and hands on what is made of them in order.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::inputs::Input;
use super::units::{self, Content, Unit};
use super::{Counts, Error, Options, Place, Problem, Progress, Report};
use crate::packed::hcpe3::Playout;
use crate::record::{self, Record};
use crate::{Annotation, Position};

/// How much is read before the threads share it out.
const WAVE_BYTES: u64 = 8 << 20;
const WAVE_UNITS: usize = 1024;
/// Beyond this the disk is the limit, and each thread only costs memory.
const MOST_THREADS: usize = 256;

/// A good record.
pub enum Item<'a> {
    Row { bytes: &'a [u8], serial: u64, position: &'a Position, annotation: &'a Annotation },
    Game { bytes: &'a [u8], serial: u64, playout: &'a Playout },
    Record(&'a Record),
}

/// Appends the bytes that an item becomes and counts it, or says why it is bad for this purpose.
pub trait Work: Fn(Item, &mut Vec<u8>, &mut Counts) -> Result<(), String> + Sync {}

impl<F: Fn(Item, &mut Vec<u8>, &mut Counts) -> Result<(), String> + Sync> Work for F {}

pub struct Job<'a> {
    pub pool: ThreadPool,
    options: &'a Options,
    progress: Progress<'a>,
    done: u64,
    total: u64,
}

impl<'a> Job<'a> {
    /// `total` is the bytes that all the passes will have gone through.
    pub fn new(options: &'a Options, progress: Progress<'a>, total: u64) -> Result<Job<'a>, Error> {
        let threads = options.threads.map_or(0, |threads| threads.get().min(MOST_THREADS));
        // A pool of its own, since the global one would not survive a fork of the process.
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Job { pool, options, progress, done: 0, total })
    }

    pub fn advance(&mut self, bytes: u64) -> Result<(), Error> {
        self.done = self.total.min(self.done + bytes);
        if (self.progress)(self.done, self.total).is_break() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// The last chance to stop before the output gets its name.
    pub fn finish(mut self) -> Result<(), Error> {
        self.advance(self.total - self.done)
    }

    pub fn scan(
        &mut self,
        inputs: &[Input],
        work: impl Work,
        mut consume: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<Report, Error> {
        let mut report = Report::default();
        report.counts.files = inputs.len() as u64;
        let mut run = |wave: &mut Vec<Unit>, bytes: u64| {
            let room = self.options.max_problems.saturating_sub(report.problems.len()).max(1);
            let gather = |unit| UnitOutput::gather(unit, room, &work);
            let outputs: Vec<_> = self.pool.install(|| wave.par_iter().map(gather).collect());
            for output in outputs {
                let UnitOutput { bytes, counts, mut problems, .. } = output?;
                if !self.options.skip_bad && !problems.is_empty() {
                    return Err(Error::Bad(problems.swap_remove(0)));
                }
                report.counts += counts;
                report.problems.append(&mut problems);
                report.problems.truncate(self.options.max_problems);
                consume(&bytes)?;
            }
            wave.clear();
            self.advance(bytes)
        };
        let (mut wave, mut bytes) = (Vec::new(), 0);
        units::for_each(inputs, |unit| {
            bytes += unit.bytes();
            wave.push(unit);
            if bytes >= WAVE_BYTES || wave.len() >= WAVE_UNITS {
                run(&mut wave, std::mem::take(&mut bytes))?;
            }
            Ok(())
        })?;
        run(&mut wave, bytes)?;
        Ok(report)
    }
}

/// What came of one unit.
struct UnitOutput<'a> {
    input: &'a Input,
    bytes: Vec<u8>,
    counts: Counts,
    problems: Vec<Problem>,
    max_problems: usize,
}

impl<'a> UnitOutput<'a> {
    fn gather(unit: &Unit<'a>, max_problems: usize, work: &impl Work) -> Result<Self, Error> {
        let (bytes, counts, problems) = Default::default();
        let mut output = UnitOutput { input: unit.input, bytes, counts, problems, max_problems };
        match &unit.content {
            Content::Rows(layout, rows) => {
                for (number, bytes) in rows.chunks(layout.size()).enumerate() {
                    let place = unit.place(number, number * layout.size());
                    let serial = unit.serial + number as u64;
                    match &layout.read(bytes) {
                        Ok((position, annotation)) => {
                            output.take(
                                Item::Row { bytes, serial, position, annotation },
                                place,
                                work,
                            );
                        }
                        Err(error) => output.refuse(place, error),
                    }
                }
            }
            Content::Games(games, lengths) => {
                let mut start = 0;
                for (number, length) in lengths.iter().enumerate() {
                    let (bytes, place) = (&games[start..start + length], unit.place(number, start));
                    let serial = unit.serial + start as u64;
                    match &Playout::read(bytes) {
                        Ok(playout) => {
                            output.take(Item::Game { bytes, serial, playout }, place, work)
                        }
                        Err(error) => output.refuse(place, error),
                    }
                    start += length;
                }
            }
            Content::Text => output.gather_text(&units::read_text(&unit.input.path)?, work),
            Content::Unreadable(cause) => output.refuse(unit.place(0, 0), cause),
        }
        Ok(output)
    }

    fn gather_text(&mut self, bytes: &[u8], work: &impl Work) {
        let place = |index, line| Place { index, byte: None, line };
        let text = match record::decode(bytes) {
            Ok(text) => text,
            Err(error) => return self.refuse(place(0, Some(error.line)), error.cause),
        };
        for (index, game) in (0..).zip(record::games(&text)) {
            match game {
                Ok(record) => self.take(Item::Record(&record), place(index, None), work),
                Err(error) => self.refuse(place(index, Some(error.line)), error.cause),
            }
        }
    }

    #[inline]
    fn take(&mut self, item: Item, place: Place, work: &impl Work) {
        let (length, mut counts) = (self.bytes.len(), Counts { records: 1, ..Counts::default() });
        match work(item, &mut self.bytes, &mut counts) {
            Ok(()) => self.counts += counts,
            Err(cause) => {
                self.bytes.truncate(length);
                self.refuse(place, cause);
            }
        }
    }

    fn refuse(&mut self, place: Place, cause: impl ToString) {
        self.counts += Counts { records: 1, bad: 1, ..Counts::default() };
        if self.problems.len() < self.max_problems {
            let path = self.input.path.clone();
            self.problems.push(Problem { path, place, cause: cause.to_string() });
        }
    }
}
