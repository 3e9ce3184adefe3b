//! The checks of how a custom kind is served: subresources, printer columns, selectable fields and conversion.

use std::collections::HashSet;

use reapply_model::value::Value;

use crate::crd::cel::field_path;
use crate::crd::schema::Schema;
use crate::rules::Rule::*;
use crate::rules::{Check, Edit, Feature, webhook};

/// `holder` is a version, or `spec` for what all versions share. Selectable fields need a schema in the same place.
pub(super) fn validate(holder: &Check, schema: &Value, missing_schema: &str) {
    if let Some(scale) = holder.present("subresources.scale") {
        scale_path(&scale.at("specReplicasPath"), &[".spec."], ".spec");
        scale_path(&scale.at("statusReplicasPath"), &[".status."], ".status");
        if !scale.text("labelSelectorPath").is_empty() {
            scale_path(&scale.at("labelSelectorPath"), &[".spec.", ".status."], "either .spec or .status");
        }
    }
    holder.at("additionalPrinterColumns").items().for_each(|item| column(&item));
    let selectable = holder.at("selectableFields");
    match schema.is_object() {
        _ if selectable.is_zero() => {}
        true => selectable_fields(&selectable, &Schema::parse_root(schema)),
        false => selectable.invalid_as("", selectable.demand(missing_schema)),
    }
}

/// Says whether it is there and starts with a dot.
fn simple_path(path: &Check) -> bool {
    path.invalid_if(path.require() && !path.str().starts_with('.'), "must be a simple json path starting with .");
    path.str().starts_with('.')
}

fn scale_path(path: &Check, prefixes: &[&str], place: &str) {
    if simple_path(path) && !prefixes.iter().any(|prefix| path.str().starts_with(prefix)) {
        path.invalid(format!("should be a json path under {place}"));
    }
}

fn column(column: &Check) {
    const TYPES: &str = "boolean,date,integer,number,string";
    const FORMATS: &str = "byte,date,date-time,double,float,int32,int64,password";
    column.at("name").require();
    if column.text("type").is_empty() {
        column.at("type").required(format!("must be one of {TYPES}"));
    }
    for (field, choices) in [(column.at("type"), TYPES), (column.at("format"), FORMATS)] {
        if !field.is_zero() && !choices.split(',').any(|choice| choice == field.str()) {
            field.invalid(format!("must be one of {choices}"));
        }
    }
    simple_path(&column.at("JSONPath"));
}

fn selectable_fields(fields: &Check, schema: &Schema) {
    const MOST: usize = 8;
    let mut seen = HashSet::new();
    for field in fields.items() {
        let path = field.at("jsonPath");
        if !path.require() {
            continue;
        }
        match field_path(path.str(), schema, false) {
            Err(why) => path.invalid(format!("is an invalid path: {why}")),
            Ok((spelled, found)) => {
                if spelled.split(['.', '[']).next() == Some("metadata") {
                    path.invalid("must not point to fields in metadata");
                }
                if !["string", "boolean", "integer"].contains(&found.kind.as_str()) {
                    path.invalid("must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed.");
                }
                if !seen.insert(spelled) {
                    path.duplicate(path.str());
                }
            }
        }
    }
    if seen.len() > MOST {
        fields.too_many(seen.len(), MOST);
    }
}

pub(super) fn validate_conversion(spec: &Check) {
    let conversion = spec.at("conversion");
    let [strategy, client, versions] =
        ["strategy", "webhookClientConfig", "conversionReviewVersions"].map(|field| conversion.at(field));
    if strategy.str() != "None" && spec.flag("preserveUnknownFields") {
        strategy.invalid_as(strategy.str(), "must be None if spec.preserveUnknownFields is true");
    }
    strategy.obey(&[Required, OneOf(&["None", "Webhook"])]);
    if strategy.str() != "Webhook" {
        for field in [client, versions].iter().filter(|field| field.is_set()) {
            field.forbidden("should not be set when strategy is not set to Webhook");
        }
        return;
    }
    client.obey(&[Present("required when strategy is set to Webhook"), With(webhook::client)]);

    let known = if spec.release().has(Feature::CrdV1) { &["v1", "v1beta1"][..] } else { &["v1beta1"] };
    if versions.require() {
        webhook::review_versions(&versions, known);
    }
}
