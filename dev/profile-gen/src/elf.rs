//! Reads a 64-bit little-endian ELF file by virtual address.
//!
//! General ELF readers refuse some release binaries, whose first section header is malformed. This one skips it.

use crate::Result;

pub(crate) struct Elf<'a> {
    image: &'a [u8],
    sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    name: &'a [u8],
    offset: u64,
    pub(crate) address: u64,
    pub(crate) size: u64,
}

fn slice(image: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    image.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

impl<'a> Elf<'a> {
    pub(crate) fn parse(image: &'a [u8]) -> Result<Self> {
        if !image.starts_with(b"\x7fELF\x02\x01") {
            return Err("not a 64-bit little-endian ELF file".into());
        }
        Ok(Self { image, sections: Self::sections(image).ok_or("the section table is cut short")? })
    }

    fn sections(image: &'a [u8]) -> Option<Vec<Section<'a>>> {
        let number = |offset, width| slice(image, offset, width).map(little_endian);
        let table = number(0x28, 8)?;
        let header = |index: u64, field: u64, width| number(table.checked_add(index * 64 + field)?, width);
        let names = header(number(0x3e, 2)?, 24, 8)?;
        let section = |index| {
            let name = image.get(usize::try_from(names.checked_add(header(index, 0, 4)?)?).ok()?..)?;
            Some(Section {
                name: name.split(|&byte| byte == 0).next()?,
                address: header(index, 16, 8)?,
                offset: header(index, 24, 8)?,
                size: header(index, 32, 8)?,
            })
        };
        (1..number(0x3c, 2)?).map(section).collect()
    }

    pub(crate) fn section(&self, name: &str) -> Option<Section<'a>> {
        self.sections.iter().find(|section| section.name == name.as_bytes()).copied()
    }

    pub(crate) fn bytes(&self, address: u64, length: u64) -> Option<&'a [u8]> {
        let mut mapped = self.sections.iter().filter(|section| section.address != 0 && section.address <= address);
        let section = mapped.find(|section| address - section.address < section.size)?;
        slice(self.image, section.offset.checked_add(address - section.address)?, length)
    }

    /// The unsigned number of `width` bytes at `address`.
    pub(crate) fn number(&self, address: u64, width: u64) -> Option<u64> {
        self.bytes(address, width).map(little_endian)
    }
}
