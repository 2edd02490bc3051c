use std::sync::{Arc, Mutex};
use std::time::Duration;

use kifune_core::{Analysis, Limits, Line, Progress, Score, SearchKind, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{EquivalentMoves, Move, Outcome, Point, PointSet, Position, Rule, Size};
use web_time::Instant;

use crate::mcts::{self, Tree};
use crate::search::clock::TimeManager;
use crate::search::table::Table;
use crate::search::{self, History, Job};
use crate::tactics::{defences, is_foul};
use crate::{Config, ConfigError, Level, UnsupportedGame, handicap};

/// No wait for a person, yet enough to report a true score.
const HURRIED_TIME: Duration = Duration::from_millis(300);
/// A search that is allowed this much can afford to claim all of its memory at once.
const LONG_TIME: Duration = Duration::from_millis(250);
const LONG_NODES: u64 = 500_000;

/// What to search for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub limits: Limits,
    /// How many of the best moves get a line of their own. Mirror images share one, unless there
    /// are too few other moves.
    pub lines: usize,
    /// Moves that may not be chosen.
    pub excluded: Vec<Point>,
    /// From 0 to 100. Below 100 the engine sees less and errs, on one thread, and its move depends
    /// only on the position and this request, unless time cuts it short.
    pub strength: u8,
    pub seed: u64,
    /// Cuts the move time of a forced move to 0.3 s. On a game clock it is always made at once.
    pub hurry: bool,
}

