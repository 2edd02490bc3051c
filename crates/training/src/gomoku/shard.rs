//! Files of self-play games. `docs/training.md` gives the layout.

use kifune_core::Score;
use kifune_files::shard::{Fault, Kind, Reader};
use kifune_gomoku::{Colour, Move, Outcome, Point, Position, Rule, Size};

use crate::shard::StoredGame;

pub type Shard = crate::shard::Shard<Game>;

/// A stored rule or outcome is its place in these lists, so they may only grow at the end.
const RULES: [Rule; 5] = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro5, Rule::Caro6];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Draw, Outcome::Win(Colour::Black), Outcome::Win(Colour::White)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub rule: Rule,
    pub size: Size,
    pub seed: u64,
    pub opening: Vec<Point>,
    pub moves: Vec<Turn>,
    /// In the order of their `from`.
    pub branches: Vec<Branch>,
    pub outcome: Outcome,
}

/// A position that a search of the game passed through, with a search of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// How many of the game's `moves` come before it.
    pub from: u16,
    /// What leads on from there: at most 255 moves.
    pub moves: Vec<Point>,
    pub turn: Turn,
}

/// One searched move. Scores are for the mover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub point: Point,
    /// The worth of the position before the move.
    pub score: Score,
    /// The moves that the search compared, best first; the first 255 are stored. If there are
    /// none, `point` is the move to learn.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub point: Point,
    pub score: Score,
    /// Its part of the policy, in 65,535ths. Alpha-beta has no such opinion and leaves all at 0.
    pub share: u16,
}

impl Turn {
    pub fn has_shares(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.share > 0)
    }
}

impl Game {
    /// The position after the opening, whose stones must be legal.
    pub fn start(&self) -> Position {
        after(&Position::new(self.rule, self.size), &self.opening)
    }

    /// Every move of the game, the opening's included.
    pub fn stones(&self) -> impl Iterator<Item = Point> {
        self.opening.iter().copied().chain(self.moves.iter().map(|turn| turn.point))
    }

    /// The turns of the moves, and then those of the branches.
    pub fn turns_mut(&mut self) -> impl Iterator<Item = &mut Turn> {
        self.moves.iter_mut().chain(self.branches.iter_mut().map(|branch| &mut branch.turn))
    }

    /// The position before each of [`Game::turns_mut`].
    pub fn positions(&self) -> Vec<Position> {
        let mut position = self.start();
        let mut positions = Vec::new();
        for turn in &self.moves {
            let next = after(&position, &[turn.point]);
            positions.push(std::mem::replace(&mut position, next));
        }
        for branch in &self.branches {
            positions.push(after(&positions[usize::from(branch.from)], &branch.moves));
        }
        positions
    }
}

/// `points` must be legal, as those of a shard or a search are.
pub(super) fn after(position: &Position, points: &[Point]) -> Position {
    let mut position = position.clone();
    points.iter().for_each(|&point| position.play(Move::Place(point)).expect("a legal move"));
    position
}

impl StoredGame for Game {
    const KIND: Kind = Kind::Gomoku;

    fn write(&self, bytes: &mut Vec<u8>) {
        let rule = RULES.iter().position(|&rule| rule == self.rule).expect("a listed rule");
        let outcome = OUTCOMES.iter().position(|&o| o == self.outcome).expect("a listed outcome");
        bytes.extend([rule as u8, self.size.get() as u8, outcome as u8]);
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend((self.opening.len() as u16).to_le_bytes());
        bytes.extend((self.moves.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|&point| stored(point)));
        self.moves.iter().for_each(|turn| write_turn(bytes, turn));
        bytes.extend((self.branches.len() as u32).to_le_bytes());
        for branch in &self.branches {
            bytes.extend(branch.from.to_le_bytes());
            bytes.push(u8::try_from(branch.moves.len()).expect("no search goes so deep"));
            bytes.extend(branch.moves.iter().flat_map(|&point| stored(point)));
            write_turn(bytes, &branch.turn);
        }
    }

