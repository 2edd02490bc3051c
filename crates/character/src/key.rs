use std::fmt;

use serde::{Deserialize, Serialize};

/// An occasion to speak: the reason for the character's own move, or an event of the game.
///
/// Each key's number selects its random streams. Add new keys at the end, or replays will change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    WinFive,
    BlockFive,
    OpenFour,
    DoubleThreat,
    BlockOpenFour,
    Four,
    BlockFour,
    OpenThree,
    BlockThree,
    Three,
    Develop,
    Greet,
    Win,
    Lose,
    Draw,
    Rematch,
    /// The person has just made a four or an open three.
    Crisis,
    /// The character's turn begins.
    Think,
}

/// Each key, in order, with its name and how many times in a hundred it is spoken.
const KEYS: [(Key, &str, u32); 18] = [
    (Key::WinFive, "win_five", 100),
    (Key::BlockFive, "block_five", 100),
    (Key::OpenFour, "open_four", 100),
    (Key::DoubleThreat, "double_threat", 100),
    (Key::BlockOpenFour, "block_open_four", 100),
    (Key::Four, "four", 50),
    (Key::BlockFour, "block_four", 50),
    (Key::OpenThree, "open_three", 50),
    (Key::BlockThree, "block_three", 50),
    (Key::Three, "three", 50),
    (Key::Develop, "develop", 20),
    (Key::Greet, "greet", 100),
    (Key::Win, "win", 100),
    (Key::Lose, "lose", 100),
    (Key::Draw, "draw", 100),
    (Key::Rematch, "rematch", 100),
    (Key::Crisis, "crisis", 100),
    (Key::Think, "think", 20),
];

impl Key {
    pub fn all() -> impl Iterator<Item = Key> {
        KEYS.into_iter().map(|(key, ..)| key)
    }

    pub fn from_name(name: &str) -> Option<Key> {
        Key::all().find(|key| key.name() == name)
    }

    pub fn name(self) -> &'static str {
        KEYS[self as usize].1
    }

    pub(crate) fn percent_spoken(self) -> u32 {
        KEYS[self as usize].2
    }

    /// Whether the key is about one move, which its lines may then name as `{move}`.
    pub fn has_move(self) -> bool {
        !matches!(self, Key::Greet | Key::Win | Key::Lose | Key::Draw | Key::Rematch | Key::Think)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
