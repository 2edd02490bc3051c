//! A Python function's player behind Gomocup or GTP, on the standard input and output.
//!
//! A session waits for input that nothing can interrupt. So it has a thread of its own, and sends
//! its positions to the caller's thread, which an exception or Ctrl-C can leave at any time.

use std::io::{self, BufReader};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use kifune_core::{Analysis, Limits, Line, Progress, SearchKind, StopFlag};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Move, Opening, Position, Rule, Size, Step};
use kifune_protocols::gomocup::{self, Brain, Coordinates, Query, Resources};
use kifune_protocols::gtp::{self, Choice};
use kifune_protocols::text::decoded;
use kifune_training::gomoku::guided::win_rate_score;
use kifune_training::hex;
use kifune_training::network::{Answers, Error, Network, Positions};
use kifune_training::search::{Candidate, Found};

use super::player::FunctionPlayer;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The network, as the session's thread sees it.
struct Remote {
    questions: Sender<Positions>,
    answers: Receiver<Answers>,
}

struct Served {
    player: FunctionPlayer,
    network: Remote,
    most_visits: Option<u64>,
    /// Of which only `swap` is used.
    hex_options: kifune_hex::Options,
}

/// Returns at the session's end, or with the network's first error.
pub fn run(
    player: FunctionPlayer,
    network: &mut dyn Network,
    is_hex: bool,
    name: String,
    most_visits: Option<u64>,
) -> Result<(), Error> {
    let ((questions, asked), (answered, answers)) = (mpsc::channel(), mpsc::channel());
    let (remote, hex_options) = (Remote { questions, answers }, kifune_hex::Options::default());
    let mut served = Served { player, network: remote, most_visits, hex_options };
    let session = thread::Builder::new().spawn(move || {
        let input = BufReader::new(decoded(io::stdin()));
        if is_hex {
            return gtp::serve(served, gtp::Settings::new(&name, VERSION), input, io::stdout());
        }
        gomocup::serve(&mut served, gomocup_options(name, player.memory_bytes), input, io::stdout())
    })?;
    loop {
        match asked.recv_timeout(POLL_INTERVAL) {
            Ok(positions) => drop(answered.send(network.evaluate(positions)?)),
            Err(RecvTimeoutError::Timeout) => network.poll()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(session.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
}

fn gomocup_options(name: String, memory_bytes: usize) -> gomocup::Options {
    gomocup::Options {
        greeting: format!("{name}, on Kifune {VERSION}"),
        name,
        version: VERSION.to_owned(),
        author: String::new(),
        country: String::new(),
        coordinates: Coordinates::Xy,
        search: SearchKind::Mcts,
        network_bytes: 0,
        threads: 1,
        hash_bytes: Some(memory_bytes),
        default_hash_bytes: memory_bytes,
        most_threads: 1,
        most_hash_bytes: memory_bytes,
        seed: 0,
    }
}

impl Network for Remote {
    fn evaluate(&mut self, positions: Positions) -> Result<Answers, Error> {
        let answers = self.questions.send(positions).ok().and_then(|()| self.answers.recv().ok());
        answers.ok_or_else(|| "the network's function has failed".into())
    }
}

impl Served {
    fn capped(&self, limits: Limits) -> Limits {
        Limits { nodes: limits.nodes.into_iter().chain(self.most_visits).min(), ..limits }
    }
}

impl Brain for Served {
    fn prepare(&mut self, rule: Rule, resources: Resources) -> Result<(), Error> {
        self.player.memory_bytes = resources.hash_bytes;
        // The first board of a rule builds its tables.
        Board::new(&Position::new(rule, Size::MIN));
        Ok(())
    }

    fn clear(&mut self) {}

    fn search(
        &mut self,
        position: &Position,
        query: &Query,
        stop: &StopFlag,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Analysis<Move>, Error> {
        let limits = self.capped(query.limits);
        let mut player = self.player.of_gomoku(&mut self.network, limits, stop);
        let Found { candidates, win_rate, visits, elapsed, .. } =
            player.search(position, &query.excluded)?;
        let line = |c: Candidate<Move>| {
            Line::known(c.line, win_rate_score(c.win_rate.unwrap_or(win_rate)))
        };
        let lines = candidates.into_iter().take(query.lines.max(1)).map(line).collect();
        let analysis = Analysis { lines, nodes: visits, elapsed };
        progress(Progress::Iteration(&analysis));
        Ok(analysis)
    }

    fn open(
        &mut self,
        opening: &Opening,
        query: &Query,
        stop: &StopFlag,
    ) -> Result<Vec<Step>, Error> {
        let limits = self.capped(query.limits);
        self.player.of_gomoku(&mut self.network, limits, stop).open(opening)
    }
}

impl gtp::Player for Served {
    fn options(&self) -> &kifune_hex::Options {
        &self.hex_options
    }

    fn set_options(&mut self, options: kifune_hex::Options) -> Result<(), Error> {
        self.hex_options = options;
        Ok(())
    }

    /// The search draws no random numbers, but the arena hands every player a seed.
    fn has_parameter(name: &str) -> bool {
        ["swap", "iterations", "time", "game_time", "seed"].contains(&name)
    }

    fn clear(&mut self) {}

    fn choose(
        &mut self,
        position: &kifune_hex::Position,
        request: &kifune_hex::Request,
        stop: &StopFlag,
    ) -> Result<Choice, Error> {
        let limits = self.capped(request.limits);
        let mut searcher = self.player.searcher(&mut self.network, limits, stop);
        let Found { candidates, win_rate, visits, evaluations, .. } =
            hex::search(&mut searcher, position, self.hex_options.swap)?;
        let tried = candidates.iter().filter_map(|candidate| match candidate.line[0] {
            kifune_hex::Move::Place(cell) => {
                Some((cell, candidate.visits.into(), candidate.win_rate?.into()))
            }
            _ => None,
        });
        let best = candidates[0].line[0];
        let statistics = format!(
            "move {best}\nwin_rate {win_rate:.4}\niterations {visits}\nevaluations {evaluations}"
        );
        Ok(Choice { best, tried: tried.collect(), statistics })
    }
}
