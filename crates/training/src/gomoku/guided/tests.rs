use kifune_core::{Limits, Score, StopFlag};
use kifune_gomoku::{Move, Opening, OpeningRule, Outcome, Position, Rule, Size};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64Mcg;

use super::leaves::Leaves;
use super::searcher::Searcher;
use super::{Player, Relabelling, SelfPlay};
use crate::gomoku::shard::{Branch, Game, Shard, Turn};
use crate::network::{Answers, Encode, Error, Inputs, Positions};
use crate::search::{self, Request};
use crate::selfplay::Settings;

/// A network that likes threats, if its inputs show them, and thinks every position level.
fn threats(Positions { shape, count, inputs }: Positions) -> Result<Answers, Error> {
    let weight = |square: &[u8]| (1.0 + f32::from(square[1]).powi(3)) / 4096.0;
    let policies = match inputs {
        Inputs::Features(squares) => squares.chunks(4).map(weight).collect(),
        Inputs::Planes(_) => vec![1.0; count * shape.area()],
    };
    Ok(Answers::new(policies, vec![0.0; count], vec![0.1; count])?)
}

fn play(rule: Rule, side: usize, capacity: usize, games: usize) -> Shard {
    let (board, settings) = ((rule, Size::new(side).unwrap()), Settings::trainer(8, capacity, 0));
    let mut running = SelfPlay::new(board, true, settings).unwrap();
    while running.step(&mut threats, games).unwrap() {}
    Shard { network: "threats".to_owned(), nodes: 8, games: running.take() }
}

fn position_after(game: &Game, moves: usize) -> Position {
    let mut position = game.start();
    for turn in &game.moves[..moves] {
        assert!(turn.candidates.iter().all(|candidate| position.is_legal(candidate.point)));
        position.play(Move::Place(turn.point)).unwrap();
    }
    position
}

/// Whether the mover makes five within `plies`, by threatening five with each move before that.
fn wins_by_fours(position: &Position, plies: usize) -> bool {
    let after = |position: &Position| {
        let legal = position.size().points().filter(|&point| position.is_legal(point));
        let played = legal.map(|point| {
            let mut next = position.clone();
            next.play(Move::Place(point)).unwrap();
            next
        });
        played.collect::<Vec<_>>()
    };
    let has_won = |next: &Position| next.outcome() == Some(Outcome::Win(position.to_move()));
    let is_decisive = |next: &Position| {
        let replies = after(next);
        let loses = |reply: &Position| reply.outcome().is_none() && wins_by_fours(reply, plies - 2);
        !replies.is_empty() && replies.iter().all(loses)
    };
    let next = after(position);
    next.iter().any(has_won) || plies > 1 && next.iter().any(is_decisive)
}

#[test]
fn games_are_legal_under_every_rule_and_their_short_wins_are_real() {
    let (mut checked, mut drawn) = (0, 0);
    for (rule, side) in Rule::ALL.into_iter().map(|rule| (rule, 8)).chain([(Rule::Renju, 5)]) {
        for game in play(rule, side, 4, 10).games {
            position_after(&game, game.moves.len());
            let (last, before) = (game.moves.last().unwrap(), game.moves.len() - 1);
            let position = position_after(&game, before);
            if let Some(plies) = last.score.mate() {
                assert_eq!(game.outcome, Outcome::Win(position.to_move()));
                assert!(plies > 3 || wins_by_fours(&position, 3), "{position:?}");
                checked += 1;
            }
            drawn += usize::from(game.outcome == Outcome::Draw);
        }
    }
    assert!(checked > 3 && drawn > 3, "{checked} {drawn}");
}

#[test]
fn a_game_depends_on_its_seed_alone() {
    let together = play(Rule::Renju, 9, 3, 40).games;
    for game in play(Rule::Renju, 9, 1, 3).games {
        assert!(together.contains(&game));
    }
}

#[test]
fn games_are_the_same_whether_the_board_of_patterns_follows_every_move_or_only_some() {
    let mut uniform = |Positions { shape, count, .. }| -> Result<Answers, Error> {
        Ok(Answers::new(vec![1.0; count * shape.area()], vec![0.0; count], vec![0.0; count])?)
    };
    for (rule, side) in Rule::ALL.into_iter().zip([22, 7, 9, 8, 6]) {
        let [eager, lazy] = [true, false].map(|has_features| {
            let settings = Settings {
                has_features,
                has_openings: false,
                adjudicates: false,
                ..Settings::trainer(24, 6, 0)
            };
            let mut running =
                SelfPlay::new((rule, Size::new(side).unwrap()), false, settings).unwrap();
            while running.step(&mut uniform, 2).unwrap() {}
            running.take()
        });
        assert_eq!(eager, lazy);
    }
}

