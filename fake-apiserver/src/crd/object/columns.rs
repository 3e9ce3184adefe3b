//! `additionalPrinterColumns`.

use reapply_model::value::{Value, json};

use super::json_path::JsonPath;
use crate::codec::json;
use crate::crd::Version;
use crate::crd::show::plain;
use crate::rules::table::ColumnDefinition;
use crate::rules::{Edit, table};

impl Version {
    /// The columns after the name. The table ends before one whose path does not parse.
    fn printer_columns(&self) -> Vec<(Value, JsonPath)> {
        let age = [json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"})];
        let declared = Some(self.entry.list("additionalPrinterColumns")).filter(|declared| !declared.is_empty());
        let parse = |column: &Value| Some((column.clone(), JsonPath::parse(column.text("jsonPath"))?));
        declared.unwrap_or(&age).iter().map_while(parse).collect()
    }

    pub(crate) fn table_columns(&self) -> Vec<ColumnDefinition> {
        let columns = self.printer_columns().into_iter().map(|(column, _)| ColumnDefinition {
            name: column.text("name").to_owned(),
            kind: column.text("type").to_owned(),
            format: column.text("format").to_owned(),
            description: match column.text("description") {
                "" if !self.entry.has("additionalPrinterColumns") => String::new(),
                "" => format!("Custom resource definition column (in JSONPath format): {}", column.text("jsonPath")),
                description => description.to_owned(),
            },
            priority: column.int("priority").unwrap_or_default(),
        });
        columns.collect()
    }

    /// A cell shows the first value that its path selects, or null if that is not of the column's type.
    pub(crate) fn table_cells(&self, object: &Value, now: i64) -> Vec<Value> {
        let cells = self.printer_columns().into_iter().map(|(column, path)| {
            let value = path.find(object).and_then(|found| found.first().copied());
            match (column.text("type"), value) {
                ("string", Some(Value::Null)) => "<no value>".into(),
                ("string", Some(value @ (Value::Array(_) | Value::Object(_)))) => json::to_string(value).into(),
                ("string", Some(value)) => plain(value).into(),
                ("integer", Some(Value::Number(number))) => {
                    number.as_i64().or(number.as_f64().map(|real| real as i64)).into()
                }
                ("number", Some(value @ Value::Number(_))) | ("boolean", Some(value @ Value::Bool(_))) => value.clone(),
                ("date", Some(Value::String(time))) => match table::unix_seconds(time) {
                    None if !time.is_empty() && time != "null" => "<invalid>".into(),
                    _ => table::age(time, now).into(),
                },
                _ => Value::Null,
            }
        });
        cells.collect()
    }
}
