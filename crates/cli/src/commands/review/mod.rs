mod gomoku;
mod hex;
mod report;
mod sgf;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use kifune_core::{Limits, StopFlag};
use kifune_gomoku::Rule;
use kifune_gomoku_engine::Engine;
use kifune_records::{Format as FileFormat, Game, Record, write};
use serde_json::json;

use self::report::{Judged, Reviewed};
use crate::config::{NetworkArgument, Settings};
use crate::output::{Format, note};
use crate::records::{ReadArguments, ensure_absent, write_new};

const DEFAULT_TIME: Duration = Duration::from_millis(200);

/// Mark a gomoku or Hex game's mistakes, missed wins and turning point
#[derive(clap::Args)]
pub struct Review {
    /// A game file, or a folder of .psq, .sgf and .lib files
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Also write the review to a new file: annotated SGF if it ends in .sgf, JSON if in .json
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How long to spend on each move [default: 200ms, unless --nodes is given]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// How many nodes, or in Hex iterations, to spend on each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Leave the first N moves unjudged, such as an imposed opening
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Judge Hex games under the swap rule, even where nobody swapped
    #[arg(long)]
    swap: bool,
    #[command(flatten)]
    reading: ReadArguments,
    #[command(flatten)]
    network: NetworkArgument,
    #[command(flatten)]
    format: Format,
}

impl Review {
    pub fn run(self) -> anyhow::Result<()> {
        let as_sgf = self.output.as_deref().map(wants_sgf).transpose()?;
        let settings = self.network.settings()?;
        let (mut games, mut failures) = (Vec::new(), Vec::new());
        for file in files(&self.input)? {
            // One bad file must not cost the review of the rest.
            if let Err(error) = self.review_file(&file, &settings, &mut games) {
                failures.push(format!("{error:#}"));
            }
        }
        if games.is_empty() {
            bail!("{}", failures.join("\n"));
        }
        let json = json!({ "games": Vec::from_iter(games.iter().map(Reviewed::json)), "errors": failures });
        let saved = self.output.as_ref().map_or(Ok(()), |path| {
            if as_sgf != Some(true) {
                return write_new(path, format!("{json:#}\n").as_bytes());
            }
            let records: Vec<_> = games.iter().map(sgf::annotated).collect();
            write_new(path, &write(&records, FileFormat::Sgf)?.bytes)
        });
        self.format.print(&json, Vec::from_iter(games.iter().map(Reviewed::text)).join("\n\n"))?;
        saved?;
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }

    fn review_file(
        &self,
        file: &Path,
        settings: &Settings,
        games: &mut Vec<Reviewed>,
    ) -> anyhow::Result<()> {
        for (number, mut record) in (1..).zip(self.reading.read(file, None)?.records) {
            let title = format!("{}, game {number}", file.display());
            if let Game::Gomoku { rule: rule @ None, .. } = &mut record.game {
                let rule = rule.insert(Rule::default());
                note(format_args!("{title}: names no rule, so {rule} is assumed; see --rule"));
            }
            let judged = self.judge(&record, settings, &mut progress(title.clone())?);
            let judged = judged.with_context(|| title.clone())?;
            if let Some(cause) = &judged.stopped {
                note(format_args!("warning: {title}: reviewed only as far as {cause}"));
            }
            let unseen = moves_before(&record, &judged).saturating_sub(self.skip);
            if unseen > 0 {
                note(format_args!("warning: {title}: moves left out before a set-up: {unseen}"));
            }
            games.push(Reviewed { file: file.to_owned(), number, record, judged });
        }
        Ok(())
    }

    fn judge(
        &self,
        record: &Record,
        settings: &Settings,
        progress: &mut dyn FnMut(usize, usize),
    ) -> anyhow::Result<Judged> {
        let move_time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        let limits = Limits { move_time, nodes: self.nodes, ..Limits::default() };
        let (end, skip, stop) = (record.tree.end(), self.skip, &StopFlag::new());
        if let Game::Gomoku { rule, .. } = record.game {
            let replay = record.replay(end, rule.unwrap_or_default())?;
            let mut engine = Engine::new(settings.engine_config(replay.position.rule()))?;
            let review = engine.review(&replay.position, skip, limits, stop, progress)?;
            return Ok(gomoku::judged(&replay, &review));
        }
        let replay = record.hex_replay(end, self.swap)?;
        let mut engine = kifune_hex::Engine::new(kifune_hex::Options::default())?;
        let review = engine.review(&replay.start, &replay.moves, skip, limits, stop, progress)?;
        Ok(hex::judged(&replay, &review))
    }
}

/// The stones that the main line plays before its first judged move.
fn moves_before(record: &Record, judged: &Judged) -> usize {
    let first = judged.moves.iter().find_map(|judged| judged.node);
    if first.is_none() && judged.stopped.is_some() {
        return 0;
    }
    let earlier = record.tree.main_line().take_while(|&node| Some(node) != first);
    earlier.filter_map(|node| record.tree.turn(node)?.action.spot()).count()
}

/// A bar on a terminal, and elsewhere a line now and then.
fn progress(title: String) -> anyhow::Result<impl FnMut(usize, usize)> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} moves, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style).with_message(title.clone());
    Ok(move |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        if bar.is_hidden() && (done.is_multiple_of(10) || done == total) {
            note(format_args!("{title}: {done}/{total} moves"));
        }
        if done == total {
            bar.finish_and_clear();
        }
    })
}

fn wants_sgf(output: &Path) -> anyhow::Result<bool> {
    ensure_absent(output)?;
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "--output: {} is in no folder", output.display());
    let is_sgf = FileFormat::of_path(output) == Some(FileFormat::Sgf);
    let is_json = output.extension().is_some_and(|name| name.eq_ignore_ascii_case("json"));
    ensure!(is_sgf || is_json, "--output: the name must end in .sgf or .json");
    Ok(is_sgf)
}

/// The game files in a folder and the folders below it, by name. A `.txt` may be anything.
fn files(input: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !input.is_dir() {
        return Ok(vec![input.to_owned()]);
    }
    let (mut folders, mut files) = (vec![input.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            let entry = entry?;
            let format = FileFormat::of_path(&entry.path());
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if matches!(format, Some(FileFormat::Sgf | FileFormat::Psq | FileFormat::RenLib))
            {
                files.push(entry.path());
            }
        }
    }
    ensure!(!files.is_empty(), "{} holds no .psq, .sgf or .lib file", input.display());
    files.sort();
    Ok(files)
}
