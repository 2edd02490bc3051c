use std::hash::{BuildHasher, RandomState};

/// From the operating system's randomness, and short enough to type in again.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) >> 32
}
