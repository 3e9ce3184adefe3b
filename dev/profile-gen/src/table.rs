//! The profile's file format: sorted `KEY JSON` entries, whose further lines are indented.

use std::collections::BTreeMap;

use serde_json::Value;

pub(crate) type Table = BTreeMap<String, Value>;

/// Members that get a line for each of their own, so that a diff between releases shows fields and resources.
const SPREAD: [&str; 5] = ["fields", "groups", "items", "properties", "resources"];

pub(crate) fn render(table: &Table) -> String {
    table.iter().map(|(key, value)| format!("{key} {}\n", entry(value))).collect()
}

fn entry(value: &Value) -> String {
    let Value::Object(members) = value else { return spread(value) };
    let member = |(name, value): (&String, &Value)| {
        let value = if SPREAD.contains(&name.as_str()) { spread(value) } else { value.to_string() };
        format!("{}:{value}", Value::from(name.as_str()))
    };
    format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(","))
}

fn spread(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| format!("\n {item}")).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let lines = members.iter().map(|(name, value)| format!("\n {}:{value}", Value::from(name.as_str())));
            format!("{{{}}}", lines.collect::<Vec<_>>().join(","))
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_first_line_of_an_entry_is_not_indented() {
        let table = Table::from([("b".into(), json!("x\ny")), ("a".into(), json!({"fields": [1, 2], "go": [3]}))]);
        assert_eq!(render(&table), "a {\"fields\":[\n 1,\n 2],\"go\":[3]}\nb \"x\\ny\"\n");
    }
}
