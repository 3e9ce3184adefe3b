//! CertificateApproval, CertificateSigning and CertificateSubjectRestriction.

use super::GroupResource;
use crate::admission::prelude::*;
use crate::identity::{self, Access};
use crate::rules::pem;

const GROUP: &str = "certificates.k8s.io";
const REQUESTS: GroupResource = (GROUP, "certificatesigningrequests");

pub(super) const APPROVAL: &[Hook] =
    &[Hook::Validating(REQUESTS, &[UpdateOf(Subresource::Approval)], |request, write| may("approve", request, write))];
pub(super) const SIGNING: &[Hook] = &[Hook::Validating(REQUESTS, &[UpdateOf(Subresource::Status)], signing)];
pub(super) const SUBJECT_RESTRICTION: &[Hook] = &[Hook::Validating(REQUESTS, &[Create], no_masters)];

fn signing(request: &Value, write: &Write) -> Result<(), Status> {
    let is_same =
        ["status.certificate", "status.conditions"].iter().all(|path| request.at(path) == old(write).at(path));
    if is_same { Ok(()) } else { may("sign", request, write) }
}

/// The user needs `verb` on the signer, or on all of its domain.
fn may(verb: &str, request: &Value, write: &Write) -> Result<(), Status> {
    let signer = old(write).text("spec.signerName");
    let is_allowed = |name: &str| {
        let access = Access { verb, group: GROUP, resource: "signers", name, ..Access::default() };
        identity::authorize(write.cluster, write.user, &access).allowed
    };
    let domain = signer.split('/').next().unwrap_or_default();
    if write.api.release.lacks(Feature::SignerNames) || is_allowed(signer) || is_allowed(&format!("{domain}/*")) {
        return Ok(());
    }
    Err(forbidden(request, write, &format!("user not permitted to {verb} requests with signerName {}", quote(signer))))
}

fn no_masters(request: &Value, write: &Write) -> Result<(), Status> {
    const SIGNER: &str = "kubernetes.io/kube-apiserver-client";
    let is_for_masters =
        || pem::organizations(request.text("spec.request")).iter().any(|name| name == "system:masters");
    if request.text("spec.signerName") == SIGNER && is_for_masters() {
        let why = format!("use of {SIGNER} signer with system:masters group is not allowed");
        return Err(forbidden(request, write, &why));
    }
    Ok(())
}
