//! Tells how two masked answers differ, and names the cause so that like differences group.

use std::fmt;
use std::sync::LazyLock;

use reapply_model::Edit;
use reapply_model::value::Value;
use regex::Regex;

use crate::mask::Masks;
use crate::{Answer, Error, Exchange, Request, Session};

/// How the fake's answer differs from the real one.
#[derive(Debug, Clone)]
pub(crate) struct Difference {
    /// The same for differences that probably have one cause.
    pub(crate) cause: String,
    lines: Vec<String>,
}

/// Follows one sequence on both servers.
#[derive(Default)]
pub(crate) struct Comparison {
    real: Masks,
    fake: Masks,
}

impl Comparison {
    pub(crate) fn compare(&mut self, request: &Request, real: &Answer, fake: &Answer) -> Option<Difference> {
        let mut dumps = Vec::new();
        let (real, fake) = (self.real.apply(request, real, &mut dumps), self.fake.apply(request, fake, &mut dumps));
        (real != fake).then(|| explain(&real, &fake))
    }
}

/// Sends recorded requests to the fake. Gives the first that it answers otherwise, by its index.
pub(crate) fn replay(exchanges: &[Exchange], mut fake: Session) -> Result<Option<(usize, Difference)>, Error> {
    let mut comparison = Comparison::default();
    for (index, Exchange { request, answer }) in exchanges.iter().enumerate() {
        if let Some(difference) = comparison.compare(request, answer, &fake.follow(request, answer)?) {
            return Ok(Some((index, difference)));
        }
    }
    Ok(None)
}

fn explain(real: &Value, fake: &Value) -> Difference {
    if real["code"] != fake["code"] {
        let says = |answer: &Value| {
            // Sorting puts first a remark that follows from the other causes.
            let mut causes = answer.list("body.details.causes").iter();
            let said = causes
                .find(|it| !it.to_string().contains("rules were not checked"))
                .or(answer.pointer("/body/message"));
            said.and_then(Value::as_str).unwrap_or_default().to_owned()
        };
        let (ours, theirs) = (says(fake), says(real));
        let cause =
            format!("{} for {}: {}", fake["code"], real["code"], gist(if theirs.is_empty() { &ours } else { &theirs }));
        let lines = vec![
            format!("real {} {}", real["code"], cut(&theirs, 0)),
            format!("fake {} {}", fake["code"], cut(&ours, 0)),
        ];
        return Difference { cause, lines };
    }
    let mut places = Vec::new();
    walk("", Some(real), Some(fake), &mut places);
    // A wrong value brings wrong owners and a wrong message with it, so those come last.
    let follows = ["managedFields", "generation", "resourceVersion", "message"];
    places.sort_by_key(|place| {
        follows.iter().position(|name| place.path.split(['.', '[']).take(3).any(|it| it == *name))
    });
    if places.iter().any(|place| place.path.contains("causes")) {
        places.retain(|place| place.path != "message");
    }
    let mut lines: Vec<_> = places.iter().take(3).map(Place::to_string).collect();
    if places.len() > 3 {
        lines.push(format!("and {} more", places.len() - 3));
    }
    Difference { cause: places.first().map(Place::cause).unwrap_or_default(), lines }
}

struct Place<'a> {
    path: String,
    real: Option<&'a Value>,
    fake: Option<&'a Value>,
}

fn walk<'a>(path: &str, real: Option<&'a Value>, fake: Option<&'a Value>, places: &mut Vec<Place<'a>>) {
    match (real, fake) {
        _ if real == fake => {}
        (Some(Value::Object(real)), Some(Value::Object(fake))) => {
            for key in real.keys().chain(fake.keys().filter(|key| !real.contains_key(key))) {
                let path = if matches!(path, "" | "body") { key.to_string() } else { format!("{path}.{key}") };
                walk(&path, real.get(key), fake.get(key), places);
            }
        }
        (Some(Value::Array(real)), Some(Value::Array(fake))) => {
            let only =
                |these: &'a [Value], those: &[Value]| these.iter().filter(|it| !those.contains(it)).collect::<Vec<_>>();
            let (missing, extra) = (only(real, fake), only(fake, real));
            let by_index = real.len() == fake.len() && !real.iter().all(Value::is_string);
            if missing.is_empty() && extra.is_empty() {
                places.push(rearranged(path, real, fake));
            } else if by_index {
                for (index, (real, fake)) in real.iter().zip(fake).enumerate() {
                    let label = real["manager"].as_str().map_or(index.to_string(), str::to_owned);
                    walk(&format!("{path}[{label}]"), Some(real), Some(fake), places);
                }
            } else {
                for index in 0..missing.len().max(extra.len()) {
                    let (real, fake) = (missing.get(index).copied(), extra.get(index).copied());
                    places.push(Place { path: format!("{path}[]"), real, fake });
                }
            }
        }
        _ => places.push(Place { path: path.to_owned(), real, fake }),
    }
}

