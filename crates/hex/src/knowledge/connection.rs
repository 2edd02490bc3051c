//! A colour's virtual connections, in cells.

use kifune_core::{Colour, named};
use kifune_hex_rules::{Cell, Position};

use super::bits::{Bits, Point, with_words};
use super::graph::Graph;
use super::hsearch::{Goal, HSearch, groups};
use super::layout::Layout;

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Edge {
        Top = "top",
        Bottom = "bottom",
        Left = "left",
        Right = "right",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct End {
    /// A group of stones; for an edge, all those joined to it.
    pub stones: Vec<Cell>,
    pub edge: Option<Edge>,
}

/// A way to join two ends that the opponent cannot stop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connection {
    pub ends: [End; 2],
    /// The empty cells that it needs.
    pub carrier: Vec<Cell>,
    /// The cell of the carrier that the owner has to play first. `None` for a full connection,
    /// which holds whoever moves first.
    pub key: Option<Cell>,
}

/// One connection for each pair of the colour's groups and edges that H-search can join: a full one
/// if there is any, with the smallest carrier. Smallest first; none once the game is over.
///
/// ```
/// use kifune_core::Colour;
/// use kifune_hex::{Edge, Position, Size, connections};
///
/// let position = Position::from_moves(Size::square(9)?, false, "e2")?;
/// let bridge = &connections(&position, Colour::Black)[0];
/// assert_eq!((bridge.ends[1].edge, bridge.key), (Some(Edge::Top), None));
/// assert_eq!(format!("{:?}", bridge.carrier), "[e1, f1]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn connections(position: &Position, colour: Colour) -> Vec<Connection> {
    if position.winner().is_some() {
        return Vec::new();
    }
    with_words!(position.size(), W => connections_in::<W>(position, colour))
}

fn connections_in<const W: usize>(position: &Position, colour: Colour) -> Vec<Connection> {
    let layout = Layout::<W>::new(position.size());
    let graph = Graph::new(&layout, position.board());
    let mut search = HSearch::new(&layout);
    search.run(&layout, &graph, colour, Goal::Everything, &[]);
    let edges = match colour {
        Colour::Black => [Edge::Top, Edge::Bottom],
        Colour::White => [Edge::Left, Edge::Right],
    };
    let mut ends: Vec<(Point, End)> = groups(&layout, graph.stones[colour], colour)
        .zip(0..)
        .map(|((point, stones, _), index)| {
            (point, End { stones: layout.cells_of(stones), edge: edges.get(index).copied() })
        })
        .collect();
    ends.sort_by_key(|&(point, _)| point);
    let mut found = Vec::new();
    for (index, (a, first)) in ends.iter().enumerate() {
        for (b, second) in &ends[index + 1..] {
            found.extend(smallest(&search, *a, *b, first.edge.is_some()).map(|(carrier, key)| {
                let (ends, carrier) = ([first.clone(), second.clone()], layout.cells_of(carrier));
                Connection { ends, carrier, key: key.map(|key| layout.cells[key]) }
            }));
        }
    }
    found.sort_by_key(|connection| (connection.carrier.len(), connection.key.is_some()));
    found
}

/// `a` is the lower point, so it is an edge only if `b` is one too.
fn smallest<const W: usize>(
    search: &HSearch<W>,
    a: Point,
    b: Point,
    are_edges: bool,
) -> Option<(Bits<W>, Option<Point>)> {
    let links = &search.links;
    let ways: Vec<_> = if are_edges {
        let semis = links.threats.iter().map(|semi| (semi.carrier, Some(semi.key)));
        semis.chain(links.win.map(|carrier| (carrier, None))).collect()
    } else {
        let semis = search.semis_from(a).iter().filter(|(leg, _)| leg.end == b);
        let semis = semis.map(|&(leg, key)| (leg.points.without(b), Some(key)));
        semis.chain(links.fulls(a, b).iter().map(|&carrier| (carrier, None))).collect()
    };
    ways.into_iter().min_by_key(|(carrier, key)| (key.is_some(), carrier.len()))
}
