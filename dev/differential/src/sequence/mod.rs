//! Seeded sequences of requests about one object.

pub(crate) mod access;
mod definition;
mod patches;
mod verbs;

use fastrand::Rng;
use reapply_generator::{Edit, Generator};
use reapply_model::schema::{Profile, Shape, Type, TypedResource};
use reapply_model::value::{Value, json};

use crate::exchange::{NAME, NAMESPACE};
use crate::real::needs_dry_run;
use crate::{Answer, Request};

/// A request, and what it means to do.
pub(crate) struct Planned {
    pub(crate) request: Request,
    /// The manifest or status that the object has if it succeeds.
    pub(crate) wanted: Value,
    /// Whether it holds no planted fault.
    pub(crate) sound: bool,
}

/// A source of requests.
pub(crate) trait Plan {
    fn next(&mut self) -> Option<Planned>;

    /// Takes note of the real server's answer.
    fn observe(&mut self, step: &Planned, answer: &Answer);
}

/// Writes each request in the light of the real server's answers so far.
pub(crate) struct Sequence {
    rng: Rng,
    generator: Generator,
    profile: &'static Profile,
    /// The versions in which the object is served; none until a custom kind is defined.
    versions: Vec<TypedResource>,
    /// The definition of the custom kind, as last accepted.
    definition: Value,
    is_custom: bool,
    /// The last manifest that the server accepted; null while the object does not exist.
    manifest: Value,
    left: usize,
}

impl Plan for Sequence {
    fn next(&mut self) -> Option<Planned> {
        self.left = self.left.checked_sub(1)?;
        if self.is_custom && (self.versions.is_empty() || self.rng.u8(..16) == 0) {
            return Some(self.define());
        }
        let current = self.versions.iter().find(|it| self.manifest["apiVersion"] == it.resource.api_version());
        let served = current.filter(|_| self.rng.u8(..5) > 0).or_else(|| self.rng.choice(&self.versions))?.clone();
        let mut step = match self.left {
            _ if self.manifest.is_null() => self.create(&served),
            0 => self.read(&served),
            _ => self.change(&served),
        };
        if step.request.is_write() {
            self.add_options(&mut step.request);
        }
        Some(step)
    }

    fn observe(&mut self, step: &Planned, answer: &Answer) {
        let request = &step.request;
        if request.is_about_definition() {
            if answer.succeeded() && request.is_write() && !request.is_dry_run() {
                self.serve(&step.wanted, &answer.body);
            }
        } else if answer.code == 404 && request.target().len() == 2 {
            self.manifest = Value::Null;
        } else if answer.succeeded() && request.is_write() && !request.is_dry_run() {
            let lingers = answer.body["metadata"]["finalizers"].is_array() || answer.body["kind"] == "Namespace";
            if request.method == "DELETE" && !lingers {
                self.manifest = Value::Null;
            } else if step.wanted.get("kind").is_some() && (step.sound || self.manifest.is_null()) {
                self.manifest = step.wanted.clone();
            }
        }
    }
}

impl Sequence {
    /// A sequence for a built-in kind served in `versions`, or for a generated one if there are none.
    pub(crate) fn new(seed: u64, profile: &'static Profile, versions: Vec<TypedResource>) -> Self {
        let (mut rng, is_custom) = (Rng::with_seed(seed), versions.is_empty());
        let left = if is_custom { rng.usize(20..40) } else { rng.usize(5..14) };
        let generator = Generator::new(rng.u64(..));
        Self { rng, generator, profile, versions, definition: Value::Null, is_custom, manifest: Value::Null, left }
    }

    fn add_options(&mut self, request: &mut Request) {
        let mut options = Vec::new();
        if request.method != "DELETE" && !request.url.contains("fieldManager") {
            let managers = ["alice", "alice", "alice", "bob", "bob", "kubectl", "kubectl"];
            options.extend(self.rng.choice(managers).map(|manager| format!("fieldManager={manager}")));
            if request.patch == Some(crate::exchange::Patch::Apply) && self.rng.u8(..3) > 0 {
                options.push("force=true".into());
            }
            if self.rng.u8(..5) == 0 {
                options.push(format!("fieldValidation={}", if self.rng.u8(..4) > 0 { "Strict" } else { "Ignore" }));
            }
        }
        if (needs_dry_run(request) || self.rng.u8(..25) == 0) && !request.is_dry_run() {
            options.push("dryRun=All".into());
        }
        if !options.is_empty() {
            request.url += &format!("{}{}", if request.url.contains('?') { '&' } else { '?' }, options.join("&"));
        }
    }

    fn fresh(&mut self, served: &TypedResource) -> Value {
        self.generator.manifest(&served.ty, &served.resource.api_version(), &served.resource.kind, NAME)
    }

    /// Makes a few edits, and now and then plants a fault. Returns whether it planted none.
    fn edit(&mut self, served: &TypedResource, object: &mut Value, edits: usize) -> bool {
        for _ in 0..edits {
            let common = [Edit::Change, Edit::Add, Edit::Add, Edit::Drop, Edit::Drop];
            let edit = if self.rng.bool() { self.rng.choice(common) } else { self.rng.choice(Edit::VALID) };
            edit.and_then(|edit| self.generator.edit(&served.ty, object, edit));
        }
        if self.rng.u8(..8) == 0 {
            self.add_empties(&served.ty, object);
        }
        let fault = if self.rng.bool() { Some(Edit::BadValue) } else { self.rng.choice(Edit::INVALID) };
        fault
            .filter(|_| self.rng.u8(..6) == 0)
            .and_then(|fault| self.generator.edit(&served.ty, object, fault))
            .is_none()
    }

    /// Spells some of the missing lists and maps as empty ones, as templates do.
    fn add_empties(&mut self, ty: &Type, value: &mut Value) {
        match (&ty.shape, value) {
            (Shape::List(list), Value::Array(items)) => {
                items.iter_mut().for_each(|item| self.add_empties(&list.items, item));
            }
            (Shape::Struct(declared), Value::Object(members)) => {
                for field in declared.fields().iter().filter(|field| field.name != "managedFields") {
                    match (members.get_mut(&field.name), &field.ty.shape) {
                        (Some(member), _) => self.add_empties(&field.ty, member),
                        (None, Shape::List(_)) if self.rng.bool() => _ = members.insert(field.name.clone(), json!([])),
                        (None, Shape::Map(_)) if self.rng.bool() => _ = members.insert(field.name.clone(), json!({})),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}

fn collection(served: &TypedResource) -> String {
    served.resource.collection_path(NAMESPACE)
}

fn object(served: &TypedResource) -> String {
    format!("{}/{NAME}", collection(served))
}
