//! A small controller on kube-runtime. Each `Greeting` gets a ConfigMap, and a line in a guest book when it leaves.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{ObjectMeta, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::runtime::finalizer::{self, Event, finalizer};
use kube::runtime::{Controller, watcher};
use kube::{Api, Client, CustomResource, Resource, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The controller's name as a field manager.
pub const MANAGER: &str = "greeter";
/// Keeps a `Greeting` until the guest book has it.
pub const FINALIZER: &str = "example.com/guest-book";
/// The ConfigMap that has a key for each `Greeting` that was deleted.
pub const GUEST_BOOK: &str = "guest-book";

/// Whom to greet.
#[derive(CustomResource, Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Greeting", namespaced, status = "GreetingStatus")]
#[kube(doc = "Asks for a ConfigMap with a greeting.")]
pub struct GreetingSpec {
    /// A name.
    #[schemars(length(min = 1))]
    pub guest: String,
    /// A second line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postscript: Option<String>,
}

/// How far the controller has come.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GreetingStatus {
    /// The generation that the ConfigMap shows.
    pub observed_generation: i64,
}

type Error = finalizer::Error<kube::Error>;

/// Looks after the client's default namespace, until the future is dropped.
pub async fn run(client: Client) {
    Controller::new(Api::<Greeting>::default_namespaced(client.clone()), watcher::Config::default())
        .owns(Api::<ConfigMap>::default_namespaced(client.clone()), watcher::Config::default())
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_millis(100)), Arc::new(client))
        .for_each(async |outcome| outcome.err().iter().for_each(|error| eprintln!("greeter: {error}")))
        .await;
}

async fn reconcile(greeting: Arc<Greeting>, client: Arc<Client>) -> Result<Action, Error> {
    let greetings = Api::default_namespaced(Client::clone(&client));
    let maps = Api::default_namespaced(Client::clone(&client));
    finalizer(&greetings, FINALIZER, greeting, |event| async {
        match event {
            Event::Apply(greeting) => greet(&greeting, &greetings, &maps).await?,
            Event::Cleanup(greeting) => see_off(&greeting, &maps).await?,
        }
        Ok(Action::await_change())
    })
    .await
}

async fn greet(greeting: &Greeting, greetings: &Api<Greeting>, maps: &Api<ConfigMap>) -> kube::Result<()> {
    let (name, params) = (greeting.name_any(), PatchParams::apply(MANAGER).force());
    let mut map = named(&name);
    map.owner_references_mut().extend(greeting.controller_owner_ref(&()));
    let data = map.data.insert([("text".to_owned(), format!("Hello, {}!", greeting.spec.guest))].into());
    data.extend(greeting.spec.postscript.clone().map(|text| ("postscript".to_owned(), text)));
    maps.patch(&name, &params, &Patch::Apply(map)).await?;

    let status = json!({"observedGeneration": greeting.metadata.generation});
    let status = json!({"apiVersion": Greeting::api_version(&()), "kind": Greeting::kind(&()), "status": status});
    greetings.patch_status(&name, &params, &Patch::Apply(status)).await.map(drop)
}

/// Each entry has a manager of its own, so that applying one does not remove the others.
async fn see_off(greeting: &Greeting, maps: &Api<ConfigMap>) -> kube::Result<()> {
    let name = greeting.name_any();
    let params = PatchParams::apply(&format!("{MANAGER}-{name}")).force();
    let entry = ConfigMap { data: Some([(name, greeting.spec.guest.clone())].into()), ..named(GUEST_BOOK) };
    maps.patch(GUEST_BOOK, &params, &Patch::Apply(entry)).await.map(drop)
}

fn named(name: &str) -> ConfigMap {
    ConfigMap { metadata: ObjectMeta { name: Some(name.to_owned()), ..ObjectMeta::default() }, ..ConfigMap::default() }
}
