//! The report's three plots, as SVG.

use std::error::Error;

use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, IntoDrawingArea, LineSeries, PathElement, RGBColor,
    SVGBackend, Text, WHITE,
};
use plotters::style::TextStyle;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Summary;

const WIDTH: u32 = 760;
const ROW_HEIGHT: u32 = 28;
const TREND_HEIGHT: u32 = 340;
const LEGEND_ROW: u32 = 20;
const FONT: (&str, u32) = ("sans-serif", 16);
const TITLE_FONT: (&str, u32) = ("sans-serif", 20);
const GRID: RGBColor = RGBColor(225, 225, 225);
const GREY: RGBColor = RGBColor(110, 110, 110);
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

type Drawn = Result<String, Box<dyn Error>>;

pub struct Plot {
    pub file: &'static str,
    pub svg: String,
}

/// A labelled value, with a thick bar and a thin one round it.
struct Row {
    label: String,
    value: f64,
    thick: Option<[f64; 2]>,
    thin: Option<[f64; 2]>,
}

struct Axis {
    ends: [f64; 2],
    ticks: usize,
    name: &'static str,
    label: fn(&f64) -> String,
    reference: Option<f64>,
}

pub fn draw(summary: &Summary) -> Result<[Plot; 3], Box<dyn Error>> {
    Ok([
        Plot { file: "intervals.svg", svg: intervals(summary)? },
        Plot { file: "score.svg", svg: score_over_time(summary)? },
        Plot { file: "reply-times.svg", svg: reply_times(summary)? },
    ])
}

fn percent(share: &f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn intervals(summary: &Summary) -> Drawn {
    let rows = summary.matches.iter().filter_map(|m| {
        let thick = m.interval.filter(|_| !m.no_variation);
        Some(Row { label: m.title(), value: m.score?, thick, thin: m.wilson })
    });
    let name = "thick: bootstrap over pairs; thin: Wilson";
    let axis = Axis { ends: [0.0, 1.0], ticks: 11, name, label: percent, reference: Some(0.5) };
    bars("The first player's score, with 95% intervals", &rows.collect::<Vec<_>>(), &axis)
}

fn reply_times(summary: &Summary) -> Drawn {
    let sides = summary
        .matches
        .iter()
        .flat_map(|m| [(&m.players[0], &m.players[1]), (&m.players[1], &m.players[0])]);
    let rows = sides.filter_map(|(side, other)| {
        let times = [side.times.p5_ms?, side.times.p50_ms?, side.times.p95_ms?];
        let [low, value, high] = times.map(|milliseconds| milliseconds.max(0.001).log10());
        let label = format!("{} (v {})", side.name, other.name);
        Some(Row { label, value, thick: Some([low, high]), thin: None })
    });
    let rows: Vec<_> = rows.collect();
    let ends = || rows.iter().flat_map(|row| row.thick).flatten();
    let low = ends().reduce(f64::min).unwrap_or(0.0).floor();
    let high = ends().fold(low + 1.0, f64::max).ceil();
    let label =
        |power: &f64| format!("{:.*}", (-power).round().max(0.0) as usize, 10f64.powf(*power));
    let axis = Axis {
        ends: [low, high],
        ticks: (high - low) as usize + 1,
        name: "milliseconds",
        label,
        reference: None,
    };
    bars("Reply times: p5, p50 and p95", &rows, &axis)
}

fn bars(title: &str, rows: &[Row], axis: &Axis) -> Drawn {
    const LONGEST_LABEL: usize = 48;
    let mut svg = String::new();
    {
        let size = (WIDTH, 110 + ROW_HEIGHT * rows.len().max(1) as u32);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let longest = rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0);
        let bottom = -(rows.len().max(1) as f64);
        let mut chart = ChartBuilder::on(&area)
            .caption(title, TITLE_FONT)
            .margin(12)
            .margin_right(30)
            .margin_left(24 + 7 * longest.min(LONGEST_LABEL) as u32)
            .x_label_area_size(48)
            .build_cartesian_2d(axis.ends[0]..axis.ends[1], bottom..0.0)?;
        (chart.configure_mesh().disable_y_mesh().max_light_lines(0).bold_line_style(GRID))
            .label_style(FONT)
            .x_labels(axis.ticks)
            .x_label_formatter(&axis.label)
            .x_desc(axis.name)
            .draw()?;
        chart
            .draw_series(axis.reference.map(|x| PathElement::new([(x, bottom), (x, 0.0)], GREY)))?;
        let label_style = TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center));
        for (index, row) in rows.iter().enumerate() {
            let y = -0.5 - index as f64;
            for (ends, style) in
                [(row.thin, BLACK.stroke_width(1)), (row.thick, COLOURS[0].stroke_width(6))]
            {
                chart
                    .draw_series(ends.map(|ends| PathElement::new(ends.map(|x| (x, y)), style)))?;
            }
            chart.draw_series([Circle::new((row.value, y), 5, BLACK.filled())])?;
            let (left, level) = chart.backend_coord(&(axis.ends[0], y));
            let label: String = row.label.chars().take(LONGEST_LABEL).collect();
            area.draw(&Text::new(label, (left - 10, level), label_style.clone()))?;
        }
        area.present()?;
    }
    Ok(svg)
}

/// Only as many matches as there are colours to tell them by.
fn score_over_time(summary: &Summary) -> Drawn {
    let mut svg = String::new();
    {
        let legend_height = LEGEND_ROW * summary.matches.len().min(COLOURS.len()) as u32;
        let size = (WIDTH, TREND_HEIGHT + legend_height);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let pairs = summary.matches.iter().map(|m| m.pairs.count()).max().unwrap_or(0).max(2);
        let title = match summary.matches.len() > COLOURS.len() {
            true => format!("The score so far, in the first {} matches", COLOURS.len()),
            false => "The first player's score so far".to_owned(),
        };
        let mut chart = ChartBuilder::on(&area)
            .caption(title, TITLE_FONT)
            .margin(12)
            .margin_right(30)
            .margin_bottom(12 + legend_height)
            .x_label_area_size(48)
            .y_label_area_size(52)
            .build_cartesian_2d(0.0..pairs as f64, 0.0..1.0)?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(GRID))
            .label_style(FONT)
            .x_labels(pairs.min(10) as usize + 1)
            .x_label_formatter(&|pairs| format!("{pairs:.0}"))
            .y_label_formatter(&percent)
            .x_desc("pairs")
            .draw()?;
        chart.draw_series([PathElement::new([(0.0, 0.5), (pairs as f64, 0.5)], GREY)])?;
        let label_style = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
        for (row, (m, colour)) in (0..).zip(summary.matches.iter().zip(COLOURS)) {
            let (style, level) = (colour.stroke_width(2), (TREND_HEIGHT + LEGEND_ROW * row) as i32);
            chart.draw_series(LineSeries::new(m.trend.iter().copied(), style))?;
            area.draw(&PathElement::new([(64, level), (84, level)], style))?;
            area.draw(&Text::new(m.title(), (92, level), label_style.clone()))?;
        }
        area.present()?;
    }
    Ok(svg)
}
