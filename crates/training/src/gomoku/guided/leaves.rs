//! The position that follows a search's descents, and what the rules and tactics say of it.

use arrayvec::ArrayVec;
use kifune_alphazero::search::{Answer, Game, NodeId, ROOT, Tree, Verdict};
use kifune_envs::gomoku::move_of;
use kifune_envs::{Shape, View};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Bitboard, Colour, Point, PointSet, Position};
use kifune_gomoku_engine::network::{Square, squares};
use kifune_gomoku_engine::tactics::vcf::Vcf;
use kifune_gomoku_engine::tactics::wins::Win;
use kifune_gomoku_engine::tactics::{defences, is_foul};

use crate::network::Encode;

/// The moves that a search for continuous fours may make, at the root and below it.
const ROOT_FOURS: u64 = 2_000;
const LEAF_FOURS: u64 = 40;
/// A four that is not blocked wins in this many plies.
const BLOCK_PLIES: usize = 2;

/// What tactics alone say of a root.
pub enum Certainty {
    Win(Win),
    /// In this many plies.
    Loss(usize),
    /// No point may be played.
    Draw,
}

pub struct Leaves {
    stones: Bitboard,
    root_stones: Bitboard,
    /// The moves from the root to `stones`.
    line: Vec<Point>,
    /// It is slow to update, so it stays at the root until it is needed.
    board: Board,
    root_ply: usize,
    /// Whether it is needed: for tactics or features, or since someone may be able to make five.
    needs_board: bool,
    /// Whether it always is.
    is_eager: bool,
    /// Of each action that places a stone.
    points: Vec<Point>,
    all_points: PointSet,
    /// Whether it sees wins by fours and the defences to threes, and not only fives and their blocks.
    has_tactics: bool,
    /// Of the root's moves, only these are searched. One of them must be legal.
    pub allowed: Option<PointSet>,
    /// Whether the root has been left only moves that win.
    is_root_won: bool,
    /// By the network alone.
    pub root_draw: f32,
}

impl Leaves {
    pub fn new(position: &Position, has_tactics: bool, has_features: bool) -> Leaves {
        let (stones, size) = (Bitboard::new(position), position.size());
        let mut leaves = Leaves {
            stones,
            root_stones: stones,
            line: Vec::new(),
            board: Board::new(position),
            root_ply: 0,
            needs_board: true,
            is_eager: has_tactics || has_features,
            points: (0..).map_while(|action| move_of(size, action)?.point()).collect(),
            all_points: size.points().collect(),
            has_tactics,
            allowed: None,
            is_root_won: false,
            root_draw: 0.0,
        };
        leaves.rewind();
        leaves
    }

    /// Moves the root on, between two searches.
    pub fn move_root(&mut self, point: Point) {
        self.root_stones.play(point);
        self.board.make(point);
        self.root_ply += 1;
        self.rewind();
    }

    /// Of the root.
    pub fn certainty(&mut self) -> Option<Certainty> {
        if let Some(win) = Vcf::search(&mut self.board, &mut 0, ROOT_FOURS) {
            return Some(Certainty::Win(win));
        }
        match defending_points(&mut self.board, true) {
            Some((points, plies)) => points.is_empty().then_some(Certainty::Loss(plies)),
            None => (!self.has_move()).then_some(Certainty::Draw),
        }
    }

    pub fn has_move(&self) -> bool {
        // Finding the forbidden points is slow, and a board so empty has other points too.
        let empty =
            self.board.empty_points().len() + self.board.ply() - self.root_ply - self.line.len();
        4 * empty > 3 * self.points.len() || !self.legal_points().is_empty()
    }

    /// The legal points that do not lose by force.
    fn viable_points(&mut self) -> PointSet {
        let defences =
            self.needs_board.then(|| defending_points(&mut self.board, self.has_tactics));
        defences.flatten().map_or_else(|| self.legal_points(), |(points, _)| points)
    }

    fn legal_points(&self) -> PointSet {
        let played = &self.line[self.board.ply() - self.root_ply..];
        let forbidden = self.stones.forbidden_points(self.stones.to_move());
        *self.board.empty_points() - forbidden.iter().chain(played.iter().copied()).collect()
    }

    /// The wins, or else the viable points. Where all lose, it still stands in a five's way.
    fn root_points(&mut self) -> PointSet {
        let (allowed, mover) =
            (self.allowed.unwrap_or(*self.board.empty_points()), self.board.to_move());
        let mut wins = fives(&self.board, mover);
        if wins.is_empty() && self.has_tactics {
            wins.extend(Vcf::search(&mut self.board, &mut 0, ROOT_FOURS).map(|win| win.first));
        }
        self.is_root_won = !(wins & allowed).is_empty();
        let viable = if self.is_root_won { wins } else { self.viable_points() } & allowed;
        if !viable.is_empty() {
            return viable;
        }
        let legal = self.legal_points() & allowed;
        Some(legal & fives(&self.board, !mover))
            .filter(|blocks| !blocks.is_empty())
            .unwrap_or(legal)
    }
}

