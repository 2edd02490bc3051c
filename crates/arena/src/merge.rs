//! Joining shards into one run.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::store::{Archive, Journal, Lock};

/// Copies the games of `shards` into a new run in `output`.
///
/// `mixed_builds` lets the engines' programs differ, as they do between operating systems.
pub fn merge(shards: &[PathBuf], output: &Path, mixed_builds: bool) -> Result<(), Error> {
    let archives: Vec<_> =
        shards.iter().map(|folder| Archive::open(folder)).collect::<Result<_, _>>()?;
    let first =
        archives.first().ok_or_else(|| Error::Config("name a shard to merge".to_owned()))?;
    let mut header = first.header.clone();
    for (archive, folder) in archives.iter().zip(shards).skip(1) {
        let mut changed = header.plan.differences(&archive.header.plan);
        changed.retain(|key| !(mixed_builds && key.ends_with(".build")));
        if !changed.is_empty() {
            let cause =
                format!("it differs from {} in {}", shards[0].display(), changed.join(", "));
            return Err(Error::content(folder, cause));
        }
        header
            .shards
            .join(&archive.header.shards)
            .map_err(|cause| Error::content(folder, cause))?;
        for (player, other) in header.plan.players.iter_mut().zip(&archive.header.plan.players) {
            player.about = player.about.take().or_else(|| other.about.clone());
        }
    }
    // Damage is found before anything is written, since the copy would get fresh checks.
    for (archive, folder) in archives.iter().zip(shards) {
        if let Some(cut) = archive.read(|_| Ok(()))?.1.cuts.first() {
            return Err(Error::content(folder, format!("{cut}; resume this shard first")));
        }
    }
    let copy = |journal: &mut Journal| {
        let mut append = |mut record| journal.append(&mut record);
        archives.iter().try_for_each(|archive| archive.read(&mut append).map(drop))
    };
    Journal::create(Lock::take(output)?, &header, copy).map(drop)
}
