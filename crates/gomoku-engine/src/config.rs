use std::sync::Arc;

use kifune_core::SearchKind;

use crate::{Kernel, Network, Params};

pub const MAX_THREADS: usize = 256;
/// 64 GiB, or what a 32-bit process can hope for.
pub const MAX_HASH_BYTES: usize = 1 << if usize::BITS < 64 { 30 } else { 36 };

/// What an [`Engine`](crate::Engine) is made of.
#[derive(Clone, Debug)]
pub struct Config {
    pub network: Arc<Network>,
    pub search: SearchKind,
    pub threads: usize,
    /// The size of the hash table, or of the Monte Carlo tree.
    pub hash_bytes: usize,
    pub kernel: Kernel,
    pub params: Params,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    #[error("{0} threads: the number must be from 1 to {MAX_THREADS}")]
    Threads(usize),
    #[error("a hash table of {} MiB is over the limit of {} MiB", .0 >> 20, MAX_HASH_BYTES >> 20)]
    HashTooLarge(usize),
    #[error("there is no memory for a hash table of {} MiB", .0 >> 20)]
    OutOfMemory(usize),
    #[error("WebAssembly has only the alpha-beta search")]
    NoMcts,
}

impl Config {
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        if !(1..=MAX_THREADS).contains(&self.threads) {
            Err(ConfigError::Threads(self.threads))
        } else if self.hash_bytes > MAX_HASH_BYTES {
            Err(ConfigError::HashTooLarge(self.hash_bytes))
        } else {
            Ok(())
        }
    }
}

/// Alpha-beta with the embedded network on one thread, with 64 MiB of hash.
impl Default for Config {
    fn default() -> Config {
        Config {
            network: Network::embedded(),
            search: SearchKind::default(),
            threads: 1,
            hash_bytes: 64 << 20,
            kernel: Kernel::best(),
            params: Params::default(),
        }
    }
}
