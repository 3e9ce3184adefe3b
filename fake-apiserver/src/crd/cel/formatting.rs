//! `'%d of %s'.format([...])`. The real server prints numbers for an American reader.

use super::conversions::display;
use super::evaluator::Meter;
use super::value::{Halt, Outcome, Val, fail};
use crate::crd::deeper;
use crate::rules::quote;

/// Rust's formatter takes no greater precision.
const MAX_PRECISION: usize = u16::MAX as usize;

pub(super) enum Piece<'a> {
    Text(&'a str),
    Clause(Clause),
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    verb: char,
    precision: usize,
}

/// The pieces of a template. An error is the last of them.
pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = Result<Piece<'_>, String>> {
    std::iter::from_fn(move || {
        let piece;
        (piece, rest) = match rest.split_once('%') {
            _ if rest.is_empty() => return None,
            Some(("", "")) => (Err("unexpected end of string".to_owned()), ""),
            Some(("", after)) => match (after.strip_prefix('%'), Clause::read(after)) {
                (Some(after), _) => (Ok(Piece::Text("%")), after),
                (_, Ok((clause, after))) => (Ok(Piece::Clause(clause)), after),
                (_, Err(why)) => (Err(format!("could not parse formatting clause: {why}")), ""),
            },
            found => {
                let (text, after) = rest.split_at(found.map_or(rest.len(), |(text, _)| text.len()));
                (Ok(Piece::Text(text)), after)
            }
        };
        Some(piece)
    })
}

impl Clause {
    fn read(text: &str) -> Result<(Self, &str), String> {
        let (mut precision, mut rest) = (6, text);
        if let Some(after) = text.strip_prefix('.') {
            let bad = |why| format!("error while parsing precision: {why}");
            let end = after.find(|next: char| !next.is_ascii_digit());
            let digits;
            (digits, rest) = after.split_at(end.ok_or_else(|| bad("could not find end of precision specifier"))?);
            if digits.is_empty() {
                return Err(bad(
                    "error while converting precision to integer: strconv.Atoi: parsing \"\": invalid syntax",
                ));
            }
            precision = digits
                .parse()
                .ok()
                .filter(|digits| *digits <= MAX_PRECISION)
                .ok_or_else(|| format!("not implemented in fake-apiserver: a precision over {MAX_PRECISION}"))?;
        }
        let mut characters = rest.chars();
        match characters.next().unwrap_or_default() {
            verb if "sdfebxXo".contains(verb) => Ok((Self { verb, precision }, characters.as_str())),
            other => Err(format!("unrecognized formatting clause \"{other}\"")),
        }
    }

    /// Whether it prints lists and maps, so that their items have to be printable too.
    pub(super) fn takes_collections(self) -> bool {
        self.verb == 's'
    }

    /// What it has against a value of the named type.
    pub(super) fn complaint(self, type_name: &str) -> Option<String> {
        const PRINTABLE: &str = "string bool bytes int uint double map list type null_type google.protobuf.Duration google.protobuf.Timestamp";
        let (takes, rule) = match self.verb {
            's' => (
                PRINTABLE,
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps",
            ),
            'd' => ("int uint", "decimal clause can only be used on integers"),
            'f' => ("double", "fixed-point clause can only be used on doubles"),
            'e' => ("double", "scientific clause can only be used on doubles"),
            'b' => ("int uint bool", "only integers and bools can be formatted as binary"),
            'o' => ("int uint", "octal clause can only be used on integers"),
            _ => ("int uint bytes string", "only integers, byte buffers, and strings can be formatted as hex"),
        };
        (!takes.split(' ').any(|taken| taken == type_name))
            .then(|| format!("error during formatting: {rule}, was given {type_name}"))
    }

    /// `%f` and `%e` also take the names of the doubles that JSON lacks.
    pub(super) fn takes_named_doubles(self) -> bool {
        "fe".contains(self.verb)
    }

    fn print(self, value: &Val<'_>, meter: &mut Meter) -> Result<String, Halt> {
        if let Val::Text(name) = value
            && self.takes_named_doubles()
            && ["NaN", "Infinity", "-Infinity"].contains(&&**name)
        {
            return Ok(self.double(name.parse().unwrap_or(f64::NAN)));
        }
        self.complaint(value.type_name()).map_or(Ok(()), fail)?;
        let hex = |bytes: &[u8]| data_encoding::HEXLOWER.encode(bytes);
        let text = match (self.verb, value) {
            ('s', _) if value.is_list() || value.is_map() => member(value, meter)?,
            ('s', _) => scalar(value)?,
            (_, Val::Double(number)) => self.double(*number),
            (_, Val::Int(number)) => self.integer(*number < 0, number.unsigned_abs()),
            (_, Val::UInt(number)) => self.integer(false, *number),
            (_, Val::Bool(flag)) => self.integer(false, (*flag).into()),
            (_, Val::Text(text)) => hex(text.as_bytes()),
            (_, Val::Bytes(bytes)) => hex(bytes),
            _ => return Err(Halt::NoOverload),
        };
        Ok(if self.verb == 'X' { text.to_uppercase() } else { text })
    }

