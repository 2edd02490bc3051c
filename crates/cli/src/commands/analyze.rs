use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::value_parser;
use kifune_app::Strength;
use kifune_app::questions::answers::Answer;
use kifune_app::questions::{AnalysisRequest, Question};
use kifune_core::SearchKind;
use kifune_gomoku::{Point, Rule};
use kifune_gomoku_engine::MAX_THREADS;

use crate::answer_text;
use crate::config::NetworkArgument;
use crate::output::{Format, note};
use crate::position::PositionArguments;
use crate::question::{ask_gomoku, request};
use crate::seed::fresh_seed;

/// Find the best moves in a position
#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    position: PositionArguments,
    /// How long to search, such as 500ms or 2s [default: 1s, if no other limit is given]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// How many nodes to search, or visits to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How deep to search
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// How many of the best moves to show [default: 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(Point::SLOTS))]
    lines: Option<usize>,
    /// [default: 1, or as kifune.toml says]
    #[arg(long, value_name = "N", value_parser = count_up_to(MAX_THREADS))]
    threads: Option<usize>,
    /// alphabeta or mcts [default: alphabeta, or as kifune.toml says]
    #[arg(long)]
    search: Option<SearchKind>,
    /// Moves to leave out, such as g7,h9
    #[arg(long, value_name = "POINTS")]
    exclude: Vec<String>,
    /// Playing strength, from 0 to 100, or a level's name such as club [default: 100]
    #[arg(long, value_name = "LEVEL")]
    level: Option<kifune_core::Strength>,
    /// Fixes the choices of a level below 100 [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    question: OtherQuestion,
    #[command(flatten)]
    network: NetworkArgument,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct OtherQuestion {
    /// Show what is wrong with a move
    #[arg(long, value_name = "POINT", value_parser = one_point, conflicts_with_all = ["lines", "exclude", "level"])]
    why_not: Option<Point>,
    /// List every move that is not found to lose by force
    #[arg(long, alias = "defenses", conflicts_with_all = ["lines", "level"])]
    defences: bool,
    /// The N best fifth moves, of which no two are symmetric
    #[arg(long, value_name = "N", value_parser = count_up_to(Point::SLOTS), conflicts_with = "lines")]
    fifth_moves: Option<usize>,
    /// The 1 move, or 2 moves, after which the game is most even
    #[arg(long, value_name = "N", value_parser = count_up_to(2), conflicts_with = "level")]
    balance: Option<usize>,
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let position = self.position.read(Rule::default())?;
        let mut config = self.network.settings()?.engine_config(position.rule());
        config.threads = self.threads.unwrap_or(config.threads);
        config.search = self.search.unwrap_or(config.search);
        let show_depth = |news| {
            if let Answer::Analysis(so_far) = news {
                note(answer_text::line(&so_far.lines[0]));
            }
        };
        let progress = (!self.format.json).then_some(&show_depth as _);
        let answer = ask_gomoku(&self.request(), config, &position, progress)?;
        self.format.print(&answer, answer_text::gomoku(&position, &answer))
    }

    fn request(&self) -> AnalysisRequest {
        let question = match self.question {
            OtherQuestion { why_not: Some(_), .. } => Question::WhyNot,
            OtherQuestion { defences: true, .. } => Question::Defences,
            OtherQuestion { fifth_moves: Some(_), .. } => Question::FifthMoves,
            OtherQuestion { balance: Some(_), .. } => Question::Balance,
            _ => Question::Lines,
        };
        AnalysisRequest {
            depth: self.depth,
            lines: self.lines.or(self.question.fifth_moves),
            exclude: self.exclude.join(" "),
            level: self.level.map(Strength),
            seed: self.seed.unwrap_or_else(fresh_seed),
            point: self.question.why_not.map(|point| point.to_string()),
            stones: self.question.balance,
            ..request(question, self.time, self.nodes)
        }
    }
}

fn one_point(text: &str) -> anyhow::Result<Point> {
    match kifune_records::typed::points(text)?[..] {
        [point] => Ok(point),
        _ => anyhow::bail!("name one point, such as h8"),
    }
}

fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}
