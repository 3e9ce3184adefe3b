//! The type descriptors that a Go program keeps for reflection: the only record of pointers and struct tags.

use std::collections::HashMap;

use crate::Result;
use crate::elf::Elf;

// Offsets in a type descriptor.
const FLAGS: u64 = 20;
const KIND: u64 = 23;
const NAME: u64 = 40;
const ELEMENT: u64 = 48;
const MAP_VALUE: u64 = 56;
const FIELDS: u64 = 56;
const FIELD_COUNT: u64 = 64;
const STRUCT_PACKAGE: u64 = 80;
const FIELD_SIZE: u64 = 24;

// Bits of a descriptor's flags.
const NAME_HAS_EXTRA_STAR: u64 = 2;
const NAMED: u64 = 4;

// Bits of a name's first byte.
const EXPORTED: u64 = 1;
const TAGGED: u64 = 2;

pub(crate) struct Reflection<'a> {
    elf: Elf<'a>,
    /// What name and type offsets count from.
    base: u64,
    /// Before Go 1.17 a length takes two big-endian bytes; since then, a varint.
    varint_lengths: bool,
    links: Vec<u64>,
}

/// The address of a type descriptor.
#[derive(Clone, Copy)]
pub(crate) struct GoType(u64);

pub(crate) enum GoKind {
    /// With the profile's word for it.
    Scalar(&'static str),
    Byte,
    Pointer(GoType),
    Slice(GoType),
    Map(GoType),
    Struct,
}

pub(crate) struct GoField<'a> {
    pub(crate) name: &'a str,
    pub(crate) ty: GoType,
    tags: &'a str,
}

impl GoField<'_> {
    /// The comma-separated parts of the struct tag `key`.
    pub(crate) fn tag(&self, key: &str) -> Vec<&str> {
        let mut parts = self.tags.split('"');
        let mut pairs = std::iter::from_fn(|| Some((parts.next()?, parts.next()?)));
        let found = pairs.find(|(name, _)| name.trim().strip_suffix(':') == Some(key));
        found.map(|(_, value)| value.split(',').collect()).unwrap_or_default()
    }
}

impl<'a> Reflection<'a> {
    pub(crate) fn of(image: &'a [u8]) -> Result<Self> {
        let elf = Elf::parse(image)?;
        let layouts = [(".data.rel.ro.typelink", ".data.rel.ro"), (".typelink", ".rodata")];
        let (links, types) = (layouts.iter())
            .find_map(|(links, types)| Some((elf.section(links)?, elf.section(types)?)))
            .ok_or("no typelink section: not a Go program")?;
        let links = (0..links.size / 4).map_while(|index| elf.number(links.address + index * 4, 4)).collect();
        let mut reflection = Self { elf, base: 0, varint_lengths: true, links };
        // An external linker puts C's constants first, so the base has to be searched for.
        for base in (types.address..).step_by(8).take(1 << 16) {
            for varint_lengths in [true, false] {
                (reflection.base, reflection.varint_lengths) = (base, varint_lengths);
                if reflection.reads_well() {
                    return Ok(reflection);
                }
            }
        }
        Err("its Go type descriptors are in a layout that this program does not know".into())
    }

    /// The links are sorted by name, so the first ones are pointers, with names that start with a star.
    fn reads_well(&self) -> bool {
        self.linked().take(64).all(|ty| {
            matches!(self.kind(ty), Some(GoKind::Pointer(_))) && self.name(ty).is_some_and(|name| name.starts_with('*'))
        })
    }

    fn linked(&self) -> impl Iterator<Item = GoType> {
        self.links.iter().map(|offset| GoType(self.base + offset))
    }

    /// Every named struct that something points to, by its OpenAPI name.
    pub(crate) fn structs(&self) -> HashMap<String, GoType> {
        let named = |pointer| match self.kind(pointer)? {
            GoKind::Pointer(target) => Some((self.definition(target)?, target)),
            _ => None,
        };
        self.linked().filter_map(named).collect()
    }

