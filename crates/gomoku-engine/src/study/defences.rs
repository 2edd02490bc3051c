use kifune_core::{Analysis, Line, Progress, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{ByColour, Move, Point, PointSet, Position, Setup};

use super::StudyError;
use super::purse::{Purse, preceded, proof_line};
use crate::solver::replay::{holds, refitted};
use crate::solver::{Mode, Proof, Solver, Verdict};
use crate::{Engine, Request, SearchError};

/// The solver's nodes for each move in the first round. Each round has four times as many.
const FIRST_ROUND_NODES: u64 = 2_000;

/// Every legal move, sorted into those that lose by force and those that do not.
#[derive(Clone, Debug, PartialEq)]
pub struct Defences {
    /// How the opponent would win after a pass, if the solver found a way.
    pub threat: Option<Proof>,
    /// The main line of that win; empty without one.
    pub threat_line: Vec<Point>,
    /// The moves against which no forced win was found, best first.
    pub holding: Vec<Point>,
    /// Those of them after which the opponent is proven to have no VCT.
    pub certain: PointSet,
    /// A line for each move, best first; the losing ones show their refutation. A search that
    /// was cut very short leaves some holding moves without a line.
    pub analysis: Analysis<Move>,
}

impl Engine {
    /// The solver sorts the moves in about half the time, and a search then ranks those that hold.
    /// Without limits that search goes on until it is stopped. `request.lines` does not matter.
    pub fn defences(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Defences, StudyError> {
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome).into());
        }
        let mut purse = Purse::new(request.limits, stop);
        let is_wanted =
            |point: &Point| position.is_legal(*point) && !request.excluded.contains(point);
        let moves = position.size().points().filter(is_wanted).collect();
        let mut sieve = Sieve::new(position, moves);
        let mut half = Purse::new(purse.solver_share(2), stop);
        let (threat, threat_line) = sieve.run(&mut half).unzip();
        purse.spent_nodes += half.spent_nodes;

        let Sieve { mut losing, certain, open, .. } = sieve;
        let survivors = certain | open;
        let mut lines = Vec::new();
        if !survivors.is_empty() || losing.is_empty() {
            let limits =
                if request.limits.is_unlimited() { request.limits } else { purse.share(1) };
            let lost = (moves - survivors).iter();
            let excluded = request.excluded.iter().copied().chain(lost).collect();
            let request =
                Request { limits, lines: survivors.len(), excluded, ..Request::default() };
            let analysis = self.search(position, &request, stop, progress)?;
            purse.spent_nodes += analysis.nodes;
            lines = analysis.lines;
        }
        lines.append(&mut losing);
        lines.sort_by_key(|line| -line.score);
        let first_points =
            lines.iter().filter_map(|line| Some((line.moves[0].point()?, line.score)));
        let ranked: PointSet = first_points.clone().map(|(point, _)| point).collect();
        let not_lost = first_points.filter(|(_, score)| !score.is_loss()).map(|(point, _)| point);
        let holding: Vec<Point> = not_lost.chain((survivors - ranked).iter()).collect();
        let certain = certain & holding.iter().copied().collect();
        let analysis = Analysis { lines, nodes: purse.spent_nodes, elapsed: purse.elapsed() };
        progress(Progress::Iteration(&analysis));
        Ok(Defences {
            threat,
            threat_line: threat_line.unwrap_or_default(),
            holding,
            certain,
            analysis,
        })
    }
}

/// Asks the solver about each move.
struct Sieve {
    position: Position,
    solver: Solver,
    open: PointSet,
    certain: PointSet,
    losing: Vec<Line<Move>>,
}

impl Sieve {
    fn new(position: &Position, open: PointSet) -> Sieve {
        let (position, solver) = (position.clone(), Solver::new());
        Sieve { position, solver, open, certain: PointSet::EMPTY, losing: Vec::new() }
    }

    /// Returns the threat and its main line. Without one nearly every move holds, and proving so
    /// would take all the time.
    fn run(&mut self, purse: &mut Purse) -> Option<(Proof, Vec<Point>)> {
        let passed = passed(&self.position)?;
        let threat = purse.solve(&mut self.solver, &passed, purse.share(4)).proof()?.clone();
        if threat.mode() == Mode::Vcf {
            self.drop_moves_that_ignore(&threat);
        }
        let mut nodes = FIRST_ROUND_NODES;
        while !self.open.is_empty() && !purse.is_empty() {
            for point in self.open.iter() {
                if !purse.is_empty() {
                    self.try_move(point, purse, nodes);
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
                self.lose(point, &refitted(&mut board, vcf));
            }
            board.undo();
        }
    }

    fn try_move(&mut self, point: Point, purse: &mut Purse, nodes: u64) {
        let mut limits = purse.share(1);
        limits.nodes = Some(limits.nodes.map_or(nodes, |left| left.min(nodes)));
        let after = self.after(point);
        match purse.solve(&mut self.solver, &after, limits) {
            Verdict::Win(proof) => self.lose(point, &proof),
            Verdict::None => {
                self.open.set(point, false);
                self.certain.insert(point);
            }
            Verdict::Unknown => {}
        }
    }

    fn lose(&mut self, point: Point, proof: &Proof) {
        self.open.set(point, false);
        self.losing.push(preceded(Move::Place(point), proof_line(&self.after(point), proof)));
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
