//! The kinds of finding. All that differs between them is in the table here.

/// The gravest first: what goes wrong in silence is worse than a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{}", KINDS[*self as usize].1)]
pub(crate) enum FindingKind {
    Destroyed,
    CrdBreaks,
    Lost,
    LeftBehind,
    WrongValue,
    Refused,
    Invalid,
    ScaledDown,
    NeverSettles,
    UnstableRender,
    Unchecked,
    StaleDefault,
    Orphan,
    ServerWarning,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Severity {
    /// It does not change the exit status.
    Note,
    Warning,
    Error,
}

/// In the order of the enum: each kind with its name, its usual severity, and what a scenario wishes for in its place.
#[rustfmt::skip]
const KINDS: [(FindingKind, &str, Severity, &str); 14] = [
    (FindingKind::Destroyed, "destroyed", Severity::Error, "After the upgrade, {place} is there."),
    (FindingKind::CrdBreaks, "crd-breaks", Severity::Error, "After the upgrade, {place} is there."),
    (FindingKind::Lost, "lost", Severity::Error, "After the upgrade, {place} is there."),
    (FindingKind::LeftBehind, "left-behind", Severity::Error, "The upgrade drops {place}, so it goes."),
    (FindingKind::WrongValue, "wrong-value", Severity::Error, "After the upgrade, {place} is as on a fresh install."),
    (FindingKind::Refused, "refused", Severity::Error, "The upgrade of {object} succeeds."),
    (FindingKind::Invalid, "invalid", Severity::Error, "The server takes {object}."),
    (FindingKind::ScaledDown, "scaled-down", Severity::Warning, "The upgrade leaves {place} as it was."),
    (FindingKind::NeverSettles, "never-settles", Severity::Warning,
     "Applying the same manifests again leaves {object} unchanged, and says so."),
    (FindingKind::UnstableRender, "unstable-render", Severity::Warning, "Each render gives the same {place}."),
    (FindingKind::Unchecked, "unchecked", Severity::Warning, "The server knows the kind of {object}."),
    (FindingKind::StaleDefault, "stale-default", Severity::Note, "After the upgrade, {place} is as on a fresh install."),
    (FindingKind::Orphan, "orphan", Severity::Note, "The upgrade drops {place}, so it goes."),
    (FindingKind::ServerWarning, "server-warning", Severity::Note, "The server takes {object} with no warning."),
];

impl FindingKind {
    pub fn named(name: &str) -> Option<Self> {
        KINDS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// That of most findings of this kind. Each has its own.
    pub fn severity(self) -> Severity {
        KINDS[self as usize].2
    }

    pub fn is_note(self) -> bool {
        self.severity() == Severity::Note
    }

    /// The description of a scenario. `place` is a field of `object`, or that itself.
    pub(super) fn wish(self, object: &str, place: &str) -> String {
        KINDS[self as usize].3.replace("{object}", object).replace("{place}", place)
    }
}

#[test]
fn the_table_is_in_the_order_of_the_enum() {
    assert!(KINDS.iter().enumerate().all(|(index, row)| row.0 as usize == index));
}
