//! Characters on the disk.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::character::is_toml;
use crate::{Character, CharacterError, picture};

impl Character {
    /// Reads a character file, or a folder with one in it, and the pictures beside it.
    pub fn open(path: &Path) -> Result<Character, CharacterError> {
        if path.is_dir() {
            let files = entries(path, is_character_file)?;
            let [file] = &files[..] else { return Err(CharacterError::NotOneFile(files.len())) };
            return Character::open(file);
        }
        let file = read_up_to(path, Character::MAX_BYTES)?;
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        Character::read(&file, &|picture| read_picture(folder, picture))
    }

    /// The paths for [`Character::open`] in a folder of characters, which need not exist.
    pub fn installed_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        // A folder without a character file may hold the pictures of a file beside it.
        let has_file = |path: &Path| entries(path, is_character_file).is_ok_and(|f| !f.is_empty());
        match entries(folder, |path| is_character_file(path) || has_file(path)) {
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => Ok(Vec::new()),
            paths => paths,
        }
    }
}

fn is_character_file(path: &Path) -> bool {
    is_toml(&path.to_string_lossy()) && path.is_file()
}

/// In order, and without the hidden files that editors and macOS leave.
fn entries(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && is_wanted(&entry.path()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_picture(folder: &Path, name: &str) -> io::Result<Option<Vec<u8>>> {
    let path = match folder.join(name).canonicalize() {
        Err(cause) if cause.kind() == NotFound => return Ok(None),
        path => path?,
    };
    if !path.starts_with(folder.canonicalize()?) {
        return Err(io::Error::other("it is a link that leaves the character's folder"));
    }
    if !path.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    read_up_to(&path, picture::MAX_BYTES).map(Some)
}

/// One byte more is read, so that the caller sees that the file is too large.
fn read_up_to(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
