use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::Error;

/// A file that gets its name only once it is whole.
pub struct Output<'a> {
    path: &'a Path,
    overwrite: bool,
    file: BufWriter<NamedTempFile>,
}

/// Temporary files go beside the output: `/tmp` is often small, or held in memory.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl<'a> Output<'a> {
    pub fn create(path: &'a Path, overwrite: bool) -> Result<Output<'a>, Error> {
        match path.metadata() {
            Ok(found) if !found.is_file() => {
                return Err(Error::at(path)(io::Error::other("the output must be a plain file")));
            }
            Ok(_) if !overwrite => return Err(Error::Exists(path.to_owned())),
            _ => {}
        }
        // `make_in` gives the usual permissions, where `tempfile_in` would give private ones.
        let file = (tempfile::Builder::new().prefix("kifune-").suffix(".partial"))
            .make_in(folder_of(path), |path| File::create_new(path))
            .map_err(Error::at(path))?;
        Ok(Output { path, overwrite, file: BufWriter::with_capacity(1 << 20, file) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(Error::at(self.path))
    }

    pub fn commit(self) -> Result<(), Error> {
        let Output { path, overwrite, file } = self;
        let file = file.into_inner().map_err(Error::at(path))?;
        file.as_file().sync_all().map_err(Error::at(path))?;
        let named = if overwrite { file.persist(path) } else { file.persist_noclobber(path) };
        named.map(drop).map_err(Error::at(path))
    }
}
