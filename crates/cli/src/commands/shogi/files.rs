use std::fmt::Write;

use anyhow::ensure;
use kifune_shogi::files::{self, Report, Selection};
use serde_json::{Value, json};

use super::arguments::{Memory, Reading, Writing, with_bar};
use crate::output::{Format, note};
use crate::seed::fresh_seed;

/// Turn KIF, KI2, CSA, hcpe, psv and hcpe3 files into one hcpe, psv or hcpe3 file
#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    writing: Writing,
    /// hcpe, psv or hcpe3 [default: by the output's extension]
    #[arg(long, value_name = "FORMAT")]
    to: Option<files::Format>,
    /// Count games with no result as draws, instead of leaving them out
    #[arg(long)]
    unfinished_as_draw: bool,
    /// Leave out positions with no eval, which is the default
    #[arg(long)]
    require_eval: bool,
    /// Keep positions with no eval and give them 0, for training that ignores evals
    #[arg(long, conflicts_with = "require_eval")]
    missing_eval_as_zero: bool,
    /// From hcpe3, keep the moves into repeated, superior or inferior positions
    #[arg(long)]
    keep_repetitions: bool,
    #[command(flatten)]
    format: Format,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<()> {
        let Convert { writing, to, unfinished_as_draw, keep_repetitions, format, .. } = self;
        let require_eval = self.require_eval || !self.missing_eval_as_zero;
        let selection = Selection { unfinished_as_draw, require_eval, keep_repetitions };
        let (inputs, options) = (&writing.reading.inputs, writing.options());
        let report =
            with_bar(|bar| files::convert(inputs, &writing.output, to, selection, &options, bar))?;
        let mut text = written(&writing, &report);
        if report.counts.unfinished > 0 {
            let fate = match unfinished_as_draw {
                true => "counted as draws",
                false => "left out; --unfinished-as-draw keeps them",
            };
            write!(text, "\ngames with no result: {}, {fate}", report.counts.unfinished)?;
        }
        if report.counts.without_eval > 0 {
            let fate = if require_eval {
                "left out; --missing-eval-as-zero keeps them"
            } else {
                "given 0"
            };
            write!(text, "\npositions with no eval: {}, {fate}", report.counts.without_eval)?;
        }
        if report.counts.repetitions > 0 {
            let kind = "moves into repeated, superior or inferior positions";
            let fate = "left out; --keep-repetitions keeps them";
            write!(text, "\n{kind}: {}, {fate}", report.counts.repetitions)?;
        }
        format.print(&describe(&report), text)
    }
}

/// Name each bad record by its index and cause; the exit status is 1 if there is any
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    format: Format,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let report =
            with_bar(|bar| files::check(&self.reading.inputs, &self.reading.options(), bar))?;
        let counts = report.counts;
        let text = format!(
            "{}{}, {} bad, {}",
            problems(&report),
            counted(counts.records, "record"),
            counts.bad,
            counted(counts.positions, "good position"),
        );
        // A closed pipe must not turn a failed check into a success.
        let printed = self.format.print(&describe(&report), text);
        ensure!(counts.bad == 0, "{}", counted(counts.bad, "bad record"));
        printed
    }
}

/// Put the records of hcpe or psv files, or the games of hcpe3 files, in random order, however large they are
#[derive(clap::Args)]
pub struct Shuffle {
    #[command(flatten)]
    writing: Writing,
    /// The same seed, inputs and --memory give the same order [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    format: Format,
}

impl Shuffle {
    pub fn run(self) -> anyhow::Result<()> {
        let Shuffle { writing, seed, memory, format } = self;
        let (seed, options) = (seed.unwrap_or_else(fresh_seed), memory.limit(writing.options()));
        let inputs = &writing.reading.inputs;
        let report = with_bar(|bar| files::shuffle(inputs, &writing.output, seed, &options, bar))?;
        let mut json = describe(&report);
        json["seed"] = seed.into();
        format.print(&json, format_args!("{}, seed {seed}", written(&writing, &report)))
    }
}

/// Keep the first record of each position in hcpe, psv or hcpe3 files, however large they are
#[derive(clap::Args)]
pub struct Dedup {
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    format: Format,
}

impl Dedup {
    pub fn run(self) -> anyhow::Result<()> {
        let Dedup { writing, memory, format } = self;
        let (inputs, options) = (&writing.reading.inputs, memory.limit(writing.options()));
        let report = with_bar(|bar| files::dedup(inputs, &writing.output, &options, bar))?;
        let duplicates = counted(report.counts.duplicates, "duplicate");
        let text = format!("{}, {duplicates} left out", written(&writing, &report));
        format.print(&describe(&report), text)
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One line each.
fn problems(report: &Report) -> String {
    let mut text: String = report.problems.iter().map(|problem| format!("{problem}\n")).collect();
    let more = report.counts.bad - report.problems.len() as u64;
    if more > 0 {
        text += &format!("and {more} more; --max-problems lists them\n");
    }
    text
}

/// Names the skipped records on stderr, and returns the summary.
fn written(writing: &Writing, report: &Report) -> String {
    let counts = report.counts;
    let (positions, records) =
        (counted(counts.positions, "position"), counted(counts.records, "record"));
    let mut text = format!("{}: {positions} from {records}", writing.output.display());
    if counts.bad > 0 {
        note(problems(report).trim_end());
        text += &format!(", {} left out", counted(counts.bad, "bad record"));
    }
    text
}

fn describe(report: &Report) -> Value {
    let problems = report.problems.iter().map(|problem| {
        json!({
            "path": problem.path.to_string_lossy(),
            "index": problem.place.index,
            "byte": problem.place.byte,
            "line": problem.place.line,
            "cause": problem.cause,
        })
    });
    let mut json: Value = report.counts.named().into_iter().collect();
    json["problems"] = problems.collect();
    json
}
