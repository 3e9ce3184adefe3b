//! `crd-breaks`.

use crate::sandbox::{CRD, Sandbox, WIDGET};

const SECOND: &str = "    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}\n";

/// Checks the upgrade of a CRD, first alone and then with `object` in OLD. Gives what each printed.
fn alone_and_with(object: &str, old: &str, new: &str) -> [String; 2] {
    let sandbox = Sandbox::new();
    sandbox.write("alone.yaml", old).write("with.yaml", format!("{old}---\n{object}")).write("new.yaml", new);
    sandbox.reapply("check alone.yaml new.yaml").exits(1);
    [("alone", 0), ("with", 1)]
        .map(|(old, code)| sandbox.reapply(&format!("check {old}.yaml new.yaml --fail-on error")).exits(code).stdout)
}

#[test]
fn a_narrower_schema_is_a_warning_and_an_error_once_an_object_shows_it() {
    let size = "size: {type: integer}";
    for (narrower, field) in [
        ("other: {type: integer}", "spec.size"),
        ("size: {type: string}", "spec.size"),
        ("size: {type: integer, minimum: 2}", "spec.size"),
        ("size: {type: integer}, zone: {type: string}}, required: [zone], x-pad: {", "spec.zone"),
    ] {
        let new = CRD.replace(size, narrower).replace(", x-pad: {}", "");
        let [alone, with] = alone_and_with(WIDGET, CRD, &new);
        let definition = "customresourcedefinition.apiextensions.k8s.io/widgets.example.com";
        assert!(alone.contains(&format!("crd-breaks  {definition}  {field}  (warning)")), "{alone}");
        assert!(
            with.contains(&format!("crd-breaks  widget.example.com/demo  {field}\n  at          new.yaml:12")),
            "{with}"
        );
        assert_eq!(with.matches("crd-breaks").count(), 1, "{with}");
        assert!(!with.contains("orphan"), "{with}");
    }
}

#[test]
fn a_version_that_goes_strands_its_objects() {
    let (old, object) =
        (format!("{CRD}{SECOND}"), "{apiVersion: example.com/v2, kind: Widget, metadata: {name: demo}}");
    for (new, words) in
        [(CRD.to_owned(), "storedVersions"), (old.replace("served: true,", "served: false,"), "not serve")]
    {
        let [alone, with] = alone_and_with(object, &old, &new);
        assert!(alone.contains("spec.versions[name=v2]  (warning)") && alone.contains(words), "{alone}");
        assert!(with.contains("crd-breaks  widget.example.com/demo  apiVersion\n"), "{with}");
    }
}

#[test]
fn a_wider_schema_breaks_nothing_and_only_an_object_can_tell_of_a_new_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", format!("{CRD}---\n{WIDGET}"));
    let check = |schema: &str| {
        sandbox.write("new.yaml", CRD.replace("size: {type: integer}", schema)).reapply("check old.yaml new.yaml")
    };
    check("size: {type: number}, zone: {type: string}").exits(0);
    check("size: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}").exits(0);
    check("size: {type: integer, x-kubernetes-validations: [{rule: self > 1}]}").exits(1).says("crd-breaks  widget");
}