    fn integer(self, is_negative: bool, magnitude: u64) -> String {
        let sign = if is_negative { "-" } else { "" };
        match self.verb {
            'd' => format!("{sign}{magnitude}"),
            'b' => format!("{sign}{magnitude:b}"),
            'o' => format!("{sign}{magnitude:o}"),
            _ => format!("{sign}{magnitude:x}"),
        }
    }

    /// `1,234.500000`, or `1.234500×10⁰³`. To `%e`, the precision is a width.
    fn double(self, number: f64) -> String {
        let (magnitude, precision) = (number.abs(), self.precision);
        let digits = if !number.is_finite() {
            if number.is_nan() { "NaN" } else { "∞" }.to_owned()
        } else if self.verb == 'f' {
            let mut digits = format!("{magnitude:.precision$}");
            let point = digits.find('.').unwrap_or(digits.len());
            (3..point).step_by(3).for_each(|places| digits.insert(point - places, ','));
            digits
        } else {
            let plain = format!("{magnitude:.6e}");
            let (digits, exponent) = plain.split_once('e').unwrap_or_default();
            let raise = |digit: char| digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
            let raised: String =
                format!("{:0>2}", exponent.trim_start_matches('-')).chars().filter_map(raise).collect();
            format!("{digits}×10{}{raised}", if exponent.starts_with('-') { "⁻" } else { "" })
        };
        let signed = if number < 0.0 { format!("-{digits}") } else { digits };
        if self.verb == 'e' { format!("{signed:>precision$}") } else { signed }
    }
}

pub(super) fn format<'a>(template: &str, args: &Val<'a>, meter: &mut Meter) -> Outcome<'a> {
    let (mut printed, mut index) = (String::new(), 0);
    for piece in pieces(template) {
        match piece.map_err(Halt::Error)? {
            Piece::Text(text) => printed += text,
            Piece::Clause(clause) => {
                let arg = args.item(index).unwrap_or_else(|| fail(format!("index {index} out of range")))?;
                let text = clause.print(&arg, meter)?;
                meter.toil(1 + text.len())?;
                (printed, index) = (printed + &text, index + 1);
            }
        }
    }
    Ok(printed.into())
}

fn scalar(value: &Val<'_>) -> Result<String, Halt> {
    match (value, display(value)) {
        (_, Some(text)) => Ok(text),
        (Val::Null, _) => Ok("null".to_owned()),
        (Val::Type(name), _) => Ok(name.to_string()),
        (Val::Bytes(_), _) => fail(
            "error during formatting: could not convert argument \"invalid UTF-8 in bytes, cannot convert to string\" to string",
        ),
        _ => fail(format!("error during formatting: no formatting function for {}", value.type_name())),
    }
}

/// A collection, or a value in one, which looks like its literal.
fn member(value: &Val<'_>, meter: &mut Meter) -> Result<String, Halt> {
    let text = deeper(|| {
        Ok::<_, Halt>(match value {
            _ if value.is_list() => {
                let items = value.items().map(|item| member(&item?, meter));
                format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
            }
            _ if value.is_map() => {
                let entries = value.entries().map(|(key, entry)| Ok((member(&key, meter)?, member(&entry?, meter)?)));
                let mut entries = entries.collect::<Result<Vec<_>, Halt>>()?;
                entries.sort();
                let entries: Vec<_> = entries.iter().map(|(key, entry)| format!("{key}:{entry}")).collect();
                format!("{{{}}}", entries.join(", "))
            }
            Val::Double(number) if number.is_finite() => format!("{number:.6}"),
            Val::Text(_) | Val::Double(_) => quote(&scalar(value)?),
            Val::Bytes(_) => format!("b{}", quote(&scalar(value)?)),
            Val::Timestamp(_) => format!("timestamp({})", quote(&scalar(value)?)),
            Val::Duration(_) => format!("duration({})", quote(&scalar(value)?)),
            _ => scalar(value)?,
        })
    })?;
    meter.toil(1 + text.len())?;
    Ok(text)
}
