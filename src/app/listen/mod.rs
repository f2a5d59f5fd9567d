//! `ojgrade listen`.

mod received;

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use self::received::Received;
use crate::analyse::Standing;
use crate::files::text::{self, pattern};
use crate::model::{Error, IoContext, Result, Size};
use crate::report::{self, style};
use crate::sandbox::interrupt;

const LARGEST_REQUEST: Size = Size::mib(16);
const MOST_CONNECTIONS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(10);

type Refusal = (StatusCode, String);
/// A problem, and where to say whether it was saved.
type Delivery = (Received, Sender<Result<()>>);

pub fn listen(folder: &Path, port: u16) -> Result<Standing> {
    std::fs::create_dir_all(folder).cannot("make the folder", folder)?;
    interrupt::catch()?;
    let (sender, deliveries) = mpsc::channel();
    let port = serve(port, sender).map_err(|error| {
        Error::new(format!("cannot listen on 127.0.0.1:{port}: {error}"))
            .fix("end the tool that listens there, or give another --port and add it in the extension's options")
    })?;
    report::print(|out| writeln!(out, "http://127.0.0.1:{port}/"))?;
    style::note("open a problem or a contest in the browser, and click Competitive Companion's plus; Ctrl-C ends");
    while !interrupt::requested() {
        let Ok((problem, reply)) = deliveries.recv_timeout(Duration::from_millis(100)) else { continue };
        let saved = problem.save(folder);
        match &saved {
            Ok(summary) => report::print(|out| writeln!(out, "{}", text::visible(summary)))?,
            Err(error) => style::error(error),
        }
        reply.send(saved.map(drop)).ok();
    }
    Ok(Standing::Yes)
}

/// Returns the port, which is any free one for 0.
fn serve(port: u16, sender: Sender<Delivery>) -> io::Result<u16> {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
    let server = oxhttp::Server::new(move |request| {
        let (status, why) = deliver(request, &sender).err().unwrap_or((StatusCode::OK, String::new()));
        let mut response = Response::new(Body::from(why));
        *response.status_mut() = status;
        response
    });
    let server = server.bind((Ipv4Addr::LOCALHOST, port)).with_global_timeout(PATIENCE);
    server.with_max_concurrent_connections(MOST_CONNECTIONS).spawn().map(|_| port)
}

fn deliver(request: &mut Request<Body>, sender: &Sender<Delivery>) -> Result<(), Refusal> {
    let (problem, (reply, saved)) = (admit(request)?, mpsc::channel());
    let saved = sender.send((problem, reply)).ok().and_then(|()| saved.recv().ok());
    saved.and_then(Result::ok).ok_or((StatusCode::INTERNAL_SERVER_ERROR, "the problem was not saved".to_owned()))
}

/// A browser names the page that a request comes from, and lets none send JSON elsewhere without asking first.
fn admit(request: &mut Request<Body>) -> Result<Received, Refusal> {
    let stated = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let is_local = |host| pattern!(r"^(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]+)?$").is_match(host);
    let is_extension = |origin| pattern!(r"^(?:chrome|moz|safari-web)-extension://").is_match(origin);
    if !stated(header::HOST).is_some_and(is_local) || !stated(header::ORIGIN).is_none_or(is_extension) {
        return Err((StatusCode::FORBIDDEN, "ojgrade takes no problems from web pages".to_owned()));
    }
    let is_json = stated(header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/json"));
    if request.method() != Method::POST || !is_json {
        return Err((StatusCode::BAD_REQUEST, "ojgrade takes a POST of application/json".to_owned()));
    }
    let mut body = Vec::new();
    (request.body_mut().take(LARGEST_REQUEST.0 + 1).read_to_end(&mut body))
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    if Size(body.len() as u64) > LARGEST_REQUEST {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("a problem may hold at most {LARGEST_REQUEST}")));
    }
    serde_json::from_slice(&body).map_err(|error| (StatusCode::BAD_REQUEST, format!("this is no problem: {error}")))
}
