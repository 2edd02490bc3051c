//! Every tunable constant of the search.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParamError {
    #[error("there is no search parameter {0:?}")]
    Unknown(String),
    #[error("{0} must be from {1} to {2}")]
    OutOfRange(&'static str, i32, i32),
}

macro_rules! params {
    ($($(#[$doc:meta])+ $name:ident = $value:literal in $least:literal..=$most:literal;)+) => {
        /// The search's constants, by name, for tuning and ablations. The names follow the
        /// search, and are not a stable interface.
        ///
        /// Depths are in hundredths of a ply, margins in score units, and logits in 256ths.
        /// A move's surprise is minus the logarithm of its policy probability.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $($(#[$doc])+ pub(crate) $name: i32,)+
        }

        impl Default for Params {
            fn default() -> Params {
                Params { $($name: $value,)+ }
            }
        }

        impl Params {
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParamError> {
                match name {
                    $(stringify!($name) if ($least..=$most).contains(&value) => self.$name = value,
                    stringify!($name) => {
                        return Err(ParamError::OutOfRange(stringify!($name), $least, $most));
                    })+
                    _ => return Err(ParamError::Unknown(name.to_owned())),
                }
                Ok(())
            }

            /// Each name with its value.
            pub fn values(&self) -> Vec<(&'static str, i32)> {
                vec![$((stringify!($name), self.$name),)+]
            }
        }
    };
}

params! {
    /// Half the width of the first window around the previous score.
    aspiration_window = 26 in 1..=30_000;
    /// Taken off the root's depth each time that its score rises above the window.
    aspiration_reduction = 85 in 0..=300;
    /// The moves that a VCF search at a leaf or a new node may make.
    vcf_budget = 44 in 0..=10_000;

    /// A leaf's first estimate is revalued unless it lies this far above beta, at the usual spread.
    revaluation_fall = 55 in 0..=10_000;
    /// The same below alpha.
    revaluation_rise = 140 in 0..=10_000;
    /// Both widen the margins of deeper nodes too, and fade to nothing at this depth.
    revaluation_depth = 600 in 1..=30_000;

    /// How far above beta an evaluation ends a node, at no depth.
    futility_base = -58 in -200..=30_000;
    /// What each ply of depth adds to that.
    futility_per_ply = 50 in 0..=1_000;
    /// What facing an open three adds to that.
    futility_threatened = 225 in -200..=1_000;
    /// Percent of that margin that follows how far the network thinks its score may fall.
    futility_spread = 122 in 0..=200;
    /// Percent of the score's gain since the mover's last turn that is taken off the margin.
    futility_trend = 52 in 0..=200;
    /// The depth at which half of a score's lead over beta is believed.
    fail_high_doubt = 180 in 0..=2_000;
    /// How far below alpha an evaluation turns a node into a leaf, at no depth.
    razor_base = 18 in -200..=30_000;
    /// What each ply of depth adds to that.
    razor_per_ply = 63 in 0..=1_000;
    /// What each ply past the shallow ones adds besides, since the network misses some long attacks.
    razor_deep = 110 in 0..=1_000;
    /// Percent of that margin that follows how far the network thinks its score may rise.
    razor_spread = 78 in 0..=200;

    /// The least depth at which a node goes on past its shortlist, however short that is.
    wide_depth = 550 in 0..=30_000;
    /// Hundredths of a move that are always searched.
    move_limit_base = 129 in 100..=50_000;
    /// What each ply of depth adds to that, and to `desperate_limit`.
    move_limit_per_ply = 192 in 0..=2_000;
    /// Hundredths of a move that may all lose before a node is given up without a proof.
    desperate_limit = 950 in 100..=50_000;
    /// The surprise past which moves are dropped, at no depth.
    surprise_limit_base = 540 in 0..=30_000;
    /// What each ply of depth adds to that.
    surprise_limit_per_ply = 160 in 0..=2_000;
    /// Taken off that for each 100 points by which the network's score lies below alpha.
    surprise_limit_deficit = 150 in 0..=1_000;
    /// Taken off it where the score cannot rise, and nothing where it may rise as usual.
    surprise_limit_calm = 165 in 0..=1_000;

    /// The reduction when the logarithms of depth and move number are both 1.
    reduction_late = 33 in 0..=300;
    /// The reduction for each unit of surprise.
    reduction_surprise = 80 in 0..=300;
    /// What each ply of a deep node takes off that, since a deep search overrules the policy more often.
    reduction_surprise_fade = 4 in 0..=30;
    /// Percent of an open three's surprise that is overlooked, past a mild one.
    reduction_three_discount = 38 in 0..=100;
    /// Added to every reduction.
    reduction_base = -72 in -1_000..=1_000;
    /// Added at nodes that are expected to fail high.
    reduction_cut_node = 78 in -300..=500;
    /// Taken off on the principal variation.
    reduction_pv = 62 in -300..=500;
    /// Added where the network's score cannot rise, and nothing where it may rise as usual.
    reduction_calm_move = 22 in -200..=200;
    /// Taken off a whole node whose score cannot rise, in the same way.
    reduction_calm_rise = 22 in -200..=200;
    /// Taken off a whole node whose score cannot fall, in the same way.
    reduction_calm_fall = 30 in -200..=200;
    /// Taken off a whole node for each 100 points by which its score has moved more than usual since
    /// the mover's last turn. A steadier score gains depth.
    reduction_swing = 25 in -100..=100;
    /// Taken off a node of the principal variation, for each ply that its hash entry is too shallow.
    reduction_shallow = 30 in 0..=100;
    /// Taken off the other moves' depth when one raises alpha.
    reduction_after_best = 66 in 0..=300;
    /// Taken off a node that the hash table has no move for.
    reduction_unknown = 55 in 0..=300;
    /// Taken off a hash move that is expected to fail high, if other moves come close to it.
    reduction_not_singular = 80 in 0..=300;

    /// Added for the forced block of a four, which costs no depth either.
    extension_block = 24 in -100..=90;
    /// Added for the answers to an open three.
    extension_answer = 2 in -100..=90;
    /// The most that is added to a node whose score is less sure than usual.
    extension_sharp = 30 in 0..=80;
    /// Added for a hash move that is much better than all others.
    extension_singular = 80 in 0..=150;
    /// The least depth at which to test for that.
    singular_depth = 1000 in 300..=30_000;
    /// How much better it must be.
    singular_margin = 35 in 0..=1_000;

    /// The solver's nodes on the root, in thousandths of the search's.
    solver_share = 60 in 0..=2_000;
    /// Percent of that in renju, where the network overlooks more wins.
    solver_renju = 250 in 0..=1_000;
    /// Percent added for each 100 points by which the mover leads.
    solver_lead = 30 in 0..=200;

    /// Percent of a move's logit that counts. Above 100, the search trusts the policy more than its
    /// own chances say.
    policy_weight = 110 in 10..=400;
    /// The most that past cut-offs add to a logit.
    history_weight = 680 in 0..=2_000;
    /// The most that the opponent's cut-offs on the same point add to it.
    history_opponent = 250 in 0..=2_000;
    /// Added for a move in line with the mover's last one, if that made a three or a four.
    follow_up_bonus = 310 in 0..=2_000;
    /// Added to the logit of the move that refuted the previous sibling.
    killer_bonus = 279 in 0..=2_000;
    /// Added to the logit of the move that last refuted the opponent's move.
    counter_bonus = 200 in 0..=2_000;
    /// Percent of the network's usual error after the same move that is taken off its score.
    correction_weight = 48 in 0..=200;
    /// The same for each of the two moves before that one.
    correction_earlier = 38 in 0..=200;
    /// Percent that is doubted of what a move seems to gain over the position before it.
    gain_doubt = 20 in 0..=100;

    /// On a game clock: the percentage of a move's share of time after which no iteration starts.
    time_share = 135 in 10..=400;
    /// Percent taken off that once the best move has long held.
    time_stability = 65 in 0..=90;
    /// Percent added for each 100 points that the score has dropped.
    time_drop = 70 in 0..=200;
    /// Percent of it that follows the network's estimate of its own error.
    time_spread = 55 in 0..=100;
    /// Percent added to it as the other moves' part of the nodes goes from none to all.
    time_rivals = 84 in 0..=200;

    /// The least depth of a node whose moves the threads share out.
    share_depth = 300 in 0..=30_000;

    /// Monte Carlo search: the weight of the priors against win rates, in hundredths.
    exploration = 60 in 1..=1_000;
    /// What each doubling of a much visited node's visits adds to that.
    exploration_growth = 12 in 0..=200;
    /// Percent taken off an untried move's win rate once the likely moves have been tried.
    first_play_doubt = 8 in 0..=100;
    /// The visits that a move gets in a row, as a percentage of those that it has had.
    burst_share = 100 in 0..=400;
    /// Above 100, the priors are flatter than the policy.
    policy_temperature = 170 in 20..=1_000;
    /// Hundredths of a standard error by which a move's lower bound lies below its win rate.
    confidence = 170 in 0..=2_000;
}
