//! The catalogue as a whole: every scenario can fail and can pass, and each well-known fault is caught.

mod faulty_tools;

use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::schema::Profile;

use self::faulty_tools::{Faulty, Idle, Refuser};
use super::{Scenario, find};
use crate::input::Source;
use crate::report::{CaseResult, Report, Status};
use crate::runner::{Plan, Servers};
use crate::tool::Tool;

fn catalogue() -> Vec<Scenario> {
    find(&[Source::catalogue()]).unwrap()
}

fn play(tool: impl Tool + 'static, is_chosen: impl Fn(&Scenario) -> bool) -> Vec<CaseResult> {
    let scenarios = catalogue().into_iter().filter(is_chosen).collect();
    let plan = Plan::new(scenarios, &[Arc::new(tool)], Servers::Fake(Profile::latest())).unwrap();
    plan.run(1, |_| ()).unwrap()
}

fn names(results: &[CaseResult], is_chosen: impl Fn(&CaseResult) -> bool) -> BTreeSet<&str> {
    results.iter().filter(|result| is_chosen(result)).map(|result| result.scenario.as_str()).collect()
}

/// The tool passes `control`, so it is its fault that each of `catching` finds.
#[track_caller]
fn assert_caught(tool: Faulty, control: &str, catching: &[&str]) {
    let results = play(tool, |scenario| scenario.name == control || catching.contains(&scenario.name.as_str()));
    assert_eq!(names(&results, |result| result.status == Status::Passed), [control].into());
    assert_eq!(names(&results, |result| result.status == Status::Failed), catching.iter().copied().collect());
}

#[test]
fn a_tool_that_does_nothing_fails_every_scenario() {
    assert_eq!(names(&play(Idle, |_| true), |result| result.status != Status::Failed), BTreeSet::new());
}

#[test]
fn a_tool_that_refuses_everything_fails_every_scenario() {
    assert_eq!(names(&play(Refuser, |_| true), |result| result.status != Status::Failed), BTreeSet::new());
}

#[test]
fn a_two_way_merge_is_caught() {
    let catching = ["dropped-key-goes", "dropped-container-goes", "args-go-after-apply", "probe-changes-handler"];
    assert_caught(Faulty::TwoWayMerge, "changed-value-arrives", &catching);
}

#[test]
fn a_blind_replace_is_caught() {
    let catching = ["foreign-label-survives", "autoscaled-replicas-survive", "bound-claim-keeps-its-volume"];
    assert_caught(Faulty::BlindReplace, "dropped-key-goes", &catching);
}

#[test]
fn deleting_and_recreating_is_caught() {
    let catching = ["second-apply-writes-nothing", "invalid-manifest-harms-nothing", "claim-is-never-recreated"];
    assert_caught(Faulty::DeleteAndRecreate, "job-gets-a-new-image", &catching);
}

#[test]
fn always_forcing_is_caught() {
    assert_caught(Faulty::AlwaysForce, "manual-edit-is-put-back", &["another-appliers-value-is-not-taken"]);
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
    assert!(catalogue.len() >= 100 && sources.len() >= 70, "{} from {}", catalogue.len(), sources.len());
}
