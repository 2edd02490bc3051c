//! A book's entry as JSON. It is stored, so changing it needs a migration.

use kifune_book::{BookError, Claim, Entry, Finding, Rest, Storage};
use kifune_core::{ByColour, Colour, Score};
use kifune_gomoku::{Move, Point, Position, Rule, Setup, Size};
use kifune_records::database::Verdict;
use serde::{Deserialize, Serialize};

use crate::text::{Side, Text};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredEntry {
    rule: Text<Rule>,
    size: Text<Size>,
    black: Vec<Text<Point>>,
    white: Vec<Text<Point>>,
    to_move: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<StoredFinding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rest: Option<StoredRest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<StoredClaim>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(Text<Point>, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    score: i16,
    depth: u16,
    network: String,
    /// Null for a pass.
    line: Vec<Option<Text<Point>>>,
}

#[derive(Serialize, Deserialize)]
struct StoredRest {
    score: i16,
    depth: u16,
    detour: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredClaim {
    source: String,
    tag: Option<u8>,
    value: i16,
    depth: i16,
    bound: u8,
}

impl From<Entry> for StoredEntry {
    fn from(Entry { setup, finding, rest, claim, comment, labels }: Entry) -> StoredEntry {
        let stones = |colour| setup.stones[colour].iter().copied().map(Text).collect();
        StoredEntry {
            rule: Text(setup.rule),
            size: Text(setup.size),
            black: stones(Colour::Black),
            white: stones(Colour::White),
            to_move: setup.to_move.into(),
            finding: finding.map(|Finding { score, depth, network, line }| StoredFinding {
                score: score.0 as i16,
                depth: depth as u16,
                network,
                line: line.into_iter().map(|next| next.point().map(Text)).collect(),
            }),
            rest: rest.map(|Rest { score, depth, detour }| StoredRest {
                score: score.0 as i16,
                depth: depth as u16,
                detour,
            }),
            claim: claim.map(|Claim { verdict: Verdict { tag, value, depth, bound }, source }| {
                StoredClaim { source, tag, value, depth, bound }
            }),
            comment,
            labels: labels.into_iter().map(|(point, text)| (Text(point), text)).collect(),
        }
    }
}

impl StoredEntry {
    /// In the order of their keys, so that equal books give equal text.
    pub fn all(book: &dyn Storage) -> Result<Vec<StoredEntry>, BookError> {
        let mut entries = Vec::new();
        book.each_entry(&mut |key, entry| entries.push((key, entry)))?;
        entries.sort_unstable_by_key(|entry| entry.0);
        Ok(entries.into_iter().map(|(_, entry)| entry.into()).collect())
    }

    /// Refuses a point that is off the board.
    pub fn check(self) -> Result<Entry, String> {
        let StoredEntry { rule: Text(rule), size: Text(size), black, white, labels, .. } = self;
        let line = self.finding.iter().flat_map(|finding| finding.line.iter().flatten());
        let mut points = black.iter().chain(&white).chain(line).chain(labels.iter().map(|l| &l.0));
        if let Some(Text(point)) = points.find(|point| !size.contains(point.0)) {
            return Err(format!("{point} is outside the {size}x{size} board"));
        }
        let [black, white] = [black, white].map(|own| own.into_iter().map(|p| p.0).collect());
        let (stones, to_move) = (ByColour::new(black, white), self.to_move.into());
        let next = |point: Option<Text<Point>>| point.map_or(Move::Pass, |p| Move::Place(p.0));
        Ok(Entry {
            setup: Setup { rule, size, stones, dead: Vec::new(), to_move },
            finding: self.finding.map(|StoredFinding { score, depth, network, line }| Finding {
                score: Score(score.into()),
                depth: depth.into(),
                network,
                line: line.into_iter().map(next).collect(),
            }),
            rest: self.rest.map(|StoredRest { score, depth, detour }| Rest {
                score: Score(score.into()),
                depth: depth.into(),
                detour,
            }),
            claim: self.claim.map(|StoredClaim { source, tag, value, depth, bound }| Claim {
                verdict: Verdict { tag, value, depth, bound },
                source,
            }),
            comment: self.comment,
            labels: labels.into_iter().map(|(point, text)| (point.0, text)).collect(),
        })
    }

    /// For an entry from outside, whose stones may make no position.
    pub fn with_position(self) -> Result<(Position, Entry), String> {
        let entry = self.check()?;
        let position = Position::from_setup(&entry.setup).map_err(|cause| cause.to_string())?;
        let is_canonical = Entry::of(&position).setup == entry.setup;
        let turned = || "its stones are not in the order and orientation of a book".to_owned();
        is_canonical.then_some((position, entry)).ok_or_else(turned)
    }
}
