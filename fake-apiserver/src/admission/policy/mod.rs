//! ValidatingAdmissionPolicy: each binding holds the requests that it matches to its policy.

mod decisions;
mod params;

use super::attributes::Attributes;
use super::expressions::{Expressions, View};
use super::{ALWAYS, matching};
use crate::admission::prelude::*;
use crate::rules::{Cause, Reason};
use decisions::Failure;

const GROUP: &str = "admissionregistration.k8s.io";
const POLICIES: &str = "validatingadmissionpolicies";
const BINDINGS: &str = "validatingadmissionpolicybindings";

pub(super) const HOOKS: &[Hook] = &[
    Hook::Validating((GROUP, POLICIES), &[Create, Update], params::may_read_kind),
    Hook::Validating((GROUP, BINDINGS), &[Create, Update], params::may_read_reference),
    Hook::Validating(ANY, ALWAYS, validate),
];

/// Every binding is evaluated, for the sake of its warnings. The first denial is the answer.
fn validate(object: &Value, write: &Write) -> Result<(), Status> {
    let resource = write.api.resource;
    // No policy can lock itself in.
    if resource.group == GROUP && [POLICIES, BINDINGS].contains(&resource.plural.as_str()) {
        return Ok(());
    }
    let bindings = write.cluster.list(GROUP, BINDINGS, "");
    if bindings.is_empty() {
        return Ok(());
    }
    let (request, mut denials) = (Attributes::of(object, write), Vec::new());
    for policy in write.cluster.list(GROUP, POLICIES, "") {
        let own: Vec<_> =
            bindings.iter().copied().filter(|it| it["spec"]["policyName"] == policy["metadata"]["name"]).collect();
        if !own.is_empty() {
            Evaluation { request, policy, denials: &mut denials }.run(&own)?;
        }
    }
    let Some(Failure { message, reason }) = denials.into_iter().next() else { return Ok(()) };
    let refusal = forbidden(object, write, &message).with_causes(vec![Cause { message, ..Cause::default() }]);
    let code = match reason {
        Reason::Forbidden => 403,
        Reason::RequestEntityTooLarge => 413,
        _ => 422,
    };
    Err(Status::new(code, reason, refusal.message.clone()).with_details(refusal.details.clone().unwrap_or_default()))
}

/// The version in which `matchConstraints` or `matchResources` take the request.
fn matched<'a>(request: Attributes<'a>, holder: &Value) -> Result<Option<&'a Resource>, Status> {
    let version = match holder.list("resourceRules") {
        [] => Some(request.write.api.resource),
        rules => matching::version(request, rules, holder),
    };
    let version = version.filter(|_| matching::version(request, holder.list("excludeResourceRules"), holder).is_none());
    Ok(if version.is_some() && matching::is_selected(request, holder)? { version } else { None })
}

/// One policy on one request.
struct Evaluation<'a, 'd> {
    request: Attributes<'a>,
    policy: &'a Value,
    denials: &'d mut Vec<Failure>,
}

impl Evaluation<'_, '_> {
    fn run(&mut self, bindings: &[&Value]) -> Result<(), Status> {
        let (request, spec) = (self.request, &self.policy["spec"]);
        let prepared =
            matched(request, &spec["matchConstraints"]).map_err(|status| status.message.clone()).and_then(|version| {
                let Some(version) = version else { return Ok(None) };
                Ok(Some((
                    version,
                    params::kind(spec, request.write)?,
                    Expressions::of(spec, request.write.api.release)?,
                )))
            });
        let (version, param_kind, expressions) = match prepared {
            Ok(Some(prepared)) => prepared,
            Ok(None) => return Ok(()),
            Err(why) => {
                self.misconfigured(None, &why);
                return Ok(());
            }
        };
        for binding in bindings {
            let params = match matched(request, binding.at("spec.matchResources")) {
                Ok(None) => continue,
                Ok(Some(_)) => params::collect(param_kind, binding.at("spec.paramRef"), request),
                Err(status) => Err(status.message.clone()),
            };
            let unconvertible = |status: Status| format!("failed to convert object version: {}", status.message);
            let ready = params.and_then(|params| Ok((params, View::of(request, version).map_err(unconvertible)?)));
            let Ok((params, view)) = ready.inspect_err(|why| self.misconfigured(Some(binding), why)) else { continue };
            let is_within = !request.namespace().is_empty() && !request.is_about_namespace();
            let namespace = if is_within { matching::namespace(request)? } else { &Value::Null };
            for params in params {
                let decided = decisions::decide(spec, &expressions, &view, &params, namespace);
                decided.failures.into_iter().for_each(|failure| self.act(binding, failure));
                decided.broken_annotations.into_iter().for_each(|failure| self.deny(Some(binding), failure));
            }
        }
        Ok(())
    }

    /// `Audit` shows only in an audit log, and there is none.
    fn act(&mut self, binding: &Value, failure: Failure) {
        let has = |action: &str| binding.texts("spec.validationActions").any(|each| each == action);
        if has("Warn") {
            let warning = format!("Validation failed for {}: {}", self.title(Some(binding)), failure.message);
            self.request.write.cluster.warn(warning);
        }
        if has("Deny") {
            self.deny(Some(binding), failure);
        }
    }

    /// It denies whatever the binding's actions are.
    fn misconfigured(&mut self, binding: Option<&Value>, why: &str) {
        if self.policy.text("spec.failurePolicy") != "Ignore" {
            let what = if binding.is_some() { "binding" } else { "policy" };
            self.deny(binding, Failure::error(format!("failed to configure {what}: {why}")));
        }
    }

    fn deny(&mut self, binding: Option<&Value>, Failure { message, reason }: Failure) {
        self.denials.push(Failure { message: format!("{} denied request: {message}", self.title(binding)), reason });
    }

    fn title(&self, binding: Option<&Value>) -> String {
        let binding = binding.map(|binding| format!(" with binding '{}'", binding.text("metadata.name")));
        format!("ValidatingAdmissionPolicy '{}'{}", self.policy.text("metadata.name"), binding.unwrap_or_default())
    }
}
