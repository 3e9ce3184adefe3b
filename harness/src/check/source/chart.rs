//! What Helm is expected to render on the cluster, before there is one.

use std::collections::BTreeSet;

use reapply_model::schema::Profile;
use reapply_model::value::json;

use crate::Error;
use crate::input::{Manifest, Manifests};
use crate::stage::{Cluster, Stage};
use crate::tool::Reachable;
use crate::tool::helm::{self, Capabilities, Chart, Rendered};
use crate::tool::offline::Scratch;

/// `cluster` is what the server has besides.
///
/// Without a server, `lookup` finds nothing, and Helm takes APIs for served that were removed long ago. So a chart that
/// fails, or that picks such an API, is rendered once more against a fake.
pub(crate) fn predict(chart: &Chart, profile: &'static Profile, cluster: &[Manifest]) -> Result<Rendered, Error> {
    let told = chart.template(Capabilities::Given(profile, cluster));
    let is_served =
        |Manifest { id, .. }: &Manifest| id.is_custom() || profile.type_of(&id.api_version, &id.kind).is_some();
    let objects = match &told {
        Ok(rendered) if rendered.objects.iter().all(is_served) => return Ok(told?),
        Ok(rendered) => &rendered.objects[..],
        Err(_) => &[],
    };
    Ok(asked(chart, profile, cluster, objects).map_or(told, Ok)?)
}

fn asked(chart: &Chart, profile: &'static Profile, cluster: &[Manifest], objects: &[Manifest]) -> Option<Rendered> {
    let stage = Stage::new(Cluster::plain(profile).ok()?);
    let client = &stage.cluster.client;
    let namespaces = cluster.iter().filter_map(|it| it.id.namespace.as_ref()).chain([&chart.release.namespace]);
    for name in namespaces.collect::<BTreeSet<_>>() {
        // It may be there already.
        let _ = client.create("/api/v1/namespaces", &[], &json!({"metadata": {"name": name}}));
    }
    let (crds, rest): (Vec<_>, Vec<_>) = cluster.iter().partition(|it| it.id.is_crd());
    for object in objects.iter().filter(|it| it.id.is_crd()).chain(crds).chain(rest) {
        stage.create(&Manifests::of(vec![object.clone()])).ok()?;
    }
    for Manifest { id, .. } in objects.iter().filter(|it| it.id.is_custom() && client.endpoint(&it.id).is_err()) {
        helm::stand_in(id, client).ok()?;
    }
    let scratch = Scratch::default();
    scratch.write("kubeconfig", stage.cluster.kubeconfig().ok()?).ok()?;
    chart.template(Capabilities::Asked(&scratch.path("kubeconfig").ok()?)).ok()
}
