//! Choosing a move. The network knows nothing of the swap, which follows from its values.

use kifune_hex_rules::{Move, Position};

use super::leaves::Leaves;
use crate::network::Error;
use crate::search::{Candidate, Found, Searcher};

/// Unless it `heeds_swap`, it plays as if there were no such rule. The game must not be over.
pub fn search(
    searcher: &mut Searcher,
    position: &Position,
    heeds_swap: bool,
) -> Result<Found<Move>, Error> {
    let (size, surveys) = (position.size(), heeds_swap && position.invites_swap());
    let mut leaves = Leaves::new(position.frame().clone().into(), position, false);
    let board = (size.into(), size.area() - position.stone_count());
    let mut found = searcher.run(&mut leaves, board, surveys, Move::Place)?;
    if let Some(swap) = position.swap_move().filter(|_| heeds_swap && found.win_rate < 0.5) {
        found.win_rate = 1.0 - found.win_rate;
        let win_rate = Some(found.win_rate);
        found.candidates.insert(0, Candidate { line: vec![swap], visits: 0, win_rate });
    }
    Ok(if surveys { found.levelled() } else { found })
}
