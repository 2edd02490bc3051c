//! The character file, and the checks of its words.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::CharacterError;
use crate::{Character, Game, Key};

pub(crate) const FORMAT_VERSION: i64 = 2;
/// What fits in a speech bubble, in characters.
pub(crate) const MAX_LINE: usize = 200;
pub(crate) const MOVE_PLACEHOLDER: &str = "{move}";
const MAX_NAME: usize = 64;
const MAX_WORD: usize = 32;

pub(crate) const IDLE: &str = "idle";
/// The poses that need no picture of their own.
pub(crate) const USUAL_POSES: [&str; 6] =
    [IDLE, "thinking", "confident", "worried", "happy", "sad"];

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "a language must have a line in quotes, or a list of them")]
pub(crate) enum Lines {
    One(String),
    Several(Vec<String>),
}

impl Lines {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Lines::One(line) => std::slice::from_ref(line),
            Lines::Several(lines) => lines,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Entry {
    #[serde(default = "idle")]
    pub pose: String,
    #[serde(flatten)]
    pub lines: BTreeMap<String, Lines>,
}

fn idle() -> String {
    IDLE.to_owned()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct File {
    pub version: i64,
    id: Option<String>,
    pub name: BTreeMap<String, String>,
    pub persona: String,
    pub pictures: BTreeMap<String, String>,
    keys: BTreeMap<Key, Entry>,
    hex: BTreeMap<Key, Entry>,
    coach: BTreeMap<Key, Entry>,
}

impl File {
    pub fn parse(bytes: &[u8]) -> Result<File, CharacterError> {
        if bytes.len() > Character::MAX_BYTES {
            return Err(CharacterError::TooLarge);
        }
        let text = decode(bytes).map_err(CharacterError::Encoding)?;
        // The version comes first, since a later format may fail in any other way.
        let version = text.parse::<toml::Table>()?.get("version").and_then(toml::Value::as_integer);
        if !matches!(version, Some(1..=FORMAT_VERSION)) {
            return Err(CharacterError::Version);
        }
        let file: File = toml::from_str(&text)?;
        file.check_head()?;
        for game in [Game::Gomoku, Game::Hex, Game::Coach] {
            file.table(game).iter().try_for_each(|(&key, entry)| file.check(game, key, entry))?;
        }
        Ok(file)
    }

    pub fn table(&self, game: Game) -> &BTreeMap<Key, Entry> {
        match game {
            Game::Gomoku => &self.keys,
            Game::Hex => &self.hex,
            Game::Coach => &self.coach,
        }
    }

    /// Without one of its own, it is made of the name, so that it is the same wherever the file is.
    pub fn id(&self) -> String {
        if let Some(id) = &self.id {
            return id.clone();
        }
        let name = self.name.get("en").or(self.name.values().next());
        let name = name.expect("a checked file has a name").to_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let id = Vec::from_iter(words).join("-");
        if name.is_ascii() && is_word(&id) {
            id
        } else {
            format!("character-{:08x}", crc32fast::hash(name.as_bytes()))
        }
    }

    fn check_head(&self) -> Result<(), CharacterError> {
        if self.name.is_empty() || self.name.values().any(|name| name.trim().is_empty()) {
            return Err(CharacterError::Unnamed);
        }
        if self.version == 1 {
            let is_plain = self.id.is_none() && self.pictures.is_empty();
            return is_plain.then_some(()).ok_or(CharacterError::OldVersion);
        }
        let is_long =
            |name: &str| name.chars().count() > MAX_NAME || name.contains(char::is_control);
        if let Some((language, _)) = self.name.iter().find(|(_, name)| is_long(name)) {
            return Err(CharacterError::LongName(language.clone()));
        }
        self.id.iter().try_for_each(|id| check_word("the id", id))?;
        self.pictures.keys().try_for_each(|pose| check_word("the pose", pose))
    }

    fn check(&self, game: Game, key: Key, entry: &Entry) -> Result<(), CharacterError> {
        let table = match game {
            Game::Gomoku => "keys",
            Game::Hex => "hex",
            Game::Coach => "coach",
        };
        if !Key::of(game).any(|own| own == key) {
            return Err(CharacterError::WrongGame { table, key });
        }
        let Entry { pose, lines: written } = entry;
        check_word("the pose", pose)?;
        // Without a figure, as in a chat bot, a pose is only a word that is passed on.
        let has_figure = self.version == 1 || !self.pictures.is_empty();
        if has_figure && !USUAL_POSES.contains(&&**pose) && !self.pictures.contains_key(pose) {
            return Err(CharacterError::UnknownPose { table, key, pose: pose.clone() });
        }
        if let Some(language) = written.keys().find(|tag| !self.name.contains_key(*tag)).cloned() {
            return Err(CharacterError::UnlistedLanguage { table, key, language });
        }
        for language in self.name.keys().cloned() {
            let lines = written.get(&language).map_or(&[][..], Lines::as_slice);
            if lines.is_empty() {
                return Err(CharacterError::NoLines { table, key, language });
            }
            let mut problems =
                (1..).zip(lines).filter_map(|(n, line)| Some((n, problem(key, line)?)));
            if let Some((number, problem)) = problems.next() {
                return Err(CharacterError::Line { table, key, language, number, problem });
            }
        }
        Ok(())
    }
}

/// The error is the number of the first line that is not UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, usize> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let sound = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
    if is_malformed { Err(sound.count() + 1) } else { Ok(text) }
}

/// Such a word needs no escaping in a URL, in markup or in a file's name.
fn is_word(word: &str) -> bool {
    let is_plain = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    (1..=MAX_WORD).contains(&word.len()) && word.chars().all(is_plain)
}

fn check_word(noun: &'static str, word: &str) -> Result<(), CharacterError> {
    let refusal = || CharacterError::Word { noun, word: word.chars().take(40).collect() };
    is_word(word).then_some(()).ok_or_else(refusal)
}

/// Why `line` cannot be said for `key`.
pub(crate) fn problem(key: Key, line: &str) -> Option<&'static str> {
    if line.trim().is_empty() {
        Some("the line is blank")
    } else if line.chars().count() > MAX_LINE {
        Some("the line is longer than 200 characters")
    } else if line.contains(char::is_control) {
        Some("the line holds a line break or another control character")
    } else if line.contains(MOVE_PLACEHOLDER) && !key.has_move() {
        Some("this key is not about a move to a point, so {move} has no value")
    } else if line.replace(MOVE_PLACEHOLDER, "").contains(['{', '}']) {
        Some("the only placeholder is {move}")
    } else {
        None
    }
}
