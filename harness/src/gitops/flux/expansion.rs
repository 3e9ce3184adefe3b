//! `${VAR}` and its shell-like forms, as Flux expands them. `$VAR` stays, and `$$` is one `$`.

use glob::Pattern;

/// Gives a variable's value, or empty text. It is told whether the expression has a default.
type Lookup<'a> = &'a mut dyn FnMut(&str, bool) -> String;

const DEEPEST: usize = 32;
/// The longer of two that start alike comes first.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", "=", ":", "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/"];

pub(super) fn expand(text: &str, lookup: Lookup) -> Result<String, &'static str> {
    let (mut rest, mut expanded) = (text, String::new());
    while let Some((before, after)) = rest.split_once('$') {
        expanded += before;
        rest = after;
        if let Some(inner) = rest.strip_prefix('{') {
            rest = inner;
            expanded += &expression(&mut rest, lookup, DEEPEST)?;
        } else {
            expanded.push('$');
            rest = rest.strip_prefix('$').unwrap_or(rest);
        }
    }
    Ok(expanded + rest)
}

/// Reads from after `${` to after `}`.
fn expression(rest: &mut &str, lookup: Lookup, depth: usize) -> Result<String, &'static str> {
    let depth = depth.checked_sub(1).ok_or("variables are nested too deeply")?;
    let is_length = rest.starts_with('#');
    let text = &rest[usize::from(is_length)..];
    let (name, after) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    if name.is_empty() {
        return Err("`${` is not followed by a variable's name; write `$${` to keep it as text");
    }
    let operator = OPERATORS.into_iter().find(|operator| after.starts_with(operator) && !is_length).unwrap_or_default();
    *rest = &after[operator.len()..];
    let separator = operator.chars().next().filter(|first| *first == '/' || operator == ":");
    let mut arguments = vec![String::new()];
    loop {
        let mut characters = rest.chars();
        let (next, last) = (characters.next().ok_or("a `${` has no `}`")?, arguments.len() - 1);
        *rest = characters.as_str();
        match next {
            '}' => break,
            _ if operator.is_empty() || operator.starts_with(['^', ',']) => {
                return Err("this form of `${…}` is not one that Flux knows; write `$${` to keep it as text");
            }
            '$' if rest.starts_with('{') => {
                *rest = &rest[1..];
                arguments[last] += &expression(rest, lookup, depth)?;
            }
            '\\' if separator == Some('/') && rest.starts_with(['/', '\\']) => {
                arguments[last] += &rest[..1];
                *rest = &rest[1..];
            }
            _ if Some(next) == separator && last == 0 => arguments.push(String::new()),
            _ => arguments[last].push(next),
        }
    }
    let has_default = operator.ends_with(['=', '-', '?', '+']);
    let value = lookup(name, has_default);
    Ok(match (is_length, has_default) {
        (true, _) => value.len().to_string(),
        (_, true) if value.is_empty() => arguments.swap_remove(0),
        _ => apply(operator, &value, &arguments[0], arguments.get(1).map(String::as_str)).unwrap_or(value),
    })
}

/// `None` leaves the value as it is.
fn apply(operator: &str, value: &str, first: &str, second: Option<&str>) -> Option<String> {
    let (head, tail) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let cuts = || (0..=value.len()).filter(|at| value.is_char_boundary(*at));
    let fits = |part: &str| !part.is_empty() && Pattern::new(first).is_ok_and(|pattern| pattern.matches(part));
    Some(match operator {
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        "^" => head.to_uppercase() + tail,
        "," => head.to_lowercase() + tail,
        "#" => value[cuts().find(|at| fits(&value[..*at]))?..].to_owned(),
        "##" => value[cuts().rfind(|at| fits(&value[..*at]))?..].to_owned(),
        "%" => value[..cuts().rfind(|at| fits(&value[*at..]))?].to_owned(),
        "%%" => value[..cuts().find(|at| fits(&value[*at..]))?].to_owned(),
        "/" => value.replacen(first, second.unwrap_or_default(), 1),
        "//" => value.replace(first, second.unwrap_or_default()),
        "/#" => format!("{}{}", second.filter(|it| !it.is_empty())?, value.strip_prefix(first)?),
        "/%" => format!("{}{}", value.strip_suffix(first)?, second.filter(|it| !it.is_empty())?),
        ":" => {
            let place = |number: isize, from: usize| {
                if number < 0 { value.len() } else { from }.saturating_add_signed(number).min(value.len())
            };
            let start = place(first.parse().ok()?, 0);
            let end = second.map_or(Some(value.len()), |length| Some(place(length.parse().ok()?, start)))?;
            value.get(start..end).unwrap_or_default().to_owned()
        }
        _ => return None,
    })
}
