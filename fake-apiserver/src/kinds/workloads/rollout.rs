//! What rolling updates share: amounts that are a number or a percentage, and fields that became annotations.

use crate::kinds::pod::init_annotations;
use crate::kinds::prelude::*;
use crate::rules::parse_int;

fn percentage(amount: &Value) -> Option<u64> {
    let digits = amount.as_str()?.strip_suffix('%')?;
    (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(u64::MAX))
}

/// Text that is neither a percentage nor a number counts as nothing.
pub(super) fn is_nothing(amount: &Value) -> bool {
    let number = amount.as_i64().or_else(|| amount.as_str()?.parse().ok());
    percentage(amount).map_or(number.unwrap_or_default() == 0, |percent| percent == 0)
}

pub(super) fn refuse(amount: &Check, why: impl Into<String>) {
    amount.invalid_as(go::int_or_string(amount), why);
}

pub(in crate::kinds) fn amount(amount: &Check) {
    match amount.as_str() {
        Some(text) => names::percent(text, amount.release()).into_iter().for_each(|why| refuse(amount, why)),
        None => amount.non_negative(),
    }
}

pub(in crate::kinds) fn at_most_all(amount: &Check) {
    if percentage(amount).is_some_and(|percent| percent > 100) {
        refuse(amount, "must not be greater than 100%");
    }
}

/// The number in an annotation, or Go's words for why it is none.
pub(super) fn annotated_number(object: &Value, key: &str) -> Option<Result<i64, String>> {
    object.annotation(key).map(|text| parse_int("ParseInt", text))
}

pub(super) fn annotate(object: &mut Value, key: &str, number: i64) {
    object.place("metadata.annotations")[key] = number.to_string().into();
}

/// Removes the annotation, and returns its number.
pub(super) fn take_annotation(object: &mut Value, key: &str) -> Option<i64> {
    let number = annotated_number(object, key)?.ok()?;
    init_annotations::remove_annotations(object, &[key]);
    Some(number)
}
