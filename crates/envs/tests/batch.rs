//! Batches against single positions, whose observations are built point by point.

use kifune_core::{Colour, Outcome};
use kifune_envs::gomoku::Gomoku;
use kifune_envs::hex::Hex;
use kifune_envs::{Batch, Game, Output, Shape, View, gomoku, hex};
use kifune_gomoku::{Move, Position, Rule, Size};
use kifune_hex_rules as hex_rules;

const BOARDS: usize = 8;

/// What the plain rules say after some actions.
struct Plain {
    view: View,
    mover: Colour,
    stones: Vec<Option<Colour>>,
    special: Vec<bool>,
    mask: Vec<bool>,
    outcome: Option<Outcome>,
}

impl Plain {
    fn planes(&self) -> Vec<f32> {
        let of = |colour| self.stones.iter().map(move |&stone| stone == Some(colour));
        let is_black = self.stones.iter().map(|_| self.mover == Colour::Black);
        let planes = of(self.mover).chain(of(!self.mover)).chain(is_black);
        planes.chain(self.special.iter().copied()).map(f32::from).collect()
    }
}

fn plain_gomoku(Gomoku { rule, size }: Gomoku, actions: &[u16]) -> Plain {
    let mut position = Position::new(rule, size);
    for &action in actions {
        let next = gomoku::move_of(size, action.into()).unwrap();
        assert_eq!(gomoku::action(size, next), action.into());
        position.play(next).unwrap();
    }
    let (mover, outcome) = (position.to_move(), position.outcome());
    let mut mask = Vec::from_iter(size.points().map(|point| position.is_legal(point)));
    mask.push(outcome.is_none() && !mask.contains(&true));
    let fouls = |p| outcome.is_none() && mover == Colour::Black && position.foul(p).is_some();
    let stones = size.points().map(|point| position.stone(point)).collect();
    let special = size.points().map(fouls).collect();
    Plain { view: View::of_gomoku(&position), mover, stones, special, mask, outcome }
}

fn plain_hex(size: hex_rules::Size, swap_rule: bool, actions: &[u16]) -> Plain {
    let mut position = hex_rules::Position::new(size, swap_rule);
    for &action in actions {
        position.play(hex::move_of(size, action.into()).unwrap()).unwrap();
    }
    let mut mask = vec![false; size.area() + 1];
    position.legal_moves().into_iter().for_each(|next| mask[hex::action(size, next)] = true);
    Plain {
        view: View::of_hex(&position),
        mover: position.to_move(),
        stones: size.cells().map(|cell| position.stone(cell)).collect(),
        special: vec![swap_rule && actions.len() < 2; size.area()],
        mask,
        outcome: position.winner().map(Outcome::Win),
    }
}

#[derive(Clone, PartialEq)]
struct Arrays {
    observations: [Vec<f32>; 2],
    masks: Vec<bool>,
    players: Vec<u8>,
    rewards: Vec<f32>,
    done: Vec<bool>,
}

impl Arrays {
    fn new(boards: usize, shape: Shape) -> Arrays {
        Arrays {
            observations: [(); 2].map(|()| vec![9.0; boards * shape.observation_len()]),
            masks: vec![true; boards * shape.actions()],
            players: vec![9; boards],
            rewards: vec![9.0; boards],
            done: vec![true; boards],
        }
    }

    fn output(&mut self) -> Output<'_, f32> {
        let Arrays {
            observations: [observations, final_observations],
            masks,
            players,
            rewards,
            done,
        } = self;
        Output { observations, masks, players, rewards, done, final_observations }
    }
}

