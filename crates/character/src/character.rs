//! A checked character, and the ways to get one.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::CharacterError;
use crate::file::File;
use crate::picture::{self, Fetch};
use crate::{Game, Key};

/// Each of its keys has a pose, and lines in each of its languages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    id: String,
    file: File,
    persona: Arc<str>,
    pictures: BTreeMap<String, String>,
}

impl Character {
    /// The largest character file.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Kon, the fox of the ferry, in English, Korean and Japanese.
    pub fn shipped() -> Character {
        let file = include_bytes!("../characters/kon/character.toml");
        Character::embedded(file, picture::FOX)
    }

    /// Kon, and Gen the tortoise.
    pub fn all_shipped() -> [Character; 2] {
        let file = include_bytes!("../characters/gen/character.toml");
        let tortoise = include_bytes!("../characters/gen/gen.svg");
        [Character::shipped(), Character::embedded(file, tortoise)]
    }

    fn embedded(file: &[u8], picture: &[u8]) -> Character {
        Character::read(file, &|_| Ok(Some(picture.to_vec()))).expect("it is valid")
    }

    /// Reads a character file that needs no other: TOML in UTF-8, or in UTF-16 with a byte order mark.
    pub fn parse(file: &[u8]) -> Result<Character, CharacterError> {
        Character::read(file, &|_| Ok(None))
    }

    /// Reads one `.toml` file and its pictures, given by their paths.
    pub fn from_files(files: &BTreeMap<String, Vec<u8>>) -> Result<Character, CharacterError> {
        let candidates = Vec::from_iter(files.keys().filter(|path| is_toml(path)));
        let [main] = candidates[..] else {
            return Err(CharacterError::NotOneFile(candidates.len()));
        };
        let folder = main.rfind('/').map_or("", |end| &main[..=end]);
        // A browser's file dialog gives the files' names without their folders.
        let fetch = |path: &str| {
            let name = path.rsplit('/').next().unwrap_or(path);
            Ok(files.get(&format!("{folder}{path}")).or(files.get(name)).cloned())
        };
        Character::read(&files[main], &fetch)
    }

    pub(crate) fn read(file: &[u8], fetch: Fetch<'_>) -> Result<Character, CharacterError> {
        let mut file = File::parse(file)?;
        let sources = std::mem::take(&mut file.pictures);
        // Version 1 had no pictures, and its figure was always the fox.
        let pictures =
            if file.version == 1 { picture::fox() } else { picture::load(&sources, fetch)? };
        let persona = std::mem::take(&mut file.persona).into();
        Ok(Character { id: file.id(), file, persona, pictures })
    }

    /// The word by which it is chosen.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The character's name in each of its languages.
    pub fn names(&self) -> &BTreeMap<String, String> {
        &self.file.name
    }

    /// A sentence on who the character is, for an LLM.
    pub fn persona(&self) -> &Arc<str> {
        &self.persona
    }

    /// Pose to `data:` URL. It is empty, or has `idle`, which stands in for the poses that it lacks.
    pub fn pictures(&self) -> &BTreeMap<String, String> {
        &self.pictures
    }

    /// `None` for a key that the character leaves out.
    pub fn pose(&self, game: Game, key: Key) -> Option<&str> {
        self.file.table(game).get(&key).map(|entry| entry.pose.as_str())
    }

    /// The lines as written, in [`Character::language_for`] `language`. One game's lines never
    /// stand in for another's, since they may speak of its rules.
    pub fn lines(&self, game: Game, key: Key, language: &str) -> &[String] {
        let entry = self.file.table(game).get(&key);
        entry.map_or(&[], |entry| entry.lines[self.language_for(language)].as_slice())
    }

    /// `wanted` if the character speaks it, or its base (`ko` for `ko-KR`), or English, or else
    /// the first of its languages.
    pub fn language_for(&self, wanted: &str) -> &str {
        language_among(self.names(), wanted).expect("a checked character has a language")
    }
}

/// As [`Character::language_for`], among the languages of `names`.
pub fn language_among<'a>(names: &'a BTreeMap<String, String>, wanted: &str) -> Option<&'a str> {
    let base = wanted.split('-').next().unwrap_or(wanted);
    let spoken = |tag: &str| names.keys().find(|own| own.eq_ignore_ascii_case(tag));
    [wanted, base, "en"].into_iter().find_map(spoken).or(names.keys().next()).map(String::as_str)
}

pub(crate) fn is_toml(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".toml")
}
