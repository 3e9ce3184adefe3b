//! What the three patch types do beyond their specifications.

use crate::merge::{json_patch, merge_patch, strategic};
use crate::schema::{Profile, Release};
use crate::value::{Value, json};

fn json_patched(patch: &Value) -> Result<Value, u16> {
    let mut document = json!({"list": [1, 2]});
    json_patch::apply(&mut document, patch.to_string().as_bytes(), true).map_err(|status| status.code)?;
    Ok(document)
}

#[test]
fn json_patch_is_as_lenient_as_the_real_one() {
    let table = [
        (json!({"op": "replace", "path": "/new", "value": 1}), json!({"list": [1, 2], "new": 1})),
        (json!({"op": "remove", "path": "/list/-1"}), json!({"list": [1]})),
        (json!({"op": "add", "path": "/list/-2", "value": 0}), json!({"list": [1, 0, 2]})),
        (json!({"op": "add", "path": "ignored/list/01"}), json!({"list": [1, null, 2]})),
        (json!({"op": "copy", "from": "/missing", "path": "/a~1b"}), json!({"list": [1, 2], "a/b": null})),
        (json!({"op": "move", "from": "/list/0", "path": "/list/-"}), json!({"list": [2, 1]})),
        (json!({"op": "test", "path": "/missing", "value": null}), json!({"list": [1, 2]})),
    ];
    for (operation, expected) in table {
        assert_eq!(json_patched(&json!([operation])), Ok(expected), "{operation}");
    }
}

#[test]
fn json_patch_refuses_bad_operations_and_keeps_to_its_limits() {
    let table = [
        (json!({}), 400),
        (json!([1]), 400),
        (json!([{"op": "remove", "path": "/missing"}]), 422),
        (json!([{"op": "replace", "path": "/list/2", "value": 1}]), 422),
        (json!([{"op": "add", "path": "/missing/a", "value": 1}]), 422),
        (json!([{"op": "test", "path": "/list/0", "value": 2}]), 422),
        (json!(vec![json!({"op": "copy", "from": "/list", "path": "/list/-"}); 24]), 422),
        (json!(vec![json!({}); 10_001]), 413),
    ];
    for (patch, code) in table {
        assert_eq!(json_patched(&patch), Err(code));
    }
}

#[test]
fn a_merge_patch_drops_nulls_inside_lists_unless_they_replace_an_object() {
    let mut document = json!({"object": {"a": 1}});
    merge_patch::apply(&mut document, json!({"new": [null, {"a": null}], "object": [{"a": null}]}));
    assert_eq!(document, json!({"new": [null, {}], "object": [{"a": null}]}));
}

#[test]
fn a_three_way_merge_patch_deletes_only_what_was_applied() {
    let last = json!({"dropped": 1, "map": {"a": 1}});
    let live = json!({"dropped": 1, "theirs": 1, "nulled": 1, "list": [1, 2], "map": {"a": 1}});
    let patch =
        merge_patch::three_way(Some(&last), &json!({"nulled": null, "list": [1], "map": {}, "empty": {}}), &live);
    assert_eq!(patch, Ok(json!({"dropped": null, "nulled": null, "list": [1], "map": {"a": null}, "empty": {}})));
    assert_eq!(merge_patch::three_way(None, &json!({"kind": "New"}), &live), Err(merge_patch::Error::IdentityChanged));
}

fn strategically_patched(release: u16, spec: Value) -> Result<Value, (u16, String)> {
    let ty = Profile::latest().type_of("v1", "Pod").unwrap();
    let live = json!({"spec": {"containers": [{"name": "c"}]}});
    let patched = strategic::apply_on(Release::new(release), &ty, live, json!({"spec": spec}));
    patched.map(|pod| pod["spec"].clone()).map_err(|error| (error.status().code, error.to_string()))
}

#[test]
fn strategic_directives_are_carried_out() {
    let table = [
        (json!({"$patch": "replace", "hostname": "h"}), json!({"hostname": "h"})),
        (json!({"$patch": "delete"}), json!({})),
        (
            json!({"$setElementOrder/containers": [], "containers": [{"name": "d"}]}),
            json!({"containers": [{"name": "c"}, {"name": "d"}]}),
        ),
        (json!({"$retainKeys": ["hostname"], "hostname": "h"}), json!({"hostname": "h"})),
        (json!({"containers": [{"$patch": "replace"}, {"name": "d"}]}), json!({"containers": [{"name": "d"}]})),
        (json!({"containers": [{"name": "d"}]}), json!({"containers": [{"name": "d"}, {"name": "c"}]})),
    ];
    for (patch, expected) in table {
        assert_eq!(strategically_patched(34, patch), Ok(expected));
    }
}

#[test]
fn only_old_releases_copy_directives_and_nulls_into_a_new_field() {
    let patch =
        json!({"volumes": [{"$patch": "delete", "name": "v"}], "nodeSelector": {"a": null}, "containers": null});
    assert_eq!(strategically_patched(34, patch.clone()), Ok(json!({"volumes": [], "nodeSelector": {}})));
    assert_eq!(
        strategically_patched(21, patch.clone()),
        Ok(json!({"volumes": patch["volumes"], "nodeSelector": {"a": null}}))
    );
}

#[test]
fn malformed_strategic_patches_get_the_real_errors() {
    let table = [
        (json!({"$patch": 1}), 500, "unknown patch type: %!s(int64=1) in map: map[$patch:1]"),
        (json!({"$retainKeys": [], "hostname": "h"}), 400, "invalid patch format of retainKeys"),
        (json!({"$setElementOrder": []}), 400, "invalid patch format of setElementOrder list"),
        (json!({"$setElementOrder/containers": 1}), 500, "expected a []interface {}, but received a int64"),
        (
            json!({"$setElementOrder/zz": []}),
            500,
            r#"unable to find api field in struct PodSpec for the json field "zz""#,
        ),
        (json!({"containers": [{"image": "i"}]}), 500, "map: map[image:i] does not contain declared merge key: name"),
        (json!({"containers": [1]}), 500, "list element types are not identical: [[map[name:c]] [1]]"),
    ];
    for (patch, code, message) in table {
        assert_eq!(strategically_patched(34, patch), Err((code, message.to_owned())));
    }
}
