//! Lists, in pages that show one revision.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use super::{Filter, Registry, Target};
use crate::codec::json;
use crate::rules::{Cause, CauseType, Details, Feature, Reason, Status, parse_int, quote};
use crate::store::{self, Object};

#[derive(Default)]
pub(crate) struct ListOptions {
    pub(crate) filter: Filter,
    /// 0 for no limit.
    pub(crate) limit: usize,
    pub(crate) resume: String,
    pub(crate) resource_version: String,
    /// `resourceVersionMatch`.
    pub(crate) matching: String,
}

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) items: Vec<Arc<Object>>,
    pub(crate) revision: u64,
    pub(crate) resume: Option<String>,
    pub(crate) remaining: Option<usize>,
}

/// What a `continue` token holds.
#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
struct Token {
    v: String,
    rv: u64,
    start: String,
}

const TOKEN_VERSION: &str = "meta.k8s.io/v1";

impl Registry {
    pub(crate) fn list(&self, target: &Target, options: &ListOptions) -> Result<Page, Status> {
        let prefix = store::key(&target.namespace, "");
        let (revision, start) = self.starting_point(options)?;
        let stored = self.collection(&target.served.family).at(revision, &target.namespace, &(prefix.clone() + &start));
        let stored = stored.map_err(|_| expired(options))?;
        // The real server answers for revision 0 from its cache, which ignores the limit.
        let limit = if options.limit == 0
            || options.resource_version == "0"
                && (options.resume.is_empty() || self.release().has(Feature::ListFromCacheSnapshot))
        {
            usize::MAX
        } else {
            options.limit
        };

        let mut page = Page { revision, ..Page::default() };
        for (seen, (key, object)) in (1..).zip(&stored) {
            let object = self.read(&object.object(), &target.served)?;
            if self.passes(&options.filter, target, &object.body) {
                page.items.push(object);
            }
            if page.items.len() == limit && seen < stored.len() {
                let start = format!("{}\0", key.strip_prefix(&prefix).unwrap_or(key));
                let token = serde_json::to_vec(&Token { v: TOKEN_VERSION.to_owned(), rv: revision, start });
                page.resume = token.ok().map(|token| URL_SAFE_NO_PAD.encode(token));
                page.remaining = (options.filter.is_empty() && self.release().has(Feature::RemainingItemCount))
                    .then_some(stored.len() - seen);
                break;
            }
        }
        Ok(page)
    }

    /// The revision to show, and the first key within the namespace.
    fn starting_point(&self, options: &ListOptions) -> Result<(u64, String), Status> {
        if !options.resume.is_empty() {
            let token = parse_token(&options.resume)
                .map_err(|why| Status::bad_request(format!("invalid continue token: {why}")))?;
            if !matches!(options.resource_version.as_str(), "" | "0") {
                return Err(Status::bad_request("specifying resource version is not allowed when using continue"));
            }
            self.check_reached(token.rv)?;
            return Ok((token.rv, token.start));
        }
        let wanted = parse_revision(&options.resource_version)
            .map_err(|status| Status::bad_request(format!("invalid resource version: {}", status.message)))?;
        self.check_reached(wanted)?;
        let exact = options.matching == "Exact" || options.matching.is_empty() && options.limit > 0;
        Ok((if exact && wanted > 0 { wanted } else { self.revision() }, String::new()))
    }

    /// Refuses a revision from the future. The real server first waits three seconds for it.
    pub(crate) fn check_reached(&self, revision: u64) -> Result<(), Status> {
        if revision <= self.revision() {
            return Ok(());
        }
        let message = format!("Timeout: Too large resource version: {revision}, current: {}", self.revision());
        let cause = Cause {
            reason: CauseType::ResourceVersionTooLarge,
            message: "Too large resource version".to_owned(),
            ..Cause::default()
        };
        let details = Details { causes: vec![cause], retry_after_seconds: Some(1), ..Details::default() };
        Err(Status::new(504, Reason::Timeout, message).with_details(details))
    }
}

/// A `resourceVersion` parameter; 0 if it is empty.
pub(crate) fn parse_revision(text: &str) -> Result<u64, Status> {
    if text.is_empty() {
        return Ok(0);
    }
    let refuse = |why| Status::unexplained(format!("resourceVersion: Invalid value: {}: {why}", quote(text)));
    parse_int("ParseUint", text).map_err(refuse)
}

fn parse_token(text: &str) -> Result<Token, String> {
    let invalid = |why: &dyn std::fmt::Display| format!("continue key is not valid: {why}");
    let bytes = URL_SAFE_NO_PAD.decode(text).map_err(|why| invalid(&why))?;
    let value = json::parse(&bytes).map_err(|why| invalid(&why))?;
    let token: Token = value.read().map_err(|why| invalid(&why))?;
    if token.v != TOKEN_VERSION {
        return Err(invalid(&format_args!("server does not recognize this encoded version {}", quote(&token.v))));
    }
    Ok(token)
}

fn expired(options: &ListOptions) -> Status {
    let message = if options.resume.is_empty() {
        "The resourceVersion for the provided list is too old."
    } else {
        "The provided continue parameter is too old to display a consistent list result. You can start a new list \
         without the continue parameter."
    };
    Status::new(410, Reason::Expired, message)
}
