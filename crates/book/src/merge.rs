//! Adding one book's positions to another.

use std::collections::BTreeMap;

use kifune_gomoku::Position;

use crate::keep::back_up_from;
use crate::{BookError, Entry, Storage, graph};

/// Adds each entry to what is known of its position, and returns how many positions are new.
/// Of two results the deeper stays, and no comment or label is lost.
pub fn merge(book: &mut dyn Storage, entries: Vec<(Position, Entry)>) -> Result<u64, BookError> {
    // Each book has backed its own scores up, so that is needed only where the two meet.
    let mut meetings = BTreeMap::new();
    for (position, entry) in &entries {
        if entry.finding.is_some() && book.entry(position.keys().key())?.is_none() {
            let parents = graph::parents(book, position)?.into_iter();
            meetings.extend(parents.map(|parent| (parent.keys().key(), parent)));
        }
    }
    let mut added = 0;
    for (position, entry) in entries {
        let (key, is_searched) = (position.keys().key(), entry.finding.is_some());
        let is_new = book.entry(key)?.is_none();
        added += u64::from(is_new);
        if graph::update(book, &position, |own| absorb(own, entry))? && is_searched && !is_new {
            meetings.insert(key, position);
        }
    }
    back_up_from(book, meetings.into_values().collect(), None)?;
    Ok(added)
}

fn absorb(own: &mut Entry, Entry { finding, rest, claim, comment, labels, .. }: Entry) {
    finding.into_iter().for_each(|finding| own.offer(finding));
    let depth = |rest: Option<crate::Rest>| rest.map(|rest| rest.depth);
    if depth(rest) > depth(own.rest) {
        own.rest = rest;
    }
    // Of two equal claims, the one that was here stays.
    std::mem::replace(&mut own.claim, claim).into_iter().for_each(|claim| own.offer_claim(claim));
    // The other book may have a later form of this comment.
    if comment.starts_with(&format!("{}\n", own.comment)) {
        own.comment.clear();
    }
    own.add_comment(&comment);
    for (point, text) in labels {
        if own.labels.iter().all(|label| label.0 != point) {
            own.set_label(point, &text);
        }
    }
}
