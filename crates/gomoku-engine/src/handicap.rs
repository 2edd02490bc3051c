//! Play below full strength.
//!
//! A search of even a hundred nodes never overlooks a three, so a weaker search alone makes no
//! opponent for a beginner. A handicapped player has two ways to move. At a glance it judges points
//! by the shapes they make, and notices each line only with some chance. When it reads ahead, it
//! searches a little and misjudges the scores. Strength makes it read more often and further, and
//! notice more.

use kifune_core::{Analysis, Line, Progress, Score};
use kifune_gomoku::patterns::{Board, Class};
use kifune_gomoku::{Colour, Move, Point};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::search::table::Table;
use crate::search::{self, History, Job};
use crate::tactics::is_foul;
use crate::{Config, Network, Params};

const HASH_BYTES_PER_NODE: usize = 32;
/// The moves that are compared when reading ahead.
const LINES_READ: usize = 3;

/// What a strength stands for. Chances are in percent.
struct Skill {
    reading_chance: u32,
    nodes: u64,
    /// The most by which a read score is misjudged.
    score_error: i32,
    /// The chance of noticing an opponent's three or less, at a glance.
    three_sight: u32,
    /// The same for a four.
    four_sight: u32,
}

impl Skill {
    fn of(strength: u8) -> Skill {
        let strength = u32::from(strength);
        let (doublings, tenths) = (strength / 10, u64::from(strength % 10));
        Skill {
            reading_chance: (strength.saturating_sub(15) * 5 / 2).min(100),
            nodes: (12 << doublings) * (10 + tenths) * u64::from(1 + strength / 50) / 2,
            score_error: (100 - strength as i32).pow(2) / 25 + 10,
            three_sight: (35 + strength * 5 / 2).min(100),
            four_sight: (75 + strength).min(100),
        }
    }
}

pub fn play(
    job: &Job,
    strength: u8,
    seed: u64,
    progress: &mut dyn FnMut(Progress<Move>),
) -> Analysis<Move> {
    let skill = Skill::of(strength);
    let mut board = Board::new(job.position);
    let mut random = Pcg64Mcg::seed_from_u64(seed ^ board.hash());
    if random.random_range(0..100) < skill.reading_chance {
        read(job, &skill, &mut random, progress)
    } else {
        glance(job, &mut board, &skill, &mut random)
    }
}

fn read(
    job: &Job,
    skill: &Skill,
    random: &mut Pcg64Mcg,
    progress: &mut dyn FnMut(Progress<Move>),
) -> Analysis<Move> {
    // A table and a history of its own keep earlier searches from changing the move.
    let own_table = Table::new(skill.nodes as usize * HASH_BYTES_PER_NODE);
    let mut limits = job.limits;
    limits.nodes = Some(limits.nodes.map_or(skill.nodes, |nodes| nodes.min(skill.nodes)));
    // The solver's long wins are beyond the players whom the levels stand for.
    let params = Params { solver_share: 0, ..job.config.params };
    let reading = Job {
        config: &Config { threads: 1, params, ..job.config.clone() },
        table: own_table.as_ref().unwrap_or(job.table),
        history: &History::default(),
        limits,
        lines: job.lines.max(LINES_READ),
        ..*job
    };
    let (mut analysis, _) = search::run(&reading, &mut |news| match news {
        Progress::Budget { .. } => progress(news),
        Progress::Iteration(found) => {
            let lines = found.lines.iter().take(job.lines).cloned().collect();
            progress(Progress::Iteration(&Analysis { lines, ..*found }));
        }
    });
    let errors: Vec<i32> =
        analysis.lines.iter().map(|_| random.random_range(0..=skill.score_error)).collect();
    let judged = |&i: &usize| {
        let score = analysis.lines[i].score;
        (if score.is_proven() { score } else { score + errors[i] }, std::cmp::Reverse(i))
    };
    let chosen = (0..analysis.lines.len()).max_by_key(judged).unwrap_or(0);
    analysis.lines[..=chosen].rotate_right(1);
    analysis.lines.truncate(job.lines);
    analysis
}

fn glance(job: &Job, board: &mut Board, skill: &Skill, random: &mut Pcg64Mcg) -> Analysis<Move> {
    let us = board.to_move();
    // One draw for each direction, so that an overlooked row is overlooked at both of its ends.
    let attention: [u32; 4] = std::array::from_fn(|_| random.random_range(0..100));
    let is_noticed = |direction: usize, class: Class| {
        attention[direction]
            < if class == Class::Five { skill.four_sight } else { skill.three_sight }
    };
    let mut near = job.near_stones();
    if near.is_empty() {
        near.insert(board.size().centre());
    }
    let mut points: Vec<Point> = (*board.empty_points() - job.excluded).iter().collect();
    points.retain(|&point| !is_foul(board, point));
    points.sort_by_cached_key(|&point| {
        let attack: i32 = board.classes(point, us).into_iter().map(appeal).sum();
        let theirs = board.classes(point, !us).into_iter().enumerate();
        let defence: i32 = theirs.filter(|&(d, c)| is_noticed(d, c)).map(|(_, c)| appeal(c)).sum();
        let whim = random.random_range(0..appeal(Class::OpenTwo));
        std::cmp::Reverse((near.contains(point), attack + defence / 2 + whim))
    });
    let line = |&point: &Point| Line {
        moves: vec![Move::Place(point)],
        score: score_after(&job.config.network, job, point, us),
        depth: 1,
        selective_depth: 1,
        visits: None,
    };
    let lines: Vec<_> = points.iter().take(job.lines).map(line).collect();
    Analysis { nodes: lines.len() as u64, lines, elapsed: job.start.elapsed() }
}

/// How much the player likes making `class`. Stopping it is worth half as much.
fn appeal(class: Class) -> i32 {
    match class {
        Class::Dead | Class::Foul => 0,
        Class::ClosedOne => 1,
        Class::OpenOne => 2,
        Class::ClosedTwo => 6,
        Class::OpenTwo => 20,
        Class::ClosedThree => 24,
        Class::OpenThree => 70,
        Class::Four => 60,
        Class::OpenFour => 1_000,
        Class::Five => 20_000,
    }
}

fn score_after(network: &Network, job: &Job, point: Point, us: Colour) -> Score {
    let mut after = job.position.clone();
    after.play(Move::Place(point)).expect("the point is empty and the game goes on");
    if after.outcome() == Some(kifune_gomoku::Outcome::Win(us)) {
        return Score::win_in(1);
    }
    -network.evaluate(&after).expect("the engine has checked its network").score
}
