//! Arming the fake's faults for the length of one `apply`.

use std::sync::{Arc, OnceLock};

use fake_apiserver::{Injected, Server};

use super::Stop;
use crate::input::{InputError, Location};

/// The faults of a scenario under way.
#[derive(Default)]
pub(crate) struct Faults {
    /// Those for the next `apply`, each with its step's place.
    pub pending: Vec<(Location, fake_apiserver::Fault)>,
    /// Why another writer could not write, if one could not.
    pub refused: Arc<OnceLock<InputError>>,
    /// The first that no request met.
    unmet: Option<Location>,
}

impl Faults {
    /// Has `act` meet the pending faults. They are disarmed after it, so the runner's own reads meet none.
    pub fn during<T>(&mut self, server: Option<&Server>, act: impl FnOnce() -> T) -> Result<T, Stop> {
        let Some(server) = server else { return Ok(act()) };
        let armed: Vec<(_, Injected)> = self.pending.drain(..).map(|(at, fault)| (at, server.inject(fault))).collect();
        let result = act();
        for (at, injected) in armed {
            injected.disarm();
            if injected.strikes() == 0 {
                self.unmet.get_or_insert(at);
            }
        }
        self.refused.get().map_or(Ok(result), |error| Err(Stop::CannotRun(error.to_string())))
    }

    /// A tool that met no trouble has not shown how it copes, so it has not passed.
    pub fn unmet(&self) -> Option<Stop> {
        self.unmet.as_ref().map(|at| Stop::Unsupported(format!("it sent no request that meets the fault at {at}")))
    }
}
