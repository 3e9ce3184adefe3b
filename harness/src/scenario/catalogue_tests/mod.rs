//! The catalogue as a whole: every scenario can fail and can pass, and each well-known fault is caught.

pub(crate) mod faulty_tools;

use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::schema::Profile;

use self::faulty_tools::Faulty;
use super::{Level, Scenario, find};
use crate::input::Source;
use crate::report::{CaseResult, Report, Status};
use crate::runner::{Plan, Servers};

fn catalogue() -> Vec<Scenario> {
    find(&[Source::catalogue()]).unwrap()
}

fn play(tool: Faulty, is_chosen: impl Fn(&Scenario) -> bool) -> Vec<CaseResult> {
    let scenarios = catalogue().into_iter().filter(is_chosen).collect();
    let plan = Plan::new(scenarios, &[Arc::new(tool)], Servers::Fake(Profile::latest())).unwrap();
    plan.run(1, |_| ()).unwrap()
}

fn names(results: &[CaseResult], is_chosen: impl Fn(&CaseResult) -> bool) -> BTreeSet<&str> {
    results.iter().filter(|result| is_chosen(result)).map(|result| result.scenario.as_str()).collect()
}

/// The tool passes `control`, so it is its fault that each of `catching` finds: a scenario, and words of the failure.
/// Gives the first level that it fails among them.
#[track_caller]
fn caught(tool: Faulty, control: &str, catching: &[(&str, &str)]) -> Option<Level> {
    let results = play(tool, |it| it.name == control || catching.iter().any(|(name, _)| *name == it.name));
    assert_eq!(names(&results, |result| result.status != Status::Failed), [control].into());
    assert_eq!(names(&results, |result| result.status == Status::Passed), [control].into());
    let level = |(name, reason): &(&str, &str)| {
        let result = results.iter().find(|result| result.scenario == *name).unwrap();
        assert!(result.headline().contains(reason), "{name}: {}", result.headline());
        result.level
    };
    catching.iter().filter_map(level).min()
}

#[test]
fn a_tool_that_does_nothing_fails_every_scenario() {
    assert_eq!(names(&play(Faulty::Idle, |_| true), |result| result.status != Status::Failed), BTreeSet::new());
}

#[test]
fn a_tool_that_refuses_everything_fails_every_scenario() {
    assert_eq!(names(&play(Faulty::Refuser, |_| true), |result| result.status != Status::Failed), BTreeSet::new());
}

