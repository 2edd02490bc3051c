//! The characters that `serve` starts with.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kifune_app::game::Voice;
use kifune_character::Character;

use crate::output::note;

/// The shipped ones, those in `folder`, and those that are `named`, each taking the place of an
/// earlier one with its id. The first that is named is the default.
pub fn gather(folder: &Path, named: &[PathBuf]) -> anyhow::Result<Voice> {
    let (mut voice, mut seen) = (Voice::default(), HashMap::new());
    for path in Character::installed_in(folder).with_context(|| folder.display().to_string())? {
        // One bad download should not keep the player from the games.
        match open(&path, &mut seen) {
            Ok(character) => voice.install(character),
            Err(fault) => note(format_args!("A character is left out: {fault:#}")),
        }
    }
    seen.clear();
    // Backwards, so that the first ends up as the default.
    for path in named.iter().rev() {
        if path.exists() || !voice.set_default(&path.to_string_lossy()) {
            let character = open(path, &mut seen)?;
            let id = character.id().to_owned();
            voice.install(character);
            assert!(voice.set_default(&id));
        }
    }
    Ok(voice)
}

fn open(path: &Path, seen: &mut HashMap<String, PathBuf>) -> anyhow::Result<Character> {
    let character = Character::open(path).with_context(|| path.display().to_string())?;
    if let Some(other) = seen.get(character.id()) {
        let (path, other, id) = (path.display(), other.display(), character.id());
        bail!("{path} and {other} both have the id {id:?}: give one an `id` of its own");
    }
    seen.insert(character.id().to_owned(), path.to_owned());
    Ok(character)
}
