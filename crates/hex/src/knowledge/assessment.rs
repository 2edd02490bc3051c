//! Which moves are worth a look, and why the others are not.

use kifune_core::{ByColour, Colour};
use kifune_hex_rules::{Cell, Position};

use super::bits::{Point, with_words};
use super::graph::Graph;
use super::static_analysis::StaticAnalysis;

/// What is known of a position without search, for its side to move. The swap rule is left aside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment {
    /// The winner with best play, if no search is needed to show it. No moves are then listed as
    /// dominated.
    pub winner: Option<Colour>,
    /// Empty cells whose colour cannot matter, once the captured cells are their captors'.
    pub dead: Vec<Cell>,
    /// Empty cells that are as good as a colour's own: it can answer every intrusion.
    pub captured: ByColour<Vec<Cell>>,
    /// Every move outside these cells loses, except that one in the opponent's captured cells may
    /// only put the question off. `None` if the opponent has no winning threat, and empty if
    /// nothing stops it.
    pub must_play: Option<Vec<Cell>>,
    /// Moves, each with an answer that makes it dead.
    pub vulnerable: Vec<(Cell, Cell)>,
    /// Moves, each with another that is at least as good.
    pub dominated: Vec<(Cell, Cell)>,
    /// The moves left, most promising first. If any move wins, one of these does.
    pub candidates: Vec<Cell>,
}

/// ```
/// use kifune_hex::{Position, Size, assess};
///
/// let position = Position::from_moves(Size::square(5)?, false, "c2")?;
/// let captured = &assess(&position).captured[kifune_core::Colour::Black];
/// // The two cells above the stone, and with those the corner, where a2 and b2 answer each other.
/// assert_eq!(format!("{captured:?}"), "[a1, b1, c1, d1, a2, b2]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assess(position: &Position) -> Assessment {
    with_words!(position.size(), W => assess_in::<W>(position))
}

fn assess_in<const W: usize>(position: &Position) -> Assessment {
    let (mut analysis, mover) = (StaticAnalysis::<W>::new(position.size()), position.to_move());
    let mut graph = Graph::new(&analysis.layout, position.board());
    let filled = graph.fill();
    let finding = analysis.assess(&graph, mover);
    let layout = &analysis.layout;
    let cell = |point: Point| layout.cells[point];
    let mut assessment = Assessment {
        winner: finding.proof.map(|proof| proof.winner),
        dead: layout.cells_of(filled.dead),
        captured: ByColour::from_fn(|colour| layout.cells_of(filled.captured[colour])),
        ..Assessment::default()
    };
    let killed = |point| Some((cell(point), cell(graph.killers(!mover, point).first()?)));
    if graph.winner.is_none() {
        assessment.vulnerable = graph.empty.iter().filter_map(killed).collect();
    }
    match finding.proof {
        Some(proof) if proof.winner != mover => assessment.must_play = Some(Vec::new()),
        Some(proof) => {
            // A position that is won without a move is not spoilt by one.
            let own = proof.carrier | filled.captured[mover];
            assessment.candidates.extend(proof.key.or(own.first()).map(cell));
        }
        None => {
            assessment.dominated =
                finding.dominated.iter().map(|&(worse, by)| (cell(worse), cell(by))).collect();
            assessment.candidates = finding.moves.iter().map(|&(point, _)| cell(point)).collect();
        }
    }
    if finding.is_threatened {
        assessment.must_play.get_or_insert_with(|| layout.cells_of(finding.must_play));
    }
    assessment
}
