//! Each key of the kubeconfig of `--server` is honoured, or refused by name.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use reapply_model::codec::yaml;
use serde_json::{Value, json};

use crate::sandbox::{PASSES, Ran, Sandbox};

/// Runs a scenario with the kubeconfig `k`, copied to another folder, with these keys of its cluster and its user.
fn run_with(sandbox: &Sandbox, cluster: &Value, user: &Value, tool: &str) -> Ran {
    let mut config = read(sandbox, "k");
    for (list, key, changes) in [("clusters", "cluster", cluster), ("users", "user", user)] {
        config[list][0][key].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    }
    sandbox.write("kube/config", config.to_string()).write("case.yaml", PASSES);
    sandbox.reapply(&format!("run case.yaml --tool {tool} --server kube/config"))
}

fn read(sandbox: &Sandbox, name: &str) -> Value {
    (&yaml::documents(&sandbox.read(name)).unwrap()[0].to_value()).into()
}

/// The head of the first request that comes to a port, whose URL goes into the cluster's `key`.
fn first_request(key: &str, user: &Value) -> Vec<String> {
    let (sandbox, _server, _listener) = Sandbox::with_server();
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let cluster = json!({key: format!("http://{}", port.local_addr().unwrap())});
    let head = std::thread::spawn(move || {
        let lines = BufReader::new(port.accept().unwrap().0).lines().map(Result::unwrap);
        lines.take_while(|line| !line.is_empty()).collect()
    });
    run_with(&sandbox, &cluster, user, "client-side").exits(2);
    head.join().unwrap()
}

#[test]
fn nulls_empty_strings_wrapped_base64_and_relative_files_are_ordinary() {
    let (sandbox, _server, _listener) = Sandbox::with_server();
    let config = read(&sandbox, "k");
    let (one, other) = config["clusters"][0]["cluster"]["certificate-authority-data"].as_str().unwrap().split_at(64);
    let cluster = json!({"certificate-authority-data": format!("{one}\n{other}\n"), "proxy-url": "", "extensions": []});
    sandbox.write("kube/token", format!("{}\n", config["users"][0]["user"]["token"].as_str().unwrap()));
    for token in ["", "stale"] {
        let user =
            json!({"token": token, "tokenFile": "token", "exec": null, "as": "", "as-groups": [], "client-key": ""});
        run_with(&sandbox, &cluster, &user, "client-side").exits(0);
    }
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name_before_any_request() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    server.clear_requests();
    for (cluster, user, cause) in [
        (json!({}), json!({"exec": {"command": "login"}}), "`exec` is not supported"),
        (json!({}), json!({"auth-provider": {"name": "oidc"}}), "`auth-provider` is not supported"),
        (json!({}), json!({"As": "nobody"}), "unknown key `As`"),
        (json!({}), json!({"as-groups": ["viewers"]}), "need `as`"),
        (json!({}), json!({"username": "me"}), "a `token` or a `username`"),
        (json!({}), json!({"client-certificate-data": "YQ=="}), "needs a `client-key`"),
        (json!({"proxy-url": "socks5://127.0.0.1:1"}), json!({}), "`proxy-url` must be"),
        (json!({"insecure-skip-tls-verify": true}), json!({}), "`insecure-skip-tls-verify` does not go"),
        (json!({"certificate-authority": "ca.pem"}), json!({}), "not both"),
        (json!({"tls-server-name": "other.example"}), json!({}), "not valid for name"),
    ] {
        run_with(&sandbox, &cluster, &user, "client-side").exits(2).says("kube/config").says(cause);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn requests_go_through_the_proxy() {
    assert!(first_request("proxy-url", &json!({}))[0].starts_with("CONNECT 127.0.0.1:"));
}

#[test]
fn requests_impersonate_and_carry_no_token_in_the_clear() {
    let user = json!({"as": "nobody", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"x/y": ["z"]}});
    let mut head = first_request("server", &user);
    head.retain(|line| line.starts_with("impersonate-") || line.starts_with("authorization"));
    head.sort();
    let wanted = ["extra-x%2fy: z", "group: a", "group: b", "uid: 7", "user: nobody"];
    assert_eq!(head, wanted.map(|header| format!("impersonate-{header}")));
}

#[test]
fn a_tool_is_handed_the_same_keys() {
    let (sandbox, _server, _listener) = Sandbox::with_server();
    let cluster = json!({"tls-server-name": "localhost", "disable-compression": true});
    let user = json!({"as": "admin", "as-groups": ["system:masters"]});
    run_with(sandbox.tool("cp \"$KUBECONFIG\" \"$OUT/handed\"", ""), &cluster, &user, "tool.yaml");
    let (given, handed) = (read(&sandbox, "kube/config"), read(&sandbox, "handed"));
    assert_eq!(handed["clusters"][0]["cluster"], given["clusters"][0]["cluster"]);
    assert_eq!(handed["users"][0]["user"], given["users"][0]["user"]);
}
