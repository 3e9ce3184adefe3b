//! Who a request is from.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use reapply_model::value::Value;
use serde::Serialize;

const SERVICE_ACCOUNT_PREFIX: &str = "system:serviceaccount:";

/// Kubernetes' `UserInfo`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub(crate) struct User {
    #[serde(rename = "username", skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) uid: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) extra: BTreeMap<String, Vec<String>>,
}

impl User {
    pub(crate) const ANONYMOUS: &str = "system:anonymous";
    const AUTHENTICATED: &str = "system:authenticated";
    const UNAUTHENTICATED: &str = "system:unauthenticated";
    const MASTERS: &str = "system:masters";

    pub(crate) fn new(name: &str, groups: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name: name.to_owned(), groups: groups.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The user of a listener's kubeconfig, and of a request in process that has no credentials.
    pub(crate) fn administrator() -> Arc<Self> {
        static ADMIN: LazyLock<Arc<User>> = LazyLock::new(|| {
            Arc::new(User { uid: "admin".to_owned(), ..User::new("admin", [User::MASTERS]) }.with_implied_group())
        });
        ADMIN.clone()
    }

    /// Its own groups, without the one that authentication adds.
    pub(crate) fn service_account(namespace: &str, name: &str) -> Self {
        let groups = ["system:serviceaccounts".to_owned(), format!("system:serviceaccounts:{namespace}")];
        Self::new(&format!("{SERVICE_ACCOUNT_PREFIX}{namespace}:{name}"), groups)
    }

    /// The namespace and name, if the user's name has a service account's form.
    pub(crate) fn as_service_account(&self) -> Option<(&str, &str)> {
        self.name.strip_prefix(SERVICE_ACCOUNT_PREFIX)?.split_once(':')
    }

    /// Adds the group that says whether the user is authenticated, unless one does.
    pub(crate) fn with_implied_group(mut self) -> Self {
        let implied = if self.name == Self::ANONYMOUS { Self::UNAUTHENTICATED } else { Self::AUTHENTICATED };
        if !self.is_in(implied) && !self.is_in(Self::UNAUTHENTICATED) {
            self.groups.push(implied.to_owned());
        }
        self
    }

    pub(crate) fn is_in(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }

    /// Whether the user may do anything, whatever the roles say.
    pub(crate) fn is_privileged(&self) -> bool {
        self.is_in(Self::MASTERS)
    }

    pub(crate) fn to_value(&self) -> Value {
        Value::of(self)
    }
}
