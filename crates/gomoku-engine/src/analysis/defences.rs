use kifune_core::{Analysis, Budget, Limits, Line, Progress, Score, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{ByColour, EquivalentMoves, Move, Point, PointSet, Position, Setup};

use super::AnalysisError;
use super::budget::{budget_for, proof_line, proof_line_on, solver_share};
use crate::solver::replay::{holds, refitted};
use crate::solver::{Mode, Proof, Solver, Verdict};
use crate::{Engine, Request, SearchError};

/// The solver's nodes for each move in the first round. Each round has four times as many.
const FIRST_ROUND_NODES: u64 = 2_000;
/// A move with a lower win rate probably loses to quiet moves, and gets a search of its own.
const SUSPECT: f64 = 0.1;

/// Every legal move, sorted into those that lose by force and those that are not known to.
#[derive(Clone, Debug, PartialEq)]
pub struct Defences {
    /// How the opponent would win after a pass, if the solver found a way.
    pub threat: Option<Proof>,
    /// The main line of that win; empty without one.
    pub threat_line: Vec<Point>,
    /// The moves against which no forced win was found, best first. A longer look may find one.
    pub holding: Vec<Point>,
    /// Those of them after which the opponent is proven to have no VCT. A slower win may remain.
    pub no_vct: PointSet,
    /// Those of them that are proven to win, and so to hold.
    pub certain: PointSet,
    /// A line for each move, best first; the losing ones show their refutation. A search that
    /// was cut very short leaves some holding moves without a line.
    pub analysis: Analysis<Move>,
}

impl Engine {
    /// The solver sorts the moves in at most half the time. A search then ranks those that are
    /// left, and looks for a slower win against the worst. Without limits that search goes on until
    /// it is stopped. `request.lines` does not matter.
    pub fn defences(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Defences, AnalysisError> {
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome).into());
        }
        let mut budget = budget_for(request.limits, stop);
        let moves = position.legal_points() - request.excluded.iter().copied().collect();
        let equivalent = EquivalentMoves::on_board(position, moves);
        let mut search = DefenceSearch::new(
            position,
            self.solver_for(position)?,
            moves - equivalent.duplicates(),
        );
        let mut half = budget_for(solver_share(&budget, 2), stop);
        let (threat, threat_line) = search.run(&mut half).unzip();
        budget.spent_nodes += half.spent_nodes;

        if threat.is_some() && search.survivors().len() > 1 {
            let limits = budget.share(4);
            let glance = search.rank(self, &mut budget, limits, &mut |_| {})?;
            search.search_suspects(self, &mut budget, &glance)?;
        }
        let mut lines = Vec::new();
        if !search.survivors().is_empty() || search.losing.is_empty() {
            let limits =
                if request.limits.is_unlimited() { request.limits } else { budget.share(1) };
            lines = search.rank(self, &mut budget, limits, progress)?;
        }
        lines.append(&mut search.losing);
        lines.sort_by_key(|line| -line.score);
        let lines = equivalent.with_mirrored_lines(&lines, usize::MAX);

        let scored = |is_wanted: fn(Score) -> bool| {
            let wanted = lines.iter().filter(move |line| is_wanted(line.score));
            wanted.filter_map(|line| line.moves[0].point())
        };
        let unranked = equivalent.with_duplicates(search.survivors()) - scored(|_| true).collect();
        let holding = Vec::from_iter(scored(|score| !score.is_loss()).chain(unranked.iter()));
        let no_vct = equivalent.with_duplicates(search.no_vct) & holding.iter().copied().collect();
        let certain = scored(Score::is_win).collect();
        let analysis = Analysis { lines, nodes: budget.spent_nodes, elapsed: budget.elapsed() };
        progress(Progress::Iteration(&analysis));
        Ok(Defences {
            threat,
            threat_line: threat_line.unwrap_or_default(),
            holding,
            no_vct: no_vct | certain,
            certain,
            analysis,
        })
    }
}

/// Asks the solver about each move, and then the search.
struct DefenceSearch {
    position: Position,
    solver: Solver,
    open: PointSet,
    no_vct: PointSet,
    losing: Vec<Line<Move>>,
}

impl DefenceSearch {
    fn new(position: &Position, solver: Solver, open: PointSet) -> DefenceSearch {
        let position = position.clone();
        DefenceSearch { position, solver, open, no_vct: PointSet::EMPTY, losing: Vec::new() }
    }

