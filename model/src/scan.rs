//! Searching text eight bytes at a time. Names and paths are too short for `memchr` to pay.

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Where the first byte is that is one of `wanted`, or less than `below`, which is at most 128.
#[inline(always)]
pub(crate) fn first_of<const N: usize>(bytes: &[u8], wanted: [u8; N], below: u8) -> Option<usize> {
    let less = |word: u64, than: u8| word.wrapping_sub(ONES * u64::from(than)) & !word & (ONES << 7);
    let within = |word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        let found =
            wanted.iter().fold(less(word, below), |found, byte| found | less(word ^ (ONES * u64::from(*byte)), 1));
        (found != 0).then(|| found.trailing_zeros() as usize / 8)
    };
    let is_wanted = |byte: &u8| wanted.iter().fold(*byte < below, |found, each| found | (each == byte));
    let Some(last) = bytes.last_chunk() else { return bytes.iter().position(is_wanted) };
    let first = bytes.as_chunks().0.iter().enumerate().find_map(|(index, word)| Some(8 * index + within(word)?));
    first.or_else(|| Some(bytes.len() - 8 + within(last)?))
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn it_agrees_with_a_search_byte_by_byte(text in "[-./a-z\n !\u{ae}\u{12e}\u{2028}]{0,40}", below in 0..=b' ') {
            let plainly = text.bytes().position(|byte| byte == b'.' || byte == 0xe2 || byte < below);
            proptest::prop_assert_eq!(super::first_of(text.as_bytes(), [b'.', 0xe2], below), plainly);
        }
    }
}
