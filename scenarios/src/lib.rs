//! The catalogue of Kubernetes apply bugs that `reapply` replays, as embedded files.

/// Each file of the catalogue, with its path from the catalogue's root, sorted by path.
pub fn files() -> &'static [(&'static str, &'static [u8])] {
    static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    FILES
}

/// What `reapply`'s built-in tools do with the catalogue, as a JSON report.
pub fn baseline() -> &'static str {
    include_str!("../baseline.json")
}
