//! Exact decimal numbers of any length and exponent.

use std::cmp::Ordering;

/// A sum ignores an addend this many places below the other, so that `1e2000000000 + 1` takes no gigabytes.
const WIDEST_GAP: i64 = 10_000;

/// `digits` × 10^`exponent`. Each number has one form, so equality is structural.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Decimal {
    pub(super) negative: bool,
    /// Least significant first, with no zero at either end.
    digits: Vec<u8>,
    pub(super) exponent: i64,
}

impl Decimal {
    /// From digits, least significant first.
    fn new(negative: bool, mut digits: Vec<u8>, exponent: i64) -> Self {
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        let zeros = digits.iter().take_while(|&&digit| digit == 0).count();
        digits.drain(..zeros);
        if digits.is_empty() { Self::default() } else { Self { negative, digits, exponent: exponent + zeros as i64 } }
    }

    /// From the ASCII digits on either side of the point.
    pub(super) fn parse(negative: bool, whole: &str, fraction: &str, exponent: i64) -> Self {
        let digits = whole.bytes().chain(fraction.bytes()).rev().map(|digit| digit & 0x0f).collect();
        Self::new(negative, digits, exponent - fraction.len() as i64)
    }

    pub(super) fn of(integer: i64) -> Self {
        Self::parse(integer < 0, &integer.unsigned_abs().to_string(), "", 0)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The significant digits.
    pub(super) fn significand(&self) -> impl Iterator<Item = char> {
        self.digits.iter().rev().map(|digit| char::from(b'0' + digit))
    }

    /// The power of ten just above its magnitude.
    pub(super) fn order(&self) -> i64 {
        self.exponent + self.digits.len() as i64
    }

    fn digit_at(&self, place: i64) -> i8 {
        usize::try_from(place - self.exponent).ok().and_then(|index| self.digits.get(index)).map_or(0, |&d| d as i8)
    }

    /// Its value in units of 10^`unit`, if that is whole and fits.
    pub(super) fn in_units(&self, unit: i64) -> Option<i128> {
        if self.is_zero() {
            return Some(0);
        }
        let scale = 10_i128.checked_pow(u32::try_from(self.exponent - unit).ok()?)?;
        let digits = self.digits.iter().rev().try_fold(0_i128, |sum, &d| sum.checked_mul(10)?.checked_add(d.into()))?;
        digits.checked_mul(if self.negative { -scale } else { scale })
    }

    pub(super) fn times(&self, factor: u64) -> Self {
        let mut carry = 0_u128;
        let product = self.digits.iter().copied().chain([0; 20]).map(|digit| {
            let sum = carry + u128::from(digit) * u128::from(factor);
            carry = sum / 10;
            (sum % 10) as u8
        });
        Self::new(self.negative, product.collect(), self.exponent)
    }

    /// Rounded away from zero to a multiple of 10^`unit`.
    pub(super) fn rounded_up(&self, unit: i64) -> Self {
        let Ok(lost @ 1..) = usize::try_from(unit - self.exponent) else { return self.clone() };
        let kept = Self::new(self.negative, self.digits.get(lost..).unwrap_or_default().to_vec(), unit);
        if self.is_zero() { kept } else { kept.plus(&Self::new(self.negative, vec![1], unit)) }
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let (large, small) = if self.cmp_magnitude(other).is_lt() { (other, self) } else { (self, other) };
        if small.is_zero() || large.exponent - small.order() > WIDEST_GAP {
            return large.clone();
        }
        let sign = if large.negative == small.negative { 1 } else { -1 };
        let lowest = large.exponent.min(small.exponent);
        let mut carry = 0;
        let digits = (lowest..=large.order()).map(|place| {
            let sum = carry + large.digit_at(place) + sign * small.digit_at(place);
            carry = sum.div_euclid(10);
            sum.rem_euclid(10) as u8
        });
        Self::new(large.negative, digits.collect(), lowest)
    }

    pub(super) fn cmp_magnitude(&self, other: &Self) -> Ordering {
        let size = |number: &Self| (!number.is_zero(), number.order());
        size(self).cmp(&size(other)).then_with(|| self.digits.iter().rev().cmp(other.digits.iter().rev()))
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let by_magnitude = self.cmp_magnitude(other);
        other.negative.cmp(&self.negative).then(if self.negative { by_magnitude.reverse() } else { by_magnitude })
    }
}
