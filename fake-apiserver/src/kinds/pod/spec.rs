//! A pod spec as a whole, and the template that holds it.

use super::{affinity, annotations, containers, network, os, pod_resources, scheduling, security, volumes};
use crate::kinds::prelude::*;

const BEHAVIOUR: Table = &[
    ("restartPolicy", &[Required, OneOf(&["Always", "OnFailure", "Never"])]),
    ("dnsPolicy", &[Required, OneOf(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"])]),
    ("nodeSelector", &[With(metadata::labels)]),
    ("", &[With(security::pod)]),
    ("affinity", &[IfSet, Fields(affinity::AFFINITY)]),
    ("", &[With(network::dns)]),
    ("readinessGates", &[Each(&[Fields(&[("conditionType", &[Text(names::qualified_name)])])])]),
    ("schedulingGates", &[With(scheduling::gates)]),
    ("topologySpreadConstraints", &[With(scheduling::spread)]),
    ("", &[With(os::host_process), With(security::user_namespace)]),
    ("serviceAccountName", &[IfGiven, Text(names::dns_subdomain)]),
    ("nodeName", &[IfGiven, Text(names::dns_subdomain)]),
    ("activeDeadlineSeconds", &[IfSet, Between(1, i32::MAX as i64)]),
    ("hostname", &[IfGiven, Text(names::dns_label)]),
    ("subdomain", &[IfGiven, Text(names::dns_label)]),
    ("tolerations", &[Each(&[With(scheduling::toleration)])]),
    ("hostAliases", &[With(network::host_aliases)]),
    ("priorityClassName", &[IfGiven, Text(names::dns_subdomain)]),
    ("runtimeClassName", &[IfSet, Text(names::dns_subdomain)]),
    ("preemptionPolicy", &[IfSet, Required, OneOf(&["PreemptLowerPriority", "Never"])]),
    ("overhead", &[IfSet, With(pod_resources::overhead)]),
    ("", &[With(os::validate)]),
];

pub(crate) fn template_metadata(template: &Check) {
    metadata::labels(&template.at_as("metadata.labels", "labels"));
    let annotated = template.at_as("metadata.annotations", "annotations");
    metadata::annotations(&annotated);
    annotations::validate(&annotated, &template["spec"]);
}

/// Validates a pod template.
pub(crate) fn template(template: &Check) {
    template_metadata(template);
    let spec = template.at("spec");
    validate(&spec, None);
    annotations::match_fields(template.value.at("metadata.annotations"), &spec);
    if !spec.list("ephemeralContainers").is_empty() {
        spec.at("ephemeralContainers").forbidden("ephemeral containers not allowed in pod template");
    }
}

/// Validates a pod spec. `pod` is the metadata of the Pod that it belongs to, unless it is a template's.
pub(super) fn validate(spec: &Check, pod: Option<&Value>) {
    let volumes = volumes::validate(&spec.at("volumes"), pod.map_or("", |pod| pod.text("name")));
    pod_resources::claims(&spec.at("resourceClaims"));
    containers::validate(spec, &volumes);
    pod_resources::validate(spec);
    if spec.release().has(Feature::HostPortsOnlyInPods) {
        network::host_network(spec, pod.is_some());
    }
    spec.follow(BEHAVIOUR);
}