    fn read(reader: &mut Reader, number: usize) -> Result<Game, Fault> {
        let [rule, side, outcome] = reader.take()?.map(usize::from);
        let rule = *RULES.get(rule).ok_or(Fault::Field(number, "rule"))?;
        let size = Size::new(side).map_err(|_| Fault::Field(number, "size"))?;
        let outcome = *OUTCOMES.get(outcome).ok_or(Fault::Field(number, "outcome"))?;
        let (seed, opening, moves) =
            (u64::from_le_bytes(reader.take()?), reader.u16()?, reader.u16()?);
        let mut replay = Replay { reader, number, position: Position::new(rule, size) };
        let opening = replay.line(opening.into())?;
        let moves = (0..moves).map(|_| replay.turn()).collect::<Result<_, _>>()?;
        let mut game = Game { rule, size, seed, opening, moves, branches: Vec::new(), outcome };
        if replay.reader.version > 1 {
            game.branches = replay.branches(&game)?;
        }
        Ok(game)
    }
}

fn write_turn(bytes: &mut Vec<u8>, turn: &Turn) {
    let count = u8::try_from(turn.candidates.len()).unwrap_or(u8::MAX);
    bytes.extend(stored(turn.point));
    bytes.extend((turn.score.0 as i16).to_le_bytes());
    bytes.push(count);
    for candidate in &turn.candidates[..count.into()] {
        bytes.extend(stored(candidate.point));
        bytes.extend((candidate.score.0 as i16).to_le_bytes());
        bytes.extend(candidate.share.to_le_bytes());
    }
}

fn stored(point: Point) -> [u8; 2] {
    [point.x() as u8, point.y() as u8]
}

/// Reads a game's moves and plays them, so that an illegal one is refused.
struct Replay<'a, 'b> {
    reader: &'a mut Reader<'b>,
    number: usize,
    position: Position,
}

impl Replay<'_, '_> {
    fn line(&mut self, length: usize) -> Result<Vec<Point>, Fault> {
        (0..length).map(|_| self.point().and_then(|point| self.play(point))).collect()
    }

    fn turn(&mut self) -> Result<Turn, Fault> {
        let (point, score) = (self.point()?, self.score()?);
        let [count] = if self.reader.version == 1 { [0] } else { self.reader.take()? };
        let candidates = (0..count).map(|_| self.candidate()).collect::<Result<_, _>>()?;
        Ok(Turn { point: self.play(point)?, score, candidates })
    }

    fn candidate(&mut self) -> Result<Candidate, Fault> {
        let (point, score, share) = (self.point()?, self.score()?, self.reader.u16()?);
        match self.position.stone(point) {
            Some(_) => Err(Fault::Move(self.number, format!("the candidate {point} is not empty"))),
            None => Ok(Candidate { point, score, share }),
        }
    }

    fn branches(&mut self, game: &Game) -> Result<Vec<Branch>, Fault> {
        let (mut branches, mut played) = (Vec::new(), 0);
        for _ in 0..u32::from_le_bytes(self.reader.take()?) {
            let (from, [length]) = (self.reader.u16()?, self.reader.take()?);
            if !(played..game.moves.len()).contains(&from.into()) {
                return Err(Fault::Field(self.number, "start of a branch"));
            }
            while self.position.moves().len() > game.opening.len() + played {
                self.position.undo();
            }
            for turn in &game.moves[played..from.into()] {
                self.play(turn.point)?;
            }
            played = from.into();
            branches.push(Branch { from, moves: self.line(length.into())?, turn: self.turn()? });
        }
        Ok(branches)
    }

    fn point(&mut self) -> Result<Point, Fault> {
        let [x, y] = self.reader.take()?.map(usize::from);
        let point = Point::new(x, y).filter(|&point| self.position.size().contains(point));
        point.ok_or(Fault::Field(self.number, "point"))
    }

    fn score(&mut self) -> Result<Score, Fault> {
        Ok(Score(i16::from_le_bytes(self.reader.take()?).into()))
    }

    fn play(&mut self, point: Point) -> Result<Point, Fault> {
        let played = self.position.play(Move::Place(point));
        played.map(|_| point).map_err(|cause| Fault::Move(self.number, cause.to_string()))
    }
}
