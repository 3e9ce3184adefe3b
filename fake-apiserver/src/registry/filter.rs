//! Label and field selectors.

use reapply_model::value::Value;

use super::{Registry, Target};
use crate::rules::selector::Selector;
use crate::rules::{Edit, Status};

/// Which objects a list, watch or collection delete is about.
#[derive(Clone, Default)]
pub(crate) struct Filter {
    labels: Option<Selector>,
    fields: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Term {
    field: String,
    value: String,
    equal: bool,
}

impl Filter {
    pub(crate) fn is_empty(&self) -> bool {
        self.labels.is_none() && self.fields.is_empty()
    }
}

impl Registry {
    /// A name in `target` narrows the filter to that object.
    pub(crate) fn filter(&self, target: &Target, labels: &str, fields: &str) -> Result<Filter, Status> {
        let labels = (!labels.is_empty()).then(|| Selector::parse(labels, self.release()));
        let labels = labels.transpose().map_err(Status::bad_request)?;
        let mut fields = parse_terms(fields).map_err(Status::bad_request)?;
        for term in &fields {
            self.api(&target.served).select(&Value::Null, &term.field).map_err(Status::bad_request)?;
        }
        if !target.name.is_empty() {
            fields.push(Term { field: "metadata.name".to_owned(), value: target.name.clone(), equal: true });
        }
        Ok(Filter { labels, fields })
    }

    /// Whether `object`, in the target's version, passes.
    pub(super) fn passes(&self, filter: &Filter, target: &Target, object: &Value) -> bool {
        let api = self.api(&target.served);
        let holds = |term: &Term| (api.select(object, &term.field).unwrap_or_default() == term.value) == term.equal;
        filter.labels.as_ref().is_none_or(|labels| labels.matches(object.at("metadata.labels")))
            && filter.fields.iter().all(holds)
    }
}

fn parse_terms(selector: &str) -> Result<Vec<Term>, String> {
    let mut escaped = false;
    let mut terms: Vec<&str> = selector
        .split(|character| {
            let splits = character == ',' && !escaped;
            escaped = character == '\\' && !escaped;
            splits
        })
        .filter(|term| !term.is_empty())
        .collect();
    terms.sort_unstable();
    let parse = |term: &str| {
        let (left, right) =
            term.split_once('=').ok_or_else(|| format!("invalid selector: '{selector}'; can't understand '{term}'"))?;
        let (field, value, equal) = match left.strip_suffix('!') {
            Some(field) => (field, right, false),
            None => (left, right.strip_prefix('=').unwrap_or(right), true),
        };
        Ok(Term { field: field.to_owned(), value: unescape(value)?, equal })
    };
    terms.into_iter().map(parse).collect()
}

fn unescape(value: &str) -> Result<String, String> {
    let (mut plain, mut characters) = (String::new(), value.chars());
    while let Some(character) = characters.next() {
        plain.push(match character {
            '\\' => match characters.next() {
                Some(escaped @ ('\\' | ',' | '=')) => escaped,
                other => {
                    return Err(format!(
                        "invalid field selector: invalid escape sequence: \\{}",
                        String::from_iter(other)
                    ));
                }
            },
            '=' => {
                return Err(format!("invalid field selector: unescaped character in value: {}", u32::from(character)));
            }
            other => other,
        });
    }
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_take_three_operators_and_escapes() {
        let term = |field: &str, value: &str, equal| Term { field: field.into(), value: value.into(), equal };
        let expected = [term("a", "1,2", true), term("b", "", false), term("c", "x=y", true)];
        assert_eq!(parse_terms(r"c==x\=y,a=1\,2,,b!=").unwrap(), expected);
    }

    #[test]
    fn a_term_needs_an_operator() {
        assert_eq!(parse_terms("a=1,b").unwrap_err(), "invalid selector: 'a=1,b'; can't understand 'b'");
    }
}
