use std::time::Duration;

use super::watch::{events, watch};
use super::*;

#[test]
fn sixty_four_writers_lose_no_update_and_watchers_see_each_once_in_order() {
    const WRITERS: u64 = 64;
    const EACH: u64 = 8;
    let (server, path) = (Server::start(), format!("{CONFIG_MAPS}/counter"));
    let (_, created) = send(&server, "POST", CONFIG_MAPS, json!({"metadata": {"name": "counter"}, "data": {"n": "0"}}));
    let count = |object: &Value| object["data"]["n"].as_str().unwrap().parse::<u64>().unwrap();

    std::thread::scope(|scope| {
        for _ in 0..3 {
            let mut body = watch(&server, CONFIG_MAPS, &format!("resourceVersion={}", revision(&created)));
            let first = revision(&created);
            scope.spawn(move || {
                let mut seen = 0;
                while seen < WRITERS * EACH {
                    for event in events(&body.next_chunk(Duration::from_secs(120)).unwrap()) {
                        seen += 1;
                        assert_eq!((count(&event["object"]), revision(&event["object"])), (seen, first + seen));
                    }
                }
            });
        }
        for _ in 0..WRITERS {
            scope.spawn(|| {
                let mut written = 0;
                while written < EACH {
                    let (_, mut live) = get(&server, &path);
                    live["data"]["n"] = (count(&live) + 1).to_string().into();
                    match send(&server, "PUT", &path, live) {
                        (200, _) => written += 1,
                        (code, refusal) => assert_eq!(code, 409, "{refusal}"),
                    }
                }
            });
        }
    });
    assert_eq!(count(&get(&server, &path).1), WRITERS * EACH);
}
