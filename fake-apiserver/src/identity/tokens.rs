//! Bearer tokens: those that a listener knows, and the signed ones of service accounts.

use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reapply_model::value::{Value, json};
use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;
use ring::signature::{
    ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, UnparsedPublicKey,
};

use super::grants::quoted;
use crate::kinds::{Cluster, User};
use crate::rules::{Edit, Status, Subject};

/// For how many seconds a token outlasts its expiry, or the deletion of what it is bound to.
const LEEWAY: i64 = 60;

/// Tokens that stand for a user each.
pub(crate) type KnownTokens = Arc<Vec<(String, Arc<User>)>>;

/// Signs the tokens of service accounts.
#[derive(Clone)]
pub(crate) struct Issuer {
    /// Also the server's own audience.
    pub(crate) url: String,
    /// Made when it is first needed, and shared with forks.
    key: Arc<OnceLock<Option<EcdsaKeyPair>>>,
}

impl Issuer {
    pub(crate) fn new(url: Option<String>) -> Self {
        Self { url: url.unwrap_or_else(|| "https://127.0.0.1".to_owned()), key: Arc::default() }
    }

    fn key(&self) -> Option<&EcdsaKeyPair> {
        let generate = || {
            let (algorithm, random) = (&ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new());
            let secret = EcdsaKeyPair::generate_pkcs8(algorithm, &random).ok()?;
            EcdsaKeyPair::from_pkcs8(algorithm, secret.as_ref(), &random).ok()
        };
        self.key.get_or_init(generate).as_ref()
    }

    /// A JSON Web Token.
    pub(crate) fn sign(&self, claims: &Value) -> Result<String, Status> {
        let signed = self.key().and_then(|key| {
            let id = URL_SAFE_NO_PAD.encode(digest(&SHA256, key.public_key().as_ref()));
            let parts = [&json!({"alg": "ES256", "kid": id}), claims];
            let text = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
            let signature = key.sign(&SystemRandom::new(), text.as_bytes()).ok()?;
            Some(format!("{text}.{}", URL_SAFE_NO_PAD.encode(signature)))
        });
        signed.ok_or_else(|| Status::internal("no source of randomness"))
    }

    /// The claims of a token that names this issuer, if its signature holds.
    fn open(&self, token: &str) -> Option<Result<Value, String>> {
        let (text, signature) = token.rsplit_once('.')?;
        let claims = URL_SAFE_NO_PAD.decode(text.split_once('.')?.1).ok()?;
        let is_ours = |claims: &Value| claims.text("iss") == self.url;
        let claims = serde_json::from_slice::<Value>(&claims).ok().filter(is_ours)?;
        let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, self.key()?.public_key());
        let holds = URL_SAFE_NO_PAD.decode(signature).is_ok_and(|bytes| key.verify(text.as_bytes(), &bytes).is_ok());
        Some(if holds { Ok(claims) } else { Err("go-jose/go-jose: error in cryptographic primitive".to_owned()) })
    }
}

/// All that it takes to tell whose a token is.
#[derive(Clone, Copy)]
pub(crate) struct Authenticator<'a> {
    pub(crate) cluster: &'a dyn Cluster,
    pub(crate) issuer: &'a Issuer,
    pub(crate) known: &'a [(String, Arc<User>)],
    /// Unix seconds.
    pub(crate) now: i64,
}

impl Authenticator<'_> {
    /// The user, and those of the `wanted` audiences that the token is for. With none, the server's own is wanted.
    pub(crate) fn authenticate(&self, token: &str, wanted: &[&str]) -> Result<(Arc<User>, Vec<String>), String> {
        const INVALID: &str = "invalid bearer token";
        let own = [self.issuer.url.as_str()];
        let wanted = if wanted.is_empty() { &own[..] } else { wanted };
        if let Some((_, user)) = self.known.iter().find(|(known, _)| is_same_secret(token, known))
            && wanted.contains(&own[0])
        {
            return Ok((user.clone(), vec![own[0].to_owned()]));
        }
        let found = self.issuer.open(token).ok_or(INVALID)?.and_then(|claims| {
            let audiences: Vec<&str> = claims.texts("aud").collect();
            let shared: Vec<String> =
                wanted.iter().filter(|each| audiences.contains(each)).map(|each| (*each).to_owned()).collect();
            if shared.is_empty() {
                let (found, wanted) = (quoted(audiences), quoted(wanted.iter().copied()));
                return Err(format!("token audiences {found} is invalid for the target audiences {wanted}"));
            }
            self.check_current(&claims)?;
            Ok((Arc::new(user_of(&claims)), shared))
        });
        found.map_err(|why| format!("[{INVALID}, {why}]"))
    }

    /// Whether the token has not expired, and its account and what it is bound to are still there.
    fn check_current(&self, claims: &Value) -> Result<(), String> {
        if claims.int("exp").unwrap_or_default() + LEEWAY < self.now {
            return Err("service account token has expired".to_owned());
        }
        if claims.int("nbf").unwrap_or_default() - LEEWAY > self.now {
            return Err("service account token is not valid yet".to_owned());
        }
        let private = &claims["kubernetes.io"];
        let namespace = private.text("namespace");
        // The node of a Pod is only mentioned.
        let bound = [("secret", "secrets", namespace), ("pod", "pods", namespace), ("node", "nodes", "")];
        let bound = bound.into_iter().find(|(claim, ..)| private.has(claim));
        for (claim, plural, namespace) in [("serviceaccount", "serviceaccounts", namespace)].into_iter().chain(bound) {
            let (name, uid) = (private[claim].text("name"), private[claim].text("uid"));
            let is_account = claim == "serviceaccount";
            let Some(live) = self.cluster.get("", plural, namespace, name) else {
                return Err(match is_account {
                    true => Subject { group: "", kind: plural, name }.not_found().message.clone(),
                    false => "service account token has been invalidated".to_owned(),
                });
            };
            let (kind, found) = (if is_account { "service account" } else { claim }, live.text("metadata.uid"));
            if found != uid {
                let claim = if is_account { "claim".to_owned() } else { format!("service account {claim} ref claim") };
                return Err(format!("{kind} UID ({found}) does not match {claim} ({uid})"));
            }
            let deleted = chrono::DateTime::parse_from_rfc3339(live.text("metadata.deletionTimestamp"));
            if deleted.is_ok_and(|deleted| deleted.timestamp() + LEEWAY < self.now) {
                return Err(match is_account {
                    true => format!("service account {namespace}/{name} has been deleted"),
                    false => "service account token has been invalidated".to_owned(),
                });
            }
        }
        Ok(())
    }
}

fn user_of(claims: &Value) -> User {
    let private = &claims["kubernetes.io"];
    let mut user = User::service_account(private.text("namespace"), private.text("serviceaccount.name"));
    user.uid = private.text("serviceaccount.uid").to_owned();
    let bound = ["pod.name", "pod.uid", "node.name", "node.uid"].into_iter().filter(|path| private.has(path));
    let id = claims["jti"].as_str().map(|id| ("credential-id".to_owned(), format!("JTI={id}")));
    let extra = bound.map(|path| (path.replace('.', "-"), private.text(path).to_owned())).chain(id);
    user.extra = extra.map(|(key, value)| (format!("authentication.kubernetes.io/{key}"), vec![value])).collect();
    user.with_implied_group()
}

/// Takes the same time wherever a wrong token differs.
fn is_same_secret(sent: &str, known: &str) -> bool {
    let difference = sent.bytes().zip(known.bytes()).fold(0, |difference, (sent, known)| difference | (sent ^ known));
    sent.len() == known.len() && difference == 0
}