/// Two lists with the same items, in another order or another number of times.
fn rearranged<'a>(path: &str, real: &'a [Value], fake: &'a [Value]) -> Place<'a> {
    let times = |item: &Value| [real, fake].map(|items| items.iter().filter(|it| *it == item).count());
    if let Some((item, [theirs, ours])) =
        real.iter().map(|item| (item, times(item))).find(|(_, [one, other])| one != other)
    {
        return Place {
            path: format!("{path} (fake {ours} times, real {theirs})"),
            real: Some(item),
            fake: Some(item),
        };
    }
    let at = real.iter().zip(fake).take_while(|(real, fake)| real == fake).count();
    Place { path: format!("{path} (order)"), real: real.get(at), fake: fake.get(at) }
}

impl Place<'_> {
    fn cause(&self) -> String {
        let how = match (self.real, self.fake) {
            (Some(_), None) => "lacks",
            (None, _) => "adds",
            _ => "alters",
        };
        if self.real == self.fake {
            return format!("repeats {}", self.path.trim_start_matches("details."));
        }
        let is_prose = ["message", "warnings", "details.causes"].iter().any(|name| self.path.starts_with(name));
        match self.real.or(self.fake).and_then(Value::as_str).filter(|_| is_prose) {
            Some(text) => format!("{how} {}: {}", self.path.trim_start_matches("details."), gist(text)),
            None if self.path.contains("managedFields") => format!("{how} managedFields {}", gist(&self.path)),
            None => format!("{how} {}", gist(&self.path)),
        }
    }
}

/// A text without its values, and with only the ends of its paths.
pub(crate) fn gist(text: &str) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r#"^299 - "|\[[^\]]*\]|k:\{[^}]*\}\.?"#, ""),
            (r#"\\"[^"]*\\"|"(?:[^"\\]|\\.)*"|-?[0-9]+"#, "_"),
            (r"(?:[A-Za-z_:]*\.)+([A-Za-z_:]+\.[A-Za-z_:]+)", "$1"),
            (r"\s+", " "),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).expect("a fixed pattern"), with))
    });
    let plain =
        PATTERNS.iter().fold(text.to_owned(), |text, (pattern, with)| pattern.replace_all(&text, *with).into_owned());
    plain.chars().take(90).collect()
}

/// At most a few lines' worth of `text`, keeping its start and what follows the character at `from`.
pub(crate) fn cut(text: &str, from: usize) -> String {
    const LONGEST: usize = 330;
    let text = text.replace('\n', "\\n").replace(&"x".repeat(60), "x{60}");
    let skipped = if text.chars().count() > LONGEST { from.saturating_sub(100) } else { 0 };
    let kept: String = text.chars().skip(skipped).take(LONGEST).collect();
    let (before, after) = (if skipped > 0 { "…" } else { "" }, if text.ends_with(&kept) { "" } else { "…" });
    format!("{before}{kept}{after}")
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: Option<&Value>| match value {
            Some(Value::String(text)) if text.contains(' ') => text.into(),
            Some(value) => value.to_string(),
            None => "(none)".to_owned(),
        };
        let (real, fake) = (show(self.real), show(self.fake));
        if real == fake {
            return write!(f, "{}  {}", self.path, cut(&real, 0));
        }
        let common = real.chars().zip(fake.chars()).take_while(|(real, fake)| real == fake).count();
        let gap = if real.len() + fake.len() > 80 { "\n      " } else { "  " };
        write!(f, "{}{gap}real {}{gap}fake {}", self.path, cut(&real, common), cut(&fake, common))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "    {line}"))
    }
}
