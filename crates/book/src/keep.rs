//! Storing a search, and backing its scores up through every order of moves.

use kifune_core::{Analysis, Line, Score};
use kifune_gomoku::{Move, Point, Position, PositionKey};
use rustc_hash::FxHashMap;

use crate::entry::{one_ply_earlier, one_ply_later};
use crate::graph::{self, Branch};
use crate::{BookError, Entry, Finding, Rest, Storage};

/// What a ply costs the builder, in points of score. A line that gives this much away is followed
/// one ply less far than the best.
const PLY_COST: u32 = 20;
/// Below this a side is as good as lost, and a proof needs all of its moves alike. The winner still
/// keeps to its best.
const LOST: i32 = -1_200;

/// Stores what a search at full strength has found. `excluded` are the moves that it left out.
///
/// Positions with dead points are not kept.
pub fn keep(
    book: &mut dyn Storage,
    position: &Position,
    analysis: &Analysis<Move>,
    excluded: &[Point],
    network: &str,
) -> Result<(), BookError> {
    let lines = &analysis.lines;
    let Some(replies) = store_replies(book, position, lines, network)? else { return Ok(()) };
    let excluded =
        Vec::from_iter(excluded.iter().copied().filter(|&point| position.is_legal(point)));
    let believed = believed_points(book, position)?;
    let widens = excluded.iter().all(|point| believed.contains(point));
    let (best, last) = (&lines[0], &lines[lines.len() - 1]);
    // Only a search whose best move loses has looked at every move.
    let score = if best.score.is_loss() { last.score } else { Score::estimate(last.score.0) };
    let open = lines.iter().filter(|line| !line.score.is_proven());
    let depth = open.map(|line| line.depth).min();
    graph::update(book, position, |entry| {
        let is_as_deep = |rest: &Rest| depth.is_none_or(|depth| depth >= rest.depth);
        if excluded.is_empty() {
            entry.offer(finding(position, best.score, best.depth, &best.moves, network));
            let depth = depth.unwrap_or(best.depth);
            if entry.rest.is_none_or(|rest| depth > rest.depth) {
                entry.rest = Some(Rest { score, depth, detour: 0 });
            }
        } else if let Some(rest) = entry.rest.as_mut().filter(|rest| widens && is_as_deep(rest)) {
            rest.score = score;
        }
    })?;
    back_up(book, replies, position)
}

/// Stores what some moves are worth, where nothing is learnt of the others.
pub fn keep_moves(
    book: &mut dyn Storage,
    position: &Position,
    lines: &[Line<Move>],
    network: &str,
) -> Result<(), BookError> {
    let Some(replies) = store_replies(book, position, lines, network)? else { return Ok(()) };
    back_up(book, replies, position)
}

/// Returns the positions after the lines' first moves, or `None` if the book has no place for one.
fn store_replies(
    book: &mut dyn Storage,
    position: &Position,
    lines: &[Line<Move>],
    network: &str,
) -> Result<Option<Vec<Position>>, BookError> {
    let reply = |line: &Line<Move>| {
        let point = line.moves.first()?.point().filter(|&point| position.is_legal(point))?;
        position.dead_points().is_empty().then(|| graph::after(position, point))
    };
    let Some(replies) = lines.iter().map(reply).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    for (next, Line { moves, score, depth, .. }) in replies.iter().zip(lines) {
        let found =
            finding(next, one_ply_later(*score), depth.saturating_sub(1), &moves[1..], network);
        graph::update(book, next, |entry| entry.offer(found))?;
    }
    graph::add_path(book, position)?;
    graph::update(book, position, |_| {})?;
    Ok(Some(replies))
}

fn finding(position: &Position, score: Score, depth: u32, line: &[Move], network: &str) -> Finding {
    Finding { score, depth, network: network.to_owned(), line: graph::to_canonical(position, line) }
}

/// Notes that every legal move of a searched position has an entry.
#[cfg(feature = "file")]
pub fn keep_exhausted(book: &mut dyn Storage, position: &Position) -> Result<(), BookError> {
    graph::update(book, position, |entry| {
        entry.rest.iter_mut().for_each(|rest| rest.score = Score::loss_in(0));
    })?;
    back_up(book, Vec::new(), position)
}

