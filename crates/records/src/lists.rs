//! One game a line: move strings, and Gomocup's offsets from the centre.

use kifune_core::Colour;
use kifune_gomoku::parse_moves;

use crate::file::Tally;
use crate::loss::Losses;
use crate::plain::{Holds, Taken, main_line};
use crate::{
    Action, Fault, Format, Game, Location, Loss, NodeId, ReadError, ReadOptions, Record, Spot, text,
};

/// The lines without their `#` remarks, unless that leaves them blank.
pub fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let entry = |(number, line)| (number, str::split(line, '#').next().unwrap_or(line).trim_end());
    text::lines(text).map(entry).filter(|(_, line)| !line.is_empty())
}

pub fn read(text: &str, format: Format, game: Game) -> Result<Vec<Record>, ReadError> {
    // What is not known as any other format ends up here, such as the binary kind of `.pos`.
    let is_binary = |line: &str| line.contains(|c: char| c.is_ascii_control() && c != '\t');
    if let Some((number, _)) = text::lines(text).find(|(_, line)| is_binary(line)) {
        let fault = Fault::invalid("this is binary data, but not a RenLib library");
        return Err(fault.at(Location::Line(number)));
    }
    let mut tally = Tally::default();
    let mut read_line = |line: &str| {
        tally.add_game()?;
        let actions = match game {
            Game::Hex { .. } if format == Format::Offsets => {
                return Err(Fault::unexpected("Hex moves such as a2 f6", line));
            }
            _ if format == Format::Offsets => offsets(line, game)?,
            Game::Gomoku { .. } => gomoku_moves(line)?,
            Game::Hex { .. } => hex_moves(line)?,
        };
        let mut board = Taken::default();
        for (depth, &action) in (1..).zip(&actions) {
            if let Some(spot) = action.spot().filter(|&spot| !game.contains(spot)) {
                return Err(Fault::SizeNeeded(spot.to_string(), game.dimensions().0));
            }
            tally.add_node(depth)?;
            board.take(action)?;
        }
        let mut record = Record::new(game);
        record.tree.add_line(NodeId::ROOT, Colour::Black, actions);
        Ok(record)
    };
    entries(text).map(|(n, line)| read_line(line).map_err(|e| e.at(Location::Line(n)))).collect()
}

fn gomoku_moves(line: &str) -> Result<Vec<Action>, Fault> {
    Ok(parse_moves(line).map_err(Fault::invalid)?.into_iter().map(Action::from).collect())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

fn hex_moves(line: &str) -> Result<Vec<Action>, Fault> {
    let action = |word: &str| {
        if word.eq_ignore_ascii_case("pass") {
            return Ok(Action::Pass);
        }
        word.parse::<kifune_hex::Move>().map(Action::from).map_err(Fault::invalid)
    };
    words(line).flat_map(cells).map(action).collect()
}

/// `a2k11` is `a2` and `k11`.
fn cells(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = word.trim_start_matches(|c: char| !c.is_ascii_digit());
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let cell = &word[..word.len() - rest.len()];
        word = rest;
        (!cell.is_empty()).then_some(cell)
    })
}

/// With half the side added, an offset is the protocol's pair, in which `7,8` is h9.
fn offsets(line: &str, game: Game) -> Result<Vec<Action>, Fault> {
    let side = game.dimensions().0;
    let number = |word: &str| {
        word.parse::<i16>().map_err(|_| Fault::unexpected("an offset such as -2", word))
    };
    let (mut words, mut actions) = (words(line), Vec::new());
    while let Some(first) = words.next() {
        let dx = number(first)?;
        let dy = number(words.next().ok_or(Fault::Cut("a pair of offsets"))?)?;
        let [column, row] = [dx, dy].map(|offset| (side / 2).checked_add_signed(offset.into()));
        let spot = column.zip(row).and_then(|(column, row)| Spot::new(column, row));
        let spot = spot.filter(|&spot| game.contains(spot));
        let spot = spot.ok_or_else(|| Fault::SizeNeeded(format!("{dx},{dy}"), side))?;
        actions.push(Action::Place(spot));
    }
    Ok(actions)
}

pub fn write(records: &[Record], format: Format, losses: &mut Losses) -> String {
    let holds = Holds { passes: format == Format::Moves, times: false, properties: &[] };
    let mut text = String::new();
    for record in records {
        let (game, line) = (record.game, main_line(record, &holds, losses));
        if line.is_empty() {
            losses.add(Loss::EmptyGames, true);
            continue;
        }
        let is_hex = matches!(game, Game::Hex { .. });
        losses.add(Loss::Rule, game.rule().is_some());
        losses.add(
            Loss::Size,
            is_hex || game.dimensions() != ReadOptions::default().game.dimensions(),
        );
        let centre = game.dimensions().0 as isize / 2;
        let words = line.iter().map(|&(action, _)| match action {
            Action::Place(spot) if format == Format::Offsets => {
                format!("{},{}", spot.column() as isize - centre, spot.row() as isize - centre)
            }
            _ => action.to_string(),
        });
        let separator = match format {
            Format::Offsets => ", ",
            _ if is_hex => " ",
            _ => "",
        };
        text += &words.collect::<Vec<_>>().join(separator);
        text.push('\n');
    }
    text
}
