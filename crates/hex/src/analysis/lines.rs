//! The best few moves, each with its own line, among those that are not excluded.

use kifune_core::{Budget, Colour, StopFlag, WinRate};
use kifune_hex_rules::CellSet;

use super::Line;
use crate::{Cell, Engine, IllegalMove, Move, Position, Report, Request};

/// Where cells are excluded, judging the swap takes one part in so many of the limits.
const SWAP_PARTS: usize = 3;

/// Which moves to report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub lines: usize,
    /// Cells that may not be played first.
    pub excluded: Vec<Cell>,
}

/// A [`Selection`] as the searches take it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RootMoves {
    pub excluded: CellSet,
    /// So many moves are searched in earnest. At least 1.
    pub lines: usize,
}

impl Default for RootMoves {
    fn default() -> RootMoves {
        RootMoves { excluded: CellSet::default(), lines: 1 }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lines {
    /// Best first, and never empty. A move and its image under half a turn of the board share one.
    pub lines: Vec<Line>,
    /// That of the search for the first line, with the work of all.
    pub report: Report,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinesError {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("every legal move is excluded")]
    AllExcluded,
}

impl Engine {
    /// As [`Engine::search`], for several moves. A move that knowledge rules out gets no line, so
    /// there may be fewer than were asked for.
    ///
    /// ```
    /// use kifune_core::StopFlag;
    /// use kifune_hex::analysis::Selection;
    /// use kifune_hex::{Engine, Move, Options, Position, Request, Size};
    ///
    /// let position = Position::from_moves(Size::new(9, 8)?, false, "c3")?;
    /// let selection = Selection { lines: 2, excluded: vec!["e5".parse()?] };
    /// let (request, stop) = (Request::iterations(40), StopFlag::new());
    /// let mut engine = Engine::new(Options::default())?;
    /// let found = engine.lines(&position, &request, &selection, &stop, |_| {})?;
    /// assert_eq!(found.lines.len(), 2);
    /// assert!(found.lines.iter().all(|line| line.moves[0] != Move::Place(selection.excluded[0])));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lines(
        &mut self,
        position: &Position,
        request: &Request,
        selection: &Selection,
        stop: &StopFlag,
        mut progress: impl FnMut(&Lines),
    ) -> Result<Lines, LinesError> {
        let empty = position.board().empty_cells(position.frame());
        let on_board = selection.excluded.iter().filter(|&&cell| position.size().contains(cell));
        let mut excluded = empty & on_board.copied().collect();
        if (empty - excluded).is_empty() && position.winner().is_none() {
            return Err(LinesError::AllExcluded);
        }
        let wanted = selection.lines.clamp(1, position.size().area());
        let gatherer = Gatherer { position, wanted, may_swap: self.options().swap };
        let mut budget = Budget::new(request.limits, stop);
        let (mut request, mut known) = (*request, None);
        // The swap's worth depends on every cell, since the opponent may then play any.
        if !excluded.is_empty() && gatherer.may_swap && position.swap_move().is_some() {
            let whole = Request { limits: budget.share(SWAP_PARTS), ..request };
            let report = self.search(position, &whole, stop, |_| {})?;
            budget.spent_nodes += report.iterations;
            request.limits = budget.share(1);
            if !matches!(report.best, Move::Place(_)) {
                known = Some(Gatherer { wanted: 1, ..gatherer }.add(None, &report));
            }
        }
        loop {
            let missing = wanted.saturating_sub(known.as_ref().map_or(0, |k| k.lines.len()));
            let images = if is_symmetric(position) && missing > 1 { 2 } else { 1 };
            let root = RootMoves { excluded, lines: missing.max(1) * images };
            let relay = |so_far: &Report| progress(&gatherer.add(known.as_ref(), so_far));
            let report = self.search_among(position, &request, &root, stop, relay)?;
            let mut found = gatherer.add(known.as_ref(), &report);
            budget.spent_nodes += report.iterations;
            // A proven win ends a search, so the other lines need one without that move.
            let is_win = report.is_proven && report.win_rate > 0.5 && missing > 1;
            let (Move::Place(cell), true) = (report.best, is_win) else { return Ok(found) };
            excluded =
                excluded | [Some(cell), twin(position, cell)].into_iter().flatten().collect();
            if budget.is_empty() || (empty - excluded).is_empty() {
                return Ok(found);
            }
            found.lines.truncate(wanted - missing + 1);
            progress(&found);
            (request.limits, known) = (budget.share(1), Some(found));
        }
    }
}

/// Turns reports into lines.
#[derive(Clone, Copy)]
struct Gatherer<'a> {
    position: &'a Position,
    wanted: usize,
    may_swap: bool,
}

