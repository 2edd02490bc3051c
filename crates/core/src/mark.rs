/// The least win rate that a move of each mark gives away.
const LEAST_COSTS: [(f64, Mark); 3] =
    [(0.35, Mark::Blunder), (0.2, Mark::Mistake), (0.1, Mark::Inaccuracy)];
/// A player who still has this win rate has not lost the game yet.
const FIGHTING_CHANCE: f64 = 0.3;

/// What a review says of a bad move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
    MissedWin,
}

impl Mark {
    /// The mark for giving away this much of the win rate, if it deserves one.
    pub fn for_cost(cost: f64) -> Option<Mark> {
        LEAST_COSTS.into_iter().find(|&(least, _)| cost >= least).map(|(_, mark)| mark)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
            Mark::MissedWin => "missed_win",
        }
    }
}

/// A reviewed move, in the win rates of the player who made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    pub before: f64,
    pub after: f64,
    pub is_marked: bool,
}

/// The index of the error from which the player who ends up behind never recovered. Two players
/// made the moves in turn, whatever their colours.
pub fn turning_point(moves: &[Swing]) -> Option<usize> {
    let last = moves.last().filter(|last| (last.after - 0.5).abs() > 0.5 - FIGHTING_CHANCE)?;
    let losers = moves.iter().enumerate().rev().skip(usize::from(last.after > 0.5)).step_by(2);
    let errors = losers.filter(|(_, swing)| swing.is_marked);
    let last_chance = errors.clone().find(|(_, swing)| swing.before >= FIGHTING_CHANCE);
    let cost = |swing: &Swing| swing.before - swing.after;
    let costliest = errors.rev().max_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
    last_chance.or(costliest).map(|(index, _)| index)
}
