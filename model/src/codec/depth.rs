//! How deep a body may nest.

/// The deepest nesting that the real server reads.
pub const MAX_DEPTH: usize = 10_000;

/// Up to here, an ordinary stack is enough.
const SHALLOW: usize = 100;

/// Whether a JSON or YAML body could nest more than about 100 deep. It errs only towards yes.
pub fn may_be_deep(body: &[u8]) -> bool {
    // Each level takes a byte of its own, even where aliases stack one node on another.
    body.len() > SHALLOW && json_may_be_deep(body).unwrap_or_else(|| yaml_may_be_deep(body))
}

/// `None` if the body has anything outside strings that JSON does not, since YAML might then find its strings elsewhere.
fn json_may_be_deep(body: &[u8]) -> Option<bool> {
    let mut bytes = body.iter();
    let mut depth = 0_usize;
    let mut after_word = false;
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'[' if after_word => return None,
            b'{' | b'[' if depth == SHALLOW => return Some(true),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => (depth, after_word) = (depth.checked_sub(1)?, false),
            b' ' | b'\n' | b'\r' | b'\t' => {}
            _ if depth == 0 => return None,
            b'"' if after_word => return None,
            b'"' => loop {
                match bytes.next()? {
                    b'"' => break,
                    b'\\' => drop(bytes.next()),
                    _ => {}
                }
            },
            b',' => after_word = false,
            b':' => {}
            b'a'..=b'z' | b'0'..=b'9' | b'E' | b'+' | b'-' | b'.' => after_word = true,
            _ => return None,
        }
    }
    Some(false)
}

fn yaml_may_be_deep(body: &[u8]) -> bool {
    let count = |wanted: &[u8]| body.iter().filter(|byte| wanted.contains(byte)).count();
    let is_utf16 = matches!(body, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if is_utf16 || (body.contains(&b'*') && body.contains(&b'&')) {
        return count(b"[{-?:") > SHALLOW;
    }
    // A block collection starts further right than its parent, or than its grandparent for a list under a key.
    let indent = |line: &[u8]| line.iter().take_while(|byte| b" \t-?:".contains(byte)).count();
    let widest = body.split(|byte| matches!(byte, b'\n' | b'\r')).map(indent).max().unwrap_or(0);
    widest + count(b"[{") > SHALLOW
}
