//! The book of renju's 26 openings that is part of the program. `docs/book.md` has its recipe.
//!
//! After a header with the version and the network's name come rows of one length, sorted by key.

use std::sync::LazyLock;

use kifune_core::Score;
use kifune_gomoku::{Point, Position, PositionKey};
use kifune_gomoku_engine::OpeningBook;

use crate::{BookError, Finding, Rest, Storage, graph};

const HEADER: &[u8] = b"Kifune opening book 1\n";
/// Half of the key; a score and a depth; and the same of the other moves, with depth 0 for none.
type Row = [u8; 14];

pub struct Shipped {
    network: &'static str,
    rows: &'static [Row],
}

pub fn shipped() -> &'static Shipped {
    static SHIPPED: LazyLock<Shipped> = LazyLock::new(|| {
        Shipped::read(kifune_core::shipped_file!(
            "book-openings.bin",
            "../books/renju-openings.bin"
        ))
        .expect("the shipped book is whole")
    });
    &SHIPPED
}

impl Shipped {
    fn read(bytes: &'static [u8]) -> Option<Shipped> {
        let bytes = bytes.strip_prefix(HEADER)?;
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let (rows, []) = bytes[end + 1..].as_chunks() else { return None };
        Some(Shipped { network: std::str::from_utf8(&bytes[..end]).ok()?, rows })
    }

    /// The file for the findings of a book that `network` has made.
    pub fn write(book: &dyn Storage, network: &str) -> Result<Vec<u8>, BookError> {
        let pack = |score: Score, depth: u32| {
            let [low, high] = (score.0 as i16).to_le_bytes();
            [low, high, depth.min(u8::MAX.into()) as u8]
        };
        let mut rows = Vec::new();
        book.each_entry(&mut |key, entry| {
            let rest = entry.rest.map_or([0; 3], |rest| pack(rest.score, rest.depth));
            let row =
                |found: Finding| [&short(key)[..], &pack(found.score, found.depth), &rest].concat();
            rows.extend(entry.finding.map(row));
        })?;
        rows.sort();
        Ok([HEADER, network.as_bytes(), b"\n", &rows.concat()].concat())
    }

    pub fn positions(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn get(&self, key: PositionKey) -> Option<(Finding, Option<Rest>)> {
        let row = self.rows[self.rows.binary_search_by(|row| row[..8].cmp(&short(key))).ok()?];
        let unpack = |at: usize| {
            (Score(i16::from_le_bytes([row[at], row[at + 1]]).into()), row[at + 2].into())
        };
        let ((score, depth), rest) = (unpack(8), unpack(11));
        let rest = (rest.1 > 0).then_some(Rest { score: rest.0, depth: rest.1, detour: 0 });
        Some((Finding { score, depth, network: self.network.to_owned(), line: Vec::new() }, rest))
    }
}

impl OpeningBook for Shipped {
    fn moves(&self, position: &Position) -> Vec<(Point, Score)> {
        // The moves of a position that was not searched are only those that others happen to share.
        let Some((_, Some(rest))) = self.get(position.keys().key()) else { return Vec::new() };
        let mut moves = Vec::new();
        for branch in graph::branches(position) {
            if let Some((reply, _)) =
                self.get(branch.key).filter(|_| position.is_legal(branch.points[0]))
            {
                moves.extend(branch.points.iter().map(|&point| (point, rest.judge(&reply))));
            }
        }
        moves
    }
}

fn short(key: PositionKey) -> [u8; 8] {
    (key.0 as u64).to_be_bytes()
}
