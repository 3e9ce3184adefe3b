//! Certificates and requests for them, in the fields that hold PEM.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::signature::{self as algorithms, UnparsedPublicKey, VerificationAlgorithm};
use yasna::{ASN1Result, BERReader};

const MALFORMED: &str = "asn1: syntax error: data truncated";

/// The blocks in a field of bytes.
pub(crate) fn blocks(base64: &str) -> Vec<pem::Pem> {
    pem::parse_many(BASE64_STANDARD.decode(base64).unwrap_or_default()).unwrap_or_default()
}

/// Why a bundle gives no root certificate.
pub(crate) fn bundle_fault(base64: &str) -> Option<&'static str> {
    let mut certificates = blocks(base64);
    certificates.retain(|block| block.tag() == "CERTIFICATE");
    if base64.is_empty() || certificates.iter().any(|block| is_certificate(block.contents())) {
        None
    } else if certificates.is_empty() {
        Some("unable to load root certificates: unable to parse bytes as PEM block")
    } else {
        Some("unable to load root certificates: failed to parse certificate: x509: malformed certificate")
    }
}

pub(crate) fn is_certificate(der: &[u8]) -> bool {
    signed(der).is_ok()
}

/// Why the field is no request that its own key has signed.
pub(crate) fn request_fault(base64: &str) -> Option<&'static str> {
    let blocks = blocks(base64);
    let Some(request) = blocks.first().filter(|block| block.tag() == "CERTIFICATE REQUEST") else {
        return Some("PEM block type must be CERTIFICATE REQUEST");
    };
    let Ok((content, algorithm, signature)) = signed(request.contents()) else { return Some(MALFORMED) };
    let Ok(key) = public_key(&content) else { return Some(MALFORMED) };
    const RSA: &str = "crypto/rsa: verification error";
    const ECDSA: &str = "x509: ECDSA verification failure";
    let (algorithm, failure): (&dyn VerificationAlgorithm, _) = match (algorithm.as_slice(), key.len()) {
        ([1, 2, 840, 113549, 1, 1, 11], _) => (&algorithms::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY, RSA),
        ([1, 2, 840, 113549, 1, 1, 13], _) => (&algorithms::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY, RSA),
        ([1, 2, 840, 10045, 4, 3, 2], 65) => (&algorithms::ECDSA_P256_SHA256_ASN1, ECDSA),
        ([1, 2, 840, 10045, 4, 3, 2], 97) => (&algorithms::ECDSA_P384_SHA256_ASN1, ECDSA),
        ([1, 2, 840, 10045, 4, 3, 3], 97) => (&algorithms::ECDSA_P384_SHA384_ASN1, ECDSA),
        ([1, 3, 101, 112], _) => (&algorithms::ED25519, "x509: Ed25519 verification failure"),
        _ => return None,
    };
    UnparsedPublicKey::new(algorithm, key).verify(&content, &signature).err().map(|_| failure)
}

/// What is signed, the signature's algorithm, and the signature.
fn signed(der: &[u8]) -> ASN1Result<(Vec<u8>, Vec<u64>, Vec<u8>)> {
    yasna::parse_der(der, |whole| {
        whole.read_sequence(|parts| {
            Ok((parts.next().read_der()?, algorithm(parts.next())?, parts.next().read_bitvec_bytes()?.0))
        })
    })
}

fn algorithm(identifier: BERReader<'_, '_>) -> ASN1Result<Vec<u64>> {
    identifier.read_sequence(|parts| {
        let name = parts.next().read_oid()?;
        parts.read_optional(|parameters| parameters.read_der())?;
        Ok(name.components().clone())
    })
}

/// The key in a request, which follows the version and the subject.
fn public_key(content: &[u8]) -> ASN1Result<Vec<u8>> {
    yasna::parse_der(content, |whole| {
        whole.read_sequence(|parts| {
            parts.next().read_der()?;
            parts.next().read_der()?;
            let key =
                parts.next().read_sequence(|key| algorithm(key.next()).and_then(|_| key.next().read_bitvec_bytes()))?;
            parts.read_optional(|attributes| attributes.read_der())?;
            Ok(key.0)
        })
    })
}

/// The organizations in the subject of a request, which become the groups of whoever holds its certificate.
pub(crate) fn organizations(base64: &str) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(Ok((content, ..))) = blocks(base64).first().map(|request| signed(request.contents())) {
        // Validation has read the rest, and nothing after the subject matters here.
        _ = yasna::parse_der(&content, |whole| {
            whole.read_sequence(|parts| parts.next().read_der().and_then(|_| read_name(parts.next(), &mut found)))
        });
    }
    found.into_iter().filter(|(id, _)| *id == ORGANIZATION).map(|(_, text)| text).collect()
}

/// A part of a distinguished name: its identifier and its text.
pub(crate) type Attribute = (Vec<u64>, String);

pub(crate) const ORGANIZATION: [u64; 4] = [2, 5, 4, 10];

pub(crate) fn read_name(name: BERReader, found: &mut Vec<Attribute>) -> ASN1Result<()> {
    let mut attribute = |attribute: BERReader| {
        attribute.read_sequence(|fields| {
            let (id, value) = (fields.next().read_oid()?, fields.next().read_tagged_der()?);
            found.push((id.components().clone(), String::from_utf8_lossy(value.value()).into_owned()));
            Ok(())
        })
    };
    name.read_sequence_of(|part| part.read_set_of(&mut attribute))
}
