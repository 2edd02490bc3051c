//! Piskvork's `.psq`: a header, `x,y,milliseconds` from 1, and a few optional lines.

use kifune_core::{Colour, Outcome};
use kifune_gomoku::{Rule, Size};

use crate::loss::Losses;
use crate::plain::{Holds, Taken, main_line};
use crate::{Action, Fault, Game, Location, NodeId, ReadError, Record, Turn, text};

const MAGIC: &str = "Piskvorky";
const HEADER: &str = "a header such as `Piskvorky 15x15, 11:11, 0`";
const MOVE: &str = "a move such as 8,8,120";
/// As the Gomocup judge names its leagues. A name stands before any that it starts with.
const LEAGUES: [(&str, Rule); 5] = [
    ("Freestyle", Rule::Freestyle),
    ("Standard", Rule::Standard),
    ("Renju", Rule::Renju),
    ("Caro6", Rule::Caro6),
    ("Caro", Rule::Caro5),
];

pub fn is_header(line: &str) -> bool {
    starts_with(line, MAGIC)
}

fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

pub fn read(text: &str) -> Result<Record, ReadError> {
    let mut lines = text::lines(text).peekable();
    let (number, header) = lines.next().ok_or(ReadError::Empty)?;
    let mut reader = Reader::new(header).map_err(|fault| fault.at(Location::Line(number)))?;
    while let Some((number, line)) = lines.next() {
        let is_unfinished = lines.peek().is_none() && text.ends_with(line);
        reader.read(line, is_unfinished).map_err(|fault| fault.at(Location::Line(number)))?;
    }
    Ok(reader.record)
}

struct Reader {
    record: Record,
    last: NodeId,
    board: Taken,
    /// The properties for the names still to come, the next one last.
    players: Vec<&'static str>,
    in_trailer: bool,
}

impl Reader {
    fn new(header: &str) -> Result<Reader, Fault> {
        let malformed = || Fault::unexpected(HEADER, header);
        let rest = header.get(MAGIC.len()..).filter(|_| is_header(header)).ok_or_else(malformed)?;
        let fields: Vec<&str> = rest.splitn(4, ',').map(str::trim).collect();
        let (width, height) = fields[0].split_once(['x', 'X']).ok_or_else(malformed)?;
        if width.trim() != height.trim() {
            return Err(Fault::unexpected("a square board", fields[0]));
        }
        let size: Size = width.parse().map_err(Fault::invalid)?;
        let second_began = fields.get(2) == Some(&"1");
        Ok(Reader {
            record: Record::new(Game::Gomoku { size, rule: None }),
            last: NodeId::ROOT,
            board: Taken::default(),
            players: if second_began { vec!["PB", "PW"] } else { vec!["PW", "PB"] },
            in_trailer: false,
        })
    }

    /// `is_unfinished` marks a last line without a line break, which a cut would leave.
    fn read(&mut self, line: &str, is_unfinished: bool) -> Result<(), Fault> {
        let fields: Vec<&str> = line.splitn(4, ',').map(str::trim).collect();
        let is_number = |field: &str| field.parse::<i64>().is_ok();
        let is_league = |field: &str| field.starts_with(|c: char| c.is_alphabetic());
        let may_be_cut = is_unfinished && !self.in_trailer;
        let had_time = self.record.tree.notes(self.last).milliseconds.is_some();
        match fields[..] {
            [status] if is_number(status) => {
                if may_be_cut && !matches!(status, "-1" | "0") {
                    return Err(Fault::Cut("a move"));
                }
                self.players.clear();
            }
            [result, league] if is_number(result) && is_league(league) => {
                if let Game::Gomoku { rule, .. } = &mut self.record.game {
                    *rule = LEAGUES.iter().find(|l| starts_with(league, l.0)).map(|l| l.1);
                }
            }
            [x, y] if may_be_cut && is_number(x) && (had_time || y.is_empty()) => {
                return Err(Fault::Cut("a move"));
            }
            [x, y, ..] if is_number(x) || is_number(y) => return self.add_move(line, &fields),
            _ if is_header(line) => return Err(Fault::unexpected("one game in a file", line)),
            _ => {
                let player = self.players.pop().ok_or_else(|| Fault::unexpected(MOVE, line))?;
                if line != "?" {
                    self.record.tree.notes_mut(NodeId::ROOT).set_property(player, line);
                }
            }
        }
        self.in_trailer = true;
        Ok(())
    }

    fn add_move(&mut self, line: &str, fields: &[&str]) -> Result<(), Fault> {
        if self.in_trailer {
            return Err(Fault::invalid("the moves go on after a line that is not a move"));
        }
        let numbers: Result<Vec<i64>, _> = fields.iter().map(|field| field.parse()).collect();
        let (x, y, time) = match numbers.as_deref() {
            Ok(&[x, y]) => (x, y, None),
            Ok(&[x, y, time]) => (x, y, Some(time.clamp(0, u32::MAX.into()) as u32)),
            _ => return Err(Fault::unexpected(MOVE, line)),
        };
        let Record { game, tree } = &mut self.record;
        let [column, row] = [x, y].map(|n| usize::try_from(n).ok()?.checked_sub(1));
        let spot = column.zip(row).and_then(|(column, row)| game.spot_from_top(column, row));
        let action = Action::Place(spot.ok_or_else(|| Fault::off_board(line, game.dimensions()))?);
        self.board.take(action)?;
        let colour = tree.turn(self.last).map_or(Colour::Black, Turn::next_colour);
        self.last = tree.add(self.last, Some(Turn { colour, action }));
        if time.is_some() {
            tree.notes_mut(self.last).milliseconds = time;
        }
        Ok(())
    }
}

pub fn write(record: &Record, losses: &mut Losses) -> String {
    let (game, side) = (record.game, record.game.dimensions().0);
    let holds = Holds { passes: false, times: true, properties: &["PB", "PW"] };
    let mut lines = vec![format!("{MAGIC} {side}x{side}, 11:11, 0")];
    for (action, time) in main_line(record, &holds, losses) {
        lines.extend(action.spot().map(|spot| {
            let (x, y) = (spot.column() + 1, game.row_from_top(spot) + 1);
            format!("{x},{y},{}", time.unwrap_or(0))
        }));
    }
    let names = ["PB", "PW"].map(|player| record.tree.notes(NodeId::ROOT).property(player));
    if names != [None, None] || game.rule().is_some() {
        lines.extend(names.map(|name| name_line(name.unwrap_or_default())));
    }
    lines.push("-1".to_owned());
    if let Some(&(league, rule)) = LEAGUES.iter().find(|league| Some(league.1) == game.rule()) {
        let replay = record.replay(record.tree.end(), rule).ok();
        // The judge's digit names the loser.
        let result = match replay.and_then(|replay| replay.position.outcome()) {
            Some(Outcome::Win(Colour::White)) => 1,
            Some(Outcome::Win(Colour::Black)) => 2,
            _ => 0,
        };
        lines.push(format!("{result},{league}"));
    }
    lines.join("\r\n") + "\r\n"
}

/// A name that no reader can take for a move, a status or a header.
fn name_line(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_number = name.split(',').any(|field| field.trim().parse::<i64>().is_ok());
    match text::lines(&name).next() {
        None => "?".to_owned(),
        Some((_, name)) if has_number || is_header(name) => format!("'{}'", name.replace(',', " ")),
        Some((_, name)) => name.to_owned(),
    }
}
