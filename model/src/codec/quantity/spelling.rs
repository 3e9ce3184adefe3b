//! How quantities are read and written.

use std::fmt::{self, Write};

use super::decimal::Decimal;
use super::{Quantity, QuantityError};

const NANO: i64 = -9;
/// From 10^-9, in steps of 10^3.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// From 2^0, in steps of 2^10.
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The family of suffixes that a quantity was written with, and is written back with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Notation {
    #[default]
    Decimal,
    Binary,
    Exponent,
}

/// A quantity's text, taken apart.
pub(super) struct Written<'a> {
    text: &'a str,
    negative: bool,
    has_digits: bool,
    /// With no leading zeros.
    whole: &'a str,
    fraction: &'a str,
    notation: Notation,
    /// Of ten, or of 1,024 in binary notation.
    power: i64,
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

impl<'a> Written<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, QuantityError> {
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let after_letters = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
        let (_, stray) = split_digits(after_letters.strip_prefix(['+', '-']).unwrap_or(after_letters));
        if text.is_empty() || !stray.is_empty() {
            return Err(QuantityError::Format);
        }
        let among = |suffixes: &[&str]| suffixes.iter().position(|&known| known == suffix).map(|index| index as i64);
        let (notation, power) = if let Some(index) = among(&DECIMAL_SUFFIXES) {
            (Notation::Decimal, NANO + 3 * index)
        } else if let Some(index) = among(&BINARY_SUFFIXES) {
            (Notation::Binary, index)
        } else {
            let exponent = suffix.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<i64>().ok());
            // The real server keeps the low 32 bits.
            (Notation::Exponent, i64::from(exponent.ok_or(QuantityError::Suffix)? as i32))
        };
        let has_digits = !(whole.is_empty() && fraction.is_empty());
        let whole = whole.trim_start_matches('0');
        let written = Self { text, negative: text.starts_with('-'), has_digits, whole, fraction, notation, power };
        if written.has_digits || written.is_small() { Ok(written) } else { Err(QuantityError::Number) }
    }

    /// Whether the real server reads it on its 64-bit path.
    fn is_small(&self) -> bool {
        let (whole, fraction) = (self.whole.len().max(1) as i64, self.fraction.len() as i64);
        match self.notation {
            Notation::Binary => fraction == 0 && whole + 3 * self.power <= 14,
            _ => whole + fraction <= 18 && self.power - fraction >= NANO,
        }
    }

    /// Whether the real server takes it to be canonical already. Its test is rough: `+1`, `01` and `1.500` all pass.
    pub(super) fn is_kept(&self) -> bool {
        let last_digits = || self.whole.bytes().chain(self.fraction.bytes()).rev();
        self.is_small()
            && !self.whole.is_empty()
            && match self.notation {
                Notation::Binary => self.whole.parse::<u64>().is_ok_and(|whole| !whole.is_multiple_of(8)),
                _ => (self.power - self.fraction.len() as i64) % 3 == 0 && !last_digits().take(3).eq(*b"000"),
            }
    }

    /// Whether it is plain to see that it is written back as it is. `64Mi` is, although it is not kept.
    pub(super) fn is_canonical(&self) -> bool {
        let is_plain = self.notation == Notation::Binary && self.is_small();
        self.is_kept()
            || is_plain
                && self.text.len() == self.whole.len() + 2
                && self.whole.parse::<u64>().is_ok_and(|whole| !whole.is_multiple_of(1024))
    }

    pub(super) fn quantity(&self) -> Quantity {
        let kept = self.is_kept().then(|| self.text.into());
        if self.notation != Notation::Binary {
            let amount = Decimal::parse(self.negative, self.whole, self.fraction, self.power).rounded_up(NANO);
            return Quantity { amount, notation: self.notation, kept };
        }
        let amount = Decimal::parse(self.negative, self.whole, self.fraction, 0).times(1 << (10 * self.power));
        if self.is_small() && !amount.is_zero() {
            return Quantity { amount, notation: Notation::Binary, kept };
        }
        let largest = Decimal::of(if self.negative { -i64::MAX } else { i64::MAX });
        let amount = std::cmp::min_by(amount.rounded_up(NANO), largest, Decimal::cmp_magnitude);
        let notation = if amount.is_zero() || amount.order() > 0 { Notation::Binary } else { Notation::Decimal };
        Quantity { amount, notation, kept }
    }
}

/// Writes the largest suffix that needs no fraction.
pub(super) fn write_canonical(amount: &Decimal, notation: Notation, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if amount.is_zero() {
        return f.write_str("0");
    }
    if notation == Notation::Binary
        && let Some(whole) = amount.in_units(0).filter(|whole| whole.abs() >= 1024)
    {
        let steps = (whole.trailing_zeros() / 10) as usize;
        return write!(f, "{}{}", whole >> (10 * steps), BINARY_SUFFIXES.get(steps).unwrap_or(&""));
    }
    let padding = amount.exponent.rem_euclid(3);
    let mut digits = amount.negative.then_some('-').into_iter().chain(amount.significand());
    digits.try_for_each(|digit| f.write_char(digit))?;
    (0..padding).try_for_each(|_| f.write_char('0'))?;
    match (notation, amount.exponent - padding) {
        (_, 0) => Ok(()),
        (Notation::Exponent, exponent) => write!(f, "e{exponent}"),
        // Past the last suffix the real server writes none, so that `1000E` comes back as `1`.
        (_, exponent) => f.write_str(DECIMAL_SUFFIXES.get(((exponent - NANO) / 3) as usize).unwrap_or(&"")),
    }
}
