use std::fmt::Write;
use std::time::Instant;

use anyhow::Context;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressIterator};
use kifune_shogi::Position;
use serde_json::{Map, json};

use crate::output::Format;

/// Count the sequences of legal moves of a given length
#[derive(clap::Args)]
pub struct Perft {
    /// The number of moves in a sequence
    #[arg(value_parser = value_parser!(u32).range(0..=20))]
    depth: u32,
    /// The position to start from
    #[arg(long, default_value = "startpos")]
    sfen: String,
    /// Also give the count for each first move
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    format: Format,
}

impl Perft {
    pub fn run(self) -> anyhow::Result<()> {
        let position: Position = self.sfen.parse().context("bad SFEN")?;
        let start = Instant::now();
        let first_moves = if self.depth == 0 { Default::default() } else { position.legal_moves() };
        let bar = ProgressBar::new(first_moves.len() as u64);
        let (mut nodes, mut moves, mut text) =
            (u64::from(self.depth == 0), Map::new(), String::new());
        for mv in first_moves.into_iter().progress_with(bar) {
            let mut after = position.clone();
            after.play(mv)?;
            let count = after.perft(self.depth - 1);
            nodes += count;
            moves.insert(mv.to_string(), count.into());
            if self.divide {
                writeln!(text, "{mv} {count}")?;
            }
        }
        let mut json = json!({
            "depth": self.depth,
            "nodes": nodes,
            "seconds": start.elapsed().as_secs_f64(),
        });
        if self.divide {
            json["moves"] = moves.into();
        }
        self.format.print(&json, format_args!("{text}{nodes}"))
    }
}
