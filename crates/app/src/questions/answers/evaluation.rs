//! What the network, or renju's rules, say of a position without a search.

use std::collections::BTreeMap;

use kifune_core::{Colour, WinRate};
use kifune_gomoku::{Point, Position};
use kifune_gomoku_engine::Network;
use kifune_hex::{self as hex, Cell};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Score, Shares, refused};
use crate::error::{ApiError, Code};
use crate::names;

/// What the network alone makes of a position. In Hex it leaves the swap aside.
#[derive(Serialize, ToSchema)]
pub struct Evaluation {
    /// For the side to move.
    #[serde(flatten)]
    pub score: Score,
    pub black_wins: f64,
    pub white_wins: f64,
    pub draw: f64,
    /// Each legal point's probability.
    pub policy: Shares,
    /// The network's name, which holds the checksum of its weights.
    pub network: String,
}

/// The points that Black may not play in renju, whoever is to move.
#[derive(Serialize, ToSchema)]
pub struct Forbidden {
    #[schema(value_type = BTreeMap<String, names::Foul>)]
    pub points: BTreeMap<String, &'static str>,
}

impl Evaluation {
    pub fn of_gomoku(network: &Network, position: &Position) -> Result<Evaluation, ApiError> {
        let found = network.evaluate(position).map_err(refused)?;
        let named = |&(point, share): &(Point, f64)| (point.into(), share);
        Ok(Evaluation {
            score: found.score.into(),
            black_wins: found.black_wins,
            white_wins: found.white_wins,
            draw: found.draw,
            policy: Shares(found.policy.iter().map(named).collect()),
            network: network.name().to_owned(),
        })
    }

    pub fn of_hex(engine: &hex::Engine, position: &hex::Position) -> Result<Evaluation, ApiError> {
        let network = engine.options().network.clone().unwrap_or_else(hex::Network::built_in);
        let found =
            network.evaluate(position).ok_or_else(|| Code::GameOver.because("the game is over"))?;
        let win_rate = f64::from(found.win_rate);
        let black_wins =
            if position.to_move() == Colour::Black { win_rate } else { 1.0 - win_rate };
        let named = |&(cell, share): &(Cell, f32)| (cell.into(), share.into());
        Ok(Evaluation {
            score: WinRate { rate: win_rate, is_proven: false }.into(),
            black_wins,
            white_wins: 1.0 - black_wins,
            draw: 0.0,
            policy: Shares(found.policy.iter().map(named).collect()),
            network: network.name().to_owned(),
        })
    }
}

impl Forbidden {
    pub fn of(position: &Position) -> Forbidden {
        let points = position.forbidden_points().into_iter();
        Forbidden { points: points.map(|(point, foul)| (point.to_string(), foul.name())).collect() }
    }
}
