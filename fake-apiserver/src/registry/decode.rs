//! From a request's bytes to an object, with the real server's refusals.

use reapply_model::value::{Map, Value};

use super::{FieldValidation, Registry, Served};
use crate::codec::{Decoded, json, protobuf, typed, yaml};
use crate::rules::{Edit, Status, quote};
use crate::schema::group_version;

const NO_KIND: &str = "Object 'Kind' is missing";

/// How a body is encoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Yaml,
    Protobuf,
}

/// Why bytes are not an object of the wanted kind.
pub(super) enum Undecodable {
    /// Not even the kind could be read.
    Unrecognized(String),
    /// It is another version of the wanted kind.
    OtherVersion(String),
    Unusable {
        api_version: String,
        kind: String,
        cause: String,
    },
}

impl Undecodable {
    pub(super) fn cause(&self) -> String {
        match self {
            Self::Unrecognized(cause) | Self::Unusable { cause, .. } => cause.clone(),
            Self::OtherVersion(api_version) => format!("unexpected API version {api_version}"),
        }
    }
}

impl Registry {
    /// The body of a `POST` or `PUT`, after the typed round trip and before defaults.
    pub(crate) fn decode(
        &self,
        served: &Served,
        format: Format,
        body: &[u8],
        validation: FieldValidation,
    ) -> Result<Decoded, Status> {
        let wanted = &served.resource.kind;
        let unusable = |api_version: &str, kind: &str, cause: &str| {
            let version = quote(group_version(api_version).1);
            Status::bad_request(format!("{kind} in version {version} cannot be handled as a {wanted}: {cause}"))
        };
        let mut repeated = Vec::new();
        let decoded = match format {
            Format::Json => self.decode_json(served, body),
            Format::Protobuf => self.decode_protobuf(served, body),
            Format::Yaml => {
                yaml::parse(body).map_err(|error| Undecodable::Unrecognized(error.to_string())).and_then(|parsed| {
                    repeated = parsed.strict;
                    self.decode_json(served, json::to_string(&parsed.value).as_bytes())
                })
            }
        };
        let decoded = decoded.and_then(|decoded| match decoded.value.text("apiVersion") {
            other if other != served.api_version => Err(Undecodable::OtherVersion(other.to_owned())),
            _ => Ok(decoded),
        });
        let Decoded { value, strict, unwritten } = decoded.map_err(|fault| match fault {
            // Only the lenient decoder has assumed the URL's kind by the time that it misses the body's.
            Undecodable::Unrecognized(cause) if validation == FieldValidation::Ignore && cause.starts_with(NO_KIND) => {
                unusable(&served.api_version, wanted, &cause)
            }
            Undecodable::Unrecognized(cause) => Status::bad_request(format!(
                "the object provided is unrecognized (must be of type {wanted}): {cause} ({})",
                summary(body)
            )),
            Undecodable::OtherVersion(found) => Status::bad_request(format!(
                "the API version in the data ({found}) does not match the expected API version ({})",
                served.api_version
            )),
            Undecodable::Unusable { api_version, kind, cause } => unusable(&api_version, &kind, &cause),
        })?;
        if validation == FieldValidation::Strict && !repeated.is_empty() {
            repeated = vec![yaml_errors(&repeated)];
        }
        self.report_strict_errors(validation, repeated.into_iter().chain(strict).collect())
            .map_err(|cause| unusable(&served.api_version, value.text("kind"), &cause))?;
        Ok(Decoded { value, unwritten, ..Decoded::default() })
    }

    /// The body of a server-side apply.
    pub(crate) fn decode_applied(&self, body: &[u8]) -> Result<Decoded, Status> {
        let refuse = |cause: String| Status::bad_request(format!("error decoding YAML: {cause}"));
        let mut parsed =
            yaml::parse(body).map_err(|error| refuse(format!("error converting YAML to JSON: {error}")))?;
        if let Some(cause) = not_a_map(&parsed.value) {
            return Err(refuse(format!("error unmarshaling JSON: while decoding JSON: {cause}")));
        }
        if parsed.value.is_null() {
            parsed.value = Value::Object(Map::new());
        }
        Ok(parsed)
    }

