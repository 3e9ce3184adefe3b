//! Turning `fault` steps into the fake's faults, for the length of one `apply`.

use std::sync::Arc;

use fake_apiserver::{Requests, Server};

use super::play::Play;
use crate::client::{ApiError, Client};
use crate::input::{Location, ObjectId};
use crate::scenario::{Action, FaultEffect, FaultStep, Step};
use crate::stage::{Stop, actors};

impl Play<'_> {
    pub(super) fn prepare(&mut self, at: &Location, fault: &FaultStep) -> Result<(), Stop> {
        use fake_apiserver::Fault as Fake;
        let requests = self.requests(fault)?;
        let fake = match &fault.effect {
            FaultEffect::Answer(_, answer) => answer(requests),
            FaultEffect::Meanwhile(step) => Fake::before(requests, self.writer(step.clone())?),
            FaultEffect::LateDiscovery => Fake::late_discovery(),
        };
        self.faults.pending.push((at.clone(), fake.times(fault.times)));
        Ok(())
    }

    fn requests(&self, FaultStep { target, verbs, .. }: &FaultStep) -> Result<Requests, Stop> {
        let mut requests = if verbs.is_empty() { Requests::writes() } else { Requests::verbs(verbs.iter().copied()) };
        let Some(target) = target else { return Ok(requests) };
        // The resource may be one that the coming `apply` defines.
        let resource = match self.stage.cluster.client.resource_named(&target.object)? {
            Some(typed) => format!("{}.{}", typed.resource.plural, typed.resource.group),
            None => self.definition_of(target).ok_or_else(|| self.unknown_kind(target))?.id.name.clone(),
        };
        requests = requests.resource(resource);
        if let Some(namespace) = &target.namespace {
            requests = requests.namespace(namespace);
        }
        Ok(if target.object.name.is_empty() { requests } else { requests.name(&target.object.name) })
    }

    fn writer(&self, step: Arc<Step>) -> Result<impl Fn(&Server) + Send + Sync + use<>, Stop> {
        let ids: Vec<_> = step.action.targets().iter().map(|target| self.identify(target)).collect::<Result<_, _>>()?;
        let Client { profile, namespace, .. } = &self.stage.cluster.client;
        let (profile, namespace, refused) = (*profile, namespace.clone(), self.faults.refused.clone());
        Ok(move |server: &Server| {
            let client = Client::new(Arc::new(server.clone()), profile, &namespace);
            if let Err(error) = write(&client, &step.action, &ids) {
                refused.get_or_init(|| step.at.error(format_args!("the other writer was refused: {error}")));
            }
        })
    }
}

/// `ids` are the objects that a `patch` or a `delete` names.
fn write(client: &Client, action: &Action, ids: &[ObjectId]) -> Result<(), ApiError> {
    match action {
        Action::Create(all) => all.objects.iter().try_for_each(|each| actors::create(client, each).map(drop)),
        Action::Replace(all) => all.objects.iter().try_for_each(|each| actors::replace(client, each).map(drop)),
        Action::Patch(_, patch) => ids.iter().try_for_each(|id| patch.send(client, id).map(drop)),
        _ => ids.iter().try_for_each(|id| actors::delete(client, id).map(drop)),
    }
}
