//! What can be wrong with a network file.

use kifune_files::tensors;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    File(tensors::Fault),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}, nor a mix9svq file ending in .bin.lz4")]
    Unknown(tensors::Fault),
    #[error("it is not a whole mix9svq network: {0}")]
    Mix9svq(String),
    #[error("it is one colour's half of a renju network: name the files of both colours")]
    HalfOfPair,
}

impl From<tensors::Fault> for Fault {
    fn from(fault: tensors::Fault) -> Fault {
        match fault {
            tensors::Fault::Container(_) => Fault::Unknown(fault),
            _ => Fault::File(fault),
        }
    }
}