    /// Warns about unknown and repeated fields, or refuses them.
    pub(super) fn report_strict_errors(
        &self,
        validation: FieldValidation,
        complaints: Vec<String>,
    ) -> Result<(), String> {
        match validation {
            FieldValidation::Strict if !complaints.is_empty() => {
                return Err(format!("strict decoding error: {}", complaints.join(", ")));
            }
            FieldValidation::Warn => self.warnings.borrow_mut().extend(complaints),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn decode_json(&self, served: &Served, body: &[u8]) -> Result<Decoded, Undecodable> {
        let (api_version, kind) = json::type_meta(body).map_err(Undecodable::Unrecognized)?;
        if let Some(custom) = served.custom() {
            let unusable =
                |cause: String| Undecodable::Unusable { api_version: api_version.clone(), kind: kind.clone(), cause };
            let text = || String::from_utf8_lossy(body);
            if kind.is_empty() {
                return Err(Undecodable::Unrecognized(format!("{NO_KIND} in '{}'", text())));
            }

            let mut parsed = json::parse_strict(body).map_err(|error| unusable(error.to_string()))?;
            let pruned = custom.decode(parsed.value).map_err(unusable)?;
            parsed.strict.extend(pruned.strict);
            return Ok(Decoded { value: pruned.value, strict: parsed.strict, ..Decoded::default() });
        }
        self.decode_typed(served, &api_version, &kind, || {
            typed::from_json(&served.ty, body).map_err(|error| error.to_string())
        })
    }

    fn decode_protobuf(&self, served: &Served, body: &[u8]) -> Result<Decoded, Undecodable> {
        let envelope = protobuf::unwrap(body).map_err(|error| Undecodable::Unrecognized(error.to_string()))?;
        self.decode_typed(served, &envelope.api_version, &envelope.kind, || {
            let value = protobuf::decode(&served.ty, envelope.raw).map_err(|error| error.to_string())?;
            Ok(Decoded::from(value))
        })
    }

    /// A built-in object may leave out its version and kind, but not name others.
    fn decode_typed(
        &self,
        served: &Served,
        api_version: &str,
        kind: &str,
        decode: impl FnOnce() -> Result<Decoded, String>,
    ) -> Result<Decoded, Undecodable> {
        if api_version.matches('/').count() > 1 {
            return Err(Undecodable::Unrecognized(format!("unexpected GroupVersion string: {api_version}")));
        }
        let wanted = &served.resource;
        let api_version = if api_version.is_empty() { &served.api_version } else { api_version };
        let kind = if kind.is_empty() { &wanted.kind } else { kind };
        let unusable =
            |cause| Undecodable::Unusable { api_version: api_version.to_owned(), kind: kind.to_owned(), cause };
        if api_version == served.api_version && kind == wanted.kind {
            let mut decoded = decode().map_err(unusable)?;
            decoded.value.set("apiVersion", api_version).set("kind", kind);
            return Ok(decoded);
        }
        Err(if self.settings.profile.type_of(api_version, kind).is_none() {
            let (kind, api_version) = (quote(kind), quote(api_version));
            unusable(format!(
                "no kind {kind} is registered for version {api_version} in scheme \"pkg/api/legacyscheme/scheme.go:30\""
            ))
        } else if kind == wanted.kind {
            Undecodable::OtherVersion(api_version.to_owned())
        } else {
            let (version, package) = (group_version(api_version).1, go_package(&wanted.group));
            unusable(format!("converting ({version}.{kind}) to ({package}.{}): unknown conversion", wanted.kind))
        })
    }
}

/// The Go package of a group's internal types, which some messages print.
pub(crate) fn go_package(group: &str) -> &str {
    group.split('.').next().filter(|name| !name.is_empty()).unwrap_or("core")
}

/// How the YAML decoder reports repeated keys.
pub(super) fn yaml_errors(repeated: &[String]) -> String {
    format!("yaml: unmarshal errors:\n  {}", repeated.join("\n  "))
}

/// Go's complaint about a value that should be an object.
pub(super) fn not_a_map(value: &Value) -> Option<String> {
    (!value.is_object() && !value.is_null()).then(|| {
        format!("json: cannot unmarshal {} into Go value of type map[string]interface {{}}", json::noun(value))
    })
}

/// The start of a body, as text if it looks like JSON and else in hexadecimal.
fn summary(body: &[u8]) -> String {
    let start = &body[..body.len().min(30)];
    let shown = match start.first() {
        None => return "<empty>".to_owned(),
        Some(b'{') => String::from_utf8_lossy(start).into_owned(),
        Some(_) => data_encoding::HEXLOWER.encode(start),
    };
    if body.len() > start.len() { shown + " ..." } else { shown }
}
