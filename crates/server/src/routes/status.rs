use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::pool::Load;
use crate::service::Shared;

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
pub async fn health(service: Shared) -> Json<Health> {
    let llm = service.reworder.as_ref().map(|llm| llm.tally()).map(|tally| Rewording {
        accepted: tally.accepted,
        rejected: tally.rejected,
        failed: tally.failed,
    });
    Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
        searches: service.pool.load(),
        llm,
    })
}
