//! The checks of `x-kubernetes-validations`: each entry's fields, that its expressions compile, and what they may cost.

use reapply_model::value::Value;

use super::keywords::Faulty;
use crate::crd::cel::{self, Refusal};
use crate::crd::deeper;
use crate::crd::kind::validate::go_struct;
use crate::crd::schema::{ListType, Schema, VALIDATIONS};
use crate::rules::{CauseType, Check, Edit, Feature, Shown};

const EXPRESSION_BUDGET: u64 = 10_000_000;
const SCHEMA_BUDGET: u64 = 100_000_000;

pub(super) fn validate_entries(node: &Check, schema: Option<&Schema>) {
    const REASONS: [&str; 4] =
        ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];
    for entry in node.at(VALIDATIONS).items() {
        let [rule, message, expression, path] =
            ["rule", "message", "messageExpression", "fieldPath"].map(|field| entry.at(field));
        let is_blank = |field: &Check<'_>| !field.is_zero() && field.str().trim().is_empty();
        let has_breaks = |text: &str| text.contains(['\n', '\r']);
        if rule.str().trim().is_empty() {
            rule.required("rule is not specified");
        } else if is_blank(&message) {
            message.invalid(message.demand("must be non-empty if specified"));
        } else if has_breaks(message.str().trim()) {
            message.invalid(message.demand("must not contain line breaks"));
        } else if has_breaks(rule.str().trim()) && message.is_zero() {
            message.required("message must be specified if rule contains line breaks");
        }
        if is_blank(&expression) {
            expression.required("messageExpression must be non-empty if specified");
        }
        entry.present("reason").into_iter().for_each(|reason| reason.one_of(&REASONS));
        if is_blank(&path) {
            path.invalid(path.demand("must be non-empty if specified"));
        }
        if has_breaks(path.str()) {
            path.invalid(path.demand("must not contain line breaks"));
        }
        if schema.is_some_and(|schema| cel::field_path(path.str(), schema, true).is_err()) {
            path.invalid(path.demand("must be a valid path"));
        }
    }
}

pub(super) fn compile_all(root: &Check, schema: &Schema, faulty: &Faulty) {
    let mut compiler = Compiler { faulty, costs: Vec::new(), total: 0 };
    compiler.visit(root, schema, Place { instances: Some(1), uncorrelated: None, is_root: true });
    if compiler.total > SCHEMA_BUDGET {
        compiler.costs.sort_by_key(|(cost, _)| std::cmp::Reverse(*cost));
        for (_, path) in compiler.costs.iter().take(4) {
            root.rooted(path)
                .forbidden("contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema");
        }
        let what = format!("{VALIDATIONS} estimated rule cost total for entire OpenAPIv3 schema");
        root.forbidden(over_budget(&what, compiler.total, SCHEMA_BUDGET));
    }
}

fn over_budget(what: &str, cost: u64, budget: u64) -> String {
    let factor = match cost as f64 / budget as f64 {
        factor if factor > 100.0 => "more than 100".to_owned(),
        factor if factor < 1.5 => format!("{factor:.6}"),
        factor => format!("{factor:.1}"),
    };
    let advice = "try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared";
    format!("{what} exceeds budget by factor of {factor}x ({advice})")
}

#[derive(Clone, Copy)]
struct Place<'a> {
    /// How many values of this schema one object can hold, if the schema limits that.
    instances: Option<u64>,
    /// The outermost list around it whose old and new items cannot be paired.
    uncorrelated: Option<&'a Check<'a>>,
    is_root: bool,
}

struct Compiler<'a> {
    faulty: &'a Faulty,
    /// The expressions that take a hundredth of the schema's budget or more, with their paths.
    costs: Vec<(u64, String)>,
    total: u64,
}

