//! The keys and values of `INFO`.

use std::ops::RangeInclusive;

use kifune_core::{SearchKind, Strength};
use kifune_gomoku::Rule;

use super::command::quote;

/// Times are in milliseconds and sizes in bytes; `None` lifts a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Info {
    TurnTime(u64),
    MatchTime(u64),
    TimeLeft(u64),
    Increment(u64),
    MaxNodes(Option<u64>),
    MaxDepth(Option<u32>),
    MaxMemory(Option<u64>),
    HashSize(u64),
    Threads(u64),
    Search(SearchKind),
    Rule(RuleCode),
    Swappable(bool),
    RandomOpening(bool),
    Pondering(bool),
    Detail(Detail),
    Strength(u8),
    Seed(u64),
    /// A key of the protocol that means nothing to us.
    Unused,
    /// Any other key, with its value. The brain may have a parameter of that name.
    Other(String, String),
}

/// The value of `INFO rule`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleCode(u8);

/// Which live output is wanted beside the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    pub best_move: bool,
    pub line_blocks: bool,
}

/// Yixin-Board says "no depth limit" with the number of points on the board.
const UNREACHABLE_DEPTH: u64 = 100;

impl Info {
    pub fn parse(words: &[&str]) -> Result<Info, String> {
        let (key, value) = words.split_first().ok_or("a key is missing")?;
        let (key, value) = (key.to_ascii_lowercase(), value.join(" "));
        let refuse = |wanted| format!("{key}: expected {wanted}, but found {}", quote(&value));
        // Managers write "none" and "overdrawn" as negative numbers; both come out as zero.
        let number = || match value.parse::<i128>() {
            Ok(number) => Ok(number.clamp(0, u64::MAX.into()) as u64),
            Err(_) => Err(refuse("a whole number".to_owned())),
        };
        let within = |range: RangeInclusive<u64>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            let wanted = format!("a whole number from {} to {}", range.start(), range.end());
            number.ok_or_else(|| refuse(wanted))
        };
        let limit = || number().map(|number| (number > 0).then_some(number));
        Ok(match &*key {
            // Zero would mean "move at once".
            "timeout_turn" if value.starts_with('-') => {
                number().map(|_| Info::TurnTime(u64::MAX))?
            }
            "timeout_turn" => Info::TurnTime(number()?),
            "timeout_match" => Info::MatchTime(number()?),
            "time_left" => Info::TimeLeft(number()?),
            "time_increment" => Info::Increment(number()?),
            "max_node" => Info::MaxNodes(limit()?),
            "max_depth" => {
                Info::MaxDepth(limit()?.filter(|&d| d < UNREACHABLE_DEPTH).map(|d| d as u32))
            }
            "max_memory" => Info::MaxMemory(limit()?),
            "hash_size" => Info::HashSize(number()?.saturating_mul(1024)),
            "thread_num" => Info::Threads(number()?),
            "search_type" => {
                Info::Search(value.parse().map_err(|_| refuse("alphabeta or mcts".to_owned()))?)
            }
            "rule" => match within(0..=11)? as u8 {
                7 => return Err("rule: 7 would be both standard and renju".to_owned()),
                code => Info::Rule(RuleCode(code)),
            },
            "swapable" => Info::Swappable(within(0..=1)? == 1),
            "random_opening" => Info::RandomOpening(within(0..=1)? == 1),
            "pondering" => Info::Pondering(within(0..=1)? == 1),
            "show_detail" => {
                let bits = within(0..=3)?;
                Info::Detail(Detail { best_move: bits & 1 != 0, line_blocks: bits & 2 != 0 })
            }
            "strength" | "level" => {
                let strength = value.parse().map_err(|cause| format!("{key}: {cause}"));
                Info::Strength(strength.map(Strength::in_gomoku)?)
            }
            "seed" => Info::Seed(within(0..=u64::MAX)?),
            "game_type" | "folder" | "evaluate" => Info::Unused,
            _ => Info::Other(key, value),
        })
    }
}

impl RuleCode {
    /// The bits are 1 exactly five, 2 continuous, 4 renju and 8 caro. A continuous game needs no
    /// rule of its own, since the manager sends its finished fives as dead points.
    pub fn rule(self, yixin: bool) -> Rule {
        match self.0 {
            2 if yixin => Rule::Renju,
            4 => Rule::Renju,
            1 | 3 => Rule::Standard,
            8 | 10 => Rule::Caro6,
            9 | 11 => Rule::Caro5,
            _ => Rule::Freestyle,
        }
    }

    pub fn is_swap1(self) -> bool {
        self.0 == 5
    }
}
