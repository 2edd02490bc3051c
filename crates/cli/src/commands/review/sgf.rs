use kifune_gomoku::Colour;
use kifune_gomoku_engine::review::Mark;
use kifune_records::{Game, Record};

use super::Reviewed;
use super::report::heading;
use crate::output::percent;

/// The game as it was read, with a comment on each move and each better line as a variation.
pub fn annotated(game: &Reviewed) -> Record {
    let (position, mut tree) = (&game.replay.position, game.record.tree.clone());
    for (index, reviewed) in game.review.moves.iter().enumerate() {
        let Some(node) = game.replay.nodes[reviewed.number - 1] else { continue };
        let for_black =
            if reviewed.colour == Colour::Black { reviewed.after } else { -reviewed.after };
        tree.notes_mut(node).add_comment(&format!("Black: {}", percent(for_black.win_rate())));
        let (Some(finding), Some(parent)) = (&reviewed.finding, tree.parent(node)) else {
            continue;
        };
        let notes = tree.notes_mut(node);
        notes.add_comment(&format!("{}: {finding}", heading(game, index, finding)));
        match finding.mark {
            Mark::Inaccuracy => notes.set_property("DO", ""),
            Mark::Mistake => notes.set_property("BM", "1"),
            Mark::Blunder | Mark::MissedWin => notes.set_property("BM", "2"),
        }
        if game.review.turning_point == Some(index) {
            notes.set_property("HO", "1");
        }
        tree.add_line(parent, reviewed.colour, finding.better.moves.iter().copied());
    }
    Record { game: Game::Gomoku { size: position.size(), rule: Some(position.rule()) }, tree }
}
