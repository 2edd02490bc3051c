//! The character's part in a game.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use kifune_character::{Character, Cue, Key, Remark, Reword};

use super::{Game, Occasion, Record};
use crate::board::PASS;

/// The characters that a front end starts with, and what may reword their lines.
pub struct Voice {
    /// The default one is first.
    characters: Vec<Arc<Character>>,
    pub reworder: Option<Arc<dyn Reword>>,
}

impl Default for Voice {
    fn default() -> Voice {
        Voice { characters: Character::all_shipped().map(Arc::new).into(), reworder: None }
    }
}

impl Voice {
    /// Without the shipped characters.
    pub fn of(character: Arc<Character>) -> Voice {
        Voice { characters: vec![character], reworder: None }
    }

    /// It takes the place of a character with the same id, or else comes last.
    pub fn install(&mut self, character: Character) {
        match self.characters.iter_mut().find(|own| own.id() == character.id()) {
            Some(own) => *own = Arc::new(character),
            None => self.characters.push(Arc::new(character)),
        }
    }

    /// False if no character has that id.
    #[must_use]
    pub fn set_default(&mut self, id: &str) -> bool {
        let place = self.characters.iter().position(|own| own.id() == id);
        place.map(|place| self.characters[..=place].rotate_right(1)).is_some()
    }

    pub(crate) fn characters(&self) -> &[Arc<Character>] {
        &self.characters
    }

    pub(crate) fn default_character(&self) -> &Arc<Character> {
        &self.characters[0]
    }

    pub(crate) fn find(&self, id: &str) -> Option<&Arc<Character>> {
        self.characters.iter().find(|own| own.id() == id)
    }

    /// Adds to the game what `speaker` says on these occasions.
    pub(crate) fn speak(&self, speaker: &Character, game: &mut Game, occasions: &[Occasion]) {
        for occasion in occasions {
            let record = &game.record;
            let cue = Cue { point: occasion.point.as_deref(), ..cue(record, occasion.key, 0) };
            let heard = heard(record);
            let Some(mut remark) = speaker.remark(&cue, &heard) else { continue };
            if let Some(reworder) = &self.reworder {
                reworder.reword(speaker, &mut remark, &cue, record.advantage, &heard);
            }
            game.record.remarks.push(remark);
            game.record.withdrawn = None;
        }
        // Lines are a function of the ply, so the person's thinking time can be spent on them.
        if let Some(reworder) = &self.reworder
            && game.check_person_acts().is_ok()
        {
            reworder.prepare(speaker, &coming(speaker, &game.record), game.record.advantage);
        }
    }
}

/// One of the game's remarks in each of the character's languages.
pub(super) fn translate(
    speaker: Option<&Character>,
    record: &Record,
    remark: &Remark,
) -> BTreeMap<String, String> {
    let Some(speaker) = speaker else {
        return [(remark.language.clone(), remark.text.clone())].into();
    };
    let points = record.moves.iter().take(remark.ply).map(|played| played.point.as_str());
    let point = points.rev().find(|&point| point != PASS);
    speaker.translate(cue(record, remark.key, 0).game, remark, point)
}

/// What may be said within the next two moves, likeliest first.
fn coming(speaker: &Character, record: &Record) -> Vec<Remark> {
    let game = record.settings.game.profile();
    let mut coming = vec![(Key::Crisis, 1), (Key::Think, 1)];
    coming.extend(game.reasons.iter().map(|&key| (key, 2)));
    // The person may also resign, or run out of time.
    coming.extend([(Key::Win, 2), (Key::Lose, 1), (Key::Win, 0), (Key::CutShort, 0)]);
    coming.extend(game.has_draws.then_some((Key::Draw, 1)));
    let cues = coming.iter().map(|&(key, ahead)| cue(record, key, ahead));
    let heard = heard(record);
    cues.filter_map(|cue| speaker.remark(&cue, &heard)).collect()
}

/// The game's remarks, ending with the one that the person heard last.
fn heard(record: &Record) -> Cow<'_, [Remark]> {
    match &record.withdrawn {
        Some(last) => record.remarks.iter().chain([last]).cloned().collect(),
        None => Cow::Borrowed(&record.remarks),
    }
}

fn cue(record: &Record, key: Key, plies_ahead: usize) -> Cue<'_> {
    let (seed, language) = (record.settings.seed.into(), &record.settings.language);
    let game = record.settings.game.profile().lines;
    Cue { game, seed, ply: record.moves.len() + plies_ahead, key, language, point: None }
}
