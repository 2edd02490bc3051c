use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::pool::Load;

/// What became of the lines sent to the LLM.
#[derive(Serialize, ToSchema)]
pub struct Rewording {
    accepted: u64,
    /// Answered with words that could not be used.
    rejected: u64,
    /// Not answered, or not in time.
    failed: u64,
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    #[schema(example = "ok")]
    status: &'static str,
    version: &'static str,
    searches: Load,
    /// Null without an LLM.
    llm: Option<Rewording>,
}

/// Check that the service is up. Needs no token.
#[utoipa::path(get, path = "/api/health", security(()), responses((status = 200, description = "It is up.", body = Health)))]
pub async fn health(State(app): State<Arc<App>>) -> Json<Health> {
    let llm = app.voice.tally().map(|tally| Rewording {
        accepted: tally.accepted,
        rejected: tally.rejected,
        failed: tally.failed,
    });
    Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
        searches: app.pool.load(),
        llm,
    })
}

#[derive(Serialize, ToSchema)]
pub struct CharacterView {
    /// Language to name, for each language that the character speaks.
    names: BTreeMap<String, String>,
}

/// Describe the character that the engine plays as.
#[utoipa::path(get, path = "/api/character", responses((status = 200, description = "The character.", body = CharacterView)))]
pub async fn character(State(app): State<Arc<App>>) -> Json<CharacterView> {
    Json(CharacterView { names: app.voice.character.names().clone() })
}
