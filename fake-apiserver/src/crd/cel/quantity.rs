//! The functions of quantities.

use std::rc::Rc;

use super::value::{Outcome, Val, fail};
use crate::codec::Quantity;

/// A quantity, with what the real server remembers of its spelling.
pub(super) struct Amount {
    pub(super) exact: Quantity,
    /// Whether it is held as a count of whole units. Only then is it an integer: `1.0`, `1000m` and `1.5Gi` are not.
    counts_units: bool,
}

impl Amount {
    fn parse(text: &str) -> Result<Self, String> {
        let exact = Quantity::parse(text).map_err(|why| why.to_string())?;
        let (number, suffix) = split(text);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.trim_start_matches(['+', '-', '0']).len().max(1) + fraction.len();
        let counts_units = match ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|binary| *binary == suffix) {
            Some(power) => fraction.is_empty() && digits + 3 * power <= 11,
            None => digits <= 18 && exponent(suffix) >= fraction.len() as i64,
        };
        Ok(Self { exact, counts_units })
    }

    fn integer(&self) -> Option<i64> {
        Some(self.exact.value()).filter(|units| self.counts_units && Quantity::from(*units) == self.exact)
    }

    fn approximate(&self) -> f64 {
        let text = self.exact.to_string();
        let (number, suffix) = split(&text);
        if suffix.ends_with('i') {
            return self.exact.value() as f64;
        }
        format!("{number}e{}", exponent(suffix)).parse().unwrap_or(f64::NAN)
    }

    fn plus(&self, other: &Self, negated: bool) -> Self {
        let is_whole = |one: &Self, another: &Self| one.counts_units || (one.exact.is_zero() && another.counts_units);
        let added = if negated { -other.exact.clone() } else { other.exact.clone() };
        Self { exact: self.exact.clone() + added, counts_units: is_whole(self, other) && is_whole(other, self) }
    }
}

/// The number, and the suffix.
fn split(text: &str) -> (&str, &str) {
    text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()))
}

/// The power of ten that a decimal suffix stands for.
fn exponent(suffix: &str) -> i64 {
    match ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix) {
        Some(position) => 3 * position as i64 - 9,
        None => suffix.trim_start_matches(['e', 'E']).parse().unwrap_or_default(),
    }
}

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    let wrap = |amount| Val::Quantity(Rc::new(amount));
    Some(Ok(match (name, args) {
        ("isQuantity", [Val::Text(text)]) => Val::Bool(Quantity::parse(text).is_ok()),
        ("quantity", [Val::Text(text)]) => return Some(Amount::parse(text).map(wrap).or_else(fail)),
        ("isInteger", [Val::Quantity(one)]) => Val::Bool(one.integer().is_some()),
        ("asInteger", [Val::Quantity(one)]) => {
            return Some(one.integer().map(Val::Int).map_or_else(|| fail("cannot convert value to integer"), Ok));
        }
        ("asApproximateFloat", [Val::Quantity(one)]) => Val::Double(one.approximate()),
        ("sign", [Val::Quantity(one)]) => Val::Int(one.exact.cmp(&Quantity::default()) as i64),
        ("compareTo", [Val::Quantity(one), Val::Quantity(other)]) => Val::Int(one.exact.cmp(&other.exact) as i64),
        ("isLessThan", [Val::Quantity(one), Val::Quantity(other)]) => Val::Bool(one.exact < other.exact),
        ("isGreaterThan", [Val::Quantity(one), Val::Quantity(other)]) => Val::Bool(one.exact > other.exact),
        ("add" | "sub", [Val::Quantity(one), Val::Quantity(other)]) => wrap(one.plus(other, name == "sub")),
        ("add" | "sub", [Val::Quantity(one), Val::Int(other)]) => {
            wrap(one.plus(&Amount { exact: (*other).into(), counts_units: true }, name == "sub"))
        }
        _ => return None,
    }))
}