impl Compiler<'_> {
    fn visit(&mut self, node: &Check, schema: &Schema, place: Place<'_>) {
        if !schema.holds.rules {
            return;
        }
        let inner = Place { is_root: false, ..place };
        let times = |most: Option<i64>| Some(place.instances?.saturating_mul(most?.max(0).unsigned_abs()));
        deeper(|| {
            if let Some(values) = schema.values() {
                let instances = times(schema.limits.properties.max);
                self.visit(&node.at("additionalProperties"), values, Place { instances, ..inner });
            }
            schema
                .properties
                .iter()
                .for_each(|(name, property)| self.visit(&node.at("properties").key(name), property, inner));
            if let Some(items) = &schema.items {
                let uncorrelated =
                    place.uncorrelated.or((!matches!(schema.list_type, ListType::Map(_))).then_some(node));
                let instances = times(schema.limits.items.max);
                self.visit(&node.at("items"), items, Place { instances, uncorrelated, ..inner });
            }
        });
        let entries = node.at(VALIDATIONS);
        if entries.is_zero() || self.faulty.contains(&std::ptr::from_ref(node.value)) {
            return;
        }
        if !cel::is_visible(schema, place.is_root) {
            let why = "unable to convert structural schema to CEL declarations";
            let detail = format!("internal error: failed to construct type information for {VALIDATIONS} rules: {why}");
            return entries.report(CauseType::Internal, Shown::Nothing, detail);
        }
        entries.items().for_each(|entry| self.compile(&entry, schema, place));
    }

    fn compile(&mut self, entry: &Check, schema: &Schema, place: Place<'_>) {
        let [rule, message, optional] = ["rule", "messageExpression", "optionalOldSelf"].map(|field| entry.at(field));
        let check =
            |source: &Check, result| cel::check(source.str(), result, schema, optional.flag(""), entry.release());
        let refuse = |field: &Check, why: String| field.invalid_as(show(entry), why);
        let mut uses_old_self = false;
        match check(&rule, "bool") {
            Err(Refusal::Result(why)) => refuse(&rule, format!("cel expression {why}")),
            Err(refusal) => refuse(&rule, refusal.to_string()),
            Ok(checked) => {
                uses_old_self = checked.uses_old_self;
                let instances = place.instances.unwrap_or_else(|| cel::most_instances(schema));
                self.count(&rule, "rule", checked.cost.saturating_mul(instances));
                match message.is_set().then(|| check(&message, "string")) {
                    None => {}
                    Some(Err(Refusal::Compilation(why))) => {
                        refuse(&message, format!("messageExpression compilation failed: {why}"))
                    }
                    Some(Err(Refusal::Instantiation(why))) => {
                        refuse(&message, format!("messageExpression instantiation failed: {why}"))
                    }
                    Some(Err(Refusal::Result(why))) => refuse(&message, format!("messageExpression {why}")),
                    Some(Ok(checked)) => self.count(&message, "messageExpression", checked.cost),
                }
            }
        }
        match place.uncorrelated {
            Some(list) if uses_old_self => {
                rule.invalid(format!(
                    "oldSelf cannot be used on the uncorrelatable portion of the schema within {}",
                    list.path()
                ));
            }
            _ if !uses_old_self && optional.is_set() => {
                optional.invalid("may not be set if oldSelf is not used in rule")
            }
            _ => {}
        }
    }

    fn count(&mut self, expression: &Check, name: &str, cost: u64) {
        if cost > EXPRESSION_BUDGET {
            expression.forbidden(over_budget(&format!("estimated {name} cost"), cost, EXPRESSION_BUDGET));
        }
        if cost >= SCHEMA_BUDGET / 100 {
            self.costs.push((cost, expression.path()));
        }
        self.total = self.total.saturating_add(cost);
    }
}

fn show(entry: &Check) -> Shown {
    const FIELDS: [&str; 6] = ["rule", "message", "messageExpression", "reason", "fieldPath", "optionalOldSelf"];
    let value = |field| {
        if ["reason", "optionalOldSelf"].contains(&field) {
            entry[field].clone()
        } else {
            Value::from(entry.text(field))
        }
    };
    let fields = FIELDS.into_iter().map(|field| (field, value(field)));
    Shown::Verbatim(if entry.release().has(Feature::JsonInErrors) {
        go_struct(fields)
    } else {
        let [rule, message, expression, path] =
            ["rule", "message", "messageExpression", "fieldPath"].map(|field| crate::rules::quote(entry.text(field)));
        format!(
            "apiextensions.ValidationRule{{Rule:{rule}, Message:{message}, MessageExpression:{expression}, Reason:(*apiextensions.FieldValueErrorReason)(nil), FieldPath:{path}, OptionalOldSelf:(*bool)(nil)}}"
        )
    })
}