fn search(moves: &str, visits: usize) -> Turn {
    let position = Position::from_moves(Rule::Freestyle, Size::STANDARD, moves).unwrap();
    let mut searcher = Searcher::new(Leaves::new(&position, true, true), visits, 1);
    assert!(searcher.leaves.certainty().is_none());
    loop {
        let mut squares = vec![0; 225 * 4];
        searcher.leaves.write_features(&mut squares);
        let (shape, inputs) = (Size::STANDARD.into(), Inputs::Features(squares));
        let answers = threats(Positions { shape, count: 1, inputs }).unwrap();
        if let Some(turn) = searcher.advance(answers.get(0)) {
            return turn;
        }
    }
}

#[test]
fn only_the_answers_to_a_threat_are_candidates() {
    let candidates =
        |turn: Turn| Vec::from_iter(turn.candidates.iter().map(|c| c.point.to_string()));
    assert_eq!(candidates(search("h8 g8 i8 a1 j8 a15 k8", 8)), ["l8"]);
    let mut blocks = candidates(search("h8 a1 i8 a15 j8", 8));
    blocks.sort();
    assert_eq!(blocks, ["g8", "k8"]);
}

#[test]
fn the_search_finds_a_win_by_threes_that_the_network_does_not_see() {
    let turn = search("h8 a1 i8 a15 h9 o1 i9 o15", 400);
    assert!(turn.score > Score::estimate(400), "{turn:?}");
}

#[test]
fn relabelling_keeps_moves_results_and_proofs_on_boards_of_any_sizes() {
    let mut before = play(Rule::Renju, 9, 2, 3);
    before.games.insert(1, play(Rule::Caro5, 7, 1, 1).games.remove(0));
    for turn in before.games.iter_mut().flat_map(|game| &mut game.moves) {
        (turn.score, turn.candidates) = (Score(77), Vec::new());
    }
    before.games[0].moves[0].score = Score::win_in(41);
    let Game { moves, branches, .. } = &mut before.games[0];
    branches.push(Branch { from: 1, moves: vec![moves[1].point], turn: moves[2].clone() });
    let relabel = |capacity| {
        let mut work = Relabelling::new(before.clone(), 4, capacity);
        while work.step(&mut threats).unwrap() {}
        work.shard("threats")
    };
    let after = relabel(1);
    assert_eq!(after, relabel(1_000));
    assert_eq!(after.games[0].moves[0], before.games[0].moves[0]);
    assert_ne!(after.games[0].branches[0].turn.score, Score(77));
    for (old, new) in before.games.iter().zip(&after.games) {
        let end = |game: &Game| position_after(game, game.moves.len()).moves().to_vec();
        assert_eq!((end(old), old.outcome), (end(new), new.outcome));
        assert!(
            new.moves[1..]
                .iter()
                .all(|turn| turn.score != Score(77) && !turn.candidates.is_empty())
        );
    }
}

fn with_player<T>(visits: u64, batch: usize, act: impl FnOnce(Player) -> T) -> T {
    let limits = Limits { nodes: Some(visits), ..Limits::default() };
    let request = Request { limits, batch, memory_bytes: 1 << 28 };
    let searcher = search::Searcher { network: &mut threats, request, stop: &StopFlag::new() };
    act(Player { searcher, has_tactics: false })
}

#[test]
fn what_a_search_in_batches_proves_of_the_last_moves_is_what_trying_them_all_shows() {
    /// For the mover: 1, 0 or -1.
    fn minimax(position: &Position) -> i32 {
        let after = |point| {
            let mut next = position.clone();
            next.play(Move::Place(point)).unwrap();
            next.outcome().map_or_else(|| -minimax(&next), |end| i32::from(end != Outcome::Draw))
        };
        position.legal_points().iter().map(after).max().unwrap_or(0)
    }
    let (mut random, mut seen) = (Pcg64Mcg::seed_from_u64(0), [0; 3]);
    for rule in Rule::ALL.into_iter().cycle().take(300) {
        let mut position = Position::new(rule, Size::new(6).unwrap());
        while let Some(point) = position.legal_points().iter().choose(&mut random)
            && position.moves().len() < 31
        {
            position.play(Move::Place(point)).unwrap();
        }
        if !position.legal_points().is_empty() {
            let found = with_player(2_000, 8, |mut player| player.search(&position, &[])).unwrap();
            let (proven, truth) = (found.is_proven.then_some(found.win_rate), minimax(&position));
            assert_eq!(proven, [Some(0.0), None, Some(1.0)][(truth + 1) as usize], "{position}");
            seen[(truth + 1) as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 2), "{seen:?}");
}

#[test]
fn every_opening_rule_is_played_to_its_end() {
    for rule in OpeningRule::ALL {
        let mut opening = Opening::new(rule, rule.usual_rule(), Size::STANDARD).unwrap();
        while opening.stage().is_some() {
            let steps = with_player(8, 4, |player| player.open(&opening)).unwrap();
            assert!(!steps.is_empty());
            opening.play_all(steps).unwrap();
        }
    }
}
