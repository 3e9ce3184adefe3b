//! JSON, YAML and protobuf in; the typed round trip; quantities.
