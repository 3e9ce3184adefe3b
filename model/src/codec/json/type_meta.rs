//! The first look that the real server takes at a JSON body.

use super::{Error, Reader, Token};

const GO_TYPE: &str =
    r#"struct { APIVersion string "json:\"apiVersion,omitempty\""; Kind string "json:\"kind,omitempty\"" }"#;

/// The body's `apiVersion` and `kind`, empty where missing. Unlike every other key, these two are found in any case.
/// The error is the server's `couldn't get version/kind; ...`.
pub fn type_meta(body: &[u8]) -> Result<(String, String), String> {
    let found = look(body).unwrap_or_else(|syntax| Err(syntax.to_string()));
    found.map_err(|cause| format!("couldn't get version/kind; json parse error: {cause}"))
}

fn look(body: &[u8]) -> Result<Result<(String, String), String>, Error> {
    let mut reader = Reader::new(body);
    let (mut api_version, mut kind, mut mismatch) = (String::new(), String::new(), None);
    match reader.token()? {
        Token::Null => {}
        Token::Object => {
            while let Some(key) = reader.next_key()? {
                let token = reader.token()?;
                reader.skip_rest(&token)?;
                let mut slots = [("apiVersion", &mut api_version), ("kind", &mut kind)].into_iter();
                match (slots.find(|(name, _)| key.eq_ignore_ascii_case(name)), token) {
                    (None, _) | (_, Token::Null) => {}
                    (Some((_, slot)), Token::String(text)) => *slot = text.into_owned(),
                    (Some((name, _)), other) => {
                        mismatch.get_or_insert(format!("{} into Go struct field .{name} of type string", other.noun()));
                    }
                }
            }
        }
        other => {
            reader.skip_rest(&other)?;
            mismatch = Some(format!("{} into Go value of type {GO_TYPE}", other.noun()));
        }
    }
    reader.finish()?;
    Ok(mismatch.map_or(Ok((api_version, kind)), |what| Err(format!("json: cannot unmarshal {what}"))))
}
