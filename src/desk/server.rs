//! Listens on 127.0.0.1, turns away all that does not come from the marker's own page, and passes the rest to one
//! thread.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use oxhttp::model::header::{self, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use super::loopback::{self, Loopback, is_local, stated};
use super::message::{Answer, Question};
use crate::model::{Digest, Error, Result, Size};

/// The HTTP crate holds the headers to 8 KiB.
const LARGEST_REQUEST: Size = Size::mib(4);
const MOST_CONNECTIONS: usize = 256;

/// Only the desk's own script runs, and nothing is loaded from elsewhere. A blob is a PDF, for the browser's viewer.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; frame-src blob:; object-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// For all but the page: an SVG that is opened in a tab of its own runs nothing there either.
const FILE_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

type Call = (Question, Sender<Answer>);

pub struct Server {
    /// With the secret.
    pub address: String,
    calls: Receiver<Call>,
}

impl Server {
    /// Without a `port`, any free one will do.
    pub fn start(port: Option<u16>) -> Result<Self> {
        let mut random = [0; 32];
        rustix::rand::getrandom(&mut random, rustix::rand::GetRandomFlags::empty())
            .map_err(|error| Error::new(format!("cannot make the desk's secret: {error}")))?;
        let (secret, (sender, calls)) = (Digest::of(&random).to_string(), mpsc::channel());
        let server = Loopback { port: port.unwrap_or(0), most_connections: MOST_CONNECTIONS, patience: None };
        let known = secret.clone();
        let port = server.serve(move |request| respond(pass_on(request, &known, &sender))).map_err(|error| {
            Error::new(format!("cannot listen on 127.0.0.1:{}: {error}", port.unwrap_or(0)))
                .fix("give another --port, or none")
        })?;
        Ok(Self { address: format!("http://127.0.0.1:{port}/{secret}/"), calls })
    }

    /// Answers one question at a time, until it `is_over`.
    pub fn serve(&self, is_over: impl Fn() -> bool, mut answer: impl FnMut(&Question) -> Answer) {
        while !is_over() {
            if let Ok((question, reply)) = self.calls.recv_timeout(Duration::from_millis(100)) {
                reply.send(answer(&question)).ok();
            }
        }
    }
}

fn pass_on(request: &mut Request<Body>, secret: &str, desk: &Sender<Call>) -> Answer {
    let (reply, answer) = mpsc::channel();
    match admit(request, secret) {
        Ok(question) => (desk.send((question, reply)).ok().and_then(|()| answer.recv().ok()))
            .unwrap_or_else(|| Answer::refusal(StatusCode::SERVICE_UNAVAILABLE, "the desk is closing")),
        Err(refusal) => refusal,
    }
}

fn admit(request: &mut Request<Body>, secret: &str) -> Result<Question, Answer> {
    let forbidden = |why: &str| Err(Answer::refusal(StatusCode::FORBIDDEN, why));
    let host = stated(request, header::HOST).unwrap_or_default();
    if !is_local(host) {
        return forbidden("the desk answers only as 127.0.0.1 or localhost");
    }
    if stated(request, header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return forbidden("the desk answers only its own page");
    }
    // Comparing hashes takes no longer for a guess that is nearly right.
    let knows = |(given, _): &(&str, &str)| blake3::hash(given.as_bytes()) == blake3::hash(secret.as_bytes());
    let Some((_, path)) = request.uri().path().trim_start_matches('/').split_once('/').filter(knows) else {
        return forbidden("open the whole address that `ojgrade mark` printed; it is a new one at each start");
    };
    let path = path.to_owned();
    if request.method() == Method::GET {
        return Ok(Question { path, body: None });
    }
    if request.method() != Method::POST {
        return Err(Answer::refusal(StatusCode::METHOD_NOT_ALLOWED, "the desk takes GET and POST"));
    }
    let body = loopback::body(request, LARGEST_REQUEST).map_err(|(status, why)| Answer::refusal(status, why))?;
    Ok(Question { path, body: Some(body) })
}

fn respond(Answer { status, media_type, body }: Answer) -> Response<Body> {
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, if media_type.starts_with("text/html") { PAGE_POLICY } else { FILE_POLICY }),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
