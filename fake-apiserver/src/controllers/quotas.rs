//! The status of a ResourceQuota: what it limits, and what is in use.

use crate::admission::quota_used;
use crate::controllers::prelude::*;

pub(super) fn sync(api: &mut Api, quota: &Object) -> Result<(), Status> {
    let used = quota_used(&quota.body, &*api.registry, api.release());
    api.set(quota, "status", json!({"hard": quota.body.at("spec.hard"), "used": used}))
}
