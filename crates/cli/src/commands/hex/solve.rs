use std::time::Duration;

use clap::value_parser;
use kifune_app::questions::Question;
use kifune_app::questions::answers::{Answer, Solution};
use kifune_core::Colour;
use kifune_hex::{Engine, Options, Position, Size, Solver};

use crate::output::Format;
use crate::position::read_hex;
use crate::question::{ask_hex, request};

/// Prove who wins with best play, leaving the swap rule aside (within 60s, if nothing limits it)
#[derive(clap::Args)]
pub struct Solve {
    /// The moves so far, from Black's first, such as "a1 b2" or a HexWorld link
    #[arg(value_name = "MOVES")]
    moves: Vec<String>,
    /// The board's side, or its columns and rows, such as 9x7 [default: 11, or a link's]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// The side to move, if it is not the one whose turn it is
    #[arg(long, value_name = "black|white")]
    to_move: Option<Colour>,
    /// The most time, such as 500ms or 10min
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// The most positions to assess
    #[arg(long, alias = "iterations", value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The most memory for the table of positions
    #[arg(long, value_name = "N", default_value_t = Solver::DEFAULT_MEMORY_MB)]
    memory_mb: usize,
    /// Threads. With one, the same nodes give the same answer on every machine
    #[arg(long, alias = "threads", value_name = "N", default_value_t = 1)]
    workers: usize,
    #[command(flatten)]
    format: Format,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let mut position = read_hex(&self.moves.join(" "), self.size)?;
        position.set_to_move(self.to_move.unwrap_or(position.to_move()));
        let mut options = Options::default();
        (options.memory_mb, options.workers) = (self.memory_mb, self.workers);
        let request = request(Question::Solve, self.time, self.nodes);
        let answer = ask_hex(&request, Engine::new(options)?, &position, &[], None)?;
        let Answer::Solution(found) = answer else { unreachable!("the question was solve") };
        self.format.print(&found, describe(&position, &found))
    }
}

fn describe(position: &Position, found: &Solution) -> String {
    let mover = position.to_move();
    let verdict = match (found.winner.map(Colour::from), &found.best) {
        (Some(winner), _) if position.winner().is_some() => return format!("{winner} has won"),
        (Some(winner), Some(best)) => format!("{winner} wins with {best}"),
        (Some(winner), None) => format!("{winner} wins, whatever {mover} plays"),
        (None, _) => {
            format!("unknown\nif {mover} can win, then with one of: {}", found.candidates.join(" "))
        }
    };
    format!("{verdict}\n{} nodes in {:.2}s", found.nodes, found.time_ms as f64 / 1000.0)
}
