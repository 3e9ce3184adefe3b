//! A fake Kubernetes API server that runs inside your test.
//!
//! It copies the real kube-apiserver's defaults, validation, patches, server-side apply, watches and custom resources,
//! and needs no program, socket or thread. Sync and async code start it alike, and dropping it stops it.
//!
//! ```
//! use fake_apiserver::{Fault, Requests, Server};
//!
//! const WEB: &str = "
//! apiVersion: apps/v1
//! kind: Deployment
//! metadata: {name: web}
//! spec:
//!   replicas: 2
//!   selector: {matchLabels: {app: web}}
//!   template:
//!     metadata: {labels: {app: web}}
//!     spec: {containers: [{name: web, image: 'web:1'}]}
//! ";
//!
//! let server = Server::builder().controllers(true).start()?;
//! let empty = server.snapshot();
//!
//! // The controllers have finished by the time a write returns.
//! server.apply("me", WEB)?;
//! let web = server.get("/apis/apps/v1/namespaces/default/deployments/web")?;
//! assert_eq!(web["status"]["readyReplicas"], 2);
//!
//! server.clear_requests();
//! server.apply("me", WEB)?;
//! server.assert_wrote_nothing();
//!
//! server.inject(Fault::conflict(Requests::writes().resource("deployments")));
//! assert_eq!(server.apply("me", WEB).unwrap_err().code(), Some(409));
//!
//! server.restore(&empty)?;
//! assert_eq!(server.get("/api/v1/pods")?["items"], serde_json::json!([]));
//! # Ok::<(), fake_apiserver::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | start a server | [`Server::start`], or [`Server::builder`] for another release, controllers, a fixed clock and fixed uids |
//! | reach it with the `kube` crate | `Server::kube_client`, behind the feature `kube` |
//! | reach it with kubectl, Helm or any other program | [`Server::listen`] and [`Listener::write_kubeconfig`] |
//! | reach it directly | [`Server::get`], [`Server::apply`], [`Server::patch`], [`Server::delete`], [`Server::request`] |
//! | let in other users | `Impersonate-` headers, a service account's token, or [`Server::listen_on`] with an [`Endpoint`] |
//! | call webhooks, or stand in for them | [`Builder::webhooks`], [`Builder::mutation`], [`Builder::conversion`], [`Server::uncalled_webhooks`] |
//! | set the scene | [`Server::load`], [`Server::snapshot`], [`Server::restore`], [`Server::fork`] |
//! | see what a client did | [`Server::requests`], [`Server::record`], [`Server::assert_wrote_nothing`], [`Server::assert_requests`] |
//! | make things go wrong | [`Server::inject`] with a [`Fault`] |

mod admission;
mod controllers;
mod crd;
mod http;
mod identity;
mod kinds;
mod registry;
mod rules;
mod server;
mod store;
mod webhooks;

use reapply_model::{codec, merge, schema};

pub use crate::http::{Body, Endpoint, Fault, Injected, LoggedRequest, Recording, Requests, Verb};
pub use crate::server::{Builder, Error, Listener, Server, Snapshot};
pub use crate::webhooks::{Mutation, UncalledWebhook};
