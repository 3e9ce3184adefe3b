//! Each stage alone, on evidence that is written out here. No server runs.

use reapply_model::schema::Profile;
use reapply_model::status::{Cause, CauseType, Reason, Status};
use reapply_model::value::{Value, json};

use super::differences::{self, Difference};
use super::evidence::{DryRuns, Evidence};
use super::history::Past;
use super::refusal::Refusal;
use super::{FindingKind, Observed, Tally, causes, excuses};
use crate::client::ApiError;
use crate::input::{Location, Manifest, Manifests};

/// A server that answers each replace with this refusal, or takes it.
impl DryRuns for Option<Status> {
    fn replace(&self, object: &Value) -> Result<Value, ApiError> {
        self.clone().map_or_else(|| Ok(object.clone()), |status| Err(ApiError::Refused(status)))
    }

    fn create(&self, _: &Value) -> Option<Value> {
        None
    }
}

/// Looks at a Service that goes from `old` to `new`, and is `found` afterwards. Each is a spec.
fn service<T>([old, new, found]: [Value; 3], server: &Option<Status>, look: impl Fn(&Evidence) -> T) -> T {
    let [old, new, found] = [old, new, found].map(|spec| -> Manifest {
        let text = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": spec}).to_string();
        Manifests::parse("a.yaml", text.as_bytes(), &Location::file("a.yaml")).unwrap().objects.remove(0)
    });
    let (ty, past) =
        (Profile::latest().type_of("v1", "Service"), Past { written: vec![old.clone()], ..Past::default() });
    let unseen = Evidence::new(&new, ty.as_ref(), &past, server);
    look(&Evidence { wanted: &new.value, before: Some(&old.value), found: Some(&found.value), ..unseen })
}

fn described(all: &[Difference]) -> Vec<String> {
    all.iter().map(|it| format!("{} {}", it.kind, it.path)).collect()
}

#[test]
fn differences_blame_nobody_and_excuses_drop_only_what_they_name() {
    let old = json!({"clusterIP": "10.96.0.9", "selector": {"clusterIP": "a"}, "type": "NodePort"});
    service([old.clone(), json!({"externalName": "b", "type": "ExternalName"}), old], &None, |evidence| {
        let (all, mut tally) = (differences::of(evidence), Tally::default());
        let standing = ["lost spec.externalName", "left-behind spec.selector.clusterIP", "wrong-value spec.type"];
        assert_eq!(described(&all), [&["left-behind spec.clusterIP"][..], &standing].concat());
        assert_eq!(described(&excuses::sift(all, evidence, &mut tally)), standing);
        assert_eq!(tally.counts().map(|(it, count)| (it.name, count)).collect::<Vec<_>>(), [("generated", 1)]);
    });
}

#[test]
fn a_write_of_another_manager_is_excused_only_if_the_server_refuses_to_keep_it() {
    let mut lost = Difference::new(FindingKind::Lost, Observed::Foreign);
    (lost.path, lost.wanted) = (crate::assert::Path::parse("spec.externalName").unwrap(), Some("a".into()));
    for (code, standing) in [(None, 1), (Some(422), 0), (Some(500), 1)] {
        let server = code.map(|code| Status::new(code, Reason::Unknown, ""));
        let sift = |evidence: &Evidence| excuses::sift(vec![lost.clone()], evidence, &mut Tally::default()).len();
        assert_eq!(service([json!({}), json!({}), json!({})], &server, sift), standing);
    }
}

#[test]
fn a_refusal_has_the_cause_of_its_structure_whatever_its_words() {
    let old = json!({"sessionAffinity": "ClientIP", "sessionAffinityConfig": {"clientIP": {}}});
    for (reason, field, is_replace_refused, cause) in [
        (CauseType::Forbidden, "spec.sessionAffinityConfig", false, "union"),
        (CauseType::Invalid, "spec.loadBalancerClass", true, "immutable"),
        (CauseType::FieldManagerConflict, ".spec.type", false, "own-conflict"),
        (CauseType::Duplicate, "spec.ports[1].name", false, "clashing-item"),
        (CauseType::TooLong, "metadata.annotations", false, "annotation-too-long"),
        (CauseType::Required, "spec.externalName", false, "unexplained"),
    ] {
        for words in ["", "immutable; Apply failed with a conflict; duplicate entries for key; Duplicate value"] {
            let causes = vec![Cause { reason, message: words.to_owned(), field: field.to_owned() }];
            let status = Status::new(422, Reason::Invalid, words).with_causes(causes);
            let refused = Difference::refused(Refusal::by_server(&status));
            let specs = [old.clone(), json!({"sessionAffinity": "None"}), old.clone()];
            let name = |evidence: &Evidence| causes::of(&refused, evidence, &[]).name;
            assert_eq!(service(specs, &is_replace_refused.then_some(status), name), cause, "{field}");
            assert_eq!(refused.path.to_string(), field.trim_start_matches('.'));
        }
    }
}
