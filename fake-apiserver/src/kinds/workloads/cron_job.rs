//! CronJob.

use serde_json::Value;

use super::{controller, cron_schedule, job_spec};
use crate::kinds::pod::rule::{Follow, Rule::*, Table};
use crate::kinds::pod::{defaults, gates, init_annotations};
use crate::rules::table::age;
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Status, Write, metadata, names, quote};

pub(super) struct CronJob;

const JOB: &str = "spec.jobTemplate.spec";
const TEMPLATE: &str = "spec.jobTemplate.spec.template";

const SPEC: Table = &[
    ("", &[With(schedule)]),
    ("startingDeadlineSeconds", &[NonNegative]),
    ("timeZone", &[IfSet, With(cron_schedule::time_zone)]),
    ("concurrencyPolicy", &[OneOf(&["Allow", "Forbid", "Replace"])]),
    ("jobTemplate.spec", &[With(job_spec::validate), With(generated_selector)]),
    ("successfulJobsHistoryLimit", &[NonNegative]),
    ("failedJobsHistoryLimit", &[NonNegative]),
];

impl Rules for CronJob {
    fn facts(&self, api: Api<'_>) -> Facts {
        Facts { generation: if api.release.since(22) { &["spec"] } else { &[] }, ..controller::facts(api) }
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        let spec = object.place("spec").fill_zero("concurrencyPolicy", "Allow").fill("suspend", false);
        spec.fill("successfulJobsHistoryLimit", 3).fill("failedJobsHistoryLimit", 1);
        defaults::template(object.place(TEMPLATE), api);
        if api.release.since(34) {
            job_spec::default_patterns(object.place(JOB));
        }
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        init_annotations::refuse_unreadable(object.at(TEMPLATE), write.api)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        gates::template(object.place(TEMPLATE), write.api.release);
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, api: Api<'_>) -> bool {
        api.release.since(22) && controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        if let (Some(old), "status") = (write.old, write.subresource) {
            return metadata::validate_update(&object.at("metadata"), &old["metadata"]);
        }
        controller::validate(object, write, names::DNS_SUBDOMAIN, false, || object.at("spec").follow(SPEC));
        // A Job's name is this one and eleven characters more.
        if write.old.is_none() && object.text("metadata.name").len() > 52 {
            object.at("metadata.name").invalid("must be no more than 52 characters");
        }
        controller::warn_about_name(object, write);
        controller::warn(object, write, TEMPLATE);
    }

    fn selectable(&self, _: &Value, field: &str, api: Api<'_>) -> Result<String, String> {
        match (api.resource.version.as_str(), field) {
            ("v1", _) => Err(format!(
                r#"{} is not a known field selector: only "metadata.name", "metadata.namespace""#,
                quote(field)
            )),
            (_, "status.successful") => Ok(String::new()),
            _ => Err(format!(r#"field label {} not supported for "CronJob""#, quote(field))),
        }
    }

    fn columns(&self, api: Api<'_>) -> Vec<Column> {
        let zone: &[_] = if api.release.since(30) { &[("Timezone", "string")] } else { &[] };
        let rest = [("Suspend", "boolean"), ("Active", "integer"), ("Last Schedule", "string")];
        controller::columns(&[&[("Schedule", "string")], zone, &rest].concat())
    }

    fn cells(&self, object: &Value, api: Api<'_>, now: i64) -> Vec<Value> {
        let mut own: Vec<Value> = vec![object.text("spec.schedule").into()];
        if api.release.since(30) {
            own.push(object.at("spec.timeZone").as_str().unwrap_or("<none>").into());
        }
        own.push(if object.flag("spec.suspend") { "True" } else { "False" }.into());
        own.push(object.list("status.active").len().into());
        own.push(object.at("status.lastScheduleTime").as_str().map_or("<none>".into(), |last| age(last, now).into()));
        controller::row(object, JOB, now, own)
    }
}

fn schedule(spec: &Check<'_>) {
    let schedule = spec.at("schedule");
    if !schedule.require() {
        return;
    }
    if let Err(why) = cron_schedule::parse(schedule.str(), spec.release()) {
        schedule.invalid(why);
    }
    if schedule.str().contains("TZ") && spec.release().since(29) {
        schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    }
}

fn generated_selector(job: &Check<'_>) {
    if let Some(selector) = job.present("selector") {
        controller::refuse_selector(&selector, "`selector` will be auto-generated");
    }
    if job.flag("manualSelector") {
        job.at("manualSelector").unsupported(true, &["nil", "false"]);
    }
}
