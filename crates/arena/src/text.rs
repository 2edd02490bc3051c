use std::path::Path;

use crate::Error;

const MAX_FILE_MEBIBYTES: u32 = 64;

/// A text file, however it was saved.
pub fn read(path: &Path) -> Result<String, Error> {
    kifune_protocols::text::read(path, MAX_FILE_MEBIBYTES).map_err(Error::io(path))
}
