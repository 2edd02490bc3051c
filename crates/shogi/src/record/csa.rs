//! CSA records, up to version 3, with the evals and summaries that Floodgate adds.

use std::iter::Peekable;

use kifune_core::Colour;

use super::builder::{Builder, Preamble, Verdict};
use super::csa_setup::{CsaSetup, colour, kind, square};
use super::text::{Source, leading_number, quoted};
use super::{Ending, Record, RecordError};
use crate::{Kind, Move, Position, Square};

/// Whether a text that starts with this line is CSA, and not KIF or KI2.
pub fn could_begin(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'\'' | b'$' | b'%', ..]
            | [b'V', b'0'..=b'9', ..]
            | [b'N', b'+' | b'-', ..]
            | [b'P', b'I' | b'1'..=b'9' | b'+' | b'-', ..]
            | [b'+' | b'-']
            | [b'+' | b'-', b'0'..=b'9', ..]
    )
}

pub fn next_game<'a>(
    lines: &mut Peekable<impl Iterator<Item = Source<'a>>>,
) -> Option<Result<Record, RecordError>> {
    let mut game = Vec::new();
    let (mut has_content, mut has_moves) = (false, false);
    // Joined files have no separator, so a new game's first line ends the last game too.
    let opens_a_game = |line: &Source| matches!(line.text.as_bytes()[0], b'V' | b'N' | b'P');
    while let Some(line) = lines.next_if(|line| !(has_moves && opens_a_game(line))) {
        match line.text.as_bytes() {
            b"/" if has_content => break,
            b"/" => continue,
            [b'\'' | b'#', ..] => {}
            [b'+' | b'-' | b'%', ..] => (has_content, has_moves) = (true, true),
            _ => has_content = true,
        }
        game.push(line);
    }
    let last = *game.last().filter(|_| has_content)?;
    let mut reader = Reader::default();
    let read = game.iter().try_for_each(|line| reader.read_line(line));
    Some(read.and_then(|()| reader.into_builder(&last)?.finish()))
}

#[derive(Default)]
struct Reader {
    preamble: Preamble,
    setup: CsaSetup,
    /// There from the line that gives the side to move.
    builder: Option<Builder>,
}

impl Reader {
    fn read_line(&mut self, source: &Source) -> Result<(), RecordError> {
        let mut rest = source.text;
        loop {
            // These run to the end of the line, commas and all.
            match rest.as_bytes() {
                [b'\'', ..] => break self.read_comment(&rest[1..], rest.len() < source.text.len()),
                [b'N', sign @ (b'+' | b'-'), ..] => {
                    let side = if *sign == b'+' { Colour::Black } else { Colour::White };
                    let name = Some(rest[2..].trim().to_owned());
                    break self.preamble.names[side] = name.filter(|name| !name.is_empty());
                }
                [b'$', ..] => break self.read_header(&rest[1..]),
                [] | [b'#', ..] => break,
                _ => {}
            }
            let end = rest.bytes().position(|byte| matches!(byte, b',' | b'\''));
            let (statement, after) = rest.split_at(end.unwrap_or(rest.len()));
            self.read_statement(statement.trim_ascii(), source)?;
            rest = after.strip_prefix(',').unwrap_or(after).trim_ascii_start();
        }
        Ok(())
    }

    fn read_statement(&mut self, statement: &str, source: &Source) -> Result<(), RecordError> {
        let unknown = |what| source.error(format_args!("{} is not {what}", quoted(statement)));
        match *statement.as_bytes() {
            [] | [b'V', b'0'..=b'9', ..] => {}
            [b'P', ..] if self.builder.is_none() => {
                self.setup.read(statement).map_err(|cause| source.error(cause))?;
            }
            [sign @ (b'+' | b'-')] if self.builder.is_none() => {
                self.begin(colour(sign), source)?;
            }
            [b'+' | b'-', ..] => {
                let written = Written::parse(statement).ok_or_else(|| unknown("a whole move"))?;
                let builder = self.begin(Some(written.colour), source)?;
                builder.play(written.resolve(builder.position()), statement, source)?;
            }
            [b'T', ..] => {
                let seconds = statement[1..].parse().ok().filter(|time: &f64| time.is_finite());
                let seconds = seconds.ok_or_else(|| unknown("a time"))?;
                if let Some(entry) = self.builder.as_mut().and_then(Builder::entry) {
                    entry.seconds = Some(seconds);
                }
            }
            [b'%', ..] => {
                let (ending, verdict) =
                    ending(&statement[1..]).ok_or_else(|| unknown("an ending"))?;
                self.begin(None, source)?.end(ending, verdict);
            }
            _ => return Err(unknown("a CSA statement that can stand here")),
        }
        Ok(())
    }

    fn read_header(&mut self, text: &str) {
        let (key, value) = text.split_once(':').unwrap_or((text, ""));
        let headers = match &mut self.builder {
            Some(builder) => &mut builder.record.headers,
            None => &mut self.preamble.headers,
        };
        headers.push((key.trim().to_owned(), value.trim().to_owned()));
    }

    fn read_comment(&mut self, text: &str, follows_a_statement: bool) {
        if text.starts_with("black_rate:") || text.starts_with("white_rate:") {
            return self.read_header(text);
        }
        let Some(builder) = &mut self.builder else {
            return self.preamble.comments.push(text.to_owned());
        };
        builder.comment(text);
        // A client sends `'* 30` with its move, and the server logs that as `'** 30`.
        let sent = text.strip_prefix("* ").filter(|_| follows_a_statement);
        if let Some(eval) = text.strip_prefix("**").or(sent).and_then(leading_number) {
            if let Some(entry) = builder.entry() {
                entry.eval = Some(eval);
            }
        } else if let Some((ending, verdict)) = text.strip_prefix("summary:").and_then(summary) {
            builder.end(ending, verdict);
        }
    }

