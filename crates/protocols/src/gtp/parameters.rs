//! `param_kifune`: the options by name, listed as HexGui's parameter dialog reads them.

use std::time::Duration;

use kifune_core::Strength;
use kifune_hex::{Options, Policy, Request};

use super::error::Error;
use super::words;

/// Everything that `param_kifune` can change.
pub struct Parameters {
    pub options: Options,
    pub request: Request,
    pub game_time: Option<Duration>,
    /// Whether the player has a parameter.
    pub is_offered: fn(&str) -> bool,
}

/// For a limit, 0 stands for none.
enum Field<'a> {
    Switch(&'a mut bool),
    Count(&'a mut usize),
    Policy(&'a mut Policy),
    Level(&'a mut u8),
    Seed(&'a mut u64),
    IterationLimit(&'a mut Option<u64>),
    TimeLimit(&'a mut Option<Duration>),
}

impl Parameters {
    fn fields(&mut self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let Parameters { options, request, game_time, is_offered } = self;
        [
            ("amaf", Field::Switch(&mut options.amaf)),
            ("bridge_defence", Field::Switch(&mut options.bridge_defence)),
            ("move_ordering", Field::Switch(&mut options.move_ordering)),
            ("immediate_win", Field::Switch(&mut options.immediate_win)),
            ("immediate_block", Field::Switch(&mut options.immediate_block)),
            ("swap", Field::Switch(&mut options.swap)),
            ("tree_reuse", Field::Switch(&mut options.tree_reuse)),
            ("knowledge", Field::Switch(&mut options.knowledge)),
            ("policy", Field::Policy(&mut options.policy)),
            ("rave_k", Field::Count(&mut options.rave_k)),
            ("exploration", Field::Count(&mut options.exploration)),
            ("win_rate_weight", Field::Count(&mut options.win_rate_weight)),
            ("untried_discount", Field::Count(&mut options.untried_discount)),
            ("policy_temperature", Field::Count(&mut options.policy_temperature)),
            ("visits_to_assess", Field::Count(&mut options.visits_to_assess)),
            ("solver_share", Field::Count(&mut options.solver_share)),
            ("workers", Field::Count(&mut options.workers)),
            ("max_nodes", Field::Count(&mut options.max_nodes)),
            ("memory_mb", Field::Count(&mut options.memory_mb)),
            ("iterations", Field::IterationLimit(&mut request.limits.nodes)),
            ("time", Field::TimeLimit(&mut request.limits.move_time)),
            ("game_time", Field::TimeLimit(game_time)),
            ("level", Field::Level(&mut request.strength)),
            ("seed", Field::Seed(&mut request.seed)),
        ]
        .into_iter()
        .filter(|(name, _)| is_offered(name))
    }

    pub fn list(mut self) -> String {
        let policies: String = Policy::ALL.iter().map(|policy| format!("/{policy}")).collect();
        let menu = format!("list{policies}");
        let lines = self.fields().map(|(name, field)| {
            let (kind, value) = match field {
                Field::Switch(on) => ("bool", u8::from(*on).to_string()),
                Field::Count(count) => ("string", count.to_string()),
                Field::Policy(policy) => (menu.as_str(), policy.to_string()),
                Field::Level(level) => ("string", level.to_string()),
                Field::Seed(seed) => ("string", seed.to_string()),
                Field::IterationLimit(limit) => ("string", limit.unwrap_or(0).to_string()),
                Field::TimeLimit(t) => ("string", t.unwrap_or_default().as_secs_f64().to_string()),
            };
            format!("\n[{kind}] {name} {value}")
        });
        lines.collect()
    }

    pub fn set(&mut self, name: &str, word: &str) -> Result<(), Error> {
        let found = self.fields().find(|(known, _)| known.eq_ignore_ascii_case(name));
        match found.ok_or_else(|| words::unexpected(name, "a parameter"))?.1 {
            Field::Switch(on) => *on = words::switch(word)?,
            Field::Count(count) => *count = words::number(word)?,
            Field::Policy(policy) => *policy = word.parse()?,
            Field::Level(level) => {
                let read = word.parse().map(Strength::in_hex);
                *level = read.map_err(|_| {
                    words::unexpected(word, "a level from 0 to 100, or a level's name")
                })?;
            }
            Field::Seed(seed) => *seed = words::number(word)?,
            Field::IterationLimit(limit) => *limit = Some(words::number(word)?).filter(|&n| n > 0),
            Field::TimeLimit(limit) => {
                *limit = Some(words::seconds(word)?).filter(|t| !t.is_zero())
            }
        }
        Ok(())
    }
}
