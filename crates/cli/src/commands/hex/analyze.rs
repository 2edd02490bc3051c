use clap::value_parser;
use kifune_app::questions::answers::{Answer, Line};
use kifune_app::questions::{AnalysisRequest, Question};
use kifune_core::Colour;
use kifune_hex::{Request, Size};

use super::arguments::SearchArguments;
use crate::output::{Format, percent};
use crate::position::read_hex;
use crate::question::{ask_hex, request};

/// Find the best moves, each with its line (in 2s, if nothing limits it)
#[derive(clap::Args)]
pub struct Analyze {
    /// The moves so far, from Black's first, such as "a1 b2" or a HexWorld link
    #[arg(value_name = "MOVES")]
    moves: Vec<String>,
    /// The board's side, or its columns and rows, such as 9x7 [default: 11, or a link's]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// The side to move, if it is not the one whose turn it is
    #[arg(long, value_name = "black|white")]
    to_move: Option<Colour>,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    lines: u16,
    /// Moves to leave out, such as f6,e7
    #[arg(long, value_name = "CELLS")]
    exclude: Vec<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    search: SearchArguments,
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let mut position = read_hex(&self.moves.join(" "), self.size)?;
        position.set_to_move(self.to_move.unwrap_or(position.to_move()));
        let Request { limits, strength, seed, .. } = self.search.request();
        let request = AnalysisRequest {
            lines: Some(self.lines.into()),
            exclude: self.exclude.join(" "),
            level: Some(strength.into()),
            seed,
            ..request(Question::Lines, limits.move_time, limits.nodes)
        };
        let answer = ask_hex(&request, self.search.engine()?, &position, &[], None)?;
        let Answer::Analysis(found) = answer else { unreachable!("the question was lines") };
        let lines: String = found.lines.iter().map(|found| line(found) + "\n").collect();
        let (reason, mover) = (found.reason.replace('_', " "), position.to_move());
        let work = format!("{} iterations in {} ms", found.nodes, found.time_ms);
        self.format
            .print(&found, format!("{lines}best for {mover} {} ({reason}), {work}", found.best))
    }
}

fn line(Line { score, visits, pv, .. }: &Line) -> String {
    let worth = match (score.proven, score.win_rate > 0.5) {
        (true, true) => "wins".to_owned(),
        (true, false) => "loses".to_owned(),
        (false, _) => percent(score.win_rate),
    };
    let visits = visits.map_or_else(String::new, |visits| format!("{visits} visits"));
    format!("{worth:>6} {visits:>13}  {}", pv.join(" "))
}
