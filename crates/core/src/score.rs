use std::fmt;
use std::ops::{Add, Neg, Sub};

/// A position's worth to the side to move: an estimate, or a proven result and its distance.
///
/// ```
/// use kifune_core::Score;
///
/// assert_eq!(Score::win_in(7).to_string(), "+M7");
/// assert_eq!(Score::loss_in(2).mate(), Some(-2));
/// assert!((Score::estimate(200).win_rate() - 0.731).abs() < 0.001);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i32);

const MATE: i32 = 30_000;
const LEAST_WIN: i32 = MATE - 1_000;
const MAX_ESTIMATE: i32 = 6_000;

impl Score {
    pub const DRAW: Score = Score(0);
    pub const INFINITE: Score = Score(MATE + 1);
    /// The estimate at which the odds of winning are e to 1.
    pub const SCALE: i32 = 200;

    /// An unproven score, kept clear of the proven ones.
    #[inline]
    pub fn estimate(value: i32) -> Score {
        Score(value.clamp(-MAX_ESTIMATE, MAX_ESTIMATE))
    }

    #[inline]
    pub const fn win_in(plies: usize) -> Score {
        Score(MATE - plies as i32)
    }

    #[inline]
    pub const fn loss_in(plies: usize) -> Score {
        Score(plies as i32 - MATE)
    }

    #[inline]
    pub const fn is_win(self) -> bool {
        self.0 >= LEAST_WIN
    }

    #[inline]
    pub const fn is_loss(self) -> bool {
        self.0 <= -LEAST_WIN
    }

    #[inline]
    pub const fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// Plies to the end of a proven game, negative when the side to move loses.
    pub fn mate(self) -> Option<i32> {
        self.is_proven().then(|| self.0.signum() * MATE - self.0)
    }

    /// The expected result from 0 to 1, a draw counting half.
    pub fn win_rate(self) -> f64 {
        if self.is_proven() {
            return f64::from(self.is_win());
        }
        // The system's own function differs from machine to machine in the last digit.
        1.0 / (1.0 + libm::exp(-f64::from(self.0) / f64::from(Score::SCALE)))
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    #[inline]
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    #[inline]
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.mate() {
            Some(plies) if self.is_win() => format!("+M{plies}"),
            Some(plies) => format!("-M{}", -plies),
            None => self.0.to_string(),
        })
    }
}
