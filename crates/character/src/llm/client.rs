//! The two calls of the OpenAI API that llama.cpp's server and Ollama share.

use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{Response, Uri};

const MAX_ANSWER_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum LlmError {
    #[error("{0:?} is not a plain HTTP address, such as http://127.0.0.1:8080/v1")]
    Url(String),
    #[error("{0}")]
    Request(#[from] ureq::Error),
    #[error("the answer is not in the OpenAI format")]
    Format,
}

/// A model server.
#[derive(Clone, Debug)]
pub struct Client {
    agent: ureq::Agent,
    base: String,
    model: Option<String>,
}

impl Client {
    /// `url` is the API's root; `/v1` is assumed if it has no path. Without a `model`, the first
    /// that the server lists is used. A request is given up after `timeout`.
    pub fn new(url: &str, model: Option<&str>, timeout: Duration) -> Result<Client, LlmError> {
        let root = url.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let uri = root.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("http"));
        let path = uri.ok_or_else(|| LlmError::Url(url.to_owned()))?.path().to_owned();
        let base = if path == "/" { format!("{root}/v1") } else { root.to_owned() };
        // The model is local: neither a proxy nor a redirect may send the prompts elsewhere.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(timeout)).build().into();
        Ok(Client { agent, base, model: model.map(str::to_owned) })
    }

    /// The names of the server's models.
    pub fn models(&self) -> Result<Vec<String>, LlmError> {
        let answer = read(self.agent.get(format!("{}/models", self.base)).call()?)?;
        let models = answer["data"].as_array().ok_or(LlmError::Format)?;
        Ok(models.iter().filter_map(|model| model["id"].as_str().map(str::to_owned)).collect())
    }

    /// The model's reply, or `None` if it was cut short.
    pub(super) fn complete(&self, messages: &Value) -> Result<Option<String>, LlmError> {
        let listed = || self.models().ok()?.into_iter().next();
        let model = self.model.clone().or_else(listed).unwrap_or_default();
        let body =
            json!({"model": model, "messages": messages, "max_tokens": 96, "temperature": 0.5});
        let request = self.agent.post(format!("{}/chat/completions", self.base));
        let answer = read(request.content_type("application/json").send(body.to_string())?)?;
        let choice = &answer["choices"][0];
        let words = choice["message"]["content"].as_str().ok_or(LlmError::Format)?;
        Ok((choice["finish_reason"] != "length").then(|| words.to_owned()))
    }
}

fn read(mut response: Response<ureq::Body>) -> Result<Value, LlmError> {
    let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
    serde_json::from_slice(&bytes).map_err(|_| LlmError::Format)
}
