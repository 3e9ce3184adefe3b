//! The fake server, set up by kube-apiserver's flags.

use std::path::Path;

use fake_apiserver::{Builder, Endpoint, Listener, Server};
use reapply_model::schema::Profile;

use super::flags::{Flags, loopback};
use crate::Error;
use crate::output::note;

/// envtest sends `--insecure-port` only to a program whose help has it.
const OBEYED: [(&str, &str); 13] = [
    ("anonymous-auth", "whether a request with no credentials is served [default: true]"),
    ("authorization-mode", "RBAC or AlwaysAllow [default: AlwaysAllow]"),
    ("bind-address", "an address on loopback [default: 127.0.0.1]"),
    ("cert-dir", "the folder of apiserver.crt and apiserver.key"),
    ("client-ca-file", "the authorities of client certificates"),
    ("disable-admission-plugins", "plugins to turn off"),
    ("enable-admission-plugins", "plugins to turn on"),
    ("secure-port", "the port [default: 6443]"),
    ("service-account-issuer", "the issuer and the audience of tokens"),
    ("service-cluster-ip-range", "the IPv4 network of Services [default: 10.0.0.0/24]"),
    ("tls-cert-file", "the certificate to serve, in place of the one in --cert-dir"),
    ("tls-private-key-file", "its key"),
    ("token-auth-file", "lines of token,user,uid,\"group,group\""),
];

/// What envtest always sends, and the fake has no need of.
const NEEDLESS: [&str; 5] = [
    "advertise-address",
    "allow-privileged",
    "etcd-servers",
    "service-account-key-file",
    "service-account-signing-key-file",
];

pub(super) fn help() -> String {
    let flags: String = OBEYED.iter().map(|(flag, meaning)| format!("  --{flag:<27}{meaning}\n")).collect();
    format!("Stands in for envtest's kube-apiserver.\n\n{flags}\nAny other flag is taken, and has no effect.\n")
}

pub(super) fn start(flags: &Flags, profile: &'static Profile) -> Result<Listener, Error> {
    for flag in flags.keys().filter(|flag| !NEEDLESS.contains(flag) && OBEYED.iter().all(|(obeyed, _)| obeyed != flag))
    {
        note(&format!("warning: --{flag} has no effect on the fake"));
    }
    let listener = builder(flags).kubernetes(profile.release().to_string()).start()?.listen_on(endpoint(flags)?)?;
    note(&format!("Kubernetes {} is at {}", profile.release(), listener.url()));
    Ok(listener)
}

fn builder(flags: &Flags) -> Builder {
    let modes = flags.list("authorization-mode");
    let mut builder = Server::builder().webhooks(true).rbac(!modes.is_empty() && !modes.contains(&"AlwaysAllow"));
    let ranges = flags.list("service-cluster-ip-range");
    if ranges.len() > 1 {
        note("warning: the fake gives Services one family of addresses, IPv4");
    }
    let range = ranges.iter().find(|range| !range.contains(':')).or(ranges.first());
    builder = builder.service_range(*range.unwrap_or(&"10.0.0.0/24"));
    if let Some(issuer) = flags.list("service-account-issuer").first() {
        builder = builder.token_issuer(*issuer);
    }
    // The real server has this one on, unless it is told otherwise.
    let enabled = ["ServiceAccount"].into_iter().chain(flags.list("enable-admission-plugins")).map(|name| (name, true));
    let disabled = flags.list("disable-admission-plugins").into_iter().map(|name| (name, false));
    for (name, on) in enabled.chain(disabled) {
        if Builder::admission_plugins().any(|known| known == name) {
            builder = builder.admission_plugin(name, on);
        } else if on {
            note(&format!("warning: the fake has no admission plugin {name}"));
        }
    }
    builder
}

fn endpoint(flags: &Flags) -> Result<Endpoint, Error> {
    let read =
        |path: &Path| std::fs::read_to_string(path).map_err(Error::io(format!("cannot read {}", path.display())));
    let port = flags.get("secure-port").unwrap_or("6443");
    let port = port.parse().map_err(|_| Error::Usage(format!("--secure-port: {port} is not a port")))?;
    let ip = loopback("bind-address", flags.get("bind-address").unwrap_or("127.0.0.1"))?;
    let is_false = |flag| flags.get(flag).is_some_and(|value| ["0", "f", "false"].contains(&&*value.to_lowercase()));
    let mut endpoint = Endpoint::at(std::net::SocketAddr::new(ip, port)).anonymous(!is_false("anonymous-auth"));

    let named = flags.get("tls-cert-file").zip(flags.get("tls-private-key-file"));
    let in_folder = flags
        .get("cert-dir")
        .map(|folder| ["crt", "key"].map(|end| Path::new(folder).join("apiserver").with_extension(end)));
    let files = named.map(|(chain, key)| [chain.into(), key.into()]).or(in_folder.filter(|[chain, _]| chain.exists()));
    if let Some([chain, key]) = files {
        endpoint = endpoint.certificate(read(&chain)?, read(&key)?);
    }
    if let Some(path) = flags.get("client-ca-file") {
        endpoint = endpoint.client_authority(read(path.as_ref())?);
    }
    let Some(path) = flags.get("token-auth-file") else { return Ok(endpoint) };
    for (number, line) in (1..).zip(read(path.as_ref())?.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fields: Vec<&str> = line.split(',').map(|field| field.trim().trim_matches('"')).collect();
        let [token, name, uid, groups @ ..] = &fields[..] else {
            return Err(Error::Usage(format!("{path}:{number}: a line needs a token, a user and a uid")));
        };
        let groups: Vec<&str> = groups.iter().copied().filter(|group| !group.is_empty()).collect();
        endpoint = endpoint.token(*token, name, uid, &groups);
    }
    Ok(endpoint)
}
