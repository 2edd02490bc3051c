//! What a game needs of anything that gives lines new words.

use serde::{Deserialize, Serialize};

use crate::{Character, Cue, Remark};

/// How the engine rates the character's chances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Advantage {
    Behind,
    #[default]
    Even,
    Ahead,
}

impl Advantage {
    pub fn from_win_rate(win_rate: f64) -> Advantage {
        match win_rate {
            ..0.25 => Advantage::Behind,
            0.75.. => Advantage::Ahead,
            _ => Advantage::Even,
        }
    }
}

/// Neither method may keep a game waiting.
pub trait Reword: Send + Sync {
    /// Asks for new words for remarks that may come soon, likeliest first.
    fn prepare(&self, speaker: &Character, remarks: &[Remark], advantage: Advantage);

    /// Gives `remark` new words, if they are ready and do not repeat the `earlier` remarks' last.
    fn reword(
        &self,
        speaker: &Character,
        remark: &mut Remark,
        cue: &Cue<'_>,
        advantage: Advantage,
        earlier: &[Remark],
    );
}
