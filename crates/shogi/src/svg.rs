//! A position as a picture.

use std::fmt::Write;

use kifune_core::Colour;

use crate::record::kanji;
use crate::{Action, Kind, Move, Position, Square};

/// A square is 20 units wide, and the board's corner is at the origin.
const FRAME: &str = concat!(
    r#"<path fill="none" stroke="black" stroke-width="0.6" d="M0 0h180v180h-180z"#,
    "M20 0v180M40 0v180M60 0v180M80 0v180M100 0v180M120 0v180M140 0v180M160 0v180",
    r#"M0 20h180M0 40h180M0 60h180M0 80h180M0 100h180M0 120h180M0 140h180M0 160h180"/>"#,
    r#"<text font-size="8" x="10 30 50 70 90 110 130 150 170" y="-3">987654321</text>"#,
    r#"<text font-size="8" x="186 186 186 186 186 186 186 186 186" "#,
    r#"y="13 33 53 73 93 113 133 153 173">一二三四五六七八九</text>"#,
);
const SIZE: (f64, f64) = (260.0, 196.0);
/// Of the text in each column and row.
const CENTRES: [&str; 9] = ["10", "30", "50", "70", "90", "110", "130", "150", "170"];
/// White's pieces are drawn as Black's would be, and turned.
const SIDES: [&str; 2] = ["<g>", r#"<g transform="rotate(180 90 90)">"#];

#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    pub scale: f64,
    pub last_move: Option<Move>,
    /// Whether the squares of the last move are coloured.
    pub highlights: bool,
    /// Whether the piece that moved last is bold.
    pub bold: bool,
    /// A CSS colour.
    pub background: Option<&'a str>,
}

fn column_and_row(square: Square) -> (usize, usize) {
    (usize::from(9 - square.file()), usize::from(square.rank() - 1))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

impl Position {
    pub fn to_svg(&self, style: &Style) -> String {
        let mut svg = String::with_capacity(4096);
        // Writing to a string cannot fail.
        let _ = self.write_svg(&mut svg, style);
        svg
    }

    fn write_svg(&self, svg: &mut String, style: &Style) -> std::fmt::Result {
        let (width, height) = (SIZE.0 * style.scale, SIZE.1 * style.scale);
        write!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#
        )?;
        *svg +=
            r#"viewBox="-40 -12 260 196" font-family="serif" font-size="16" text-anchor="middle">"#;
        if let Some(colour) = style.background {
            write!(svg, r#"<rect width="180" height="180" fill="{}"/>"#, escaped(colour))?;
        }
        let last = style.last_move.and_then(Move::action);
        let mut highlight = |square, colour| {
            let (column, row) = column_and_row(square);
            let (x, y) = (20 * column, 20 * row);
            write!(svg, r#"<rect x="{x}" y="{y}" width="20" height="20" fill="{colour}"/>"#)
        };
        if let Some(action) = last.filter(|_| style.highlights) {
            highlight(action.to(), "gold")?;
            if let Action::Board { from, .. } = action {
                highlight(from, "cornsilk")?;
            }
        }
        *svg += FRAME;
        let bold = last.filter(|_| style.bold).map(Action::to);
        for colour in Colour::ALL {
            *svg += SIDES[colour as usize];
            for square in crate::bitboard::squares(self.side(colour)) {
                let Some(piece) = self.piece_on(square) else { continue };
                let (column, row) = column_and_row(square.seen_by(colour));
                let weight = if bold == Some(square) { r#" font-weight="bold""# } else { "" };
                svg.extend([r#"<text x=""#, CENTRES[column], r#"" y=""#, CENTRES[row]]);
                svg.extend([r#"" dy="6""#, weight, ">", kanji(piece.kind), "</text>"]);
            }
            self.write_svg_hand(svg, colour)?;
            *svg += "</g>";
        }
        *svg += "</svg>";
        Ok(())
    }

    fn write_svg_hand(&self, svg: &mut String, colour: Colour) -> std::fmt::Result {
        *svg += r#"<g font-size="12"><text x="205" y="14">"#;
        svg.extend([["☗", "☖"][colour as usize], "</text>"]);
        let held = Kind::IN_HAND.into_iter().rev().filter(|&kind| self.in_hand(colour, kind) > 0);
        for (kind, y) in held.zip(&CENTRES[1..]) {
            svg.extend([r#"<text x="205" y=""#, y, r#"">"#, kanji(kind)]);
            if let count @ 2.. = self.in_hand(colour, kind) {
                write!(svg, "{count}")?;
            }
            *svg += "</text>";
        }
        *svg += "</g>";
        Ok(())
    }
}
