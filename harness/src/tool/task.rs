//! What a tool is given for one step.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use reapply_model::codec::yaml;
use serde_json::Value;
use tempfile::TempDir;

use crate::client::Client;
use crate::input::{Manifests, ObjectId, Source};

/// A cluster that a program can be pointed at.
pub(crate) trait Reachable {
    /// The text of a kubeconfig.
    fn kubeconfig(&self) -> io::Result<String>;
}

/// One tool's folders, for one scenario. Nothing touches the disk until a path is asked for.
#[derive(Default)]
pub(crate) struct Workspace {
    root: OnceCell<TempDir>,
    /// The objects of each release, for a built-in tool that prunes.
    pub inventories: RefCell<BTreeMap<String, Vec<ObjectId>>>,
}

impl Workspace {
    fn root(&self) -> io::Result<&Path> {
        if let Some(root) = self.root.get() {
            return Ok(root.path());
        }
        let root = tempfile::Builder::new().prefix("reapply-").tempdir()?;
        Ok(self.root.get_or_init(|| root).path())
    }

    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.root()?.join(name);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

/// One step's manifests and server. Files are written, and a port is opened, only when they are asked for.
pub struct Task<'a> {
    pub(crate) client: Client,
    pub(crate) cluster: &'a dyn Reachable,
    pub(crate) workspace: &'a Workspace,
    pub(crate) manifests: &'a Manifests,
    /// What a `render` step builds.
    pub(crate) overlay: Option<&'a Source>,
    pub(crate) release: &'a str,
    /// What the release held before the tool came to this cluster.
    pub(crate) inherited: &'a [ObjectId],
    /// Those of the objects that were on the server as the step began.
    pub(crate) existing: OnceCell<Vec<ObjectId>>,
    /// The manifests in the public API's type.
    pub(crate) objects: OnceCell<Vec<Value>>,
}

impl<'a> Task<'a> {
    /// An apply of the release `main`.
    pub(crate) fn new(
        client: Client,
        cluster: &'a dyn Reachable,
        workspace: &'a Workspace,
        manifests: &'a Manifests,
    ) -> Self {
        let (overlay, inherited, existing, objects) = Default::default();
        Self { client, cluster, workspace, manifests, overlay, release: "main", inherited, existing, objects }
    }
    /// The objects to apply, in the order written, with Lists taken apart.
    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.objects.get_or_init(|| self.manifests.objects.iter().map(|it| (&it.value).into()).collect()).iter()
    }

    /// The namespace of objects that name none.
    pub fn namespace(&self) -> &str {
        self.manifests.namespace.as_ref().unwrap_or(&self.client.namespace)
    }

    /// The name of the set of objects that this step replaces.
    pub fn release(&self) -> &str {
        self.release
    }

    /// Sends a request, whose URI is a path with its query, to the scenario's server.
    ///
    /// # Errors
    /// If no answer comes. An error status is an answer.
    pub fn request(&self, request: http::Request<Vec<u8>>) -> io::Result<http::Response<Vec<u8>>> {
        self.client.send(request.map(Into::into)).map(|response| response.map(Into::into)).map_err(io::Error::other)
    }

    /// A kubeconfig for the scenario's server and namespace.
    ///
    /// # Errors
    /// If the server cannot listen, or the file cannot be written.
    pub fn kubeconfig(&self) -> io::Result<PathBuf> {
        let path = self.workspace.root()?.join("kubeconfig");
        if !path.exists() || self.manifests.namespace.is_some() {
            // A temporary file is its owner's alone from the start.
            let mut file = tempfile::NamedTempFile::new_in(self.workspace.root()?)?;
            file.write_all(self.kubeconfig_text()?.as_bytes())?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    fn kubeconfig_text(&self) -> io::Result<String> {
        let text = self.cluster.kubeconfig()?;
        let Some(namespace) = &self.manifests.namespace else { return Ok(text) };
        let mut config = yaml::parse(text.as_bytes()).map_err(io::Error::other)?.value;
        config["contexts"][0]["context"]["namespace"] = namespace.as_str().into();
        Ok(yaml::to_string(&config))
    }

    /// A folder that is the tool's own until the scenario ends.
    ///
    /// # Errors
    /// If it cannot be made.
    pub fn work(&self) -> io::Result<PathBuf> {
        self.workspace.folder("work")
    }

    /// A folder that holds this step's manifests and nothing else; in a `render` step, the overlay.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn dir(&self) -> io::Result<PathBuf> {
        self.dir_at(Path::new("manifests"))
    }

    /// [`Task::dir`], with the manifests at `place` in the working folder.
    pub(crate) fn dir_at(&self, place: &Path) -> io::Result<PathBuf> {
        if let Some(overlay) = self.overlay {
            return self.on_disk(overlay);
        }
        let dir = self.work()?.join(place);
        if dir.exists() {
            fs::remove_dir_all(&dir)?;
        }
        fs::create_dir_all(&dir)?;
        self.manifests.flat_files().iter().try_for_each(|file| fs::write(dir.join(&file.name), &file.bytes))?;
        Ok(dir)
    }

    /// This step's manifests in one file.
    pub(crate) fn file(&self) -> io::Result<PathBuf> {
        let path = self.workspace.root()?.join("manifests.yaml");
        fs::write(&path, self.manifests.joined())?;
        Ok(path)
    }

    fn on_disk(&self, overlay: &Source) -> io::Result<PathBuf> {
        let Source::Embedded(path) = overlay else { return fs::canonicalize(overlay.path()) };
        // An overlay's bases lie beside or above it, but within its theme's folder.
        let root = self.workspace.folder("catalogue")?;
        let theme = Source::catalogue().join(path.split('/').next().unwrap_or_default());
        for file in theme.files().map_err(io::Error::other)? {
            fs::create_dir_all(root.join(file.parent().path()))?;
            fs::write(root.join(file.path()), file.bytes().map_err(io::Error::other)?)?;
        }
        Ok(root.join(path))
    }
}
