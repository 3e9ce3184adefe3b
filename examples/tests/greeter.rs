//! The controller's tests. The first also runs on a real cluster, if `GREETER_KUBECONFIG` names a throw-away one.

use std::time::Duration;

use fake_apiserver::{Fault, Requests, Server, Verb};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{DeleteParams, ObjectMeta, Patch, PatchParams, PostParams};
use kube::config::Kubeconfig;
use kube::runtime::wait::{Condition, await_condition, conditions};
use kube::{Api, Client, Config, CustomResourceExt, Resource, ResourceExt};
use reapply_examples::{FINALIZER, GUEST_BOOK, Greeting, GreetingSpec, MANAGER, run};
use serde::de::DeserializeOwned;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[tokio::test]
async fn a_greeting_is_kept_up_and_seen_off() -> Outcome {
    let client = match std::env::var_os("GREETER_KUBECONFIG") {
        Some(path) => in_new_namespace(Kubeconfig::read_from(path)?).await?,
        None => Server::builder().controllers(true).start()?.kube_client(),
    };
    install(&client).await?;
    tokio::spawn(run(client.clone()));
    let (greetings, maps) = (Api::default_namespaced(client.clone()), Api::default_namespaced(client));

    assert!(greet(&greetings, "", None).await.is_err_and(|error| error.to_string().contains("spec.guest")));
    let greeting = greet(&greetings, "Ada", Some("Mind the step.")).await?;
    assert_eq!(greeting.finalizers(), [FINALIZER]);
    let map: ConfigMap = maps.get("hello").await?;
    assert_eq!((text(&map, "text"), text(&map, "postscript")), (Some("Hello, Ada!"), Some("Mind the step.")));
    assert_eq!(map.owner_references(), Vec::from_iter(greeting.controller_owner_ref(&())));
    assert_eq!(map.managed_fields()[0].manager.as_deref(), Some(MANAGER));

    // Server-side apply removes what the controller no longer sends.
    greet(&greetings, "Grace", None).await?;
    assert_eq!(text(&maps.get("hello").await?, "postscript"), None);

    // The controller watches what it owns.
    maps.delete("hello", &DeleteParams::default()).await?;
    until(&maps, "hello", |map: Option<&ConfigMap>| map.is_some_and(|map| text(map, "text") == Some("Hello, Grace!")))
        .await?;

    // The finalizer runs, and then the garbage collector.
    greetings.delete("hello", &DeleteParams::default()).await?;
    until(&maps, "hello", |map: Option<&ConfigMap>| map.is_none()).await?;
    assert!(greetings.get_opt("hello").await?.is_none());
    assert_eq!(text(&maps.get(GUEST_BOOK).await?, "hello"), Some("Grace"));
    Ok(())
}

#[tokio::test]
async fn the_controller_gets_past_a_troubled_server() -> Outcome {
    let server = Server::start();
    let client = server.kube_client();
    install(&client).await?;
    let writes = Requests::writes().resource("configmaps");
    let faults = [
        server.inject(Fault::internal_error(writes).times(2)),
        server.inject(Fault::conflict(Requests::writes().resource("greetings/status"))),
        server.inject(Fault::gone(Requests::verbs([Verb::Watch]).resource("configmaps"))),
    ];
    tokio::spawn(run(client.clone()));

    greet(&Api::default_namespaced(client), "Ada", None).await?;
    assert_eq!(server.get("/api/v1/namespaces/default/configmaps/hello")?["data"]["text"], "Hello, Ada!");
    assert_eq!(faults.map(|fault| fault.strikes()), [2, 1, 1]);
    Ok(())
}

async fn in_new_namespace(kubeconfig: Kubeconfig) -> Outcome<Client> {
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await?;
    let metadata = ObjectMeta { generate_name: Some("greeter-".to_owned()), ..ObjectMeta::default() };
    let namespaces = Api::all(Client::try_from(config.clone())?);
    let namespace = namespaces.create(&PostParams::default(), &Namespace { metadata, ..Namespace::default() }).await?;
    config.default_namespace = namespace.name_any();
    Ok(Client::try_from(config)?)
}

async fn install(client: &Client) -> Outcome {
    let definitions = Api::<CustomResourceDefinition>::all(client.clone());
    definitions.patch(Greeting::crd_name(), &PatchParams::apply("test"), &Patch::Apply(Greeting::crd())).await?;
    until(&definitions, Greeting::crd_name(), conditions::is_crd_established()).await.map(drop)
}

/// Applies the greeting `hello`, and waits until the controller has seen to it.
async fn greet(greetings: &Api<Greeting>, guest: &str, postscript: Option<&str>) -> Outcome<Greeting> {
    let spec = GreetingSpec { guest: guest.to_owned(), postscript: postscript.map(str::to_owned) };
    let applied =
        greetings.patch("hello", &PatchParams::apply("test"), &Patch::Apply(Greeting::new("hello", spec))).await?;
    let observed = |greeting: &Greeting| greeting.status.as_ref().map(|status| status.observed_generation);
    let is_done = |greeting: Option<&Greeting>| greeting.and_then(observed) == applied.metadata.generation;
    Ok(until(greetings, "hello", is_done).await?.ok_or("the greeting has gone")?)
}

async fn until<K>(api: &Api<K>, name: &str, condition: impl Condition<K>) -> Outcome<Option<K>>
where
    K: Resource + Clone + std::fmt::Debug + DeserializeOwned + Send + 'static,
{
    // A real garbage collector takes up to 30 seconds to notice a new kind.
    Ok(tokio::time::timeout(Duration::from_secs(90), await_condition(api.clone(), name, condition)).await??)
}

fn text<'a>(map: &'a ConfigMap, key: &str) -> Option<&'a str> {
    map.data.as_ref()?.get(key).map(String::as_str)
}
