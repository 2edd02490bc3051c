//! Refusals, as clients see them.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    Unauthorized,
    ForeignHost,
    ForeignOrigin,
    NotFound,
    MethodNotAllowed,
    SlowBody,
    Stale,
    GameOver,
    OutOfTurn,
    TooLarge,
    IllegalMove,
    BadFile,
    Stopped,
    NotLoaded,
    Internal,
    Busy,
    NotStored,
}

impl Code {
    /// Its HTTP status.
    pub fn status(self) -> u16 {
        match self {
            Code::BadRequest => 400,
            Code::Unauthorized => 401,
            Code::ForeignHost | Code::ForeignOrigin => 403,
            Code::NotFound => 404,
            Code::MethodNotAllowed => 405,
            Code::SlowBody => 408,
            Code::Stale | Code::GameOver | Code::OutOfTurn | Code::Stopped => 409,
            Code::TooLarge => 413,
            Code::IllegalMove | Code::BadFile => 422,
            Code::NotLoaded => 424,
            Code::Internal => 500,
            Code::Busy => 503,
            Code::NotStored => 507,
        }
    }

    pub fn because(self, message: impl Display) -> ApiError {
        let message = message.to_string();
        ApiError { error: self, message, detail: BTreeMap::new(), rematch: None }
    }
}

/// A refused request, which has changed nothing.
#[derive(Debug, Serialize, ToSchema, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// For programs.
    pub error: Code,
    /// For people; the wording may change.
    pub message: String,
    /// For a client that words the refusal in its own language: the `kind` of cause, and the
    /// values that `message` names, such as `point`, or a place as `move`, `line` or `byte`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(required = false)]
    pub detail: BTreeMap<&'static str, String>,
    /// When a rematch is asked for again, the id of the one that exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rematch: Option<String>,
}

impl ApiError {
    pub fn internal(cause: impl Display) -> ApiError {
        Code::Internal.because(cause)
    }

    /// A field of the request that cannot be used.
    pub fn field(name: &str, cause: impl Display) -> ApiError {
        Code::BadRequest.because(format!("{name}: {cause}"))
    }

    /// Names the cause. Each kind has its words in `web/src/languages/errors/`.
    pub fn kind(self, kind: &'static str) -> ApiError {
        self.with("kind", kind)
    }

    pub fn with(mut self, name: &'static str, value: impl Display) -> ApiError {
        self.detail.insert(name, value.to_string());
        self
    }

    /// Says which move of a list is at fault.
    pub fn in_move(mut self, number: usize) -> ApiError {
        self.message = format!("move {number}: {}", self.message);
        self.with("move", number)
    }
}
