//! A chart for plain manifests, with no limit or behaviour that their own chart would lack.
//!
//! A release's record holds the files of its chart, but not those of a subchart. So the manifests lie in a subchart,
//! and count towards the record's size only once, as rendered. They are no template, so `{{ }}` in them stays text.

use std::io;

use super::{Chart, Release};
use crate::input::Manifests;
use crate::tool::offline::Scratch;

const TEMPLATE: &str = r#"{{ range $path, $_ := .Files.Glob "pieces/*" }}{{ $.Files.Get $path }}{{ end }}"#;
/// Helm takes no file of over 5 MiB.
const PIECE: usize = 4 << 20;

/// `crds` go into a `crds/` folder.
pub(super) fn write(scratch: &Scratch, [crds, manifests]: [Manifests; 2], release: Release) -> io::Result<Chart> {
    for (folder, name) in [("chart", "wrapper"), ("chart/charts/manifests", "manifests")] {
        scratch.write(&format!("{folder}/Chart.yaml"), format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"))?;
    }
    scratch.write("chart/charts/manifests/templates/objects.yaml", TEMPLATE)?;
    for (index, piece) in manifests.joined().chunks(PIECE).enumerate() {
        scratch.write(&format!("chart/charts/manifests/pieces/{index:03}"), piece)?;
    }
    for (index, crd) in crds.objects.iter().enumerate() {
        scratch.write(&format!("chart/charts/manifests/crds/{index}.json"), crd.value.to_string())?;
    }
    Ok(Chart::new(scratch.path("chart")?, release))
}
