use kifune_gomoku::{Colour, Outcome, Rule};
use kifune_gomoku_engine::review::{Cause, Finding, ReviewedMove};
use kifune_gomoku_engine::study::Opening;
use kifune_records::NodeId;
use serde_json::{Value, json};

use super::Reviewed;
use crate::commands::analyze::opening_json;
use crate::proof::{names, proof_json};

pub fn json(game: &Reviewed) -> Value {
    let (position, notes) = (&game.replay.position, game.record.tree.notes(NodeId::ROOT));
    let result = position.outcome().map(|outcome| match outcome {
        Outcome::Win(colour) => colour.to_string(),
        Outcome::Draw => "draw".to_owned(),
    });
    json!({
        "file": game.file.display().to_string(),
        "game": game.number,
        "black": notes.property("PB"),
        "white": notes.property("PW"),
        "rule": position.rule().name(),
        "size": position.size().get(),
        "opening": opening(game).map(opening_json),
        "result": result,
        "stopped": game.replay.stopped.as_ref().map(ToString::to_string),
        "turning_point": game.review.turning_point.map(|index| game.review.moves[index].number),
        "moves": Vec::from_iter(game.review.moves.iter().map(move_json)),
    })
}

fn move_json(reviewed: &ReviewedMove) -> Value {
    json!({
        "number": reviewed.number,
        "colour": reviewed.colour.to_string(),
        "move": reviewed.played.to_string(),
        "win_rate_before": reviewed.before.win_rate(),
        "win_rate": reviewed.after.win_rate(),
        "mate": reviewed.after.mate(),
        "mark": reviewed.finding.as_ref().map(|finding| finding.mark.name()),
        "finding": reviewed.finding.as_ref().map(finding_json),
    })
}

fn finding_json(finding: &Finding) -> Value {
    let (foul, win) = match finding.cause {
        Cause::Forbidden(foul) => (Some(foul.name()), None),
        Cause::MissesWin(kind) | Cause::AllowsWin(kind) => (None, Some(kind.name())),
        Cause::LosesGround => (None, None),
    };
    json!({
        "text": finding.to_string(),
        "cause": finding.cause.name(),
        "foul": foul,
        "win": win,
        "better": names(&finding.better.moves),
        "reason": finding.reason.name(),
        "refutation": names(&finding.played.moves[1..]),
        "proof": finding.proof.as_ref().map(proof_json),
    })
}

pub fn text(game: &Reviewed) -> String {
    let (position, notes) = (&game.replay.position, game.record.tree.notes(NodeId::ROOT));
    let mut facts = vec![position.rule().to_string(), format!("{} moves", position.moves().len())];
    let players = notes.property("PB").zip(notes.property("PW"));
    facts.extend(players.map(|(black, white)| format!("{black:?} against {white:?}")));
    facts.extend(opening(game).map(|opening| opening.to_string()));
    facts.extend(position.outcome().map(|outcome| outcome.to_string()));
    let mut lines =
        vec![format!("{}, game {}: {}", game.file.display(), game.number, facts.join(", "))];
    for (index, reviewed) in game.review.moves.iter().enumerate() {
        let ReviewedMove { number, colour, played, finding: Some(finding), .. } = reviewed else {
            continue;
        };
        let side = if *colour == Colour::Black { 'B' } else { 'W' };
        lines.push(format!(
            "{number:3}. {side} {played:4} {}: {finding}",
            heading(game, index, finding)
        ));
        lines.push(format!("{:12}better: {}", "", names(&finding.better.moves).join(" ")));
    }
    if lines.len() == 1 {
        lines.push("no mistakes were found".to_owned());
    }
    lines.join("\n")
}

pub fn heading(game: &Reviewed, index: usize, finding: &Finding) -> String {
    let turning = if game.review.turning_point == Some(index) { ", the turning point" } else { "" };
    finding.mark.name().replace('_', " ") + turning
}

fn opening(game: &Reviewed) -> Option<Opening> {
    Opening::of(&game.replay.position).filter(|_| game.replay.position.rule() == Rule::Renju)
}
