//! A client of the `kube` crate that reaches the server without a socket.

use http::Request;

use super::Server;

impl Server {
    /// A client in the namespace `default`, which needs no socket. It keeps the server running while it lives.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), kube::Error> {
    /// let client = fake_apiserver::Server::start().kube_client();
    /// assert_eq!(client.apiserver_version().await?.major, "1");
    /// # Ok(()) }
    /// ```
    ///
    /// # Panics
    /// Outside a Tokio runtime, as [`kube::Client::new`] does.
    pub fn kube_client(&self) -> kube::Client {
        let server = self.clone();
        let service = tower::service_fn(move |request: Request<kube::client::Body>| {
            let server = server.clone();
            async move {
                // The answer is ready at once, so a client that polls in a loop would never let other tasks run.
                tokio::task::yield_now().await;
                let (head, body) = request.into_parts();
                let request = Request::from_parts(head, body.collect_bytes().await?);
                if !server.handler.calls_webhooks {
                    return Ok(server.request(request));
                }
                // The webhook may be served by this very thread.
                let answered = tokio::task::spawn_blocking(move || server.request(request)).await;
                answered.map_err(|panic| kube::Error::Service(panic.into()))
            }
        });
        kube::Client::new(service, "default")
    }
}
