//! Secret.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reapply_model::facts;

use super::config_map::{SIZE_LIMIT, decoded_length, frozen, validate_key};
use crate::codec::json;
use crate::kinds::prelude::*;

pub(in crate::kinds) const SECRET: Kind = Kind {
    default,
    create: &[subdomain_metadata, data, warnings],
    update: &[metadata_update, immutable_fields, frozen, subdomain_metadata, data, warnings],
    selectable: &["type"],
    columns: &[NAME, column("Type", Cell::Text("type")), column("Data", Cell::Count("data")), AGE],
    ..Kind::PLAIN
};

fn default(secret: &mut Value, _: Api) {
    secret.fill_zero("type", "Opaque");
    if secret.has(facts::STRING_DATA) {
        *secret = facts::encoded("Secret", secret).into_owned();
    }
}

fn data(secret: &Check, _: &Write) {
    let data = secret.at("data");
    data.entries().for_each(|(key, entry)| validate_key(key, &entry));
    if data.entries().map(|(_, entry)| decoded_length(entry.str())).sum::<usize>() > SIZE_LIMIT {
        data.too_long(SIZE_LIMIT);
    }
    let missing = |key: &&str| data.get(key).is_none();
    let require = |keys: &[&str]| keys.iter().copied().filter(missing).for_each(|key| data.key(key).required(""));
    let json_at = |key| {
        require(&[key]);
        if let Some(fault) = data.get(key).and_then(json_fault) {
            data.key(key).invalid_as("<secret contents redacted>", fault);
        }
    };
    match secret.text("type") {
        "kubernetes.io/service-account-token" => {
            secret.at("metadata.annotations").key("kubernetes.io/service-account.name").require_as("");
        }
        "kubernetes.io/dockercfg" => json_at(".dockercfg"),
        "kubernetes.io/dockerconfigjson" => json_at(".dockerconfigjson"),
        "kubernetes.io/basic-auth" if ["username", "password"].iter().all(missing) => {
            require(&["username", "password"])
        }
        "kubernetes.io/ssh-auth" => _ = data.key("ssh-privatekey").require(),
        "kubernetes.io/tls" => require(&["tls.crt", "tls.key"]),
        _ => {}
    }
}

fn decode(entry: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(entry.text("")).unwrap_or_default()
}

/// Why the entry is not a JSON object.
fn json_fault(entry: &Value) -> Option<String> {
    let found = match json::parse(&decode(entry)) {
        Err(error) => return Some(error.to_string()),
        Ok(Value::Null | Value::Object(_)) => return None,
        Ok(Value::Bool(_)) => "bool",
        Ok(Value::Number(_)) => "number",
        Ok(Value::String(_)) => "string",
        Ok(Value::Array(_)) => "array",
    };
    Some(format!("json: cannot unmarshal {found} into Go value of type map[string]interface {{}}"))
}

/// The real server loads a TLS key pair. This only looks for its PEM blocks.
fn warnings(secret: &Check, _: &Write) {
    if secret.text("type") != "kubernetes.io/tls" || secret.release().lacks(Feature::TlsSecretWarnings) {
        return;
    }
    let lacks_pem = |key: &str| !String::from_utf8_lossy(&decode(&secret["data"][key])).contains("-----END ");
    if let Some((_, input)) = [("tls.crt", "certificate"), ("tls.key", "key")].iter().find(|(key, _)| lacks_pem(key)) {
        secret.warn_plainly(format!("tls: failed to find any PEM data in {input} input"));
    }
}
