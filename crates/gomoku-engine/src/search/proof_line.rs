//! Plays a proven line out to its five, since the search stops as soon as the result is clear.

use kifune_core::{Line, Score};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Point};

use super::table::Table;
use crate::tactics::vcf::Vcf;
use crate::tactics::{defences, is_foul};

const VCF_BUDGET: u64 = 500;

/// `line` from the root `board`, continued as far as the way is known.
pub fn complete(board: &mut Board, table: &Table, line: &Line<Point>) -> Line<Move> {
    let Line { score, depth, selective_depth, visits, .. } = *line;
    let moves = continued(board, table, line).into_iter().map(Move::Place).collect();
    Line { moves, score, depth, selective_depth, visits }
}

fn continued(board: &mut Board, table: &Table, line: &Line<Point>) -> Vec<Point> {
    let mut moves = line.moves.clone();
    let Some(plies) = line.score.mate().map(|plies| plies.unsigned_abs() as usize) else {
        return moves;
    };
    while let Some(point) = moves.get(board.ply()).copied().or_else(|| next(board, table, plies)) {
        if board.ply() == moves.len() {
            moves.push(point);
        }
        if board.threat(point, board.to_move()) == Threat::Five {
            break;
        }
        board.make(point);
    }
    (0..board.ply()).for_each(|_| board.undo());
    moves
}

fn next(board: &mut Board, table: &Table, plies: usize) -> Option<Point> {
    let left = plies.checked_sub(board.ply()).filter(|&left| left > 0)?;
    if left % 2 == 0 {
        return longest_defence(board, table, left).or_else(|| defence(board));
    }
    let by_fours = Vcf::search(board, &mut 0, VCF_BUDGET).filter(|win| win.plies <= left);
    let known =
        table.probe(board.hash(), 0).filter(|e| e.is_proof() && e.score >= Score::win_in(left));
    let point = by_fours.map(|win| win.first).or_else(|| known?.best)?;
    board.empty_points().contains(point).then_some(point)
}

/// The reply that the table shows to hold out longest, within the `left` plies.
fn longest_defence(board: &mut Board, table: &Table, left: usize) -> Option<Point> {
    let empty = *board.empty_points();
    let known = empty.iter().filter_map(|point| {
        let entry = table.probe(board.hash_after(point), 1).filter(|entry| entry.is_proof())?;
        (entry.score >= Score::win_in(left) && !is_foul(board, point))
            .then_some((entry.score, point))
    });
    known.min_by_key(|&(score, _)| score).map(|(_, point)| point)
}

/// A block, or where there is none that works, the attacker's strongest point.
fn defence(board: &mut Board) -> Option<Point> {
    let them = !board.to_move();
    if board.count(them, Threat::Five) > 0
        && let Some(&block) = defences::five_blocks(board).first()
    {
        return Some(block);
    }
    let mut points: Vec<Point> = board.empty_points().iter().collect();
    points.sort_by_key(|&point| std::cmp::Reverse(board.threat(point, them)));
    points.into_iter().find(|&point| !is_foul(board, point))
}
