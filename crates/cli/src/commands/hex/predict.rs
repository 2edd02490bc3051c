use anyhow::bail;
use clap::value_parser;
use kifune_app::questions::Question;
use kifune_app::questions::answers::{Answer, Assessment, WhyNot};
use kifune_core::Colour;
use kifune_hex::{Cell, Move, Position, Request, Setup};

use super::arguments::SearchArguments;
use crate::answer_text;
use crate::output::Format;
use crate::question::{ask_hex, request};

/// Print the best move as `row,column` from 0, or `swap` (after 2s, if nothing limits it)
#[derive(clap::Args)]
pub struct Predict {
    /// Rows separated by commas, such as R00,000,000: R is Red, B is Blue and 0 is empty
    #[arg(long, value_name = "ROWS")]
    board: String,
    /// The side to move: R moves first and joins top to bottom, and B joins left to right
    #[arg(long, alias = "color", value_name = "R|B", value_parser = parse_colour)]
    colour: Colour,
    /// Counts from 1; a swap is legal only on turn 2 [default: one more than the stones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    turn: Option<u32>,
    /// Show what is wrong with a move: row,column from 0, a name such as b2, or swap
    #[arg(long, value_name = "MOVE", value_parser = parse_move, conflicts_with_all = ["level", "seed"])]
    why_not: Option<Move>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    search: SearchArguments,
}

impl Predict {
    pub fn run(self) -> anyhow::Result<()> {
        let mut setup = Setup::from_rows(&self.board, self.colour)?;
        let next_turn = 1 + Colour::ALL.iter().map(|&c| setup.stones[c].len()).sum::<usize>();
        // A later turn with as few stones means that the swap has been used.
        setup.swap_rule = self.turn.is_none_or(|turn| turn as usize == next_turn);
        let position = Position::from_setup(&setup)?;
        match position.winner() {
            Some(Colour::Black) => bail!("the game is over: Red has joined top to bottom"),
            Some(Colour::White) => bail!("the game is over: Blue has joined left to right"),
            None => {}
        }
        let Request { limits, strength, seed } = self.search.request();
        let question = if self.why_not.is_some() { Question::WhyNot } else { Question::Lines };
        let mut request = request(question, limits.move_time, limits.nodes);
        request.point = self.why_not.map(|played| played.to_string());
        request.level = self.why_not.is_none().then_some(strength.into());
        request.seed = seed;
        let answer = ask_hex(&request, self.search.engine()?, &position, &[], None)?;
        let text = match &answer {
            Answer::Analysis(found) => spelt(&found.best),
            Answer::WhyNot(found) => why_not(&position, found),
            _ => unreachable!("it asks only these two questions"),
        };
        self.format.print(&answer, text)
    }
}

/// `B` is Blue here, so Black and White, which would be misread, are left out.
fn parse_colour(text: &str) -> Result<Colour, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "r" | "red" => Ok(Colour::Black),
        "b" | "blue" => Ok(Colour::White),
        _ => Err("use R for Red, who moves first, or B for Blue"),
    }
}

fn parse_move(text: &str) -> Result<Move, &'static str> {
    let pair = || {
        let (row, column) = text.split_once(',')?;
        Cell::new(row.trim().parse().ok()?, column.trim().parse().ok()?).map(Move::Place)
    };
    let typed = || match kifune_records::typed::cells(text).ok()?[..] {
        [cell] => Some(Move::Place(cell)),
        _ => None,
    };
    pair()
        .or(text.parse().ok())
        .or_else(typed)
        .ok_or("use row,column from 0, a name such as b2, or swap")
}

/// This command's text has `row,column` for a cell, and one word for both kinds of swap.
fn spelt(name: &str) -> String {
    name.parse().map_or("swap".into(), |cell: Cell| format!("{},{}", cell.row(), cell.column()))
}

fn why_not(position: &Position, found: &WhyNot) -> String {
    let mut text = answer_text::verdict(found, spelt);
    if found.objection == Some("loses") {
        text += &format!("\nbetter is {}", spelt(&found.best.first));
    }
    let (point, other) = (&found.line.first, found.evidence.flaw_cell.as_deref().map(spelt));
    let words = match (found.evidence.flaw, other) {
        (None, _) => return text,
        (Some("captured"), _) => {
            let is_own = Assessment::of(position).captured.get(point) == Some(&found.to_move);
            format!("is as good as the {}'s already", if is_own { "mover" } else { "opponent" })
        }
        (Some("vulnerable"), Some(cell)) => format!("is made useless by {cell}"),
        (_, Some(cell)) => format!("does nothing that {cell} does not"),
        (Some("dead"), _) => "is a dead cell, of no use to either side".to_owned(),
        _ => "does not stop the threat to connect".to_owned(),
    };
    format!("{text}\n{} {words}", spelt(point))
}
