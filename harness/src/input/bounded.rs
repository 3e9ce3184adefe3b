//! The one read that every byte of a user's file passes.

use std::io::Read;

use super::{InputError, Location};

/// For one file, and for all the manifests in one folder.
pub(super) const MAX_BYTES: usize = 64 << 20;

/// All that `reader` holds. One that never ends is refused at the limit.
pub(crate) fn read(reader: impl Read, file: &Location) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(file, &error))?;
    if bytes.len() > MAX_BYTES { Err(too_large(file)) } else { Ok(bytes) }
}

pub(super) fn unreadable(place: &Location, error: &std::io::Error) -> InputError {
    place.error(format_args!("cannot read it: {error}"))
}

pub(super) fn too_large(place: &Location) -> InputError {
    place.error(format_args!("it is larger than the limit of {} MiB", MAX_BYTES >> 20))
}
