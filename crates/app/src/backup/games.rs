use serde_json::json;

use super::{RestoreReport, check_identity, next_id};
use crate::game::{Game, Record, Selection};
use crate::store::{Stored, Transaction};

pub fn save(store: &dyn Transaction) -> Stored<Vec<Record>> {
    let games = store.list_games(&Selection::default(), u32::MAX)?;
    Ok(games.into_iter().rev().map(|game| game.record).collect())
}

pub fn check(record: Record) -> Result<Game, String> {
    check_identity(&record.id, record.revision)?;
    let checked = record.settings.clock.map(|clock| clock.check()).transpose();
    checked.and_then(|_| Game::restore(record)).map_err(|refusal| refusal.message)
}

pub fn restore(
    store: &mut dyn Transaction,
    mut game: Game,
    report: &mut RestoreReport,
) -> Stored<()> {
    let (theirs, mut is_copy) = (&mut game.record, false);
    while store.has_game(&theirs.id)? {
        // A damaged game is left as it is, and gets a sound copy.
        if let Ok(Some(Game { record: ours, .. })) = store.load_game(&theirs.id) {
            if leads_to(theirs, &ours) {
                return Ok(());
            }
            if leads_to(&ours, theirs) && ours.revision < theirs.revision {
                is_copy = false;
                break;
            }
        }
        (theirs.id, is_copy) = (next_id(&theirs.id), true);
    }
    report.games += 1;
    report.copies += u64::from(is_copy);
    store.save_game(&game)
}

/// Whether `later` has all that has happened in `earlier`.
fn leads_to(earlier: &Record, later: &Record) -> bool {
    let start = |game: &Record| (game.created_ms, game.settings.seed);
    let points = |game: &Record| Vec::from_iter(game.moves.iter().map(|next| next.point.clone()));
    let ending = |game: &Record| json!([game.result, game.moves.len()]);
    start(earlier) == start(later)
        && points(later).starts_with(&points(earlier))
        && later.choices.starts_with(&earlier.choices)
        && (earlier.result.is_none() || ending(earlier) == ending(later))
}
