//! `resource.Quantity`.

mod decimal;
mod spelling;

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg};

use self::decimal::Decimal;
use self::spelling::{Notation, Written};
use super::json;
use crate::value::Value;

/// An amount such as `500m` or `1.5Gi`. It compares by value, and prints as the real server writes it back.
#[derive(Debug, Clone, Default)]
pub struct Quantity {
    amount: Decimal,
    notation: Notation,
    /// The original text, where the real server echoes it.
    kept: Option<Box<str>>,
}

/// Why a text is no quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuantityError {
    /// It has a character that no quantity has there.
    #[error("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'")]
    Format,
    /// It has no digits.
    #[error("unable to parse numeric part of quantity")]
    Number,
    /// Its suffix is unknown.
    #[error("unable to parse quantity's suffix")]
    Suffix,
}

impl Quantity {
    /// Reads a quantity. Like the real server it rounds up to `1n`, and caps binary amounts at 2^63 - 1.
    pub fn parse(text: &str) -> Result<Self, QuantityError> {
        Written::parse(text).map(|written| written.quantity())
    }

    /// The quantity in a string or a number. Anything else is zero.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::parse(text.trim()).unwrap_or_default(),
            Value::Number(_) => Self::parse(&json::to_string(value)).unwrap_or_default(),
            _ => Self::default(),
        }
    }

    /// What the real server writes back for `text`, or `None` where it is known at once to be `text` itself.
    pub(super) fn respell(text: &str) -> Result<Option<String>, QuantityError> {
        let trimmed = text.trim();
        let written = Written::parse(trimmed)?;
        Ok((trimmed.len() < text.len() || !written.is_canonical()).then(|| written.quantity().to_string()))
    }

    /// Whether it is below zero.
    pub fn is_negative(&self) -> bool {
        self.amount.negative
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> bool {
        self.amount.is_zero()
    }

    /// In whole units, rounded away from zero. It saturates.
    pub fn value(&self) -> i64 {
        self.in_units(0)
    }

    /// In thousandths, rounded away from zero. It saturates.
    pub fn milli(&self) -> i64 {
        self.in_units(-3)
    }

    /// Rounded away from zero to a whole number of thousandths.
    pub fn round_up_to_milli(&self) -> Self {
        let amount = self.amount.rounded_up(-3);
        if amount == self.amount { self.clone() } else { Self { amount, notation: self.notation, kept: None } }
    }

    fn in_units(&self, unit: i64) -> i64 {
        let exact = self.amount.rounded_up(unit).in_units(unit).and_then(|units| i64::try_from(units).ok());
        exact.unwrap_or(if self.is_negative() { i64::MIN } else { i64::MAX })
    }
}

impl From<i64> for Quantity {
    fn from(integer: i64) -> Self {
        Self { amount: Decimal::of(integer), ..Self::default() }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kept {
            Some(text) => f.write_str(text),
            None => spelling::write_canonical(&self.amount, self.notation, f),
        }
    }
}

/// The sum is written in the notation of the first addend that is not zero.
impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let notation = if self.is_zero() { other.notation } else { self.notation };
        Self { amount: self.amount.plus(&other.amount), notation, kept: None }
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.amount.negative = !self.amount.negative && !self.is_zero();
        Self { kept: None, ..self }
    }
}

impl std::iter::Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(addends: I) -> Self {
        addends.fold(Self::default(), Add::add)
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.amount == other.amount
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.amount.compare(&other.amount)
    }
}
