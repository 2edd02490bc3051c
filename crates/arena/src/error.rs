use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Config(String),
    #[error("engine {name}: {cause}")]
    Engine { name: String, cause: String },
    /// A file or folder does not hold what it should.
    #[error("{}: {cause}", path.display())]
    Content { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn content(path: &Path, cause: impl ToString) -> Error {
        Error::Content { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn engine(name: &str, cause: impl ToString) -> Error {
        Error::Engine { name: name.to_owned(), cause: cause.to_string() }
    }
}
