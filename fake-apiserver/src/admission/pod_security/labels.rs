//! The labels `pod-security.kubernetes.io/*` of a namespace.

use reapply_model::value::Value;

use crate::rules::{CauseType, FieldError};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Level {
    #[default]
    Privileged,
    Baseline,
    Restricted,
}

/// A level as one version of Kubernetes defined it.
#[derive(Clone, Copy, Default, derive_more::Display)]
#[display("{level}:{}", version.map_or("latest".to_owned(), |minor| format!("v1.{minor}")))]
pub(super) struct Standard {
    pub(super) level: Level,
    /// The `N` of `v1.N`, unless it is `latest`.
    pub(super) version: Option<u64>,
}

/// The mode `audit` shows only in an audit log, so its labels are checked and no more.
pub(super) struct Policy {
    pub(super) enforce: Standard,
    pub(super) warn: Standard,
    pub(super) errors: Vec<FieldError>,
}

impl Policy {
    pub(super) fn of(namespace: &Value) -> Self {
        let mut errors = Vec::new();
        let mut mode = |name: &str| {
            let levels = "must be one of privileged, baseline, restricted";
            let level = read(namespace, name, |text| text.parse().ok(), levels, &mut errors);
            (level, read(namespace, &format!("{name}-version"), version, "must be \"latest\" or \"v1.x\"", &mut errors))
        };
        let [(level, version), _, (warn_level, warn_version)] = ["enforce", "audit", "warn"].map(&mut mode);
        // A level that cannot be read is enforced as the strictest, and warns of nothing.
        let enforce = Standard {
            level: level.map_or(Level::Privileged, |level| level.unwrap_or(Level::Restricted)),
            version: version.flatten().flatten(),
        };
        let warn = match warn_level {
            Some(level) => Standard { level: level.unwrap_or_default(), version: warn_version.flatten().flatten() },
            None => Standard {
                level: level.flatten().unwrap_or_default(),
                version: warn_version.or(version).flatten().flatten(),
            },
        };
        Self { enforce, warn, errors }
    }
}

/// `None` if there is no such label, and `Some(None)` if it is bad.
fn read<T>(
    namespace: &Value,
    name: &str,
    parse: fn(&str) -> Option<T>,
    rule: &str,
    errors: &mut Vec<FieldError>,
) -> Option<Option<T>> {
    let label = format!("pod-security.kubernetes.io/{name}");
    let text = namespace["metadata"]["labels"][&label].as_str()?;
    let parsed = parse(text);
    if parsed.is_none() {
        errors.push(FieldError::new(CauseType::Invalid, format!("metadata.labels[{label}]"), text, rule));
    }
    Some(parsed)
}

fn version(text: &str) -> Option<Option<u64>> {
    let minor = || text.strip_prefix("v1.")?.parse::<u64>().ok().filter(|minor| text == format!("v1.{minor}"));
    if text == "latest" { Some(None) } else { minor().map(Some) }
}
