//! What envtest asks of etcd: to stay alive, and to say that it is healthy. The fake keeps its objects itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use super::flags::{Flags, loopback};
use crate::Error;

const URLS: &str = "listen-client-urls";

pub(super) const HELP: &str = "\
Stands in for envtest's etcd. It stores nothing, and answers only GET /health.

  --listen-client-urls  where to answer, on loopback [default: http://localhost:2379]

Any other flag is taken, and has no effect.
";

pub(super) fn start(flags: &Flags) -> Result<(), Error> {
    let url = flags.list(URLS).first().copied().unwrap_or("http://localhost:2379");
    let uri = url.parse::<http::Uri>().ok().filter(|uri| uri.scheme_str() == Some("http"));
    let address = uri.as_ref().and_then(|uri| uri.host().zip(uri.port_u16()));
    let (host, port) = address.ok_or_else(|| Error::Usage(format!("--{URLS}: {url} is not http://HOST:PORT")))?;
    let listener =
        TcpListener::bind((loopback(URLS, host)?, port)).map_err(Error::io(format!("cannot listen on {url}")))?;
    thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = thread::spawn(move || answer(&stream))));
    Ok(())
}

fn answer(mut stream: &TcpStream) -> io::Result<()> {
    let lines = BufReader::new(stream.take(64 << 10)).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1));
    let (status, body) = match path {
        Some("/health") => ("200 OK", r#"{"health":"true"}"#),
        _ => ("501 Not Implemented", r#"{"error":"not implemented in reapply's etcd, which answers only /health"}"#),
    };
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}
