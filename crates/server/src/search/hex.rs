use kifune_core::{ByColour, Colour, Outcome};
use kifune_hex::{Cell, Move, Position, Request, Setup, Size};

use super::{AnalysisRequest, Job, LineReport, Report, Task, check_unfinished, illegal_move};
use crate::board::{explain_hex, write_hex};
use crate::error::{ApiError, Code};
use crate::text::strings;

pub fn job(asked: &AnalysisRequest, size: Size, swap: bool, task: Task) -> Result<Job, ApiError> {
    if asked.depth.is_some() {
        return Err(ApiError::field("depth", "the Hex search has none: use time_ms or nodes"));
    }
    if words(&asked.exclude).next().is_some() {
        return Err(ApiError::field("exclude", "the Hex search cannot leave cells out"));
    }
    let position = position(asked, size, swap)?;
    check_unfinished(position.winner().map(Outcome::Win))?;
    let is_empty = Colour::ALL.iter().all(|&colour| position.stones(colour).next().is_none());
    let invites_swap = swap && is_empty && position.to_move() == Colour::Black;
    let request = Request { limits: task.limits, strength: task.strength, seed: task.seed };
    Ok(Box::new(move |engines, stop, on_progress| {
        let describe = |found: &_| report(&position, found, task.lines, invites_swap);
        let found = engines.new_hex()?.search(&position, &request, stop, |so_far| {
            describe(so_far).into_iter().for_each(on_progress);
        });
        describe(&found.map_err(ApiError::internal)?)
    }))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn position(asked: &AnalysisRequest, size: Size, swap_rule: bool) -> Result<Position, ApiError> {
    let cells = |field, text| {
        let cells: Result<Vec<Cell>, _> = words(text).map(str::parse).collect();
        cells.map_err(|cause| ApiError::field(field, cause))
    };
    let (black, white) = (cells("black", &asked.black)?, cells("white", &asked.white)?);
    let to_move = asked.first_mover(black.len() + white.len())?;
    let setup = Setup { size, stones: ByColour::new(black, white), to_move, swap_rule };
    let mut position = Position::from_setup(&setup).map_err(|e| Code::IllegalMove.because(e))?;
    for (number, word) in (1..).zip(words(&asked.moves)) {
        let unreadable = |cause| ApiError::field("moves", format!("move {number}: {cause}"));
        let next = word.parse().map_err(unreadable)?;
        position.play(next).map_err(|cause| illegal_move(number, cause))?;
    }
    Ok(position)
}

/// The engine's choice, which may be the swap, and then the cells that it visited most.
fn report(
    position: &Position,
    found: &kifune_hex::Report,
    lines: usize,
    invites_swap: bool,
) -> Result<Report, ApiError> {
    let others = found.candidates.iter().filter_map(|candidate| {
        let (next, rate) = (Move::Place(candidate.cell), candidate.win_rate()?);
        // The opponent takes whichever side of a first stone is the better.
        let rate = if invites_swap { rate.min(1.0 - rate) } else { rate };
        (next != found.best).then_some((next, rate))
    });
    let line_report = |(next, win_rate)| {
        let (reason, stones) = explain_hex(position, next)?;
        let is_next = |cell: Cell| Move::Place(cell) == next;
        let visits = found.candidates.iter().find(|c| is_next(c.cell)).map(|c| c.visits);
        let has_line = found.line.first().is_some_and(|&cell| is_next(cell));
        let pv = if has_line { strings(&found.line) } else { vec![write_hex(next)] };
        Ok(LineReport { first: write_hex(next), reason, stones, win_rate, mate: None, visits, pv })
    };
    let ranked = std::iter::once((found.best, found.win_rate)).chain(others);
    let lines: Vec<_> = ranked.take(lines).map(line_report).collect::<Result<_, ApiError>>()?;
    let depth = lines[0].pv.len() as u32;
    Ok(Report::new(lines, depth, found.iterations, found.elapsed))
}
