//! Base64, as Go reads it.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub(crate) fn encode(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

/// The text without the line breaks and stray bits that Go lets pass.
pub(super) fn respell(text: &str) -> Result<String, String> {
    let decoded = BASE64.decode(text).or_else(|_| BASE64.decode(text.replace(['\n', '\r'], "")));
    decoded.map(|bytes| encode(&bytes)).map_err(|_| format!("illegal base64 data at input byte {}", blamed_byte(text)))
}

fn blamed_byte(text: &str) -> usize {
    let mut symbols = text.bytes().enumerate().filter(|(_, byte)| !matches!(byte, b'\n' | b'\r')).peekable();
    let mut in_group = 0;
    while symbols.next_if(|&(_, byte)| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/').is_some() {
        in_group = (in_group + 1) % 4;
    }
    match (in_group, symbols.next()) {
        (_, None) => text.len() - in_group,
        (2, Some((_, b'='))) => match symbols.next() {
            None => text.len(),
            Some((_, b'=')) => symbols.next().map_or(text.len(), |(at, _)| at),
            Some((at, _)) => at - 1,
        },
        (3, Some((_, b'='))) => symbols.next().map_or(text.len(), |(at, _)| at),
        (_, Some((at, _))) => at,
    }
}
