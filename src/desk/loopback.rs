//! What the desk and `listen` share: an HTTP server on 127.0.0.1.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use oxhttp::model::header::HeaderName;
use oxhttp::model::{Body, Request, Response, StatusCode};

use crate::files::text::pattern;
use crate::model::Size;

pub struct Loopback {
    /// Any free one for 0.
    pub port: u16,
    pub most_connections: usize,
    /// How long a connection may be silent.
    pub patience: Option<Duration>,
}

impl Loopback {
    /// Answers in other threads from now on, and returns the port.
    pub fn serve(
        &self,
        respond: impl Fn(&mut Request<Body>) -> Response<Body> + Clone + Send + Sync + 'static,
    ) -> io::Result<u16> {
        let start = || {
            // The crate does not tell which port it was given, so one is found first. Another process may take it meanwhile.
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port))?.local_addr()?.port();
            let server = oxhttp::Server::new(respond.clone()).bind((Ipv4Addr::LOCALHOST, port));
            let server = self.patience.into_iter().fold(server, oxhttp::Server::with_global_timeout);
            server.with_max_concurrent_connections(self.most_connections).spawn().map(|_| port)
        };
        start().or_else(|_| start())
    }
}

pub fn stated(request: &Request<Body>, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Whether a `Host` header names this machine. The near end of an SSH tunnel may have any port.
pub fn is_local(host: &str) -> bool {
    pattern!(r"^(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]+)?$").is_match(host)
}

/// The body, or why it is refused.
pub fn body(request: &mut Request<Body>, largest: Size) -> Result<Vec<u8>, (StatusCode, String)> {
    let mut body = Vec::new();
    (request.body_mut().take(largest.0 + 1).read_to_end(&mut body))
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    if Size(body.len() as u64) > largest {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("a request may hold at most {largest}")));
    }
    Ok(body)
}
