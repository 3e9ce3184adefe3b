//! The selectors of devices. Only a scheduler runs them, so they are checked and no more.

use super::checker::{self, Environment};
use super::functions::Library;
use super::sizes::{Fixed, Origin};
use super::types::Ty;
use super::{Refusal, estimate, prepare};
use crate::schema::Release;

const fn leaf(size: u64) -> Fixed {
    Fixed { size, parts: &[] }
}

const ATTRIBUTES: Fixed = Fixed { size: 32, parts: &[("@keys", leaf(32)), ("@values", leaf(64)), ("*", leaf(64))] };
const CAPACITIES: Fixed = Fixed { size: 32, parts: &[("@keys", leaf(32)), ("@values", leaf(0))] };
static DEVICE: Fixed = Fixed {
    size: 0,
    parts: &[
        ("driver", leaf(63)),
        ("attributes", Fixed { size: 32, parts: &[("@keys", leaf(63)), ("@values", ATTRIBUTES)] }),
        ("capacity", Fixed { size: 32, parts: &[("@keys", leaf(63)), ("@values", CAPACITIES)] }),
    ],
};

/// The selector's worst-case cost.
pub(crate) fn check(source: &str, release: Release) -> Result<u64, Refusal> {
    let environment = Environment {
        library: Library { release, has_bindings: true },
        names: vec![("device", Ty::named("kubernetes.DRADevice"))],
        variables: &[],
    };
    let typed = checker::check(source, &environment).map_err(Refusal::Compilation)?;
    if !matches!(typed.result().name(), "bool" | "any") {
        let found = typed.result();
        return Err(Refusal::Result(format!("must evaluate to bool or the unknown type, not {found:#}")));
    }
    prepare(&typed)?;
    Ok(estimate::cost(&typed, Origin::Fixed(&DEVICE), Origin::Undeclared))
}
