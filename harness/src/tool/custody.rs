//! Which objects are a program's own, so that it imports only those that someone else made.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use super::Task;
use crate::input::ObjectId;

/// The objects that a tool has made or taken over in one scenario, under any release.
pub(super) struct Custody<'a> {
    task: &'a Task<'a>,
    file: PathBuf,
    /// By kind, namespace and name, which outlast a move to another API group.
    own: BTreeSet<[String; 3]>,
}

impl<'a> Custody<'a> {
    pub fn of(task: &'a Task<'a>) -> io::Result<Self> {
        let file = task.workspace.folder("custody")?.join("own.json");
        let own = if file.exists() { serde_json::from_slice(&fs::read(&file)?)? } else { BTreeSet::new() };
        Ok(Self { task, file, own })
    }

    /// The step's objects that are on the server, and not the tool's own.
    pub fn foreign(&self) -> Vec<ObjectId> {
        self.task.existing.get().into_iter().flatten().filter(|id| !self.own.contains(&self.key(id))).cloned().collect()
    }

    /// Makes the step's objects the tool's own, but for those that it `left`.
    pub fn take_all_but(mut self, left: &[ObjectId]) -> io::Result<()> {
        let keys = |ids: &mut dyn Iterator<Item = &ObjectId>| ids.map(|id| self.key(id)).collect::<BTreeSet<_>>();
        let taken = &keys(&mut self.task.manifests.objects.iter().map(|object| &object.id)) - &keys(&mut left.iter());
        self.own.extend(taken);
        fs::write(self.file, serde_json::to_vec(&self.own)?)
    }

    fn key(&self, id: &ObjectId) -> [String; 3] {
        [&id.kind, id.namespace.as_deref().unwrap_or(self.task.namespace()), &id.name].map(str::to_owned)
    }
}
