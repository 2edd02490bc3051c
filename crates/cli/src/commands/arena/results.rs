//! The commands that work on finished games.

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::output::{Format, note};

/// Print a run's results, and write them as text, JSON, CSV, SGF and HTML
#[derive(clap::Args)]
pub struct Report {
    /// The folder of a run, which may still be going on
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where to write the files [default: DIR/report]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

/// Replay every game through the rules, and name any record that was altered or cut
#[derive(clap::Args)]
pub struct Verify {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    format: Format,
}

/// Join shards of one run into a new folder, and print its results
#[derive(clap::Args)]
pub struct Merge {
    /// The folders of the shards
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder to make
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// Accept engines whose programs differ, as builds for different systems do
    #[arg(long)]
    mixed_builds: bool,
    #[command(flatten)]
    format: Format,
}

impl Report {
    pub fn run(self) -> anyhow::Result<()> {
        let output = self.output.unwrap_or_else(|| self.folder.join("report"));
        let summary = kifune_arena::write_report(&self.folder, &output)?;
        self.format.print(&json!(summary), &summary)?;
        note(format_args!("\nPlots and games: {}", output.join("report.html").display()));
        Ok(())
    }
}

impl Verify {
    pub fn run(self) -> anyhow::Result<()> {
        let found = kifune_arena::verify(&self.folder)?;
        let problems: String =
            found.problems.iter().map(|problem| format!("{problem}\n")).collect();
        let printed = self
            .format
            .print(&json!(found), format!("{problems}{} records verified", found.verified));
        // The verdict stands even if the reader has left.
        ensure!(found.problems.is_empty(), "{} is damaged", self.folder.display());
        printed
    }
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        kifune_arena::merge(&self.shards, &self.output, self.mixed_builds)?;
        let summary = kifune_arena::summarise(&self.output)?;
        self.format.print(&json!(summary), &summary)
    }
}
