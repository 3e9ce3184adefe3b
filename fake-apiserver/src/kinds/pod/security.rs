//! Security contexts.

use super::{CONTAINER_LISTS, files, network, os};
use crate::kinds::prelude::*;

const ID: &[Rule] = &[Between(0, i32::MAX as i64)];

const PROFILE_TYPE: Rule = OneOf(&["Localhost", "RuntimeDefault", "Unconfined"]);
const POD_IDS: Table = &[("fsGroup", ID), ("runAsUser", ID), ("runAsGroup", ID), ("supplementalGroups", &[Each(ID)])];

const POD_POLICIES: Table = &[
    ("fsGroupChangePolicy", &[IfSet, OneOf(&["Always", "OnRootMismatch"])]),
    ("seccompProfile", &[IfSet, With(seccomp)]),
    ("windowsOptions", &[IfSet, Fields(os::WINDOWS_OPTIONS)]),
    ("appArmorProfile", &[IfSet, With(app_armor)]),
    ("supplementalGroupsPolicy", &[IfSet, OneOf(&["Merge", "Strict"])]),
    ("seLinuxChangePolicy", &[IfSet, OneOf(&["Recursive"])]),
];

const IPC_SYSCTLS: [&str; 4] = ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."];

/// The pod's context, and the fields of its spec that the server keeps there.
pub(super) fn pod(spec: &Check) {
    let context = spec.at("securityContext");
    if spec.release().lacks(Feature::HostPortsOnlyInPods) {
        network::host_network(spec, true);
    }
    context.follow(POD_IDS);
    if spec.flag("shareProcessNamespace") && spec.flag("hostPID") {
        context
            .at("shareProcessNamespace")
            .invalid_as(true, "ShareProcessNamespace and HostPID cannot both be enabled");
    }
    sysctls(&context.at("sysctls"), spec);
    context.follow(POD_POLICIES);
}

pub(super) fn container(context: &Check, spec: &Value) {
    context.follow(&[("runAsUser", ID), ("runAsGroup", ID), ("procMount", &[IfSet, OneOf(&["Default", "Unmasked"])])]);
    if context.text("procMount") == "Unmasked" && spec["hostUsers"] != false {
        context.at("procMount").invalid("`hostUsers` must be false to use `Unmasked`");
    }
    context.at("seccompProfile").obey(&[IfSet, With(seccomp)]);
    if context["allowPrivilegeEscalation"] == false {
        let refuse = |what: &str| {
            let why = format!("cannot set `allowPrivilegeEscalation` to false and {what}");
            context.invalid_as(go::shown(context, "core.v1.SecurityContext"), why);
        };
        if context.flag("privileged") {
            refuse("`privileged` to true");
        }
        for _ in context.value.texts("capabilities.add").filter(|added| *added == "CAP_SYS_ADMIN") {
            refuse("`capabilities.Add` CAP_SYS_ADMIN");
        }
    }
    context.follow(&[
        ("windowsOptions", &[IfSet, Fields(os::WINDOWS_OPTIONS)]),
        ("appArmorProfile", &[IfSet, With(app_armor)]),
    ]);
}

fn sysctls(sysctls: &Check, spec: &Value) {
    let mut taken = HashSet::new();
    for sysctl in sysctls.items() {
        let name = sysctl.at("name");
        let slashes = name.release().has(Feature::SlashesInSysctls);
        if name.require() && !is_sysctl(name.str(), if slashes { &['.', '/'] } else { &['.'] }) {
            let (start, joint, end) = if slashes { ("^", "[\\./]", "$") } else { ("", "\\.", "") };
            let segment = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
            name.invalid(format!(
                "must have at most 253 characters and match regex {start}({segment}{joint})*{segment}{end}"
            ));
        } else if !name.is_zero() {
            name.distinct(&mut taken);
        }
        if name.release().has(Feature::HostSysctlValidation) {
            let dotted = name.str().replace('/', ".");
            if spec.flag("hostNetwork") && dotted.starts_with("net.") {
                name.invalid("may not be specified when 'hostNetwork' is true");
            }
            if spec.flag("hostIPC") && IPC_SYSCTLS.iter().any(|prefix| dotted.starts_with(prefix)) {
                name.invalid("may not be specified when 'hostIPC' is true");
            }
        }
    }
}

fn is_sysctl(name: &str, joints: &[char]) -> bool {
    name.len() <= 253 && name.split(joints).all(|segment| names::is_word(segment, u8::is_ascii_lowercase, b"-_"))
}

fn seccomp(profile: &Check) {
    profile.at("type").obey(&[RequiredAs("type is required when seccompProfile is set"), PROFILE_TYPE]);
    let file = profile.at("localhostProfile");
    if profile.text("type") == "Localhost" {
        file.obey(&[Present("must be set when seccomp type is Localhost"), With(files::descending_path)]);
    } else if file.is_set() {
        file.invalid_as(go::shown(profile, "core.v1.SeccompProfile"), "can only be set when seccomp type is Localhost");
    }
}

fn app_armor(profile: &Check) {
    const MISSING: &str = "must be set when AppArmor type is Localhost";
    let file = profile.at("localhostProfile");
    match profile.text("type") {
        "Localhost" if file.str() != file.str().trim() => file.invalid("must not be padded with whitespace"),
        "Localhost" if file.is_zero() => file.required(MISSING),
        "Localhost" if file.str().len() > 4095 => file.too_long(4095),
        "RuntimeDefault" | "Unconfined" if file.is_set() => {
            file.invalid("can only be set when AppArmor type is Localhost")
        }
        _ => profile.at("type").obey(&[RequiredAs("type is required when appArmorProfile is set"), PROFILE_TYPE]),
    }
}

/// What a pod with a user namespace of its own cannot share with the host.
pub(super) fn user_namespace(spec: &Check) {
    if spec["hostUsers"] != false {
        return;
    }
    let field = spec.release().pick(Feature::UserNamespaceDeviceValidation, "hostUsers", "pod.Spec.HostUsers");
    let why = &format!("when `{field}` is false");
    for (path, name) in [("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")] {
        spec.at_as(path, name).obey(&[IfGiven, Forbidden(why)]);
    }
    for list in CONTAINER_LISTS {
        spec.at(list).obey(&[
            Since(Feature::UserNamespaceDeviceValidation),
            Each(&[Fields(&[("volumeDevices", &[IfGiven, Forbidden(why)])])]),
        ]);
    }
}
