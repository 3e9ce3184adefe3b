//! Replays Kubernetes apply bugs against any apply tool.
