//! `ojgrade listen`.

mod received;

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};

use self::received::Received;
use crate::analyse::Standing;
use crate::desk::loopback::{self, Loopback, is_local, stated};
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
    Loopback { port, most_connections: MOST_CONNECTIONS, patience: Some(PATIENCE) }.serve(move |request| {
        let (status, why) = deliver(request, &sender).err().unwrap_or((StatusCode::OK, String::new()));
        let mut response = Response::new(Body::from(why));
        *response.status_mut() = status;
        response
    })
}

fn deliver(request: &mut Request<Body>, sender: &Sender<Delivery>) -> Result<(), Refusal> {
    let (problem, (reply, saved)) = (admit(request)?, mpsc::channel());
    let saved = sender.send((problem, reply)).ok().and_then(|()| saved.recv().ok());
    saved.and_then(Result::ok).ok_or((StatusCode::INTERNAL_SERVER_ERROR, "the problem was not saved".to_owned()))
}

/// A browser names the page that a request comes from, and lets none send JSON elsewhere without asking first.
fn admit(request: &mut Request<Body>) -> Result<Received, Refusal> {
    let is_extension = |origin| pattern!(r"^(?:chrome|moz|safari-web)-extension://").is_match(origin);
    if !stated(request, header::HOST).is_some_and(is_local) || !stated(request, header::ORIGIN).is_none_or(is_extension)
    {
        return Err((StatusCode::FORBIDDEN, "ojgrade takes no problems from web pages".to_owned()));
    }
    let is_json = stated(request, header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/json"));
    if request.method() != Method::POST || !is_json {
        return Err((StatusCode::BAD_REQUEST, "ojgrade takes a POST of application/json".to_owned()));
    }
    let body = loopback::body(request, LARGEST_REQUEST)?;
    serde_json::from_slice(&body).map_err(|error| (StatusCode::BAD_REQUEST, format!("this is no problem: {error}")))
}
