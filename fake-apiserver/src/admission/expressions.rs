//! Running the expressions of a policy or a webhook on a request.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::attributes::Attributes;
use crate::admission::prelude::*;
use crate::crd::cel::admission::{Compiler, Inputs, Program, Purpose};
use crate::crd::cel::{Question, Refusal};
use crate::identity::{self, Access};
use crate::kinds::User;
use crate::rules::aggregate;

/// What all the match conditions of one policy or webhook may cost.
const CONDITIONS_BUDGET: u64 = 2_500_000;

/// The expressions of a policy's `spec`, or of a webhook, in the order of their lists.
pub(super) struct Expressions {
    pub(super) compiler: Compiler,
    conditions: Vec<Program>,
    pub(super) validations: Vec<Program>,
    /// Each with the index of its validation.
    pub(super) messages: Vec<(usize, Program)>,
    pub(super) annotations: Vec<Program>,
}

impl Expressions {
    /// They are compiled when a request first matches, and once for all the servers of a process.
    ///
    /// Validation has compiled them before, so only an object from a newer release gives an error.
    pub(super) fn of(holder: &Value, release: Release) -> Result<Arc<Self>, String> {
        const MAX_KEPT: usize = 1024;
        type Kept = HashMap<Release, HashMap<Value, Arc<Expressions>>>;
        static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(Mutex::default);
        let mut kept = KEPT.lock();
        let kept = kept.entry(release).or_default();
        if let Some(known) = kept.get(holder) {
            return Ok(known.clone());
        }
        let compiled = Arc::new(Self::compile(holder, release).map_err(|why| format!("compilation error: {why}"))?);
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.insert(holder.clone(), compiled.clone());
        Ok(compiled)
    }

    fn compile(holder: &Value, release: Release) -> Result<Self, Refusal> {
        let mut compiler = Compiler::new(release, holder.has("paramKind"));
        for variable in holder.list("variables") {
            compiler.declare(variable.text("name"), variable.text("expression"))?;
        }
        let all = |list: &str, field: &str, purpose| -> Result<Vec<_>, _> {
            holder.list(list).iter().map(|entry| compiler.compile(entry.text(field), purpose)).collect()
        };
        let messages = holder.list("validations").iter().map(|entry| entry.text("messageExpression")).enumerate();
        let messages = messages.filter(|(_, source)| !source.is_empty());
        let messages = messages.map(|(index, source)| compiler.compile(source, Purpose::Message).map(|it| (index, it)));
        Ok(Self {
            conditions: all("matchConditions", "expression", Purpose::Test)?,
            validations: all("validations", "expression", Purpose::Test)?,
            messages: messages.collect::<Result<_, _>>()?,
            annotations: all("auditAnnotations", "valueExpression", Purpose::Annotation)?,
            compiler,
        })
    }

    /// Whether every match condition holds. One that is false outweighs the errors of others.
    pub(super) fn conditions_hold(&self, view: &View, params: &Value) -> Result<bool, String> {
        let run = |inputs: Inputs<'_>| self.compiler.run(&self.conditions, inputs, &mut { CONDITIONS_BUDGET });
        let results = view.with_inputs(params, &Value::Null, run)?;
        if results.contains(&Ok(Value::Bool(false))) {
            return Ok(false);
        }
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        if errors.is_empty() { Ok(true) } else { Err(aggregate(errors)) }
    }
}

/// A request in the version that a rule matched.
pub(super) struct View<'a> {
    attributes: Attributes<'a>,
    /// The new object and the old one.
    pub(super) objects: [Cow<'a, Value>; 2],
    /// The `AdmissionRequest` without them.
    pub(super) request: Value,
}

impl<'a> View<'a> {
    pub(super) fn of(attributes: Attributes<'a>, matched: &Resource) -> Result<Self, Status> {
        Ok(Self { attributes, objects: attributes.objects(matched)?, request: attributes.request(matched) })
    }

    pub(super) fn with_inputs<T>(&self, params: &Value, namespace: &Value, work: impl FnOnce(Inputs<'_>) -> T) -> T {
        let (attributes, write) = (self.attributes, self.attributes.write);
        let authorize = |question: &Question| {
            let Question { service_account, verb, path, group, resource, subresource, namespace, name } = question;
            let account = service_account.as_ref().map(|(namespace, name)| User::service_account(namespace, name));
            let access = Access { verb, group, resource, subresource, namespace, name, path };
            let decision = identity::authorize(write.cluster, account.as_ref().unwrap_or(write.user), &access);
            (decision.allowed, decision.reason)
        };
        let about_request = Question {
            group: write.api.resource.group.clone(),
            resource: write.api.resource.plural.clone(),
            subresource: attributes.subresource().to_owned(),
            namespace: attributes.namespace().to_owned(),
            name: attributes.name().to_owned(),
            ..Question::default()
        };
        let ([object, old_object], request) = (&self.objects, &self.request);
        work(Inputs { object, old_object, request, namespace, params, authorizer: Some((&authorize, &about_request)) })
    }
}
