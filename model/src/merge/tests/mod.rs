//! The recordings in `apply/` and `kubectl/` are data, a file per behaviour. The rest is what data cannot say.

mod managers;
mod patches;
mod properties;
mod recorded;
mod thing;
