//! One page that needs no other file: tables, plots, and games to step through.

use serde_json::json;

use super::Summary;
use super::plots::Plot;
use super::tables::{Table, headline, tables};
use crate::record::Record;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("viewer.js");
const VIEWER: &str = include_str!("viewer.html");
/// Of played games, and again of forfeits. More would only make the page slow to open.
const MOST_GAMES: usize = 1000;

/// The games that the page shows.
#[derive(Default)]
pub struct Games {
    json: Vec<String>,
    /// Played games, and forfeits.
    offered: [usize; 2],
}

impl Games {
    pub fn offer(&mut self, record: &Record) {
        let offered = &mut self.offered[usize::from(record.ending.is_forfeit())];
        *offered += 1;
        if *offered > MOST_GAMES {
            return;
        }
        let [black, white] = record.names();
        let plies = record.plies().map(|ply| {
            let by = ply.turn.map(|turn| (usize::from(turn.0 != record.black), turn.2));
            json!([ply.colour as u8, ply.text, by])
        });
        let game = json!({
            "title": format!("{}: {black} v {white}, {} ({})", record.fixture, record.result(), record.ending),
            "names": [black, white],
            "detail": record.detail,
            "plies": plies.collect::<Vec<_>>(),
        });
        self.json.push(game.to_string());
    }
}

pub fn page(summary: &Summary, plots: &[Plot], games: &Games) -> String {
    let conditions = escape(&summary.conditions);
    let mut body =
        format!("<h1>Arena report</h1>\n<p>{conditions}.<br>{}.</p>\n", headline(summary));
    for warning in &summary.warnings {
        body += &format!("<p class=\"warning\">{}.</p>\n", escape(warning));
    }
    for (index, content) in tables(summary).iter().enumerate() {
        body += &table(content);
        if index == 0 {
            body.extend(plots.iter().map(|plot| format!("<figure>{}</figure>\n", plot.svg)));
        }
    }
    let (shown, all) = (games.json.len(), games.offered.iter().sum::<usize>());
    if shown > 0 {
        body += "<h2>Games</h2>\n";
        if shown < all {
            body +=
                &format!("<p>{shown} of {all} games are shown here; games.sgf has them all.</p>\n");
        }
        let rules = json!(summary.rules);
        // Nothing in the data may close its element.
        let data = format!("{{\"rules\":{rules},\"games\":[{}]}}", games.json.join(","))
            .replace('<', "\\u003c");
        body += &format!(
            "{VIEWER}<script id=\"data\" type=\"application/json\">{data}</script>\n\
             <script type=\"module\">\n{SCRIPT}</script>\n"
        );
    }
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Arena report: {conditions}</title>\n<style>\n{STYLE}</style>\n<main>\n{body}</main>\n</html>\n"
    )
}

fn table(Table { title, header, rows }: &Table) -> String {
    let header: String = header.iter().map(|name| format!("<th>{name}</th>")).collect();
    let cells = |row: &Vec<String>| {
        row.iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect::<String>()
    };
    let rows: String = rows.iter().map(|row| format!("<tr>{}</tr>\n", cells(row))).collect();
    format!(
        "<h2>{title}</h2>\n<div class=\"table\" tabindex=\"0\"><table>\n<tr>{header}</tr>\n{rows}</table></div>\n"
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
