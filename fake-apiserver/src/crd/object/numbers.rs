//! The limits on numbers, and how they are stored.

use reapply_model::value::{Number, Value};

use crate::crd::deeper;
use crate::crd::schema::Limits;
use crate::crd::show::float;

pub(super) enum Complaint {
    /// What the number should do.
    Should(String),
    /// A `multipleOf` that is not positive.
    Factor(String),
}

/// An integer is compared with limits that are cut to integers, so 1 passes a minimum of 1.5.
pub(super) fn complaints(number: &Number, limits: &Limits) -> Vec<Complaint> {
    let (integer, real) = (number.as_i64(), number.as_f64().unwrap_or_default());
    let spell = |limit: f64| if integer.is_some() { (limit as i64).to_string() } else { float(limit) };
    let mut complaints = Vec::new();
    if let Some(factor) = limits.multiple_of {
        let divides = match integer {
            Some(integer) => (factor >= 1.0).then(|| integer % factor as i64 == 0),
            None => (factor > 0.0).then(|| is_whole(if factor < 1.0 { 1.0 / factor * real } else { real / factor })),
        };
        match divides {
            None => complaints.push(Complaint::Factor(spell(factor))),
            Some(false) => complaints.push(Complaint::Should(format!("be a multiple of {}", spell(factor)))),
            Some(true) => {}
        }
    }
    let sides =
        [(limits.minimum, std::cmp::Ordering::Greater, "greater"), (limits.maximum, std::cmp::Ordering::Less, "less")];
    for (bound, side, word) in sides {
        let Some(bound) = bound else { continue };
        let order = integer.map(|integer| integer.cmp(&(bound.value as i64))).or(real.partial_cmp(&bound.value));
        if order.is_some_and(|order| order != side && (bound.exclusive || order.is_ne())) {
            let or_equal = if bound.exclusive { "" } else { " or equal to" };
            complaints.push(Complaint::Should(format!("be {word} than{or_equal} {}", spell(bound.value))));
        }
    }
    complaints
}

/// Whether a float passes for an integer: it is one that JSON holds exactly, or is positive and a hair above one.
pub(super) fn is_whole(number: f64) -> bool {
    const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;
    let whole = number.trunc();
    number.abs() <= LARGEST_EXACT && (number == whole || (whole > 0.0 && (number - whole) / (number + whole) < 1e-9))
}

/// A custom resource is stored as JSON text, from which `2.0` comes back as an integer.
pub(crate) fn store_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            if let Some(integer) = number.as_f64().and_then(|real| real.to_string().parse::<i64>().ok()) {
                *number = integer.into();
            }
        }
        Value::Array(_) | Value::Object(_) => deeper(|| value.children_mut().for_each(store_numbers)),
        _ => {}
    }
}
