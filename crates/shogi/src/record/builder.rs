//! What the formats share: playing the moves, branching, and working out who won.

use kifune_core::{ByColour, Colour, Outcome};

use super::text::{Source, quoted};
use super::{Ending, Entry, Line, Record, RecordError};
use crate::{Game, Move, Position};

/// Who an ending's word says has won.
#[derive(Clone, Copy)]
pub enum Verdict {
    MoverLoses,
    MoverWins,
    Winner(Colour),
    Drawn,
    Open,
}

/// What comes before the moves.
#[derive(Default)]
pub struct Preamble {
    pub names: ByColour<Option<String>>,
    pub headers: Vec<(String, String)>,
    pub comments: Vec<String>,
}

pub struct Builder {
    pub record: Record,
    /// From the start to the end of the latest line.
    game: Game,
    /// An illegal move, which is forgiven if the record goes on to say that it lost the game.
    foul: Option<RecordError>,
    ended_in_foul: bool,
}

impl Builder {
    pub fn new(start: Position, Preamble { names, headers, comments }: Preamble) -> Builder {
        let lines = vec![Line { comments, ..Line::default() }];
        let game = Game::new(start.clone());
        let record = Record { start, names, headers, lines };
        Builder { record, game, foul: None, ended_in_foul: false }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn depth(&self) -> usize {
        self.game.moves().len()
    }

    pub fn last_move(&self) -> Option<Move> {
        self.game.moves().next_back()
    }

    fn line(&mut self) -> &mut Line {
        let last = self.record.lines.len() - 1;
        &mut self.record.lines[last]
    }

    pub fn has_ended(&self) -> bool {
        self.record.lines.last().is_some_and(|line| line.ending.is_some())
    }

    /// Whether the line has had neither an ending nor an illegal move.
    pub fn is_open(&self) -> bool {
        self.foul.is_none() && !self.has_ended()
    }

    /// The move that times and evals now belong to.
    pub fn entry(&mut self) -> Option<&mut Entry> {
        let is_open = self.is_open();
        self.line().moves.last_mut().filter(|_| is_open)
    }

    /// Plays the move that `written` was read as, or notes why it could not be read as one.
    pub fn play(
        &mut self,
        mv: Result<Move, String>,
        written: &str,
        source: &Source,
    ) -> Result<(), RecordError> {
        self.foul.take().map_or(Ok(()), Err)?;
        if self.has_ended() {
            return Err(
                source.error(format_args!("{} comes after the game's end", quoted(written)))
            );
        }
        match mv.and_then(|mv| self.game.play(mv).map(|()| mv).map_err(|error| error.to_string())) {
            Ok(mv) => {
                self.line().moves.push(Entry {
                    mv,
                    seconds: None,
                    eval: None,
                    comments: Vec::new(),
                });
            }
            Err(cause) => {
                let (number, written) = (self.depth() + 1, quoted(written));
                self.foul = Some(source.error(format_args!("move {number}, {written}: {cause}")));
            }
        }
        Ok(())
    }

    pub fn comment(&mut self, text: &str) {
        let is_closing = !self.is_open();
        let line = self.line();
        let comments = match line.moves.last_mut() {
            _ if is_closing => &mut line.closing_comments,
            Some(entry) => &mut entry.comments,
            None => &mut line.comments,
        };
        comments.push(text.to_owned());
    }

    /// A second ending, such as a summary, changes the first only by naming an outcome outright.
    pub fn end(&mut self, mut ending: Ending, mut verdict: Verdict) {
        let turn = self.position().turn();
        if ending == Ending::Foul && self.foul.take().is_some() {
            self.ended_in_foul = true;
        }
        if self.ended_in_foul {
            (ending, verdict) = (Ending::Foul, Verdict::Winner(!turn));
        } else if ending == Ending::Repetition
            && let Some(Outcome::Win(winner)) = self.game.repetition(Game::REPETITIONS)
        {
            (ending, verdict) = (Ending::Foul, Verdict::Winner(winner));
        }
        let outcome = match verdict {
            Verdict::MoverLoses => Some(Outcome::Win(!turn)),
            Verdict::MoverWins => Some(Outcome::Win(turn)),
            Verdict::Winner(winner) => Some(Outcome::Win(winner)),
            Verdict::Drawn => Some(Outcome::Draw),
            Verdict::Open => None,
        };
        let line = self.line();
        let is_outright = matches!(verdict, Verdict::Winner(_) | Verdict::Drawn);
        if line.ending.is_none() || (is_outright && line.outcome != outcome) {
            (line.ending, line.outcome) = (Some(ending), outcome);
        }
    }

    fn close_line(&mut self) -> Result<(), RecordError> {
        self.foul.take().map_or(Ok(()), Err)?;
        if !self.has_ended() && self.position().is_check() && self.position().is_mated() {
            self.end(Ending::Mate, Verdict::MoverLoses);
        }
        self.ended_in_foul = false;
        Ok(())
    }

    /// Starts a variation that shares `depth` moves with the latest line, which must have them.
    pub fn branch(&mut self, depth: usize) -> Result<(), RecordError> {
        self.close_line()?;
        while self.depth() > depth {
            self.game.undo();
        }
        let lines = &mut self.record.lines;
        let mut parent = lines.len() - 1;
        while let Some(above) = lines[parent].parent.filter(|_| lines[parent].depth >= depth) {
            parent = above;
        }
        lines.push(Line { parent: Some(parent), depth, ..Line::default() });
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, RecordError> {
        self.close_line()?;
        Ok(self.record)
    }
}
