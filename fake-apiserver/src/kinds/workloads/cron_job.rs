//! CronJob.

use super::controller::{self, CONTAINERS, IMAGES, name_warning, template_warnings};
use super::{cron_schedule, job, job_spec};
use crate::kinds::prelude::*;
use crate::rules::table::age;

pub(in crate::kinds) const CRON_JOB: Kind = Kind {
    strategy: Strategy { generation: job::GENERATION, orphans_in: &["v1beta1"], ..Strategy::USUAL },
    pod_template: Some("spec.jobTemplate.spec.template"),
    default,
    create: &[subdomain_metadata, spec, short_name, name_warning, template_warnings],
    update: &[metadata_update, spec, template_warnings],
    subresource: &[],
    select,
    columns: &[
        NAME,
        column("Schedule", Cell::Text("spec.schedule")),
        column("Timezone", Cell::Or("spec.timeZone", NONE)).since(Feature::TimeZoneColumn),
        column("Suspend", Cell::From(|it| if it.flag("spec.suspend") { "True" } else { "False" }.into())).of("boolean"),
        column("Active", Cell::Count("status.active")).of("integer"),
        column("Last Schedule", Cell::Versioned(last_schedule)),
        AGE,
        CONTAINERS.wide(),
        IMAGES.wide(),
        column("Selector", Cell::From(|it| controller::selector_cell(it.at("spec.jobTemplate.spec.selector")))).wide(),
    ],
    ..Kind::PLAIN
};

const SPEC: Table = &[
    ("", &[With(schedule)]),
    ("startingDeadlineSeconds", &[NonNegative]),
    ("timeZone", &[IfSet, With(cron_schedule::time_zone)]),
    ("concurrencyPolicy", &[OneOf(&["Allow", "Forbid", "Replace"])]),
    ("jobTemplate.spec", &[With(job_spec::validate), With(generated_selector)]),
    ("successfulJobsHistoryLimit", &[NonNegative]),
    ("failedJobsHistoryLimit", &[NonNegative]),
];

fn default(object: &mut Value, api: Api) {
    let spec = object.place("spec").fill_zero("concurrencyPolicy", "Allow").fill("suspend", false);
    spec.fill("successfulJobsHistoryLimit", 3).fill("failedJobsHistoryLimit", 1);
    if api.release.has(Feature::CronJobFailurePolicyDefaults) {
        job_spec::default_patterns(spec.place("jobTemplate.spec"));
    }
}

fn spec(object: &Check, _: &Write) {
    object.at("spec").follow(SPEC);
}

/// A Job's name is this one and eleven characters more.
fn short_name(object: &Check, _: &Write) {
    let name = object.at("metadata.name");
    name.invalid_if(name.str().len() > 52, "must be no more than 52 characters");
}

fn select(_: &Value, field: &str, api: Api) -> Option<Selected> {
    controller::is_first_beta(api).then(|| match field {
        "status.successful" => Ok(String::new()),
        _ => Err(format!(r#"field label {} not supported for "CronJob""#, quote(field))),
    })
}

fn last_schedule(object: &Value, _: Api, now: i64) -> Value {
    object.at("status.lastScheduleTime").as_str().map_or(NONE.into(), |last| age(last, now).into())
}

fn schedule(spec: &Check) {
    let schedule = spec.at("schedule");
    if !schedule.require() {
        return;
    }
    if let Err(why) = cron_schedule::parse(schedule.str(), spec.release()) {
        schedule.invalid(why);
    }
    if schedule.str().contains("TZ") && spec.release().has(Feature::NoZoneInSchedule) {
        schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    }
}

fn generated_selector(job: &Check) {
    if let Some(selector) = job.present("selector") {
        controller::refuse_selector(&selector, "`selector` will be auto-generated");
    }
    if job.flag("manualSelector") {
        job.at("manualSelector").unsupported(true, &["nil", "false"]);
    }
}