    pub(crate) fn kind(&self, ty: GoType) -> Option<GoKind> {
        let inner = |offset| self.elf.number(ty.0 + offset, 8).map(GoType);
        Some(match self.elf.number(ty.0 + KIND, 1)? & 31 {
            1 => GoKind::Scalar("bool"),
            5 => GoKind::Scalar("int32"),
            2 | 6 => GoKind::Scalar("int64"),
            8 => GoKind::Byte,
            14 => GoKind::Scalar("float64"),
            21 => GoKind::Map(inner(MAP_VALUE)?),
            22 => GoKind::Pointer(inner(ELEMENT)?),
            23 => GoKind::Slice(inner(ELEMENT)?),
            24 => GoKind::Scalar("string"),
            25 => GoKind::Struct,
            _ => return None,
        })
    }

    /// The type as Go prints it: `[]v1.Container`.
    pub(crate) fn name(&self, ty: GoType) -> Option<&'a str> {
        let (name, _) = self.counted(self.base + self.elf.number(ty.0 + NAME, 4)? + 1)?;
        if self.elf.number(ty.0 + FLAGS, 1)? & NAME_HAS_EXTRA_STAR == 0 { Some(name) } else { name.get(1..) }
    }

    /// The OpenAPI name of a named struct.
    pub(crate) fn definition(&self, ty: GoType) -> Option<String> {
        if !matches!(self.kind(ty)?, GoKind::Struct) || self.elf.number(ty.0 + FLAGS, 1)? & NAMED == 0 {
            return None;
        }
        let (package, _) = self.counted(self.base + self.elf.number(ty.0 + STRUCT_PACKAGE, 4)? + 1)?;
        Some(definition_name(package, self.name(ty)?.split_once('.')?.1))
    }

    /// The exported fields of a struct.
    pub(crate) fn fields(&self, ty: GoType) -> Option<Vec<GoField<'a>>> {
        let first = self.elf.number(ty.0 + FIELDS, 8)?;
        let mut fields = Vec::new();
        for index in 0..self.elf.number(ty.0 + FIELD_COUNT, 8)? {
            let field = first + index * FIELD_SIZE;
            let name_at = self.elf.number(field, 8)?;
            let flags = self.elf.number(name_at, 1)?;
            let (name, end) = self.counted(name_at + 1)?;
            let tags = if flags & TAGGED == 0 { "" } else { self.counted(end)?.0 };
            if flags & EXPORTED != 0 {
                fields.push(GoField { name, tags, ty: GoType(self.elf.number(field + 8, 8)?) });
            }
        }
        Some(fields)
    }

    /// The text that follows the length at `address`, and the address after it.
    fn counted(&self, address: u64) -> Option<(&'a str, u64)> {
        let (first, second) = (self.elf.number(address, 1)?, self.elf.number(address + 1, 1)?);
        let (length, start) = match (self.varint_lengths, first < 0x80) {
            (true, true) => (first, address + 1),
            (true, false) => (first & 0x7f | second << 7, address + 2),
            (false, _) => (first << 8 | second, address + 2),
        };
        Some((str::from_utf8(self.elf.bytes(start, length)?).ok()?, start + length))
    }
}

/// `k8s.io/api/core/v1` and `Pod` make `io.k8s.api.core.v1.Pod`.
fn definition_name(package: &str, name: &str) -> String {
    let mut segments = package.rsplit("/vendor/").next().unwrap_or(package).split('/');
    let host = segments.next().unwrap_or_default();
    host.rsplit('.').chain(segments).chain([name]).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendored_package_has_the_same_definition_name() {
        assert_eq!(definition_name("k8s.io/api/core/v1", "Pod"), "io.k8s.api.core.v1.Pod");
        assert_eq!(definition_name("k8s.io/kubernetes/vendor/k8s.io/api/core/v1", "Pod"), "io.k8s.api.core.v1.Pod");
    }

    #[test]
    fn tags_are_found_by_their_whole_key() {
        let field = GoField { name: "Env", ty: GoType(0), tags: r#"json:"env,omitempty" patchMergeKey:"name""# };
        assert_eq!(field.tag("json"), ["env", "omitempty"]);
        assert_eq!(field.tag("patchMergeKey"), ["name"]);
        assert!(field.tag("MergeKey").is_empty());
    }

    #[test]
    fn other_files_are_refused() {
        let error = |image| Reflection::of(image).err().map(|error| error.to_string());
        assert_eq!(error(b"#!/bin/sh").as_deref(), Some("not a 64-bit little-endian ELF file"));
        assert_eq!(error(b"\x7fELF\x02\x01").as_deref(), Some("the section table is cut short"));
    }
}
