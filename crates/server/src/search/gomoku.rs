use kifune_core::{Analysis, ByColour, Line, Progress};
use kifune_gomoku::{Move, Position, Rule, Setup, Size, parse_moves, parse_points};
use kifune_gomoku_engine::Request;

use super::{AnalysisRequest, Job, LineReport, Report, Task, check_unfinished, illegal_move};
use crate::board::explain_gomoku;
use crate::error::{ApiError, Code};
use crate::text::strings;

pub fn job(asked: &AnalysisRequest, rule: Rule, size: Size, task: Task) -> Result<Job, ApiError> {
    let position = position(asked, rule, size)?;
    check_unfinished(position.outcome())?;
    let excluded = parse_points(&asked.exclude).map_err(|e| ApiError::field("exclude", e))?;
    if let Some(point) = excluded.iter().find(|&&point| !size.contains(point)) {
        return Err(ApiError::field("exclude", format!("{point} is outside the board")));
    }
    let Task { limits, lines, strength, seed } = task;
    let request = Request { limits, lines, excluded, strength, seed, ..Request::default() };
    Ok(Box::new(move |engines, stop, on_progress| {
        engines.lend_gomoku(rule, |engine| {
            // The same request then gets the same answer, whichever worker takes it.
            engine.clear();
            let found = engine.search(&position, &request, stop, &mut |progress| {
                if let Progress::Iteration(analysis) = progress {
                    on_progress(report(&position, analysis));
                }
            });
            Ok(report(&position, &found.map_err(|cause| Code::BadRequest.because(cause))?))
        })
    }))
}

fn position(asked: &AnalysisRequest, rule: Rule, size: Size) -> Result<Position, ApiError> {
    let black = parse_points(&asked.black).map_err(|cause| ApiError::field("black", cause))?;
    let white = parse_points(&asked.white).map_err(|cause| ApiError::field("white", cause))?;
    let to_move = asked.first_mover(black.len() + white.len())?;
    let stones = ByColour::new(black, white);
    let setup = Setup { rule, size, stones, dead: Vec::new(), to_move };
    let mut position = Position::from_setup(&setup).map_err(|e| Code::IllegalMove.because(e))?;
    let moves = parse_moves(&asked.moves).map_err(|cause| ApiError::field("moves", cause))?;
    for (number, next) in (1..).zip(moves) {
        position.play(next).map_err(|cause| illegal_move(number, cause))?;
    }
    Ok(position)
}

fn report(position: &Position, analysis: &Analysis<Move>) -> Report {
    let line_report = |line: &Line<Move>| {
        let (reason, stones) = explain_gomoku(position, line.moves[0]);
        LineReport {
            first: line.moves[0].to_string(),
            reason,
            stones,
            win_rate: line.score.win_rate(),
            mate: line.score.mate(),
            visits: None,
            pv: strings(&line.moves),
        }
    };
    let lines = analysis.lines.iter().map(line_report).collect();
    Report::new(lines, analysis.lines[0].depth, analysis.nodes, analysis.elapsed)
}
