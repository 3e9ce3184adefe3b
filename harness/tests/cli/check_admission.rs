//! `check` catches what a cluster's policies, Pod security labels and quotas would refuse.

use crate::sandbox::{Ran, with_live};

const POLICY: &str = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: few}, \
    spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'object.spec.replicas <= int(params.data.most)', \
    messageExpression: \"'at most ' + params.data.most\"}], matchConstraints: {resourceRules: \
    [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: shop}, data: {most: '3'}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: few}, \
    spec: {policyName: few, validationActions: [Deny], paramRef: {name: limits, parameterNotFoundAction: Deny}}}";
const BASELINE: &str =
    "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}";

fn check(old: &str, new: &str, live: &str) -> Ran {
    with_live(&[old], &[new], &[live], "")
}

fn deployment(replicas: u8, pod: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, namespace: shop}}, spec: {{replicas: {replicas}, \
         selector: {{matchLabels: {{a: b}}}}, template: {{metadata: {{labels: {{a: b}}}}, \
         spec: {{{pod} containers: [{{name: c, image: 'c:1'}}]}}}}}}}}"
    )
}

/// As `kubectl get -o yaml` gives it.
fn quota(hard: &str, used: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: small, namespace: shop, resourceVersion: '7', \
         uid: 0b0e4c3e-6f0c-4a55-9d5e-0d1f6a1c2b3a, creationTimestamp: '2024-01-01T00:00:00Z'}}, \
         spec: {{hard: {{{hard}}}}}, status: {{hard: {{{hard}}}, used: {{{used}}}}}}}"
    )
}

#[test]
fn a_policy_refuses_or_warns_by_its_parameter() {
    let (old, many) = (deployment(2, ""), deployment(4, ""));
    check(&old, &deployment(3, ""), POLICY).exits(0);
    let ran = check(&old, &many, POLICY).exits(1).says("refused  shop/deployment.apps/web").says("at most 3");
    ran.says("validatingadmissionpolicy.admissionregistration.k8s.io/few denies it");
    check(&old, &many, &POLICY.replace("[Deny]", "[Warn]")).exits(0).says("server-warning").says("at most 3");
    // OLD may be older than the policy.
    check(&many, &old, POLICY).exits(0);
}

#[test]
fn a_pod_security_label_refuses_a_pod_and_the_pods_of_a_workload() {
    let (old, new) = (deployment(2, ""), deployment(2, "hostPID: true,"));
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: shop}, \
               spec: {hostPID: true, containers: [{name: c, image: 'c:1'}]}}";
    let ran = check(&old, &format!("{old}\n---\n{pod}"), BASELINE).exits(1).says("refused  shop/pod/p");
    ran.says("hostPID=true").says("namespace/shop enforces a Pod security level");
    let ran = check(&old, &new, BASELINE).exits(1).says("refused  shop/deployment.apps/web  spec.template");
    ran.says("refuses a Pod made from it").says("namespace/shop enforces a Pod security level");
    check(&old, &new, &BASELINE.replace("enforce", "warn")).exits(0).says("would violate PodSecurity");
    check(&new, &old, BASELINE).exits(0);
}

#[test]
fn a_quota_counts_what_the_cluster_has_used() {
    let map = |name: &str| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}, namespace: shop}}}}");
    let (old, new) = (map("a"), format!("{}\n---\n{}", map("a"), map("b")));
    check(&old, &new, &quota("configmaps: '5'", "configmaps: '4'")).exits(0);
    let full = quota("configmaps: '5'", "configmaps: '5'");
    check(&old, &old, &full).exits(0);
    check(&old, &new, &full).exits(1).says("refused  shop/configmap/b").says("resourcequota/small has no room for it");
}

#[test]
fn a_quota_refuses_the_pods_of_a_workload() {
    let (web, full) = (deployment(2, ""), quota("pods: '2'", "pods: '2'"));
    check(&web, &deployment(2, "hostname: a,"), &full).exits(0);
    check(&web, &web.replace("name: web", "name: api"), &full).exits(1).says("exceeded quota: small");
    check(&web, &web, &quota("limits.cpu: '2'", "limits.cpu: '0'")).exits(1).says("must specify limits.cpu");
}