    fn start(&mut self, turn: Option<Colour>, source: &Source) -> Result<Builder, RecordError> {
        let start = std::mem::take(&mut self.setup).finish(turn.unwrap_or(Colour::Black));
        let start = start.map_err(|cause| source.error(cause))?;
        Ok(Builder::new(start, std::mem::take(&mut self.preamble)))
    }

    fn begin(
        &mut self,
        turn: Option<Colour>,
        source: &Source,
    ) -> Result<&mut Builder, RecordError> {
        if let Some(ref mut builder) = self.builder {
            return Ok(builder);
        }
        let builder = self.start(turn, source)?;
        Ok(self.builder.insert(builder))
    }

    fn into_builder(mut self, source: &Source) -> Result<Builder, RecordError> {
        self.builder.take().map_or_else(|| self.start(None, source), Ok)
    }
}

/// A move such as `+7776FU`, which names the piece as it is after the move.
struct Written {
    colour: Colour,
    from: Option<Square>,
    to: Square,
    kind: Kind,
}

impl Written {
    fn parse(text: &str) -> Option<Written> {
        let (&sign, rest) = text.as_bytes().split_first()?;
        Written::parse_unsigned(colour(sign)?, rest)
    }

    #[inline(always)]
    fn parse_unsigned(colour: Colour, bytes: &[u8]) -> Option<Written> {
        let &[a, b, file, rank, first, second] = bytes else { return None };
        let from = if [a, b] == *b"00" { None } else { Some(square(a, b)?) };
        let (to, kind) = (square(file, rank)?, kind([first, second])?);
        Some(Written { colour, from, to, kind })
    }

    #[inline(always)]
    fn resolve(&self, position: &Position) -> Result<Move, String> {
        if self.colour != position.turn() {
            return Err(format!("it is {}'s turn", position.turn()));
        }
        let Some(from) = self.from else { return Ok(Move::drop(self.kind, self.to)) };
        match position.piece_on(from).map(|piece| piece.kind) {
            Some(kind) if kind == self.kind => Ok(Move::board(from, self.to, false)),
            Some(kind) if kind.promoted() == Some(self.kind) => {
                Ok(Move::board(from, self.to, true))
            }
            _ => Err(format!("there is no {} on {from}", self.kind)),
        }
    }
}

/// The move that `+7776FU` or `7776FU` means in `position`, where it may still be illegal.
#[inline]
pub fn read_csa_move(text: &str, position: &Position) -> Result<Move, String> {
    (Written::parse_unsigned(position.turn(), text.as_bytes()).or_else(|| Written::parse(text)))
        .ok_or_else(|| format!("{} is not a CSA move, such as +7776FU", quoted(text)))?
        .resolve(position)
}

fn ending(word: &str) -> Option<(Ending, Verdict)> {
    Some(match word {
        "TORYO" => (Ending::Resignation, Verdict::MoverLoses),
        "TSUMI" => (Ending::Mate, Verdict::MoverLoses),
        "TIME_UP" => (Ending::Time, Verdict::MoverLoses),
        "ILLEGAL_MOVE" => (Ending::Foul, Verdict::MoverLoses),
        "+ILLEGAL_ACTION" => (Ending::Foul, Verdict::Winner(Colour::White)),
        "-ILLEGAL_ACTION" => (Ending::Foul, Verdict::Winner(Colour::Black)),
        "OUTE_SENNICHITE" => (Ending::Repetition, Verdict::Open),
        "KACHI" => (Ending::Declaration, Verdict::MoverWins),
        "SENNICHITE" => (Ending::Repetition, Verdict::Drawn),
        "JISHOGI" => (Ending::Impasse, Verdict::Drawn),
        "MAX_MOVES" => (Ending::MoveLimit, Verdict::Drawn),
        "HIKIWAKE" => (Ending::Draw, Verdict::Drawn),
        "CHUDAN" | "MATTA" | "ERROR" => (Ending::Interrupted, Verdict::Open),
        "FUZUMI" => (Ending::NoMate, Verdict::Open),
        _ => return None,
    })
}

/// `REASON:BLACK win:WHITE lose`, the only place where the server records some endings.
fn summary(text: &str) -> Option<(Ending, Verdict)> {
    let (reason, players) = text.split_once(':')?;
    // Only White's word counts, so that a line which is cut after Black's says nothing.
    let verdict = match players.rsplit_once(':')?.1.rsplit_once(' ')?.1 {
        "win" => Verdict::Winner(Colour::White),
        "lose" => Verdict::Winner(Colour::Black),
        "draw" => Verdict::Drawn,
        _ => return None,
    };
    let ending = match reason {
        "toryo" => Ending::Resignation,
        "time up" => Ending::Time,
        "kachi" => Ending::Declaration,
        "sennichite" => Ending::Repetition,
        "max_moves" => Ending::MoveLimit,
        "illegal move" | "illegal kachi" | "uchifuzume" => Ending::Foul,
        "oute_kaihimore" | "oute_sennichite" => Ending::Foul,
        "abnormal" => Ending::Forfeit,
        _ => return None,
    };
    Some((ending, verdict))
}
