//! The search and the solver together under one set of limits, for "why not" and reviews.

use kifune_core::{Budget, Limits, StopFlag, Value, WinRate};

use crate::analysis::Line;
use crate::{
    Cell, Engine, IllegalMove, Move, Network, Options, Policy, Position, Report, Request, Solver,
};

/// The solver gets one part in so many of what a position may take.
const SOLVER_SHARE: u32 = 3;
const SOLVER_BYTES: u64 = 128 << 20;
/// Under a limit on iterations, the solver gets a node for so many of them.
const ITERATIONS_PER_NODE: u64 = 4;
/// Enough for the solver to find again an answer that it has proven.
const LOOKUP: Limits = Limits { move_time: None, clock: None, nodes: Some(8), depth: None };
const LONGEST_PROOF_LINE: usize = 9;
/// The most moves that are tried in turn as the better one, while each is refuted.
const MOST_RIVALS: usize = 3;
/// The search's own choice is questioned once its sequel shows it to be this much worse.
const DISAPPOINTMENT: f64 = 0.1;
/// In a lost position, so many of the network's first choices are tried as the stouter move.
const STOUT_CHOICES: usize = 3;
/// The playouts that tell how a move fares against an opponent who errs.
const RESISTANCE_PLAYOUTS: u64 = 1_000;
/// The share of them that a stouter move must gain.
const RESISTANCE_MARGIN: f64 = 0.1;

/// The proof is the carrier: the cells that the winner needs, if the solver has proven the position.
pub type BestPlay = kifune_core::BestPlay<Move, WinRate, Vec<Cell>>;

pub struct Analyzer<'a> {
    engine: &'a mut Engine,
    solver: Solver,
    /// Its nodes are iterations.
    pub budget: Budget<'a>,
}

