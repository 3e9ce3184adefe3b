use std::net::TcpStream;

use base64::Engine;
use fake_apiserver::{Error, Listener};

use super::*;

pub(super) fn install_provider() {
    #[expect(deprecated, reason = "the one TLS back end that we build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client that trusts only the kubeconfig's authority.
pub(super) fn trusting(listener: &Listener) -> reqwest::blocking::ClientBuilder {
    install_provider();
    let kubeconfig = listener.kubeconfig();
    let encoded = kubeconfig.lines().find_map(|line| line.trim().strip_prefix("certificate-authority-data: ")).unwrap();
    let authority =
        reqwest::Certificate::from_pem(&base64::engine::general_purpose::STANDARD.decode(encoded).unwrap()).unwrap();
    reqwest::blocking::Client::builder().no_proxy().tls_certs_only([authority])
}

#[test]
fn only_the_token_gets_in_and_a_silent_client_keeps_nobody_waiting() {
    let listener = Server::start().listen(0).unwrap();
    let _silent = TcpStream::connect(listener.url().strip_prefix("https://").unwrap()).unwrap();
    let client = trusting(&listener).build().unwrap();
    let request = || client.get(format!("{}/api", listener.url()));
    assert_eq!(client.get(format!("{}/version", listener.url())).send().unwrap().status(), 200);
    assert_eq!(request().send().unwrap().status(), 403);
    assert_eq!(request().bearer_auth(&listener.token()[1..]).send().unwrap().status(), 401);
    assert_eq!(request().bearer_auth("0".repeat(listener.token().len())).send().unwrap().status(), 401);
    assert_eq!(request().bearer_auth(listener.token()).send().unwrap().status(), 200);
}

#[test]
fn an_oversized_body_gets_413() {
    let listener = Server::start().listen(0).unwrap();
    let request = trusting(&listener)
        .build()
        .unwrap()
        .post(format!("{}{CONFIG_MAPS}", listener.url()))
        .bearer_auth(listener.token());
    assert_eq!(request.body(vec![b' '; 5 << 20]).send().unwrap().status(), 413);
}

#[test]
fn dropping_a_listener_ends_its_watches_and_frees_its_port() {
    let server = Server::start();
    let listener = server.listen(0).unwrap();
    let request = trusting(&listener).build().unwrap().get(format!("{}{CONFIG_MAPS}?watch=true", listener.url()));
    let watching = request.bearer_auth(listener.token()).send().unwrap();
    let port = watching.url().port().unwrap();
    drop(listener);
    assert!(!watching.bytes().unwrap_err().is_timeout());
    assert!(server.listen(port).is_ok());
}

#[tokio::test]
async fn a_listener_starts_and_stops_inside_async_code() {
    assert!(Server::start().listen(0).unwrap().url().starts_with("https://127.0.0.1:"));
}

#[test]
fn a_kubeconfig_is_private_and_replaces_only_one_of_ours() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("ours"), folder.path().join("theirs"));
    let (first, second) = (Server::start().listen(0).unwrap(), Server::start().listen(0).unwrap());
    first.write_kubeconfig(&ours).unwrap();
    second.write_kubeconfig(&ours).unwrap();
    assert_eq!(std::fs::read_to_string(&ours).unwrap(), second.kubeconfig());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&std::fs::metadata(&ours).unwrap().permissions()) & 0o777,
        0o600
    );

    std::fs::write(&theirs, "kind: Config\n").unwrap();
    assert!(matches!(first.write_kubeconfig(&theirs), Err(Error::ForeignKubeconfig { .. })));
    assert_eq!(std::fs::read_to_string(&theirs).unwrap(), "kind: Config\n");
}