impl Gatherer<'_> {
    /// The `known` lines, and then those of `report`.
    fn add(&self, known: Option<&Lines>, report: &Report) -> Lines {
        let Some(mut all) = known.cloned() else {
            return Lines { lines: self.ranked(report, self.wanted), report: report.clone() };
        };
        let ceiling = all.lines[all.lines.len() - 1].score.rate;
        for mut line in self.ranked(report, self.wanted - all.lines.len()) {
            line.score.rate = line.score.rate.min(ceiling);
            all.lines.push(line);
        }
        all.report.iterations += report.iterations;
        all.report.elapsed += report.elapsed;
        all.report.counters += report.counters;
        // Each cell's figures come from the last search that had it.
        let has_line = |cell| all.lines.iter().any(|line| line.moves[0] == Move::Place(cell));
        let earlier = all.report.candidates.iter().filter(|old| has_line(old.cell));
        let is_gone = |cell| report.candidates.iter().all(|new| new.cell != cell);
        let kept = earlier.filter(|old| is_gone(old.cell)).chain(&report.candidates);
        all.report.candidates = kept.copied().collect();
        all
    }

    /// The engine's choice, which may be the swap, and then the cells that it visited most, by their
    /// win rates. None of those is shown above the choice, as a higher rate rests on fewer visits.
    fn ranked(&self, found: &Report, count: usize) -> Vec<Line> {
        let invites_swap = self.may_swap && self.position.invites_swap();
        let is_lost = found.is_proven && found.win_rate < 0.5;
        let mut seen = Vec::new();
        let distinct = found.candidates.iter().zip(&found.variations).filter(|(candidate, _)| {
            seen.push(candidate.cell);
            twin(self.position, candidate.cell).is_none_or(|twin| !seen.contains(&twin))
        });
        let others = distinct.filter(|(candidate, _)| Move::Place(candidate.cell) != found.best);
        let others = others.filter_map(|(candidate, variation)| {
            let rate = candidate.win_rate()?;
            let score = if invites_swap {
                // The opponent takes whichever side of a first stone is the better.
                WinRate { rate: rate.min(1.0 - rate).min(found.win_rate), is_proven: false }
            } else if let Some(is_won) = variation.is_won.or(is_lost.then_some(false)) {
                WinRate::proven(is_won)
            } else {
                WinRate { rate: rate.min(found.win_rate), is_proven: false }
            };
            Some(Line::known(variation.cells.iter().copied().map(Move::Place).collect(), score))
        });
        let mut others = Vec::from_iter(others.take(count.saturating_sub(1)));
        others.sort_by(|a, b| b.score.rate.total_cmp(&a.score.rate));
        let score = WinRate { rate: found.win_rate, is_proven: found.is_proven };
        let best = Line::known(found.best_line(), score);
        std::iter::once(best).chain(others).take(count).collect()
    }
}

impl Report {
    /// `best`, and the play expected after it. A swap hands the opponent the first candidate's line.
    pub(crate) fn best_line(&self) -> Vec<Move> {
        let is_mirrored = self.best == Move::SwapPieces;
        let cells = self.line.iter().map(|&cell| if is_mirrored { cell.mirrored() } else { cell });
        let swap = Some(self.best).filter(|best| !matches!(best, Move::Place(_)));
        swap.into_iter().chain(cells.map(Move::Place)).collect()
    }
}

/// What half a turn of the board makes of `cell`.
fn image(position: &Position, cell: Cell) -> Option<Cell> {
    let size = position.size();
    Cell::new(size.height() - 1 - cell.row(), size.width() - 1 - cell.column())
}

fn is_symmetric(position: &Position) -> bool {
    let stone_opposite = |cell| image(position, cell).and_then(|cell| position.stone(cell));
    let is_kept = |colour| position.stones(colour).all(|cell| stone_opposite(cell) == Some(colour));
    Colour::ALL.into_iter().all(is_kept)
}

/// The other cell that is as good as `cell` by symmetry.
fn twin(position: &Position, cell: Cell) -> Option<Cell> {
    image(position, cell).filter(|&twin| twin != cell && is_symmetric(position))
}
