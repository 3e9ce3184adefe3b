//! Looking at the errors of a check before they are reported, to sort them or to decide what else to check.

use crate::rules::{Check, FieldError, Findings};

/// Runs `check` on the same value and path, and returns its errors unreported. Its warnings are passed on.
pub(super) fn errors_of(value: &Check, check: impl FnOnce(&Check)) -> Vec<FieldError> {
    let findings = Findings::new(value.release());
    check(&findings.on(value).rooted(&value.path()));
    let (errors, warnings) = findings.finish();
    warnings.into_iter().for_each(|warning| value.warn_plainly(warning));
    errors
}

pub(super) fn report(value: &Check, errors: Vec<FieldError>) {
    errors.into_iter().for_each(|error| value.rooted(&error.field).report(error.reason, error.value, error.detail));
}
