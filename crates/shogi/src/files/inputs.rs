//! From the paths that a user gave to the files to read.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Error, Format};
use crate::Layout;

pub struct Input {
    pub path: PathBuf,
    pub format: Format,
    pub bytes: u64,
}

/// A folder's files come in order of name, and never include `output`.
pub fn find(
    paths: &[PathBuf],
    format: Option<Format>,
    output: Option<&Path>,
) -> Result<Vec<Input>, Error> {
    let mut inputs = Vec::new();
    for path in paths {
        let metadata = path.metadata().map_err(Error::at(path))?;
        if metadata.is_dir() {
            let found = search(path, format, output)?;
            if found.is_empty() {
                return Err(Error::EmptyFolder(path.clone()));
            }
            inputs.extend(found);
        } else if metadata.is_file() {
            let format = format.or(Format::of(path));
            let format = format.ok_or_else(|| Error::UnknownInput(path.clone()))?;
            inputs.push(Input { path: path.clone(), format, bytes: metadata.len() });
        } else {
            return Err(Error::at(path)(io::Error::other("not a file or a folder")));
        }
    }
    if inputs.is_empty() { Err(Error::NoInput) } else { Ok(inputs) }
}

fn search(folder: &Path, only: Option<Format>, output: Option<&Path>) -> Result<Vec<Input>, Error> {
    let output = output.and_then(|path| path.canonicalize().ok());
    // Hidden files include the `._` companions that macOS leaves in archives.
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut inputs = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(Error::at(folder))?;
        let format =
            Format::of(entry.path()).filter(|&found| only.is_none_or(|only| only == found));
        let is_output = output.is_some() && entry.path().canonicalize().ok() == output;
        if let Some(format) = format.filter(|_| entry.file_type().is_file() && !is_output) {
            let bytes = entry.metadata().map_err(Error::at(entry.path()))?.len();
            inputs.push(Input { path: entry.into_path(), format, bytes });
        }
    }
    Ok(inputs)
}

/// The one layout of all the inputs, or none for hcpe3. The output's name must not contradict it.
pub fn common_layout(inputs: &[Input], output: &Path) -> Result<Option<Layout>, Error> {
    let first = inputs.first().ok_or(Error::NoInput)?;
    let wrong = |input: &Input, needed: String| Error::WrongFormat {
        path: input.path.clone(),
        found: input.format,
        needed,
    };
    let layout = match first.format {
        Format::Rows(layout) => Some(layout),
        Format::Hcpe3 => None,
        Format::Text => return Err(wrong(first, "hcpe, psv or hcpe3".into())),
    };
    // Either kind of data is found under the name .bin.
    let named = Format::of(output).filter(|_| output.extension().is_none_or(|end| end != "bin"));
    let needed = named.unwrap_or(first.format);
    match inputs.iter().find(|input| input.format != needed) {
        Some(other) => Err(wrong(other, needed.to_string())),
        None => Ok(layout),
    }
}

pub fn total_bytes(inputs: &[Input]) -> u64 {
    inputs.iter().map(|input| input.bytes).sum()
}
