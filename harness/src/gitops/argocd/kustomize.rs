//! A source's `kustomize`: what Argo CD edits into the kustomization.

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use crate::gitops::{chart, overlay};

pub(super) fn customise(kustomization: &mut Value, settings: &Value) {
    for key in ["namePrefix", "nameSuffix", "namespace"].into_iter().filter(|key| !settings.text(key).is_empty()) {
        kustomization.copy_from(settings, key);
    }
    for key in ["patches", "components"] {
        overlay::append(kustomization, key, settings.list(key).iter().cloned());
    }
    if settings.has("commonAnnotations") {
        chart::merge(&mut kustomization["commonAnnotations"], settings["commonAnnotations"].clone());
    }
    if settings.has("commonLabels") {
        let (selectors, templates) = (!settings.flag("labelWithoutSelector"), settings.flag("labelIncludeTemplates"));
        let labels =
            json!({"pairs": settings["commonLabels"], "includeSelectors": selectors, "includeTemplates": templates});
        overlay::append(kustomization, "labels", [labels]);
    }
    let count = |it: &Value| json!({"name": it["name"], "count": chart::scalar(&it["count"]).parse::<i64>().ok()});
    overlay::append(kustomization, "replicas", settings.list("replicas").iter().map(count));
    settings.list("images").iter().for_each(|text| overlay::set_image(kustomization, &image(text.text(""))));
}

/// From `[NAME=]IMAGE[:TAG][@DIGEST]`.
fn image(text: &str) -> Value {
    let (name, rest) = text.split_once('=').map_or((None, text), |(name, rest)| (Some(name), rest));
    let (rest, digest) = rest.split_once('@').map_or((rest, None), |(rest, digest)| (rest, Some(digest)));
    let (image, tag) = rest
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .map_or((rest, None), |(image, tag)| (image, Some(tag)));
    let parts =
        [("name", name.or(Some(image))), ("newName", name.and(Some(image))), ("newTag", tag), ("digest", digest)];
    parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

#[test]
fn an_image_is_taken_apart() {
    assert_eq!(image("web:2"), json!({"name": "web", "newTag": "2"}));
    assert_eq!(
        image("web=host:5000/web@sha256:0"),
        json!({"name": "web", "newName": "host:5000/web", "digest": "sha256:0"})
    );
}