/// Returns the finished games.
fn compare(game: impl Game, steps: usize, plain: impl Fn(&[u16]) -> Plain) -> Vec<Vec<u16>> {
    let mut batch = Batch::new(game, BOARDS, 1);
    let (shape, mut finished) = (batch.shape(), Vec::new());
    let (mut arrays, mut games) = (Arrays::new(BOARDS, shape), vec![Vec::new(); BOARDS]);
    batch.reset(&mut arrays.output());
    for _ in 0..steps {
        let actions = batch.random_actions();
        batch.step(&actions, &mut arrays.output()).unwrap();
        for (board, game) in games.iter_mut().enumerate() {
            let [now, last] = arrays
                .observations
                .each_ref()
                .map(|all| all.chunks(shape.observation_len()).nth(board).unwrap());
            game.push(actions[board] as u16);
            let mut expected = plain(game);
            assert_eq!(arrays.done[board], expected.outcome.is_some());
            let has_won = expected.outcome == Some(Outcome::Win(!expected.mover));
            assert_eq!(arrays.rewards[board], f32::from(has_won));
            if arrays.done[board] {
                assert_eq!((last, batch.last_game(board)), (&expected.planes()[..], &game[..]));
                finished.push(std::mem::take(game));
                expected = plain(game);
            }
            assert_eq!((now, batch.played(board)), (&expected.planes()[..], &game[..]));
            assert_eq!(arrays.masks.chunks(shape.actions()).nth(board).unwrap(), expected.mask);
            assert_eq!(usize::from(arrays.players[board]), game.len() % 2);
            let mut bytes = vec![9u8; now.len()];
            expected.view.write_planes(&mut bytes);
            assert!(bytes.into_iter().map(f32::from).eq(now.iter().copied()));
        }
    }
    assert!(!finished.is_empty());
    finished
}

#[test]
fn gomoku_batches_agree_with_single_positions() {
    for (rule, side) in Rule::ALL.into_iter().flat_map(|rule| [5, 9, 17].map(|side| (rule, side))) {
        let game = Gomoku { rule, size: Size::new(side).unwrap() };
        compare(game, 10 * side, |actions| plain_gomoku(game, actions));
    }
}

#[test]
fn black_passes_when_every_point_is_forbidden() {
    let game = Gomoku { rule: Rule::Renju, size: Size::new(7).unwrap() };
    let mut batch = Batch::new(game, 256, 2);
    let (mut arrays, mut passes) = (Arrays::new(256, batch.shape()), 0);
    for _ in 0..2000 {
        let actions = batch.random_actions();
        for board in (0..256).filter(|&board| actions[board] == 49) {
            let before = plain_gomoku(game, batch.played(board));
            assert!(before.mask[49] && before.special.contains(&true));
            passes += 1;
        }
        batch.step(&actions, &mut arrays.output()).unwrap();
    }
    assert!(passes > 0);
}

#[test]
fn hex_batches_agree_with_single_positions() {
    for (columns, rows, swap) in [(2, 2, true), (4, 4, true), (3, 5, true), (19, 9, false)] {
        let size = hex_rules::Size::new(columns, rows).unwrap();
        let games = compare(Hex::new(size, swap), 200, |actions| plain_hex(size, swap, actions));
        assert_eq!(games.iter().any(|game| usize::from(game[1]) == size.area()), swap);
    }
}

#[test]
fn a_refused_step_names_its_board_and_cause_and_changes_nothing() {
    let size = Size::STANDARD;
    let mut batch = Batch::new(Gomoku { rule: Rule::Renju, size }, 2, 0);
    let mut arrays = Arrays::new(2, batch.shape());
    for name in ["g8", "a1", "i8", "a3", "h7", "a5", "h9", "a7"] {
        let action = gomoku::action(size, Move::Place(name.parse().unwrap())) as i64;
        batch.step(&[action; 2], &mut arrays.output()).unwrap();
    }
    let before = arrays.clone();
    for (actions, message) in [
        (&[1, 112][..], "board 1: action 112 is illegal: h8 is forbidden: double_three"),
        (&[1, 0], "board 1: action 0 is illegal: a1 is already taken"),
        (&[225, 1], "board 0: action 225 is illegal: a pass is legal only when no point is"),
        (&[1, -1], "board 1: action -1 is not from 0 to 225"),
        (&[1, 226], "board 1: action 226 is not from 0 to 225"),
        (&[1], "expected 2 actions, one for each board, but found 1"),
    ] {
        assert_eq!(batch.step(actions, &mut arrays.output()).unwrap_err().to_string(), message);
        assert!(arrays == before && batch.played(0).len() == 8);
    }
}
