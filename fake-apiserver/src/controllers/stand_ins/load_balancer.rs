//! An address for each Service of type LoadBalancer.

use crate::controllers::prelude::*;

pub(in crate::controllers) fn assign(api: &mut Api, service: &Object) -> Result<(), Status> {
    let body = &service.body;
    // One with a class belongs to some other controller, which may be the one under test.
    if body.text("spec.type") != "LoadBalancer"
        || body.has("spec.loadBalancerClass")
        || body.has("status.loadBalancer.ingress")
    {
        return Ok(());
    }
    // The range is set aside for tests, and routes nowhere.
    let ingress = json!([{"ip": super::address([198, 18, 0, 0], 17, service)}]);
    api.by("cloud-controller-manager").set(service, "status.loadBalancer.ingress", ingress)
}
