//! hcpe3 in memory, as columns that can become arrays.

use std::io;
use std::path::PathBuf;

use super::convert::translator;
use super::inputs::{find, total_bytes};
use super::scan::Job;
use super::{Error, Options, Progress, Report, Selection};
use crate::dlshogi::move_label;
use crate::packed::hcpe3::{self, Playout};
use crate::{Colour, Layout, Move};

/// Whole games, with a row for each move that has candidates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Games {
    /// The 36 bytes that begin each game.
    pub headers: Vec<u8>,
    /// As in hcpe.
    pub rows: Vec<u8>,
    /// For each row, the index of its game.
    pub game_indices: Vec<i64>,
    /// Row `n` has the candidates from `offsets[n]` up to `offsets[n + 1]`.
    pub offsets: Vec<i64>,
    /// For each candidate: its move in Apery's code, its visits, and its policy label or else -1.
    pub candidates: Vec<[u16; 3]>,
}

impl Games {
    fn push(&mut self, game: &[u8]) -> io::Result<()> {
        let playout = Playout::read(game).map_err(io::Error::other)?;
        let index = (self.headers.len() / hcpe3::HEADER_BYTES) as i64;
        self.rows.try_reserve(playout.turns.len() * Layout::Hcpe.size())?;
        self.candidates.try_reserve(game.len() / hcpe3::CANDIDATE_BYTES)?;
        self.headers.extend_from_slice(&game[..hcpe3::HEADER_BYTES]);
        playout.write_rows(Layout::Hcpe, &mut self.rows).map_err(io::Error::other)?;
        let turns = Colour::ALL.into_iter().cycle().skip(playout.start.turn() as usize);
        for (entry, turn) in hcpe3::entries(game).zip(turns).filter(|(entry, _)| entry.is_sample())
        {
            self.candidates.extend(entry.candidates().map(|(code, visits)| {
                let label = Move::from_apery(code).and_then(|mv| move_label(mv, turn));
                [code, visits, label.map_or(u16::MAX, |label| label as u16)]
            }));
            self.offsets.push(self.candidates.len() as i64);
            self.game_indices.push(index);
        }
        Ok(())
    }
}

/// As [`convert`](super::convert) to hcpe3, but into memory.
pub fn load_games(
    paths: &[PathBuf],
    selection: Selection,
    options: &Options,
    progress: Progress,
) -> Result<(Games, Report), Error> {
    let inputs = find(paths, options.from, None)?;
    let mut games = Games { offsets: vec![0], ..Games::default() };
    let mut job = Job::new(options, progress, total_bytes(&inputs))?;
    let report = job.scan(&inputs, translator(None, selection), |bytes| {
        hcpe3::split(bytes)
            .try_for_each(|game| games.push(game))
            .map_err(Error::at(&inputs[0].path))
    })?;
    job.finish()?;
    Ok((games, report))
}
