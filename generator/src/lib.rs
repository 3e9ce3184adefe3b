//! Seeded manifests and edits, generated from schemas.
