//! Paired games between two players in one process, and what they show.

use kifune_gomoku::{Outcome, Position};

use super::selfplay::{DRAW_AT, Player};

/// Plays `opening` with each colour, and returns the first player's half-points: 0 to 4.
pub fn play_pair(players: &mut [Player; 2], opening: &Position) -> usize {
    (0..2).map(|starter| play_game(players, starter, opening.clone())).sum()
}

fn play_game(players: &mut [Player; 2], starter: usize, mut position: Position) -> usize {
    players.iter_mut().for_each(Player::forget);
    let mut mover = starter;
    while position.moves().len() < DRAW_AT {
        let (best, score) = players[mover].think(&position);
        if players.iter().all(|p| p.is_full_strength() && p.looks_drawn(&position, score)) {
            break;
        }
        let colour = position.to_move();
        position.play(best).expect("the engine's move is legal");
        let mover_wins = match position.outcome() {
            Some(Outcome::Draw) => break,
            Some(Outcome::Win(winner)) => Some(winner == colour),
            None => (score.is_win() && players[mover].is_full_strength()).then_some(true),
        };
        if let Some(mover_wins) = mover_wins {
            return if mover_wins == (mover == 0) { 2 } else { 0 };
        }
        mover = 1 - mover;
    }
    1
}

/// How many pairs ended with each number of half-points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally(pub [u32; 5]);

impl Tally {
    pub fn pairs(&self) -> u32 {
        self.0.iter().sum()
    }

    /// The mean result of a game, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.mean(|result| result)
    }

    /// Half the width of the score's 95% interval.
    pub fn margin(&self) -> f64 {
        1.96 * (self.variance() / f64::from(self.pairs())).sqrt()
    }

    /// The log-likelihood ratio of being `high` rather than `low` Elo stronger, in the normal
    /// approximation. Past ±2.94, either answer is wrong 5% of the time at most.
    pub fn log_likelihood_ratio(&self, low: f64, high: f64) -> f64 {
        let [low, high] = [low, high].map(|elo| 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        // The floor keeps a short run of equal results from looking like certainty.
        let variance = self.variance().max(0.25 / f64::from(self.pairs()));
        f64::from(self.pairs()) * (high - low) * (2.0 * self.score() - low - high)
            / (2.0 * variance)
    }

    fn variance(&self) -> f64 {
        let score = self.score();
        self.mean(|result| (result - score).powi(2))
    }

    fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        let weighted = (0..).zip(self.0).map(|(i, n)| f64::from(n) * of(f64::from(i) / 4.0));
        weighted.sum::<f64>() / f64::from(self.pairs())
    }
}

pub fn elo(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_match_a_worked_example() {
        // Mean 0.6; variance 0.1 * 0.36 + 0.6 * 0.01 + 0.3 * 0.16 = 0.09.
        let tally = Tally([10, 0, 60, 0, 30]);
        assert!((tally.score() - 0.6).abs() < 1e-12);
        assert!((tally.margin() - 0.0588).abs() < 1e-12);
        assert!((elo(tally.score()) - 70.44).abs() < 0.01);
        assert!((tally.log_likelihood_ratio(0.0, 20.0) - 2.735).abs() < 0.001);
    }
}