    fn survivors(&self) -> PointSet {
        self.open | self.no_vct
    }

    /// Returns the threat and its main line. Without one nearly every move holds, and proving so
    /// would take all the time.
    fn run(&mut self, budget: &mut Budget) -> Option<(Proof, Vec<Point>)> {
        let passed = passed(&self.position)?;
        let share = budget.share(4);
        let threat = self.solver.solve_within(budget, &passed, share).proof()?.clone();
        if threat.mode() == Mode::Vcf {
            self.drop_moves_that_ignore(&threat);
        }
        let mut nodes = FIRST_ROUND_NODES;
        while !self.open.is_empty() && !budget.is_empty() {
            for point in self.open.iter() {
                if !budget.is_empty() {
                    self.try_move(point, budget, nodes);
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        let line = threat.line(&passed);
        Some((threat, line))
    }

    fn drop_moves_that_ignore(&mut self, vcf: &Proof) {
        let mut board = Board::new(&self.position);
        for point in self.open.iter() {
            let is_five = board.threat(point, board.to_move()) == Threat::Five;
            board.make(point);
            if !is_five && holds(&mut board, vcf) {
                let proof = refitted(&mut board, vcf);
                self.lose(point, proof_line_on(&mut board, &proof));
            }
            board.undo();
        }
    }

    fn try_move(&mut self, point: Point, budget: &mut Budget, nodes: u64) {
        let mut limits = budget.share(1);
        limits.nodes = Some(limits.nodes.map_or(nodes, |left| left.min(nodes)));
        let after = self.after(point);
        match self.solver.solve_within(budget, &after, limits) {
            Verdict::Win(proof) => self.lose(point, proof_line(&after, &proof)),
            Verdict::None => {
                self.open.set(point, false);
                self.no_vct.insert(point);
            }
            Verdict::Unknown => {}
        }
    }

    fn rank(
        &self,
        engine: &mut Engine,
        budget: &mut Budget,
        limits: Limits,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Vec<Line<Move>>, SearchError> {
        let survivors = self.survivors();
        let excluded = self.position.size().points().filter(|&p| !survivors.contains(p)).collect();
        let request = Request { limits, lines: survivors.len(), excluded, ..Request::default() };
        let analysis = engine.search(&self.position, &request, budget.stop, progress)?;
        budget.spent_nodes += analysis.nodes;
        Ok(analysis.lines)
    }

    /// Searches the position after each poor move, as [`Engine::why_not`] does. That finds a loss
    /// far sooner than the search that ranks them all.
    fn search_suspects(
        &mut self,
        engine: &mut Engine,
        budget: &mut Budget,
        ranked: &[Line<Move>],
    ) -> Result<(), SearchError> {
        let poor = ranked.iter().rev().filter(|line| line.score.win_rate() < SUSPECT);
        let suspects = Vec::from_iter(poor.filter_map(|line| line.moves[0].point()));
        for (done, &point) in suspects.iter().enumerate() {
            if budget.is_empty() {
                break;
            }
            // One share is kept for the last ranking.
            let sequel = engine.best_line(budget, &self.after(point), suspects.len() - done + 1)?;
            if sequel.score.is_win() {
                self.open.set(point, false);
                self.no_vct.set(point, false);
                self.losing.push(sequel.preceded(Move::Place(point)));
            }
        }
        Ok(())
    }

    fn lose(&mut self, point: Point, refutation: Line<Move>) {
        self.open.set(point, false);
        self.losing.push(refutation.preceded(Move::Place(point)));
    }

    fn after(&self, point: Point) -> Position {
        let mut after = self.position.clone();
        after.play(Move::Place(point)).expect("only legal moves are sorted");
        after
    }
}

/// A set-up, since a real pass could be the second in a row and end the game.
fn passed(position: &Position) -> Option<Position> {
    let mut stones = ByColour::<Vec<Point>>::default();
    position.stones().for_each(|(point, colour)| stones[colour].push(point));
    let (rule, size, dead) = (position.rule(), position.size(), position.dead_points());
    let to_move = !position.to_move();
    Position::from_setup(&Setup { rule, size, stones, dead: dead.iter().collect(), to_move }).ok()
}