impl Default for Request {
    fn default() -> Request {
        let strength = Level::Master.strength();
        Request {
            limits: Limits::default(),
            lines: 1,
            excluded: Vec::new(),
            strength,
            seed: 0,
            hurry: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    #[error("every legal move is excluded")]
    AllExcluded,
    #[error(transparent)]
    Unsupported(#[from] UnsupportedGame),
}

/// Chooses moves. Between searches it keeps a tree, or a hash table and what it has learnt in the game.
///
/// ```
/// use kifune_core::{Limits, StopFlag};
/// use kifune_gomoku::{Position, Rule, Size};
/// use kifune_gomoku_engine::{Config, Engine, Request};
///
/// let position = Position::from_moves(Rule::Freestyle, Size::STANDARD, "h8 a1 i8 a3 j8 a5")?;
/// let request = Request { limits: Limits { nodes: Some(10_000), ..Limits::default() }, ..Request::default() };
/// let analysis = Engine::new(Config::default())?.search(&position, &request, &StopFlag::new(), &mut |_| {})?;
/// assert_eq!(analysis.score().mate(), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    config: Config,
    table: Table,
    /// The position that alpha-beta searched last, and what it had learnt by then.
    history: Option<Box<(Position, History)>>,
    /// A Monte Carlo search has its memory here, and a token table.
    tree: Option<Tree>,
    /// For self-play: a sample of the lines that alpha-beta has searched.
    #[doc(hidden)]
    pub sampled_lines: Option<Mutex<Vec<Vec<Point>>>>,
}

impl Engine {
    pub fn new(config: Config) -> Result<Engine, ConfigError> {
        config.check()?;
        let no_memory = || ConfigError::OutOfMemory(config.hash_bytes);
        let (table_bytes, tree) = match config.search {
            SearchKind::AlphaBeta => (config.hash_bytes, None),
            SearchKind::Mcts if crate::IS_SLIM => return Err(ConfigError::NoMcts),
            SearchKind::Mcts => (0, Some(Tree::new(config.hash_bytes).ok_or_else(no_memory)?)),
        };
        let table = Table::new(table_bytes).ok_or_else(no_memory)?;
        Ok(Engine { config, table, history: None, tree, sampled_lines: None })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Forgets nothing if the search, its memory and the network stay. On an error nothing changes.
    pub fn reconfigure(&mut self, config: Config) -> Result<(), ConfigError> {
        config.check()?;
        if (config.search, config.hash_bytes) == (self.config.search, self.config.hash_bytes)
            && Arc::ptr_eq(&config.network, &self.config.network)
        {
            self.config = config;
        } else {
            *self = Engine::new(config)?;
        }
        Ok(())
    }

    /// Builds the tables for `rule`, which the first search would otherwise spend its time on.
    pub fn prepare(&self, rule: Rule) {
        Board::new(&Position::new(rule, Size::MIN));
        self.config.network.prepare(rule);
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.clear();
        self.history = None;
        self.tree.iter_mut().for_each(Tree::clear);
    }

    /// Always gives a legal move, however soon it is stopped. That is a pass only when Black has
    /// nothing but forbidden points. It returns before its limits once the result is proven.
    pub fn search(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Analysis<Move>, SearchError> {
        let start = Instant::now();
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome));
        }
        self.config.network.check(position.rule(), position.size())?;
        let mut board = Board::new(position);
        let empty = *board.empty_points();
        let legal: PointSet = empty.iter().filter(|&point| !is_foul(&mut board, point)).collect();
        if legal.is_empty() {
            return Ok(forced_pass(&board, start));
        }
        let excluded = legal & request.excluded.iter().copied().collect();
        let choices = (legal - excluded).len();
        if choices == 0 {
            return Err(SearchError::AllExcluded);
        }
        let faces_four = board.count(!board.to_move(), Threat::Five) > 0;
        let is_forced = choices == 1 || (faces_four && defences::five_blocks(&mut board).len() < 2);
        let mut limits = request.limits;
        if is_forced && request.hurry {
            limits.move_time = limits.move_time.map(|time| time.min(HURRIED_TIME));
        }
        let is_full_strength = request.strength >= Level::Master.strength();
        if is_full_strength && !is_forced && is_long(&limits, empty.len()) {
            self.table.expect_full_use();
            self.tree.iter_mut().for_each(Tree::expect_full_use);
        }
        self.config.network.prepare(position.rule());
        let compares_lines = request.lines > 1;
        let compared = if compares_lines { legal - excluded } else { PointSet::EMPTY };
        let equivalent = EquivalentMoves::on_board(position, compared);
        self.table.start_search();
        let history = match self.history.as_deref() {
            Some((last, history)) if follows(position, last) => history,
            _ => &History::default(),
        };
        let job = Job {
            position,
            config: &self.config,
            table: &self.table,
            history,
            limits,
            lines: request.lines.clamp(1, choices - equivalent.duplicates().len()),
            compares_lines,
            excluded: excluded | equivalent.duplicates(),
            moves_at_once: is_forced && limits.clock.is_some() && request.lines <= 1,
            start,
            ready: Instant::now(),
            stop,
            sampled_lines: self.sampled_lines.as_ref(),
        };
        let mut reported = Vec::new();
        let mut relay = |news: Progress<Move>| {
            let Progress::Iteration(so_far) = news else { return progress(news) };
            let so_far = Analysis {
                lines: equivalent.with_mirrored_lines(&so_far.lines, request.lines),
                ..*so_far
            };
            progress(Progress::Iteration(&so_far));
            reported = so_far.lines;
        };
        let mut analysis = if !is_full_strength {
            handicap::play(&job, request.strength, request.seed, &mut relay)
        } else if let Some(tree) = &mut self.tree
            && !crate::IS_SLIM
        {
            mcts::run(&job, tree, &mut relay)
        } else {
            let (analysis, history) = search::run(&job, &mut relay);
            self.history = Some(Box::new((position.clone(), history)));
            analysis
        };
        analysis.lines = equivalent.with_mirrored_lines(&analysis.lines, request.lines);
        // An unfinished iteration, another thread or a handicap can change the move.
        if analysis.lines != reported {
            progress(Progress::Iteration(&analysis));
        }
        Ok(analysis)
    }
}

/// Whether `position` is `last` with at most two more stones. What was learnt on any
/// other position must not change a result.
fn follows(position: &Position, last: &Position) -> bool {
    (position.rule(), position.size()) == (last.rule(), last.size())
        && last.stones().all(|(point, colour)| position.stone(point) == Some(colour))
        && position.stones().count() <= last.stones().count() + 2
}

fn is_long(limits: &Limits, empty_points: usize) -> bool {
    limits.depth.is_none()
        && limits.nodes.is_none_or(|nodes| nodes >= LONG_NODES)
        && TimeManager::new(limits, empty_points).is_none_or(|budget| budget.maximum >= LONG_TIME)
}

fn forced_pass(board: &Board, start: Instant) -> Analysis<Move> {
    let is_lost = board.count(!board.to_move(), Threat::Five) > 0;
    let score = if is_lost { Score::loss_in(2) } else { Score::DRAW };
    let line = Line { moves: vec![Move::Pass], score, depth: 1, selective_depth: 1, visits: None };
    Analysis { lines: vec![line], nodes: 0, elapsed: start.elapsed() }
}

#[cfg(test)]
mod tests {
    use kifune_core::Clock;

    use super::*;

    #[test]
    fn any_tight_limit_makes_a_search_short() {
        let (none, millis) = (Limits::default(), Duration::from_millis);
        let clock = |left| Some(Clock { remaining: millis(left), increment: Duration::ZERO });
        for (limits, expected) in [
            (none, true),
            (Limits { clock: clock(5_000), ..none }, true),
            (Limits { clock: clock(1_000), ..none }, false),
            (Limits { clock: clock(5_000), move_time: Some(millis(100)), ..none }, false),
            (Limits { nodes: Some(3_000), ..none }, false),
            (Limits { depth: Some(2), ..none }, false),
        ] {
            assert_eq!(is_long(&limits, 200), expected, "{limits:?}");
        }
    }
}