#[test]
fn a_tool_that_never_removes_a_field_fails_core() {
    let catching = [
        ("dropped-key-goes", r#"found {"dropped""#),
        ("dropped-container-goes", "env wanted"),
        ("args-go-after-apply", "wanted absent"),
        ("probe-changes-handler", "more than 1 handler"),
    ];
    assert_eq!(caught(Faulty::TwoWayMerge, "changed-value-arrives", &catching), Some(Level::Core));
}

#[test]
fn a_tool_that_replaces_with_put_fails_core() {
    let catching = [
        ("foreign-label-survives", "found absent"),
        ("autoscaled-replicas-survive", "spec.replicas"),
        ("bound-claim-keeps-its-volume", "immutable"),
    ];
    assert_eq!(caught(Faulty::BlindReplace, "dropped-key-goes", &catching), Some(Level::Core));
}

#[test]
fn a_tool_that_recreates_fails_core_and_the_scenarios_that_it_would_seem_to_mend() {
    let catching = [
        ("changed-value-arrives", "same uid"),
        ("dropped-key-goes", "same uid"),
        ("args-survive-create", "same uid"),
        ("duplicate-env-deletes-variable", "same uid"),
        ("second-apply-writes-nothing", "recreated"),
        ("invalid-manifest-harms-nothing", "deployment/web"),
        ("claim-is-never-recreated", "is being deleted"),
    ];
    assert_eq!(caught(Faulty::DeleteAndRecreate, "job-gets-a-new-image", &catching), Some(Level::Core));
}

/// Sound tools force too, so `core` does not hold it against them.
#[test]
fn a_tool_that_forces_every_conflict_fails_careful() {
    let catching = [("another-appliers-value-is-not-taken", "no warning")];
    assert_eq!(caught(Faulty::AlwaysForce, "manual-edit-is-put-back", &catching), Some(Level::Careful));
}

#[test]
fn a_tool_that_prunes_everything_fails_core() {
    let catching =
        [("unrelated-object-is-left-alone", "no such object"), ("other-release-is-left-alone", "no such object")];
    assert_eq!(caught(Faulty::PrunesEverything, "dropped-key-goes", &catching), Some(Level::Core));
}

#[test]
fn a_tool_that_always_writes_fails_core() {
    let catching = [
        ("second-apply-writes-nothing", "wanted unchanged"),
        ("only-the-edited-object-is-written", "wanted unchanged"),
    ];
    assert_eq!(caught(Faulty::AlwaysWrites, "changed-value-arrives", &catching), Some(Level::Core));
}

/// The test `catalogue` holds the baseline to what the tools do.
#[test]
fn core_has_forty_scenarios_and_the_sound_built_in_tools_pass_them_all() {
    let built_in: Report = serde_json::from_str(reapply_scenarios::baseline()).unwrap();
    let catalogue = catalogue();
    let core: BTreeSet<_> = catalogue.iter().filter(|it| it.level == Some(Level::Core)).map(|it| &*it.name).collect();
    assert!(core.len() >= 40, "{}", core.len());
    for tool in ["server-side", "reference"] {
        let passed = names(&built_in.results, |result| result.tool == tool && result.status == Status::Passed);
        assert_eq!(&core - &passed, BTreeSet::new(), "{tool}");
    }
}

#[test]
fn reference_fails_nothing_that_has_a_level() {
    let built_in: Report = serde_json::from_str(reapply_scenarios::baseline()).unwrap();
    let is_amiss = |result: &CaseResult| result.level.is_some() && result.status.is_failure();
    assert_eq!(names(&built_in.results, |result| result.tool == "reference" && is_amiss(result)), BTreeSet::new());
}

#[test]
fn some_tool_passes_each_scenario_but_those_with_a_limit() {
    let built_in: Report = serde_json::from_str(reapply_scenarios::baseline()).unwrap();
    // No built-in tool deletes an object to change it.
    let recreated = play(Faulty::DeleteAndRecreate, |scenario| scenario.requires.contains(&"recreate".to_owned()));
    let results = [built_in.results, recreated].concat();
    let passed = names(&results, |result| result.status == Status::Passed);
    let is_amiss = |scenario: &Scenario| passed.contains(scenario.name.as_str()) == scenario.about.limit.is_some();
    let amiss: Vec<_> = catalogue().into_iter().filter(is_amiss).map(|scenario| scenario.name).collect();
    assert!(amiss.is_empty(), "passed despite a limit, or passed by no tool: {amiss:#?}");
}

#[test]
fn every_scenario_explains_itself_and_is_tagged_with_its_theme() {
    for Scenario { name, file, about, .. } in catalogue() {
        assert!(!about.description.is_empty() && about.why.is_some() && about.remedy.is_some(), "{name}");
        let Source::Embedded(path) = file else { panic!("{name} is not embedded") };
        assert!(about.tags.iter().any(|tag| path.starts_with(&format!("{tag}/"))), "{name}");
    }
}

#[test]
fn it_draws_on_many_public_reports() {
    let catalogue = catalogue();
    let sources: BTreeSet<_> = catalogue.iter().filter_map(|scenario| scenario.about.source.as_ref()).collect();
    assert!(sources.iter().all(|source| source.starts_with("https://")));
    assert!(catalogue.len() >= 300 && sources.len() >= 230, "{} from {}", catalogue.len(), sources.len());
}
