//! The engine through its public interface. Searches are limited by nodes.

mod analysis;
mod lines;
mod proving;
mod reasons;
mod search;

use kifune_core::Limits;
use kifune_gomoku::{Position, Rule, Size};
use kifune_gomoku_engine::{Config, Engine, Request};

fn renju(moves: &str) -> Position {
    Position::from_moves(Rule::Renju, Size::STANDARD, moves).unwrap()
}

fn engine() -> Engine {
    Engine::new(Config { hash_bytes: 4 << 20, ..Config::default() }).unwrap()
}

fn nodes(nodes: u64) -> Request {
    Request { limits: Limits { nodes: Some(nodes), ..Limits::default() }, ..Request::default() }
}
