//! A listener's side of TLS: its own certificate, and those of its clients.

use std::sync::Arc;

use data_encoding::HEXLOWER;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, UnixTime};
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{DigitallySignedStruct, DistinguishedName, RootCertStore, ServerConfig, SignatureScheme};
use tokio_rustls::TlsAcceptor;

use super::Endpoint;
use crate::kinds::User;
use crate::rules::Feature;
use crate::rules::pem::{Attribute, ORGANIZATION, read_name};
use crate::schema::Release;

type Fault = Box<dyn std::error::Error + Send + Sync>;

pub(super) type Verified<T = HandshakeSignatureValid> = Result<T, rustls::Error>;

pub(super) struct Tls {
    pub(super) acceptor: TlsAcceptor,
    /// What clients should trust, in PEM.
    pub(super) authority: String,
    clients: Option<Arc<dyn ClientCertVerifier>>,
}

impl Tls {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, Fault> {
        let (chain, key, authority) = match &endpoint.certificate {
            Some((chain, key)) => {
                let key =
                    PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|why| format!("the private key: {why}"))?;
                (certificates(chain, "the certificate")?, key, chain.clone())
            }
            None => throw_away_certificate(&endpoint.address.ip().to_string())?,
        };
        let clients = endpoint.client_authority.as_deref().map(client_verifier).transpose()?;
        let builder = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
        let builder = match &clients {
            Some(verifier) => builder.with_client_cert_verifier(Arc::new(JudgedLater(verifier.clone()))),
            None => builder.with_no_client_auth(),
        };
        Ok(Self { acceptor: Arc::new(builder.with_single_cert(chain, key)?).into(), authority, clients })
    }

    /// The user of a client's `chain`, if the clients' authority has signed it.
    pub(super) fn user(&self, chain: &[CertificateDer], release: Release) -> Option<User> {
        const COMMON_NAME: [u64; 4] = [2, 5, 4, 3];
        let (own, intermediates) = chain.split_first()?;
        self.clients.as_ref()?.verify_client_cert(own, intermediates, UnixTime::now()).ok()?;
        let subject = subject(own)?;
        let all = |wanted: [u64; 4]| subject.iter().filter(move |(id, _)| *id == wanted).map(|(_, text)| text.as_str());
        let mut user = User::new(all(COMMON_NAME).next_back().filter(|name| !name.is_empty())?, all(ORGANIZATION));
        if release.has(Feature::CertificateCredentialId) {
            let hash = HEXLOWER.encode(ring::digest::digest(&ring::digest::SHA256, own).as_ref());
            user.extra
                .insert("authentication.kubernetes.io/credential-id".to_owned(), vec![format!("X509SHA256={hash}")]);
        }
        Some(user.with_implied_group())
    }
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, which a test server on loopback can do without")]
pub(super) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn certificates(pem: &str, what: &str) -> Result<Vec<CertificateDer<'static>>, Fault> {
    match CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>() {
        Ok(found) if found.is_empty() => Err(format!("{what} holds no certificate in PEM").into()),
        found => found.map_err(|why| format!("{what}: {why}").into()),
    }
}

fn client_verifier(authority: &str) -> Result<Arc<dyn ClientCertVerifier>, Fault> {
    let mut roots = RootCertStore::empty();
    certificates(authority, "the clients' authority")?.into_iter().try_for_each(|root| roots.add(root))?;
    Ok(WebPkiClientVerifier::builder_with_provider(roots.into(), provider()).build()?)
}

/// The attributes of a certificate's subject, by their object identifiers.
fn subject(certificate: &CertificateDer) -> Option<Vec<Attribute>> {
    let parsed = webpki::EndEntityCert::try_from(certificate).ok()?;
    let name = yasna::construct_der(|writer| writer.write_sequence(|parts| parts.next().write_der(parsed.subject())));
    let mut attributes = Vec::new();
    yasna::parse_ber(&name, |name| read_name(name, &mut attributes)).ok().map(|()| attributes)
}

/// A chain and its key for loopback, and the new authority that has signed it, in PEM.
fn throw_away_certificate(ip: &str) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>, String), Fault> {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "fake-apiserver-ca");
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let authority = CertifiedIssuer::self_signed(authority, key_pair()?)?;

    let mut server = CertificateParams::new([ip.to_owned(), "localhost".to_owned()])?;
    server.distinguished_name.push(DnType::CommonName, "fake-apiserver");
    server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    server.use_authority_key_identifier_extension = true;
    let key = key_pair()?;
    let chain = vec![server.signed_by(&key, &authority)?.der().clone()];
    Ok((chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into(), authority.pem()))
}

/// P-256 is many times faster than rcgen's default, P-384, and every client takes it.
fn key_pair() -> Result<KeyPair, rcgen::Error> {
    KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
}

/// Lets any client in that holds the key of its certificate. As on the real server, a stranger's gets a 401.
#[derive(Debug)]
struct JudgedLater(Arc<dyn ClientCertVerifier>);

impl ClientCertVerifier for JudgedLater {
    fn client_auth_mandatory(&self) -> bool {
        false
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        self.0.root_hint_subjects()
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Verified<ClientCertVerified> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, message: &[u8], own: &CertificateDer, signed: &DigitallySignedStruct) -> Verified {
        self.0.verify_tls12_signature(message, own, signed)
    }

    fn verify_tls13_signature(&self, message: &[u8], own: &CertificateDer, signed: &DigitallySignedStruct) -> Verified {
        self.0.verify_tls13_signature(message, own, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
