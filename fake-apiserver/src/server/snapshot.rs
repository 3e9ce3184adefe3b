//! Going back to an earlier state, and going on from one twice.

use super::{Error, Server};
use crate::controllers::Controllers;
use crate::http::{Handler, Sender};
use crate::registry::Registry;

/// A server's objects and settings at one moment. It shares them with the server, so taking one copies no object.
#[derive(Clone, derive_more::Debug)]
#[debug("Snapshot {{ revision: {}, .. }}", registry.revision())]
pub struct Snapshot {
    registry: Registry,
    controllers: Option<Controllers>,
}

impl Server {
    /// The state as it is now, without the request log and the faults.
    pub fn snapshot(&self) -> Snapshot {
        let state = self.handler.state.lock();
        Snapshot { registry: state.registry.clone(), controllers: state.controllers.clone() }
    }

    /// Goes back to `snapshot`. Ports stay open, and the request log and the faults stay as they are.
    ///
    /// Watches end, and one that resumes gets a 410, so that its client lists again. No resourceVersion is used twice.
    ///
    /// # Errors
    /// If the snapshot is of another Kubernetes release.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<(), Error> {
        let (ours, theirs) = (self.handler.profile.release(), snapshot.registry.release());
        if ours != theirs {
            return Err(Error::OtherRelease { server: ours.to_string(), snapshot: theirs.to_string() });
        }
        self.handler.state.lock().restore(snapshot.registry.clone(), snapshot.controllers.clone());
        Ok(())
    }

    /// Another server that begins with this one's objects and settings, and then goes its own way.
    #[must_use]
    pub fn fork(&self) -> Self {
        let Snapshot { registry, controllers } = self.snapshot();
        Self::over(Handler::new(registry, controllers), Sender::Client)
    }
}
