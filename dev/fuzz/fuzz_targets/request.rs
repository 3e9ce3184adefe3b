//! Whole requests to a server that holds a few objects: routes, queries, selectors, every patch type, definitions.
//!
//! An input is `METHOD URL MEDIA-SUBTYPE`, a line break, and the body. A line `====` begins a further request.
#![no_main]

use std::sync::LazyLock;

use fake_apiserver::Server;

static SCENE: LazyLock<Server> = LazyLock::new(|| {
    let server = Server::start();
    server.apply("scene", include_str!("../scene.yaml")).expect("the scene is valid");
    server
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let server = SCENE.fork();
    for request in input.split("\n====\n") {
        let (line, body) = request.split_once('\n').unwrap_or((request, ""));
        let [method, url, subtype] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { return };
        let head = http::Request::builder().method(method).uri(url);
        let head =
            head.header(if method == "GET" { "accept" } else { "content-type" }, format!("application/{subtype}"));
        let Ok(request) = head.body(body.to_owned()) else { return };
        server.request(request);
    }
});
