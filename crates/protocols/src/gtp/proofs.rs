//! The solver's commands, and knowledge in the forms that HexGui draws.

use std::time::Duration;

use kifune_core::{Colour, Limits, StopFlag};
use kifune_hex::{Cell, Options, Position, Solution, Solver, assess};

use super::error::Error;
use super::words;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

pub struct Proofs {
    /// Made on first use, and anew after a change of memory or threads.
    solver: Option<Solver>,
    options: Options,
    /// Zero for none.
    time_limit: Duration,
    last: Option<Solution>,
}

impl Proofs {
    pub fn new() -> Proofs {
        let mut options = Options::default();
        options.memory_mb = Solver::DEFAULT_MEMORY_MB;
        Proofs { solver: None, options, time_limit: DEFAULT_TIME, last: None }
    }

    /// The winner's colour, or `unknown`.
    pub fn solve(&mut self, position: &Position, stop: &StopFlag) -> Result<String, Error> {
        let solver = self.solver.take().map_or_else(|| Solver::with_options(&self.options), Ok)?;
        let move_time = Some(self.time_limit).filter(|time| !time.is_zero());
        let limits = Limits { move_time, ..Limits::default() };
        Ok(winner(self.last.insert(self.solver.insert(solver).solve(position, &limits, stop))))
    }

    pub fn clear(&mut self) {
        self.solver = None;
    }

    pub fn statistics(&self) -> Result<String, Error> {
        let solution = self.last.as_ref().ok_or(Error::NoSolution)?;
        let best = solution.best.map_or("none".into(), |cell| cell.to_string());
        let (nodes, seconds) = (solution.nodes, solution.elapsed.as_secs_f64());
        Ok(format!("winner {}\nmove {best}\nnodes {nodes}\nseconds {seconds:.6}", winner(solution)))
    }

    pub fn parameters(&self) -> String {
        let (seconds, Options { memory_mb, workers, .. }) =
            (self.time_limit.as_secs_f64(), &self.options);
        format!(
            "\n[string] timelimit {seconds}\n[string] memory_mb {memory_mb}\n[string] threads {workers}"
        )
    }

    pub fn set(&mut self, name: &str, word: &str) -> Result<(), Error> {
        match name.to_ascii_lowercase().as_str() {
            "timelimit" => self.time_limit = words::seconds(word)?,
            known @ ("memory_mb" | "threads") => {
                let mut options = self.options.clone();
                let Options { memory_mb, workers, .. } = &mut options;
                *(if known == "threads" { workers } else { memory_mb }) = words::number(word)?;
                (self.solver, self.options) = (Some(Solver::with_options(&options)?), options);
            }
            // HexGui's solve button asks for live graphics, and does without them.
            "use_guifx" => _ = words::switch(word)?,
            _ => return Err(words::unexpected(name, "a parameter")),
        }
        Ok(())
    }
}

fn winner(solution: &Solution) -> String {
    solution.winner.map_or("unknown".into(), |winner| winner.to_string())
}

/// Every empty cell, where the opponent has no winning threat.
pub fn must_play(position: &Position) -> String {
    let cells = assess(position).must_play.unwrap_or_else(|| empty_cells(position).collect());
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

/// Each cell that is not worth a move, with HexGui's code for the reason.
pub fn inferior_cells(position: &Position) -> String {
    let found = assess(position);
    let partner = |pairs: &[(Cell, Cell)], cell| Some(pairs.iter().find(|p| p.0 == cell)?.1);
    let code = |cell: Cell| {
        Some(if found.dead.contains(&cell) {
            "fdb".into()
        } else if found.captured[Colour::Black].contains(&cell) {
            "fcb".into()
        } else if found.captured[Colour::White].contains(&cell) {
            "fcw".into()
        } else if let Some(killer) = partner(&found.vulnerable, cell) {
            format!("iv[{killer}]")
        } else if let Some(better) = partner(&found.dominated, cell) {
            format!("id[{better}]")
        } else if found.must_play.as_ref().is_some_and(|cells| !cells.contains(&cell)) {
            "x".into()
        } else {
            return None;
        })
    };
    let marks = empty_cells(position).filter_map(|cell| Some(format!("{cell} {}", code(cell)?)));
    marks.collect::<Vec<_>>().join(" ")
}

fn empty_cells(position: &Position) -> impl Iterator<Item = Cell> {
    position.size().cells().filter(|&c| position.winner().is_none() && position.stone(c).is_none())
}
