//! Each cluster has its own range of Service addresses. The user's move into the fake's, and back out in reports.

use std::net::{IpAddr, Ipv4Addr};

use reapply_model::facts::{self, Fact};
use reapply_model::value::{Value, json};

use crate::input::Manifest;
use crate::judge::dump;

/// The fake's range is 10.96.0.0/16. Stand-ins count down from its end.
const LAST: Ipv4Addr = Ipv4Addr::new(10, 96, 255, 254);

/// The user's addresses that have a stand-in, in the order met.
#[derive(Default)]
pub(super) struct Addresses(Vec<String>);

impl Addresses {
    pub fn move_in(&mut self, object: &mut Manifest) {
        if object.id.kind != "Service" || !object.id.group().is_empty() {
            return;
        }
        let is_dump = dump::is_live(&object.value);
        let Some(spec) = object.value.get_mut("spec").and_then(Value::as_object_mut) else { return };
        // The fake has one family, and a dump has those that its cluster chose.
        if is_dump && spec.contains_key("ipFamilies") {
            *spec.place("ipFamilies") = json!(["IPv4"]);
            spec.get_mut("clusterIPs").and_then(Value::as_array_mut).into_iter().for_each(|all| all.truncate(1));
        }
        for (_, member) in spec.iter_mut().filter(|(key, _)| facts::holds("ServiceSpec", key, Fact::Address)) {
            match member {
                Value::Array(all) => all.iter_mut().for_each(|address| self.replace(address)),
                address => self.replace(address),
            }
        }
    }

    fn replace(&mut self, address: &mut Value) {
        let Some(text) = address.as_str().filter(|text| text.parse::<IpAddr>().is_ok()) else { return };
        let index = self.0.iter().position(|known| known == text).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(text.to_owned());
        }
        *address = stand_in(index).into();
    }

    /// `text` with the user's address for each stand-in in quotes.
    pub fn restore(&self, text: &str) -> String {
        let own =
            |piece: &str| self.0.get(LAST.to_bits().checked_sub(piece.parse::<Ipv4Addr>().ok()?.to_bits())? as usize);
        text.split('"').map(|piece| own(piece).map_or(piece, String::as_str)).collect::<Vec<_>>().join("\"")
    }
}

fn stand_in(index: usize) -> String {
    Ipv4Addr::from(LAST.to_bits().saturating_sub(u32::try_from(index).unwrap_or(u32::MAX))).to_string()
}