/// The moves that a search for further ones may leave out.
pub fn believed_points(book: &dyn Storage, position: &Position) -> Result<Vec<Point>, BookError> {
    let Some(rest) = book.entry(position.keys().key())?.and_then(|entry| entry.rest) else {
        return Ok(Vec::new());
    };
    let believed = believed(graph::children(book, position)?, Some(rest));
    Ok(believed.into_iter().flat_map(|reply| reply.branch.points).collect())
}

/// A move whose result counts for its position.
pub struct Reply {
    pub branch: Branch,
    /// Of the position after the move, as is `rest`.
    pub finding: Finding,
    pub rest: Option<Rest>,
}

impl Reply {
    pub fn score(&self) -> Score {
        one_ply_earlier(self.finding.score)
    }

    /// `None` if nothing is left to search behind it.
    pub fn detour(&self) -> Option<u32> {
        (!self.finding.score.is_proven()).then(|| self.rest.map_or(0, |rest| rest.detour))
    }
}

/// Before a position is searched, only a winning move says anything about it.
pub fn believed(children: Vec<(Branch, Entry)>, rest: Option<Rest>) -> Vec<Reply> {
    let reply = |(branch, entry): (Branch, Entry)| {
        let counts =
            |reply: &Finding| rest.map_or(reply.score.is_loss(), |rest| rest.yields_to(reply));
        Some(Reply { branch, finding: entry.finding.filter(counts)?, rest: entry.rest })
    };
    children.into_iter().filter_map(reply).collect()
}

/// What it costs to follow a move of this score, where the best has `best`.
pub fn step_cost(best: Score, score: Score) -> u32 {
    let [best, score] = [best, score].map(|score| score.0.max(LOST));
    (best - score).max(0).unsigned_abs() + PLY_COST
}

/// What it costs to look for further moves. `None` if they are all known to lose.
pub fn widening_cost(best: Score, rest: Rest) -> Option<u32> {
    (!rest.score.is_loss()).then(|| step_cost(best, rest.score) + PLY_COST)
}

fn back_up(
    book: &mut dyn Storage,
    replies: Vec<Position>,
    searched: &Position,
) -> Result<(), BookError> {
    back_up_from(book, replies, Some(searched))
}

/// Goes back a ply at a time, so that a position is looked at once however many orders reach it.
pub fn back_up_from(
    book: &mut dyn Storage,
    mut changed: Vec<Position>,
    mut searched: Option<&Position>,
) -> Result<(), BookError> {
    for position in changed.iter().chain(searched) {
        refresh(book, position)?;
    }
    while !changed.is_empty() || searched.is_some() {
        let mut parents = FxHashMap::<PositionKey, Position>::default();
        for position in changed.drain(..) {
            parents
                .extend(graph::parents(book, &position)?.into_iter().map(|p| (p.keys().key(), p)));
        }
        for parent in parents.into_values() {
            if refresh(book, &parent)? {
                changed.push(parent);
            }
        }
        changed.extend(searched.take().cloned());
    }
    Ok(())
}

/// Takes a position's score from its moves, and tells whether its entry has changed.
fn refresh(book: &mut dyn Storage, position: &Position) -> Result<bool, BookError> {
    let Some(old) = book.entry(position.keys().key())? else { return Ok(false) };
    let replies = believed(graph::children(book, position)?, old.rest);
    let Some(best) = replies.iter().max_by_key(|reply| reply.score()) else { return Ok(false) };
    let mut finding = graph::through(position, best.branch.points[0], &best.finding);
    finding.line = graph::to_canonical(position, &finding.line);
    let rest = old.rest.map(|rest| {
        // The depth stays that of the search here, since one long line makes no other move deeper.
        (finding.score, finding.depth) = (finding.score.max(rest.score), rest.depth);
        let ways = replies.iter().filter_map(|reply| {
            Some(reply.detour()?.saturating_add(step_cost(finding.score, reply.score())))
        });
        Rest {
            detour: ways.chain(widening_cost(finding.score, rest)).min().unwrap_or(u32::MAX),
            ..rest
        }
    });
    graph::update(book, position, |entry| {
        entry.rest = rest;
        entry.offer(finding);
    })
}
