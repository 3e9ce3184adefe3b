//! Generated custom kinds. A property's name tells its schema, so objects are generated and edited like any other.

mod definition;
mod property;
mod schema;

pub(crate) use property::sample;
