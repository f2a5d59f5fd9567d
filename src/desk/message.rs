//! What the page asks and what it is told, once the server has let a request in.

use oxhttp::model::StatusCode;

pub struct Question {
    /// After the secret, without a leading slash.
    pub path: String,
    /// Only a `POST` has one.
    pub body: Option<Vec<u8>>,
}

pub struct Answer {
    pub status: StatusCode,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn of(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: StatusCode::OK, media_type, body: body.into() }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::of("application/json", value.to_string())
    }

    pub fn refusal(status: StatusCode, why: impl Into<String>) -> Self {
        Self { status, ..Self::of("text/plain; charset=utf-8", why.into()) }
    }

    pub fn not_found() -> Self {
        Self::refusal(StatusCode::NOT_FOUND, "the desk has nothing at this address")
    }
}
