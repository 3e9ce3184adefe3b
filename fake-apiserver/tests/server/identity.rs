//! Users and their rights. `dev/transcripts/identity-*` hold the real server's words.

use fake_apiserver::Endpoint;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use super::*;

const READER: &str = "
{apiVersion: v1, kind: ServiceAccount, metadata: {name: op}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
- {apiGroups: [''], resources: [configmaps], resourceNames: [kept], verbs: [get, list]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {kind: Role, name: reader}
subjects: [{kind: Group, name: team}, {kind: ServiceAccount, name: op}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
";
const ACCOUNT: &str = "/api/v1/namespaces/default/serviceaccounts/op";
const IN_TEAM: [(&str, &str); 2] = [("impersonate-user", "bob"), ("impersonate-group", "team")];

fn with_reader() -> Server {
    let server = Server::start();
    server.load(READER).unwrap();
    server
}

fn code(server: &Server, headers: &[(&str, &str)], method: &str, path: &str, body: Value) -> u16 {
    let request = headers.iter().fold(http::Request::builder(), |request, (name, value)| request.header(*name, *value));
    let body = if body.is_null() { String::new() } else { body.to_string() };
    server.request(request.method(method).uri(path).body(body).unwrap()).status().as_u16()
}

#[test]
fn a_user_may_do_what_the_bound_roles_say_and_no_more() {
    let server = with_reader();
    let asks = |headers: &[_], method, rest: &str| {
        code(&server, headers, method, &format!("{CONFIG_MAPS}{rest}"), Value::Null)
    };
    assert_eq!(asks(&IN_TEAM, "GET", "/kept"), 200);
    assert_eq!(asks(&IN_TEAM, "GET", "?fieldSelector=metadata.name%3Dkept"), 200);
    for (method, rest) in
        [("GET", ""), ("GET", "/other"), ("GET", "?fieldSelector=metadata.name!%3Dkept"), ("DELETE", "/kept")]
    {
        assert_eq!(asks(&IN_TEAM, method, rest), 403, "{method} {rest}");
    }
    assert_eq!(asks(&IN_TEAM[..1], "GET", "/kept"), 403);
    assert_eq!(asks(&[], "DELETE", "/kept"), 200, "the next request is the administrator's again");
}

#[test]
fn nobody_grants_what_they_do_not_hold() {
    let server = with_reader();
    let grants = |names: &[&str]| {
        let rule = json!({"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"], "resourceNames": names});
        let role = json!({"metadata": {"generateName": "role-"}, "rules": [rule]});
        code(&server, &IN_TEAM, "POST", "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles", role)
    };
    assert_eq!([grants(&["kept"]), grants(&["kept", "other"]), grants(&[])], [201, 403, 403]);
}

#[test]
fn a_token_works_on_its_own_server_until_it_expires_or_its_account_goes() {
    let issue = |server: &Server| {
        let (_, issued) =
            send(server, "POST", &format!("{ACCOUNT}/token"), json!({"spec": {"expirationSeconds": 600}}));
        format!("Bearer {}", issued["status"]["token"].as_str().unwrap())
    };
    let reads = |server: &Server, token: &str| {
        code(server, &[("authorization", token)], "GET", &format!("{CONFIG_MAPS}/kept"), Value::Null)
    };
    let start = || Server::builder().seed(1).start().inspect(|server| server.load(READER).unwrap()).unwrap();
    let (server, twin) = (start(), start());
    let token = issue(&server);
    assert_eq!([reads(&server, &token), reads(&twin, &token)], [200, 401]);
    assert_eq!(code(&server, &[("authorization", &token), IN_TEAM[0]], "GET", "/api", Value::Null), 403);
    server.advance_clock(700);
    let later = issue(&server);
    assert_eq!([reads(&server, &token), reads(&server, &later)], [401, 200]);
    server.delete(ACCOUNT).unwrap();
    server.load(READER).unwrap();
    assert_eq!(reads(&server, &later), 401);
}

#[test]
fn a_client_certificate_names_its_user_if_the_authority_has_signed_it() {
    let authority = || {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
    };
    let (known, stranger) = (authority(), authority());
    let listener = with_reader().listen_on(Endpoint::port(0).client_authority(known.pem())).unwrap();
    let reads = |signer: &CertifiedIssuer<KeyPair>, group: &str| {
        let (mut params, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
        params.distinguished_name.push(DnType::CommonName, "ann");
        params.distinguished_name.push(DnType::OrganizationName, group);
        let pem = params.signed_by(&key, signer).unwrap().pem() + &key.serialize_pem();
        let client = socket::trusting(&listener).identity(reqwest::Identity::from_pem(pem.as_bytes()).unwrap());
        let response = client.build().unwrap().get(format!("{}{CONFIG_MAPS}/kept", listener.url())).send().unwrap();
        (response.status().as_u16(), response.text().unwrap())
    };
    assert_eq!([reads(&known, "team").0, reads(&stranger, "team").0], [200, 401]);
    assert!(reads(&known, "other").1.contains(r#"User \"ann\" cannot get"#));
}

#[test]
fn services_take_their_addresses_from_the_chosen_range() {
    let server = Server::builder().service_range("10.0.0.0/29").start().unwrap();
    let services = "/api/v1/namespaces/default/services";
    assert_eq!(get(&server, &format!("{services}/kubernetes")).1["spec"]["clusterIPs"], json!(["10.0.0.1"]));
    let create = |_| {
        send(&server, "POST", services, json!({"metadata": {"generateName": "s"}, "spec": {"ports": [{"port": 1}]}}))
    };
    assert_eq!([(); 6].map(create).map(|(code, _)| code), [201, 201, 201, 201, 201, 500]);
    assert!(Server::builder().service_range("fd00::/108").start().is_err());
}

#[test]
fn a_plugin_that_is_off_by_default_can_be_turned_on() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {serviceAccountName: op, containers: [{name: a, image: a}]}}";
    let server = Server::builder().admission_plugin("ServiceAccount", true).start().unwrap();
    assert_eq!(server.apply("me", pod).unwrap_err().code(), Some(403));
    server.load(READER).unwrap();
    assert!(server.apply("me", pod).unwrap()[0]["spec"]["volumes"][0]["projected"].is_object());
    assert!(Server::builder().admission_plugin("NoSuch", true).start().is_err());
}
