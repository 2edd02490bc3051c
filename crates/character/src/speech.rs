//! Whether to speak, and which line.

use std::collections::BTreeMap;

use rand::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::file::MOVE_PLACEHOLDER;
use crate::{Character, Game, Key};

/// An occasion in one game.
#[derive(Clone, Copy, Debug)]
pub struct Cue<'a> {
    pub game: Game,
    pub seed: u64,
    /// The number of moves on the board.
    pub ply: usize,
    pub key: Key,
    pub language: &'a str,
    /// The move that the key is about.
    pub point: Option<&'a str>,
}

/// Something that the character said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub ply: usize,
    pub key: Key,
    pub pose: String,
    pub language: String,
    /// The line as the character's file has it.
    pub written: String,
    /// The words that went out.
    pub text: String,
    pub reworded: bool,
}

/// Separate streams, so that editing a character's lines never changes when it speaks.
#[derive(Clone, Copy)]
enum Stream {
    Whether,
    Which,
}

impl Cue<'_> {
    /// A number below `bound`. The range is reduced here because `rand` may change how it does so.
    fn draw(&self, stream: Stream, bound: usize) -> usize {
        let parts = [self.ply as u64, self.key as u64, stream as u64];
        let state = parts.into_iter().fold(self.seed, |state, part| {
            // An odd multiplier keeps small seeds and plies from cancelling one another.
            Pcg32::new(state, 0).next_u64().wrapping_add(part.wrapping_mul(0x9e37_79b9_7f4a_7c15))
        });
        ((u64::from(Pcg32::new(state, 0).next_u32()) * bound as u64) >> 32) as usize
    }
}

pub(crate) fn fill(line: &str, point: Option<&str>) -> String {
    line.replace(MOVE_PLACEHOLDER, point.unwrap_or_default())
}

impl Character {
    /// What the character says on `cue`, if anything, after the game's `earlier` remarks.
    ///
    /// While the key has another line, it repeats neither the last line said nor the key's last.
    pub fn remark(&self, cue: &Cue<'_>, earlier: &[Remark]) -> Option<Remark> {
        if cue.draw(Stream::Whether, 100) >= cue.key.percent_spoken() as usize {
            return None;
        }
        let pose = self.pose(cue.game, cue.key)?.to_owned();
        let mut lines: Vec<&String> = self.lines(cue.game, cue.key, cue.language).iter().collect();
        let last_for_key = earlier.iter().rfind(|remark| remark.key == cue.key);
        for said in [earlier.last(), last_for_key].into_iter().flatten() {
            if lines.iter().any(|&line| *line != said.written) {
                lines.retain(|&line| *line != said.written);
            }
        }
        let written = lines[cue.draw(Stream::Which, lines.len())];
        Some(Remark {
            ply: cue.ply,
            key: cue.key,
            pose,
            language: self.language_for(cue.language).to_owned(),
            written: written.clone(),
            text: fill(written, cue.point),
            reworded: false,
        })
    }

    /// `remark` in each language: as it was said, and in the others as the line at the same place
    /// in the key's list. A remark that is not among this character's lines has no translations.
    pub fn translate(
        &self,
        game: Game,
        remark: &Remark,
        point: Option<&str>,
    ) -> BTreeMap<String, String> {
        let lines = |language| self.lines(game, remark.key, language);
        let place = lines(&remark.language).iter().position(|line| *line == remark.written);
        let translations = self.names().keys().filter_map(|language| {
            let line = &lines(language)[place? % lines(language).len()];
            Some((language.clone(), fill(line, point)))
        });
        translations.chain([(remark.language.clone(), remark.text.clone())]).collect()
    }
}
