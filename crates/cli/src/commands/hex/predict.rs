mod why_not;

use anyhow::bail;
use clap::value_parser;
use kifune_core::{Colour, StopFlag};
use kifune_hex::{Cell, Move, Position, Report, Setup, explain};
use serde_json::{Map, Value, json};

use super::arguments::SearchArguments;
use crate::output::Format;

/// Print the best move as `row,column` from 0, or `swap` (after 2s, if nothing limits it)
#[derive(clap::Args)]
pub struct Predict {
    /// Rows separated by commas, such as R00,000,000: R is Red, B is Blue and 0 is empty
    #[arg(long, value_name = "ROWS")]
    board: String,
    /// The side to move: R moves first and joins top to bottom, and B joins left to right
    #[arg(long, alias = "color", value_name = "R|B", value_parser = parse_colour)]
    colour: Colour,
    /// Counts from 1; a swap is legal only on turn 2 [default: one more than the stones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    turn: Option<u32>,
    /// Show what is wrong with a move: row,column from 0, a name such as b2, or swap
    #[arg(long, value_name = "MOVE", value_parser = why_not::parse_move, conflicts_with_all = ["level", "seed"])]
    why_not: Option<Move>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    search: SearchArguments,
}

impl Predict {
    pub fn run(self) -> anyhow::Result<()> {
        let mut setup = Setup::from_rows(&self.board, self.colour)?;
        let next_turn = 1 + Colour::ALL.iter().map(|&c| setup.stones[c].len()).sum::<usize>();
        // A later turn with as few stones means that the swap has been used.
        setup.swap_rule = self.turn.is_none_or(|turn| turn as usize == next_turn);
        let position = Position::from_setup(&setup)?;
        match position.winner() {
            Some(Colour::Black) => bail!("the game is over: Red has joined top to bottom"),
            Some(Colour::White) => bail!("the game is over: Blue has joined left to right"),
            None => {}
        }
        let request = self.search.request().or_default_time();
        if let Some(played) = self.why_not {
            let mut engine = self.search.engine()?;
            let (json, text) = why_not::answer(&mut engine, &position, played, request.limits)?;
            return self.format.print(&json, text);
        }
        let report = self.search.engine()?.search(&position, &request, &StopFlag::new(), |_| {})?;
        let text = spelt(report.best);
        self.format.print(&describe(&position, &report, &text)?, text)
    }
}

/// `B` is Blue here, so Black and White, which would be misread, are left out.
fn parse_colour(text: &str) -> Result<Colour, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "r" | "red" => Ok(Colour::Black),
        "b" | "blue" => Ok(Colour::White),
        _ => Err("use R for Red, who moves first, or B for Blue"),
    }
}

fn spelt(chosen: Move) -> String {
    match chosen {
        Move::Place(cell) => coordinates(cell),
        Move::SwapPieces | Move::SwapSides => "swap".into(),
    }
}

fn coordinates(cell: Cell) -> String {
    format!("{},{}", cell.row(), cell.column())
}

fn describe(position: &Position, report: &Report, best: &str) -> anyhow::Result<Value> {
    let candidates = report.candidates.iter().map(|candidate| {
        json!({
            "move": coordinates(candidate.cell),
            "visits": candidate.visits,
            "value": candidate.win_rate(),
            "amaf_visits": candidate.amaf_visits,
            "amaf_value": candidate.amaf_win_rate(),
        })
    });
    let counters = report.counters.named().map(|(name, count)| (name.to_owned(), json!(count)));
    Ok(json!({
        "move": best,
        "value": report.win_rate,
        "proven": report.is_proven,
        "reason": explain(position, report.best)?.kind.name(),
        "iterations": report.iterations,
        "nodes": report.nodes,
        "seconds": report.elapsed.as_secs_f64(),
        "candidates": candidates.collect::<Vec<_>>(),
        "counters": counters.collect::<Map<_, _>>(),
    }))
}
