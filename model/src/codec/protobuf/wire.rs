//! The protobuf wire format.

use super::Error;

/// The value of one field on the wire.
#[derive(Clone, Copy)]
pub(super) enum Payload<'a> {
    Varint(u64),
    Fixed64(u64),
    Bytes(&'a [u8]),
    /// A group or a 32-bit number, which no Kubernetes type has, by its wire type.
    Other(u8),
}

/// A payload and the Go name of the field that it is meant for.
#[derive(Clone, Copy)]
pub(super) struct Named<'a>(pub(super) Payload<'a>, pub(super) &'a str);

impl<'a> Named<'a> {
    pub(super) fn varint(self) -> Result<u64, Error> {
        if let Payload::Varint(number) = self.0 { Ok(number) } else { Err(self.wrong_type()) }
    }

    pub(super) fn double(self) -> Result<f64, Error> {
        if let Payload::Fixed64(bits) = self.0 { Ok(f64::from_bits(bits)) } else { Err(self.wrong_type()) }
    }

    pub(super) fn bytes(self) -> Result<&'a [u8], Error> {
        if let Payload::Bytes(bytes) = self.0 { Ok(bytes) } else { Err(self.wrong_type()) }
    }

    pub(super) fn string(self) -> Result<String, Error> {
        Ok(crate::codec::json::replace_invalid(self.bytes()?).into_owned())
    }

    fn wrong_type(self) -> Error {
        let wire_type = match self.0 {
            Payload::Varint(_) => 0,
            Payload::Fixed64(_) => 1,
            Payload::Bytes(_) => 2,
            Payload::Other(wire_type) => wire_type,
        };
        let mut letters = self.1.chars();
        let field = letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect();
        Error::WrongType { wire_type, field }
    }
}

/// What is left of a message.
pub(super) struct Message<'a> {
    rest: &'a [u8],
    go_name: &'a str,
}

impl<'a> Message<'a> {
    pub(super) fn new(bytes: &'a [u8], go_name: &'a str) -> Self {
        Self { rest: bytes, go_name }
    }

    pub(super) fn is_over(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next field's number and payload.
    pub(super) fn field(&mut self) -> Result<Option<(u32, Payload<'a>)>, Error> {
        if self.is_over() {
            return Ok(None);
        }
        let tag = self.varint()?;
        let message = || self.go_name.rsplit('.').next().unwrap_or_default().to_owned();
        match ((tag >> 3) as i32, tag as u8 & 7) {
            (_, 4) => Err(Error::EndGroup(message())),
            (number @ ..=0, _) => Err(Error::IllegalTag { message: message(), number, tag }),
            (number, 3) => self.skip_group().map(|()| Some((number.unsigned_abs(), Payload::Other(3)))),
            (number, wire_type) => Ok(Some((number.unsigned_abs(), self.payload(wire_type)?))),
        }
    }

    /// The last payload of each of the fields 1 to `N`.
    pub(super) fn first_fields<const N: usize>(mut self, names: [&'a str; N]) -> Result<[Option<Named<'a>>; N], Error> {
        let mut found = [None; N];
        while let Some((number, payload)) = self.field()? {
            if let Some((slot, name)) = found.iter_mut().zip(names).nth(number as usize - 1) {
                *slot = Some(Named(payload, name));
            }
        }
        Ok(found)
    }

    pub(super) fn varint(&mut self) -> Result<u64, Error> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.rest.split_off_first().ok_or(Error::End)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Ok(number);
            }
        }
        Err(Error::Overflow)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..length).ok_or(Error::End)
    }

    fn payload(&mut self, wire_type: u8) -> Result<Payload<'a>, Error> {
        match wire_type {
            0 => self.varint().map(Payload::Varint),
            1 => Ok(Payload::Fixed64(self.take(8)?.try_into().map_or(0, u64::from_le_bytes))),
            2 => {
                let length = usize::try_from(self.varint()? as i64).map_err(|_| Error::NegativeLength)?;
                self.take(length).map(Payload::Bytes)
            }
            5 => self.take(4).map(|_| Payload::Other(5)),
            _ => Err(Error::IllegalWireType(wire_type)),
        }
    }

    fn skip_group(&mut self) -> Result<(), Error> {
        let mut open = 1_usize;
        while open > 0 {
            match self.varint()? as u8 & 7 {
                3 => open += 1,
                4 => open -= 1,
                wire_type => drop(self.payload(wire_type)?),
            }
        }
        Ok(())
    }
}
