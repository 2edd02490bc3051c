//! Everything that is printed. Log lines keep Rapfi's shape, because scripts parse them.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use kifune_core::{Analysis, Line, Progress, Visits};
use kifune_gomoku::{Move, Point, Position, Size};

use super::Options;
use super::command::Inquiry;
use super::game::GameError;
use super::info::Detail;

/// How the log names points. The pairs in commands and answers are never converted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// `6,8` is G9.
    #[default]
    Xy,
    /// Yixin-Board sends the row, counted from the top, and then the column.
    Yixin,
}

/// A move as the protocol writes it.
pub struct Pair(pub Move);

impl Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Move::Place(point) => write!(f, "{},{}", point.x(), point.y()),
            Move::Pass => f.write_str("-1,-1"),
        }
    }
}

pub fn pairs(moves: &[Move]) -> String {
    moves.iter().map(|&next| Pair(next).to_string()).collect::<Vec<_>>().join(" ")
}

/// The output, shared by the session and its search.
pub struct Log<'a> {
    output: Mutex<&'a mut (dyn Write + Send)>,
    coordinates: Coordinates,
}

impl<'a> Log<'a> {
    pub fn new(output: &'a mut (dyn Write + Send), coordinates: Coordinates) -> Self {
        Log { output: Mutex::new(output), coordinates }
    }

    /// One write and a flush, so that a manager never sees half a line.
    pub fn say(&self, line: impl Display) -> io::Result<()> {
        let text = line.to_string().replace(['\r', '\n'], " ") + "\n";
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all(text.as_bytes())?;
        output.flush()
    }

    pub fn answer(
        &self,
        inquiry: Inquiry,
        options: &Options,
        position: &Result<Position, GameError>,
    ) -> io::Result<()> {
        let Options { name, version, author, country, .. } = options;
        match (inquiry, position) {
            (Inquiry::About, _) => self.say(format_args!(
                "name={name:?}, version={version:?}, author={author:?}, country={country:?}"
            )),
            (Inquiry::Capacity, _) => {
                self.say(format_args!("MESSAGE INFO MAX_THREAD_NUM {}", options.most_threads))?;
                let log2_kilobytes = (options.most_hash_bytes / 1024).max(1).ilog2();
                self.say(format_args!("MESSAGE INFO MAX_HASH_SIZE {log2_kilobytes}"))
            }
            (Inquiry::Forbidden, Ok(position)) => {
                let applies = position.rule().restricts(position.to_move());
                let points = position.forbidden_points().into_iter().filter(|_| applies);
                let digits: String =
                    points.map(|(p, _)| format!("{:02}{:02}", p.x(), p.y())).collect();
                self.say(format_args!("FORBID {digits}."))
            }
            (Inquiry::Forbidden, Err(error)) => self.say(format_args!("ERROR {error}")),
            (Inquiry::Unknown(word), _) => self.say(format_args!("UNKNOWN command {word}")),
            (Inquiry::Malformed(fault), _) => self.say(format_args!("ERROR {fault}")),
        }
    }

    pub fn progress(&self, news: Progress<Move>, size: Size, detail: Detail) -> io::Result<()> {
        let analysis = match news {
            Progress::Budget { optimum, maximum } => {
                let (optimum, maximum) = (optimum.as_millis(), maximum.as_millis());
                return self
                    .say(format_args!("MESSAGE OptiTime {optimum}ms | MaxTime {maximum}ms"));
            }
            Progress::Iteration(analysis) => analysis,
        };
        for (index, line) in analysis.lines.iter().enumerate() {
            if detail.line_blocks {
                self.line_block(analysis, index)?;
            }
            let (rank, score, moves) = (index + 1, line.score, self.labels(line, size));
            if let Some(Visits { count, draw, deviation }) = line.visits {
                self.say(format_args!(
                    "MESSAGE ({rank}) {score} (W {:.2}, D {:.2}, S {deviation:.2}) | V {} | SD {} | {moves}",
                    100.0 * score.win_rate(),
                    100.0 * draw,
                    abbreviate(count, 10_000),
                    line.selective_depth
                ))?;
            } else if analysis.lines.len() > 1 {
                self.say(format_args!("MESSAGE ({rank}) {score} | {} | {moves}", depths(line)))?;
            }
        }
        let best = &analysis.lines[0];
        if detail.best_move {
            self.say(format_args!("MESSAGE REALTIME BEST {}", Pair(analysis.best_move())))?;
        }
        if best.visits.is_some() {
            return Ok(());
        }
        self.say(format_args!(
            "MESSAGE Depth {} | Eval {} | Time {}ms | {}",
            depths(best),
            best.score,
            analysis.elapsed.as_millis(),
            self.labels(best, size)
        ))
    }

    pub fn summary(&self, analysis: &Analysis<Move>) -> io::Result<()> {
        if analysis.lines[0].visits.is_some() {
            return self.say(format_args!(
                "MESSAGE Speed {} | Visit {} | Time {}ms",
                abbreviate(analysis.nodes_per_second(), 100_000),
                abbreviate(analysis.nodes, 10_000),
                analysis.elapsed.as_millis()
            ));
        }
        self.say(format_args!(
            "MESSAGE Speed {} | Depth {} | Eval {} | Node {} | Time {}ms",
            abbreviate(analysis.nodes_per_second(), 100_000),
            depths(&analysis.lines[0]),
            analysis.score(),
            abbreviate(analysis.nodes, 10_000),
            analysis.elapsed.as_millis()
        ))
    }

    fn line_block(&self, analysis: &Analysis<Move>, index: usize) -> io::Result<()> {
        let line = &analysis.lines[index];
        let fields: [(&str, &dyn Display); _] = [
            ("PV", &index),
            ("NUMPV", &analysis.lines.len()),
            ("DEPTH", &line.depth),
            ("SELDEPTH", &line.selective_depth),
            ("TOTALNODES", &analysis.nodes),
            ("TOTALTIME", &analysis.elapsed.as_millis()),
            ("SPEED", &analysis.nodes_per_second()),
            ("EVAL", &line.score),
            ("WINRATE", &format!("{:.6}", line.score.win_rate())),
            ("BESTLINE", &pairs(&line.moves)),
            ("PV", &"DONE"),
        ];
        fields.into_iter().try_for_each(|(key, value)| self.say(format_args!("INFO {key} {value}")))
    }

    fn labels(&self, line: &Line<Move>, size: Size) -> String {
        let label = |next: &Move| match (*next, self.coordinates) {
            (Move::Place(point), Coordinates::Yixin) => {
                Point::new(point.y(), size.get() - 1 - point.x()).map_or(*next, Move::Place)
            }
            _ => *next,
        };
        let labels: Vec<_> = line.moves.iter().map(|next| label(next).to_string()).collect();
        labels.join(" ").to_uppercase()
    }
}

fn depths(line: &Line<Move>) -> String {
    format!("{}-{}", line.depth, line.selective_depth)
}

/// Moves up a unit whenever the number would reach `bound`.
fn abbreviate(mut number: u64, bound: u64) -> String {
    for unit in ["", "K", "M"] {
        if number < bound {
            return format!("{number}{unit}");
        }
        number /= 1_000;
    }
    format!("{number}G")
}
