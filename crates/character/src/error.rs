use crate::file::FORMAT_VERSION;
use crate::{Character, Key};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CharacterError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("a character has one .toml file beside its pictures, but there are {0}")]
    NotOneFile(usize),
    #[error("the file is larger than {} bytes", Character::MAX_BYTES)]
    TooLarge,
    #[error("line {0} is not UTF-8: save the file as UTF-8")]
    Encoding(usize),
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error(
        "the file must start with `version = {FORMAT_VERSION}`; this release reads no later one"
    )]
    Version,
    #[error("`id` and [pictures] need `version = {FORMAT_VERSION}`")]
    OldVersion,
    #[error("{noun} {word:?} must be up to 32 of the letters a to z, digits, - and _")]
    Word { noun: &'static str, word: String },
    #[error("[name] must give the character's name in each language, such as en = \"Kon\"")]
    Unnamed,
    #[error("[name] {0}: use one line of up to 64 characters")]
    LongName(String),
    #[error(
        "[{table}.{key}] never comes up: gomoku's keys go under [keys], Hex's under [hex], and the coach's under [coach]"
    )]
    WrongGame { table: &'static str, key: Key },
    #[error("[{table}.{key}] has the pose {pose:?}, which is not under [pictures]")]
    UnknownPose { table: &'static str, key: Key, pose: String },
    #[error("[{table}.{key}] has no lines in {language:?}")]
    NoLines { table: &'static str, key: Key, language: String },
    #[error("[{table}.{key}] has lines in {language:?}, a language that [name] does not list")]
    UnlistedLanguage { table: &'static str, key: Key, language: String },
    #[error("[{table}.{key}] {language}, entry {number}: {problem}")]
    Line { table: &'static str, key: Key, language: String, number: usize, problem: &'static str },
    #[error("[pictures] must have `idle`, which stands in for the poses that it lacks")]
    NoIdlePicture,
    #[error("[pictures] {pose}: {problem}")]
    Picture { pose: String, problem: String },
    /// Their paths are relative, stay in the folder, and need no escaping to be safe in a URL.
    #[error("[pictures] names files that are missing: {}", .0.join(", "))]
    MissingPictures(Vec<String>),
}
