//! The options and the progress bar that the commands on whole files share.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use kifune_shogi::files::{Error, Format, Options, Progress, Report};

#[derive(clap::Args)]
pub struct Reading {
    /// Files, or folders to search for them
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// hcpe, psv, hcpe3, kif, ki2 or csa [default: by each file's extension]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Describe at most this many bad records; all are counted
    #[arg(long, value_name = "N", default_value_t = Options::default().max_problems)]
    max_problems: usize,
}

impl Reading {
    pub fn options(&self) -> Options {
        let Reading { from, threads, max_problems, .. } = *self;
        Options { from, threads, max_problems, ..Options::default() }
    }
}

#[derive(clap::Args)]
pub struct Writing {
    #[command(flatten)]
    pub reading: Reading,
    /// The file to write; it appears only once it is whole
    pub output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// Leave out bad records and name them, instead of failing at the first
    #[arg(long)]
    skip_bad: bool,
}

impl Writing {
    pub fn options(&self) -> Options {
        Options { overwrite: self.force, skip_bad: self.skip_bad, ..self.reading.options() }
    }
}

#[derive(clap::Args)]
pub struct Memory {
    /// About how much memory to use; the rest goes to a temporary file beside the output
    #[arg(long, value_name = "MB", default_value_t = (Options::default().memory >> 20) as u32)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    memory: u32,
}

impl Memory {
    pub fn limit(&self, options: Options) -> Options {
        Options { memory: (self.memory as usize).saturating_mul(1 << 20), ..options }
    }
}

pub fn with_bar(work: impl FnOnce(Progress) -> Result<Report, Error>) -> anyhow::Result<Report> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let result = work(&mut |done, total| {
        bar.set_length(total);
        bar.set_position(done);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    result.map_err(|error| match error {
        Error::Bad(_) => {
            anyhow!("{error}\nNothing was written. --skip-bad leaves out bad records.")
        }
        Error::Exists(_) => anyhow!("{error}; --force replaces it"),
        Error::UnknownInput(_) => anyhow!("{error}; give it with --from"),
        Error::UnknownOutput(_) => anyhow!("{error}, by its extension or by --to"),
        other => other.into(),
    })
}
