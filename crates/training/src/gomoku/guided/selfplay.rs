//! A network's games against itself.

use kifune_alphazero::search::Answer;
use kifune_core::Score;
use kifune_gomoku::{Move, Outcome, Position, Rule, Size};
use kifune_gomoku_engine::Config;

use super::leaves::{Certainty, Leaves};
use super::searcher::Searcher;
use crate::batch::Job;
use crate::gomoku::selfplay::{DRAW_AT, Player, PlayerError, is_dead, is_played_out};
use crate::gomoku::shard::{Game, Turn};
use crate::selfplay::{Running, Settings};

/// Of the built-in network's search that keeps the openings near level.
const OPENING_NODES: u64 = 200;

pub type SelfPlay = crate::selfplay::SelfPlay<RunningGame>;

/// One game in progress.
pub struct RunningGame {
    game: Game,
    position: Position,
    searcher: Searcher,
    adjudicates: bool,
    is_over: bool,
}

impl SelfPlay {
    pub fn new(
        (rule, size): (Rule, Size),
        has_tactics: bool,
        settings: Settings,
    ) -> Result<SelfPlay, PlayerError> {
        let opener = || Player::new(Config::default(), rule, size, OPENING_NODES);
        let mut openings = settings.has_openings.then(opener).transpose()?;
        Ok(SelfPlay::of(size.into(), settings, move |seed| {
            let start = openings.as_mut().map_or(Position::new(rule, size), |o| o.start(seed));
            let leaves = Leaves::new(&start, has_tactics, settings.has_features);
            let searcher = Searcher::new(leaves, settings.visits, seed);
            RunningGame::new(start, searcher, settings.adjudicates, seed)
        }))
    }
}

impl RunningGame {
    fn new(position: Position, searcher: Searcher, adjudicates: bool, seed: u64) -> RunningGame {
        let (rule, size, outcome) = (position.rule(), position.size(), Outcome::Draw);
        let opening = position.moves().iter().filter_map(|stone| stone.point()).collect();
        let (moves, branches) = (Vec::new(), Vec::new());
        let game = Game { rule, size, seed, opening, moves, branches, outcome };
        let mut running = RunningGame { game, position, searcher, adjudicates, is_over: false };
        running.end_if_decided();
        running
    }

    fn end_if_decided(&mut self) {
        let Some(outcome) = self.position.outcome().or_else(|| self.judgement()) else { return };
        (self.game.outcome, self.is_over) = (outcome, true);
    }

    /// A shard has no pass, so a game is drawn once the mover has no legal point.
    fn judgement(&mut self) -> Option<Outcome> {
        let (leaves, mover) = (&mut self.searcher.leaves, self.position.to_move());
        if !self.adjudicates {
            return (!leaves.has_move()).then_some(Outcome::Draw);
        }
        Some(match leaves.certainty()? {
            Certainty::Win(win) => {
                let (point, score) = (win.first, Score::win_in(win.plies));
                self.game.moves.push(Turn { point, score, candidates: Vec::new() });
                Outcome::Win(mover)
            }
            Certainty::Loss(_) => Outcome::Win(!mover),
            Certainty::Draw => Outcome::Draw,
        })
    }
}

impl Running for RunningGame {
    type Game = Game;

    fn into_game(self) -> Game {
        self.game
    }

    fn seed(game: &Game) -> u64 {
        game.seed
    }
}

impl Job for RunningGame {
    type Position = Leaves;

    fn asked(&self) -> &Leaves {
        &self.searcher.leaves
    }

    fn advance(&mut self, answer: Answer) {
        let Some(turn) = self.searcher.advance(answer) else { return };
        let (Game { size, seed, .. }, stones) = (&self.game, self.position.moves().len());
        let draw = || self.searcher.leaves.root_draw.into();
        let is_drawn = stones + 1 >= DRAW_AT
            || !is_played_out(*seed) && is_dead(*size, stones, turn.score, draw);
        self.position.play(Move::Place(turn.point)).expect("the search's move is legal");
        self.searcher.leaves.move_root(turn.point);
        self.game.moves.push(turn);
        self.end_if_decided();
        self.is_over |= is_drawn && self.adjudicates;
    }

    fn is_done(&self) -> bool {
        self.is_over
    }
}
