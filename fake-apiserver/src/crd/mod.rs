//! Custom resource definitions, and the rules of the kinds that they define.
