//! Network disks whose rules go beyond required fields.

use crate::kinds::prelude::*;

pub(super) fn iscsi(source: &Check) {
    source.follow(&[
        ("targetPortal", &[Required]),
        ("iqn", &[Required, With(iscsi_node)]),
        ("lun", &[Between(0, 255)]),
    ]);
    if (source.flag("chapAuthDiscovery") || source.flag("chapAuthSession")) && !source.has("secretRef") {
        source.at("secretRef").required("");
    }
    source.at("initiatorName").obey(&[IfSet, Called("initiatorname"), With(iscsi_node)]);
}

fn iscsi_node(node: &Check) {
    let name = node.str();
    let is_id = |length: usize| {
        let id: Vec<char> = name.chars().skip(4).collect();
        id.len() == length && id.iter().all(char::is_ascii_alphanumeric)
    };
    let well_formed = match name.get(..3) {
        Some("iqn") => name.match_indices("iqn.").any(|(start, _)| name.get(start + 4..).is_some_and(is_qualified)),
        Some("eui") => is_id(16),
        Some("naa") => is_id(32),
        _ => return node.invalid_text("must be valid format starting with iqn, eui, or naa"),
    };
    if !well_formed {
        node.invalid_text("must be valid format");
    }
}

/// `2001-04.com.example:disk`.
fn is_qualified(name: &str) -> bool {
    let Some((date, rest)) = name.split_once('.') else { return false };
    let Some((authority, unique)) = rest.split_once(':') else { return false };
    let is_date = date.bytes().map(|digit| if digit.is_ascii_digit() { b'0' } else { digit }).eq(*b"0000-00");
    is_date
        && !authority.is_empty()
        && authority.chars().all(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter))
        && !unique.is_empty()
        && !unique.contains(|letter: char| letter.is_ascii_whitespace() || ",;*&$|".contains(letter))
}

pub(crate) fn iscsi_name(volume: &Check) {
    if volume.has("iscsi.initiatorName") && volume.text("name").len() + volume.text("iscsi.targetPortal").len() >= 64 {
        volume.at("name").invalid_text(
            "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is \
             specified.",
        );
    }
}

pub(super) fn flocker(source: &Check) {
    match (source.has("datasetName"), source.has("datasetUUID")) {
        (false, false) => source.required("one of datasetName and datasetUUID is required"),
        (true, true) => {
            source.invalid_as("resource", "datasetName and datasetUUID can not be specified simultaneously")
        }
        _ => {}
    }
    source.at("datasetName").invalid_if(source.text("datasetName").contains('/'), "must not contain '/'");
}

pub(super) fn quobyte(source: &Check) {
    const PAIRS: &str = "must be a host:port pair or multiple pairs separated by commas";
    let registry = source.at("registry");
    if registry.is_zero() {
        registry.required(PAIRS);
    } else if source.text("tenant").len() > 64 {
        source.at("tenant").required("must be a UUID and may not exceed a length of 64 characters");
    } else {
        registry.str().split(',').filter(|pair| !is_host_and_port(pair)).for_each(|_| registry.invalid(PAIRS));
    }
    source.at("volume").require();
}

fn is_host_and_port(pair: &str) -> bool {
    pair.rsplit_once(':').is_some_and(|(host, port)| {
        let bracketed = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        !port.contains(['[', ']'])
            && bracketed.map_or(!host.contains([':', '[', ']']), |host| !host.contains(['[', ']']))
    })
}

pub(super) fn fibre_channel(source: &Check) {
    let targets = source.at("targetWWNs");
    match (targets.is_set(), source.has("wwids")) {
        (false, false) => targets.required("must specify either targetWWNs or wwids, but not both"),
        (true, true) => targets.invalid("targetWWNs and wwids can not be specified simultaneously"),
        _ => {}
    }
    if targets.is_set() {
        source.at("lun").obey(&[Present("lun is required if targetWWNs is specified"), Between(0, 255)]);
    }
}

pub(super) fn flex_options(options: &Check) {
    for (key, option) in options.entries() {
        let namespace = format!(".{}", key.split('/').next().unwrap_or_default().to_lowercase());
        if namespace.ends_with(".kubernetes.io") || namespace.ends_with(".k8s.io") {
            option.invalid_as(key, "kubernetes.io and k8s.io namespaces are reserved");
        }
    }
}

pub(super) fn azure(disk: &Check) {
    const MANAGED: &str =
        "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}";
    const BLOB: &str = "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd";
    disk.follow(&[
        ("diskName", &[Required]),
        ("diskURI", &[Required]),
        ("cachingMode", &[OneOf(&["None", "ReadOnly", "ReadWrite"])]),
        ("kind", &[OneOf(&["Dedicated", "Managed", "Shared"])]),
    ]);
    let (start, pattern) =
        if disk.text("kind") == "Managed" { ("/subscriptions/", MANAGED) } else { ("https://", BLOB) };
    if !disk.text("diskURI").starts_with(start) {
        disk.at("diskURI").unsupported(disk.text("diskURI"), &[pattern]);
    }
}

pub(crate) fn csi_driver(driver: &Check) {
    driver.require();
    driver.obey(&[MaxBytes(63)]);
    driver.conforms(|name, release| names::dns_subdomain(&name.to_lowercase(), release));
}