impl<'a> Analyzer<'a> {
    pub fn new(engine: &'a mut Engine, limits: Limits, stop: &'a StopFlag) -> Analyzer<'a> {
        let request = Request { limits: Limits { depth: None, ..limits }, ..Request::default() };
        let budget = Budget::new(request.or_default_time().limits, stop);
        let solver = Solver::with_bytes(SOLVER_BYTES, engine.options());
        Analyzer { engine, solver, budget }
    }

    /// Takes one in `parts` of what is left. The line has no moves if the game is over.
    pub fn best_play(
        &mut self,
        position: &Position,
        parts: usize,
    ) -> Result<BestPlay, IllegalMove> {
        if let Some(winner) = position.winner() {
            return Ok(proven(Vec::new(), winner == position.to_move()).into());
        }
        match self.prove(position, parts) {
            Some(best_play) => Ok(best_play),
            None => Ok(line_of(position, &self.search(position, parts)?).into()),
        }
    }

    /// Best play, where one move is already known by its sequel. It takes all that is left.
    ///
    /// A rival is judged by its sequel too: a search flatters the side to move, so values from
    /// different plies do not compare.
    pub fn best_beside(
        &mut self,
        position: &Position,
        known: &Line,
    ) -> Result<BestPlay, IllegalMove> {
        // Whichever first stone is played, the right to swap it wins.
        if known.score.is_win() || known.score.is_loss() && position.invites_swap() {
            return Ok(known.clone().into());
        }
        let lost = || proven(known.moves.clone(), false);
        match self.prove(position, 2) {
            Some(won) if won.line.score.is_win() => return Ok(won),
            Some(BestPlay { proof, .. }) => return Ok(BestPlay { line: lost(), proof }),
            None => {}
        }
        let report = self.search(position, 2)?;
        let found = line_of(position, &report);
        if found.score.is_proven {
            return Ok(if found.score.is_win() { found } else { lost() }.into());
        }
        // Other moves may hold where the known one is proven to lose.
        let mut best = known.clone();
        best.score.is_proven = false;
        let played = known.moves[0];
        let is_as_hoped =
            !known.score.is_loss() && report.win_rate - known.score.rate < DISAPPOINTMENT;
        if report.best == played && is_as_hoped {
            return Ok(best.into());
        }
        let others = report.candidates.iter().map(|candidate| Move::Place(candidate.cell));
        let rivals = [report.best].into_iter().chain(others.filter(|&m| m != report.best));
        for rival in rivals.filter(|&rival| rival != played).take(MOST_RIVALS) {
            let mut after = position.clone();
            after.play(rival)?;
            let line = self.best_play(&after, 1)?.line.preceded(rival);
            if !line.score.is_loss() {
                best = if line.score > known.score { line } else { best };
                break;
            }
        }
        Ok(best.into())
    }

    /// In a lost position, a move that leaves the opponent far more ways to go wrong than `known`
    /// does. The network and the solver find all such moves equally bad, so playouts compare them.
    /// It takes the limits afresh.
    pub fn stouter(
        &mut self,
        position: &Position,
        known: &Line,
    ) -> Result<Option<Line>, IllegalMove> {
        let network = self.engine.options().network.clone().unwrap_or_else(Network::built_in);
        let mut policy = network.evaluate(position).map_or_else(Vec::new, |found| found.policy);
        policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        let choices = policy.iter().take(STOUT_CHOICES).map(|&(cell, _)| Move::Place(cell));
        let played = known.moves[0];
        let swap_matters = position.invites_swap() || !matches!(played, Move::Place(_));
        if swap_matters || choices.clone().any(|choice| choice == played) {
            return Ok(None);
        }
        let after = |next| {
            let mut after = position.clone();
            after.play(next).map(|()| after)
        };
        let (mut bar, mut stoutest) = (self.chances(&after(played)?) + RESISTANCE_MARGIN, None);
        for choice in choices {
            let chances = self.chances(&after(choice)?);
            if chances >= bar {
                (bar, stoutest) = (chances, Some(choice));
            }
        }
        let Some(stoutest) = stoutest else { return Ok(None) };
        self.budget.renew();
        Ok(Some(self.best_play(&after(stoutest)?, 2)?.line.preceded(stoutest)))
    }

    /// The share of playouts won by the player who has just moved.
    fn chances(&self, position: &Position) -> f64 {
        let options = Options { policy: Policy::RaveUcb, swap: false, ..Options::default() };
        let mut engine = Engine::new(options).expect("the options are in range");
        let request = Request::iterations(RESISTANCE_PLAYOUTS);
        // The search fails only where that move has won the game.
        engine
            .search(position, &request, self.budget.stop, |_| {})
            .map_or(1.0, |r| 1.0 - r.win_rate)
    }

    fn prove(&mut self, position: &Position, parts: usize) -> Option<BestPlay> {
        if position.invites_swap() {
            return None;
        }
        let mut limits = self.budget.share(parts);
        limits.move_time = limits.move_time.map(|time| time / SOLVER_SHARE);
        limits.nodes = limits.nodes.map(|nodes| nodes.div_ceil(ITERATIONS_PER_NODE));
        let solution = self.solver.solve(position, &limits, self.budget.stop);
        let is_won = solution.winner? == position.to_move();
        let line = match position.swap_move() {
            Some(swap) if !is_won => proven(vec![swap], true),
            _ => {
                let first =
                    if is_won { solution.best? } else { resistance(position, &solution.carrier)? };
                proven(self.proof_line(position.clone(), first), is_won)
            }
        };
        Some(BestPlay { line, proof: solution.carrier })
    }

    /// The winner's moves are the solver's, and the loser's intrude into what the winner needs.
    fn proof_line(&mut self, mut position: Position, first: Cell) -> Vec<Move> {
        let (mut moves, mut next) = (Vec::new(), Some(first));
        while let Some(cell) = next
            && moves.len() < LONGEST_PROOF_LINE
            && position.play(Move::Place(cell)).is_ok()
        {
            moves.push(Move::Place(cell));
            let solution = self.solver.solve(&position, &LOOKUP, self.budget.stop);
            next = match solution.winner {
                Some(winner) if winner == position.to_move() => solution.best,
                Some(_) => resistance(&position, &solution.carrier),
                None => None,
            };
        }
        moves
    }

    fn search(&mut self, position: &Position, parts: usize) -> Result<Report, IllegalMove> {
        let request = Request { limits: self.budget.share(parts), ..Request::default() };
        let report = self.engine.search(position, &request, self.budget.stop, |_| {})?;
        self.budget.spent_nodes += report.iterations;
        Ok(report)
    }
}

fn proven(moves: Vec<Move>, is_won: bool) -> Line {
    Line::known(moves, WinRate::proven(is_won))
}

/// The loser's try: the cell of the winner's carrier that touches most of the rest of it.
fn resistance(position: &Position, carrier: &[Cell]) -> Option<Cell> {
    let is_empty = |cell: &Cell| position.stone(*cell).is_none();
    let touches = |cell: &Cell| cell.neighbours().iter().filter(|n| carrier.contains(n)).count();
    let intrusion = carrier.iter().copied().filter(is_empty).max_by_key(touches);
    intrusion.or_else(|| position.size().cells().find(is_empty))
}

fn line_of(position: &Position, report: &Report) -> Line {
    // An engine that is told not to swap proves its results without the rule.
    let swap_matters =
        position.invites_swap() || position.swap_move().is_some() && report.win_rate < 0.5;
    let is_proven = report.is_proven && !swap_matters;
    Line::known(report.best_line(), WinRate { rate: report.win_rate, is_proven })
}
