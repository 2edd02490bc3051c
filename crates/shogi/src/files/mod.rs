//! Work on whole files, in threads and in bounded memory.
//!
//! An input is a file, or a folder that stands for every file of a known format below it. An
//! output appears whole or not at all.

mod convert;
mod dedup;
mod format;
mod games;
mod inputs;
mod output;
mod report;
mod scan;
mod shuffle;
mod spill;
mod units;

use std::num::NonZero;
use std::ops::ControlFlow;

pub use convert::{Selection, check, convert, load};
pub use dedup::dedup;
pub use format::{Format, UnknownFormat};
pub use games::{Games, load_games};
pub use report::{Counts, Error, Place, Problem, Report};
pub use shuffle::shuffle;
pub use units::read_text;

/// Told the bytes done and the bytes in all, on the calling thread. It can stop the work.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>;

#[derive(Clone, Debug)]
pub struct Options {
    /// The inputs' format, where their names do not tell it or tell it wrongly.
    pub from: Option<Format>,
    /// All cores if `None`. The output does not depend on it.
    pub threads: Option<NonZero<usize>>,
    /// Leave out bad records and report them, instead of failing at the first.
    pub skip_bad: bool,
    /// How many problems a report describes. It counts them all.
    pub max_problems: usize,
    pub overwrite: bool,
    /// About how many bytes [`shuffle`] and [`dedup`] may use for their buffers.
    pub memory: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            from: None,
            threads: None,
            skip_bad: false,
            max_problems: 10_000,
            overwrite: false,
            memory: 256 << 20,
        }
    }
}