impl Game for Leaves {
    type Move = Point;

    fn rewind(&mut self) {
        while self.board.ply() > self.root_ply {
            self.board.undo();
        }
        self.stones = self.root_stones;
        self.line.clear();
        let has_five = |colour| self.board.count(colour, Threat::Five) > 0;
        self.needs_board = self.is_eager || Colour::ALL.into_iter().any(has_five);
    }

    fn play(&mut self, point: Point) {
        self.needs_board = self.needs_board || may_make_four(&self.stones, point);
        self.stones.play(point);
        self.line.push(point);
        if self.needs_board {
            let played = &self.line[self.board.ply() - self.root_ply..];
            played.iter().for_each(|&point| self.board.make(point));
        }
    }

    fn verdict(&mut self, depth: usize) -> Verdict<Point> {
        if depth == 1 && self.is_root_won {
            return Verdict::Proven(false);
        }
        if !self.needs_board {
            return if self.has_move() { Verdict::Open } else { Verdict::Drawn };
        }
        let board = &mut self.board;
        if board.count(board.to_move(), Threat::Five) > 0
            || self.has_tactics && Vcf::search(board, &mut 0, LEAF_FOURS).is_some()
        {
            return Verdict::Proven(true);
        }
        match defending_points(board, self.has_tactics) {
            Some((points, _)) if points.is_empty() => Verdict::Proven(false),
            Some((points, BLOCK_PLIES)) => Verdict::Forced(points.iter().collect()),
            None if !self.has_move() => Verdict::Drawn,
            _ => Verdict::Open,
        }
    }

    fn expand(&mut self, tree: &mut Tree<Point>, node: NodeId, answer: Answer) {
        if node == ROOT {
            self.root_draw = answer.draw;
        }
        let points = if node == ROOT { self.root_points() } else { self.viable_points() };
        let (shape, count) = (Shape::from(self.stones.size()), points.len());
        let action = |point: Point| shape.action(point.y(), point.x());
        if 2 * count < shape.area() {
            tree.expand(node, count, points.iter().map(|p| (p, answer.policy[action(p)])));
        } else {
            let mut dropped = ArrayVec::<_, { Point::SLOTS }>::new();
            dropped.extend((self.all_points - points).iter().map(|point| action(point) as u16));
            let every = self.points.iter().zip(answer.policy).map(|(&point, &p)| (point, p));
            tree.expand_but(node, every, &dropped);
        }
        tree.normalise(node);
    }
}

impl Encode for Leaves {
    const FEATURE_BYTES: usize = size_of::<Square>();

    fn view(&self) -> View {
        View::of_bitboard(&self.stones)
    }

    fn write_features(&self, features: &mut [u8]) {
        let slots = features.as_chunks_mut().0.iter_mut();
        slots.zip(squares(&self.board)).for_each(|(slot, square)| *slot = square);
    }
}

/// Whether five points in a line would have four of the mover's stones. No rule has a four without.
fn may_make_four(stones: &Bitboard, point: Point) -> bool {
    let (own, side, x) = (stones.stones(stones.to_move()), stones.size().get(), point.x());
    // The rows within four of the point, each shifted so that bit 4 is its column.
    let rows: [u32; 9] = std::array::from_fn(|i| {
        (point.y() + i).checked_sub(4).filter(|&y| y < side).map_or(0, |y| own.row(y) << 4 >> x)
    });
    let line =
        |bit: fn(usize) -> usize| (0..9).fold(0, |line, i| line | (rows[i] >> bit(i) & 1) << i);
    let has_three = |line: u32| (0..5).any(|start| (line >> start & 0b11111).count_ones() >= 3);
    [rows[4], line(|_| 4), line(|i| i), line(|i| 8 - i)].into_iter().any(has_three)
}

fn fives(board: &Board, colour: Colour) -> PointSet {
    let forcing = board.forcing_points(colour).iter();
    forcing.filter(|&point| board.threat(point, colour) == Threat::Five).collect()
}

/// Under a threat: the legal points that answer it, and the plies in which the others lose.
fn defending_points(board: &mut Board, sees_threes: bool) -> Option<(PointSet, usize)> {
    if board.count(!board.to_move(), Threat::Five) > 0 {
        return Some((defences::five_blocks(board).into_iter().collect(), BLOCK_PLIES));
    }
    let (points, plies) = sees_threes.then(|| defences::answers(board))??;
    Some((points.iter().filter(|&point| !is_foul(board, point)).collect(), plies))
}
