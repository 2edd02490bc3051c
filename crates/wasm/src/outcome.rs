//! What a step leads to. `js/src/messages.d.ts` has the same type.

use std::collections::BTreeMap;

use kifune_app::ApiError;
use kifune_app::http::{LOSSES_HEADER, Purpose, losses};
use kifune_records::Written;
use serde::Serialize;

pub type Step = Result<Outcome, ApiError>;

pub struct Outcome {
    pub next: Next,
    /// An answer's body, or the state that the next step goes on from.
    pub bytes: Vec<u8>,
}

#[derive(Serialize)]
#[serde(tag = "next", rename_all = "snake_case")]
pub enum Next {
    Answer { status: u16, headers: BTreeMap<&'static str, String> },
    Search { purpose: Purpose, deadline_ms: f64 },
    Finish,
}

impl Outcome {
    pub(crate) fn answer(status: u16, kind: Option<&str>, bytes: Vec<u8>) -> Outcome {
        let headers = kind.map(|kind| ("content-type", kind.to_owned())).into_iter().collect();
        Outcome { next: Next::Answer { status, headers }, bytes }
    }

    pub(crate) fn json(status: u16, text: String) -> Outcome {
        Outcome::answer(status, Some("application/json"), text.into_bytes())
    }
}

impl From<ApiError> for Outcome {
    fn from(refusal: ApiError) -> Outcome {
        Outcome::json(refusal.error.status(), to_json(&refusal))
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the schema's maps have text for keys")
}

pub fn ok(value: impl Serialize) -> Step {
    Ok(Outcome::json(200, to_json(&value)))
}

pub fn created(value: impl Serialize) -> Step {
    Ok(Outcome::json(201, to_json(&value)))
}

pub fn no_content() -> Outcome {
    Outcome::answer(204, None, Vec::new())
}

pub fn file(bytes: Vec<u8>) -> Outcome {
    Outcome::answer(200, Some("application/octet-stream"), bytes)
}

pub fn download(written: Written) -> Outcome {
    let losses = losses(&written);
    let mut outcome = file(written.bytes);
    if let Next::Answer { headers, .. } = &mut outcome.next {
        headers.insert(LOSSES_HEADER, losses);
    }
    outcome
}
