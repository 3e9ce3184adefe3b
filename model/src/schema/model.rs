//! The one type model, for built-in and custom kinds alike.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::value::Value;
use smol_str::SmolStr;

/// A cheap handle on a [`Node`].
#[derive(Clone, derive_more::Debug)]
#[debug("Type({:?})", self.go_name)]
pub struct Type(Handle);

#[derive(Clone)]
enum Handle {
    Ready(Arc<Node>),
    Lazy(&'static LazyNode),
    Deferred(Arc<LazyNode>),
}

/// A profile's type, parsed when it is first looked at. Types refer to each other through these, so they may recurse.
pub(crate) struct LazyNode {
    node: OnceLock<Node>,
    load: Box<dyn Fn() -> Node + Send + Sync>,
}

impl LazyNode {
    pub(crate) fn new(load: impl Fn() -> Node + Send + Sync + 'static) -> Self {
        Self { node: OnceLock::new(), load: Box::new(load) }
    }
}

impl Type {
    /// A type with no name.
    pub fn of(shape: Shape) -> Self {
        Node::of(shape).into()
    }

    /// A type that is built when it is first looked at.
    pub(crate) fn deferred(build: impl Fn() -> Self + Send + Sync + 'static) -> Self {
        Self(Handle::Deferred(Arc::new(LazyNode::new(move || Node::clone(&build())))))
    }

    pub(crate) fn lazy(node: &'static LazyNode) -> Self {
        Self(Handle::Lazy(node))
    }
}

impl From<Node> for Type {
    fn from(node: Node) -> Self {
        Self(Handle::Ready(Arc::new(node)))
    }
}

impl Deref for Type {
    type Target = Node;

    fn deref(&self) -> &Node {
        match &self.0 {
            Handle::Ready(node) => node,
            Handle::Lazy(lazy) => lazy.node.get_or_init(&lazy.load),
            Handle::Deferred(lazy) => lazy.node.get_or_init(&lazy.load),
        }
    }
}

/// What is known about the values of one type.
#[derive(Debug, Clone)]
pub struct Node {
    /// The type as Go prints it in decoding errors: `int32`, `v1.PullPolicy`, `[]v1.Container`. Empty for custom kinds.
    pub go_name: String,
    /// The OpenAPI definition, such as `io.k8s.api.core.v1.Container`, for types that have one.
    pub definition: Option<String>,
    /// The JSON that it takes.
    pub shape: Shape,
}

impl Node {
    /// A node with no name.
    pub fn of(shape: Shape) -> Self {
        Self { go_name: String::new(), definition: None, shape }
    }

    /// The declared field `name`, if this is a struct.
    pub fn field(&self, name: &str) -> Option<&Field> {
        match &self.shape {
            Shape::Struct(declared) => declared.field(name),
            _ => None,
        }
    }

    /// The type of what an object of this type holds under `key`.
    pub fn member(&self, key: &str) -> Option<&Type> {
        match &self.shape {
            Shape::Struct(declared) => declared.field(key).map(|field| &field.ty).or(declared.others.as_ref()),
            Shape::Map(map) => Some(&map.values),
            _ => None,
        }
    }

    /// The type at a dotted path of declared fields, in which `name[]` stands for an item of a list.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split_terminator('.').try_fold(self, |node, name| match name.strip_suffix("[]") {
            Some(list) => Some(&**node.field(list)?.ty.items()?),
            None => Some(&*node.field(name)?.ty),
        })
    }

    /// The type of its items, if this is a list.
    pub fn items(&self) -> Option<&Type> {
        match &self.shape {
            Shape::List(list) => Some(&list.items),
            _ => None,
        }
    }
}

/// The JSON that a type takes.
#[derive(Debug, Clone)]
pub enum Shape {
    /// `true` or `false`.
    Bool,
    /// A 32-bit integer.
    Int32,
    /// A 64-bit integer.
    Int64,
    /// Any number.
    Float,
    /// Text.
    String,
    /// Base64 text.
    Bytes,
    /// A 32-bit integer or text.
    IntOrString,
    /// A string of a custom kind that has a format. A merge takes a scalar of any type for it.
    Formatted,
    /// A `resource.Quantity`, such as `500m`.
    Quantity,
    /// RFC 3339, to the second.
    Time,
    /// RFC 3339, to the microsecond.
    MicroTime,
    /// A Go duration, such as `1h0m0s`.
    Duration,
    /// Any JSON. Server-side apply treats its maps as granular and its lists as atomic.
    Any,
    /// A Go type with its own JSON form. Server-side apply owns it whole, except for `RawExtension`.
    Special(Special),
    /// A list.
    List(List),
    /// An object whose keys are data.
    Map(Map),
    /// An object whose keys are declared.
    Struct(Struct),
}

impl Shape {
    /// `omitempty` never drops a Go struct, and times, quantities and the like are structs.
    pub(crate) fn can_be_empty(&self) -> bool {
        use Shape::{Any, Bool, Bytes, Float, Int32, Int64, List, Map, String};
        matches!(self, Bool | Int32 | Int64 | Float | String | Bytes | Any | List(_) | Map(_))
    }
}

/// Go types that marshal themselves.
#[derive(Debug, Clone)]
pub enum Special {
    /// `runtime.RawExtension`: an embedded object.
    RawExtension,
    /// `metav1.FieldsV1`: a field set.
    FieldsV1,
    /// `apiextensions.JSON`: any value.
    Json,
    /// `JSONSchemaPropsOrArray`, with the type of a schema.
    SchemaOrArray(Type),
    /// `JSONSchemaPropsOrBool`, with the type of a schema.
    SchemaOrBool(Type),
    /// `JSONSchemaPropsOrStringArray`, with the type of a schema.
    SchemaOrStrings(Type),
}

/// A list type.
#[derive(Debug, Clone)]
pub struct List {
    /// The type of each item.
    pub items: Type,
    /// How server-side apply merges it.
    pub relation: ListRelation,
}

/// `x-kubernetes-list-type`, or what the patch strategy implies where that is missing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ListRelation {
    /// Replaced whole.
    Atomic,
    /// Scalars, each owned separately.
    Set,
    /// Objects, identified by these keys.
    Keyed(Vec<String>),
}

/// A map type.
#[derive(Debug, Clone)]
pub struct Map {
    /// The type of each value.
    pub values: Type,
    /// `x-kubernetes-map-type: atomic`.
    pub atomic: bool,
}

/// A struct type. The fields of inlined Go structs are listed as its own.
#[derive(Debug, Clone)]
pub struct Struct {
    fields: Vec<Field>,
    by_name: foldhash::HashMap<SmolStr, usize>,
    /// Worked out on first use, since that loads the fields' types.
    written_unset: OnceLock<Vec<usize>>,
    /// `x-kubernetes-map-type: atomic`.
    pub atomic: bool,
    /// The type of undeclared fields, where a custom kind keeps them.
    pub others: Option<Type>,
}

impl Struct {
    /// A granular struct that keeps no undeclared field.
    pub fn new(fields: Vec<Field>) -> Self {
        let by_name = fields.iter().map(|field| SmolStr::new(&field.name)).zip(0..).collect();
        Self { fields, by_name, written_unset: OnceLock::new(), atomic: false, others: None }
    }

    /// The fields, in the order in which the real server writes them.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The fields that Go writes even when they are unset.
    pub(crate) fn written_unset(&self) -> impl Iterator<Item = &Field> {
        let is_written = |at: &usize| {
            let field = &self.fields[*at];
            !(field.omit_zero || (field.omit_empty && (field.pointer || field.ty.shape.can_be_empty())))
        };
        let places = self.written_unset.get_or_init(|| (0..self.fields.len()).filter(is_written).collect());
        places.iter().map(|&at| &self.fields[at])
    }

    /// The field with this JSON name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.get(*self.by_name.get(name)?)
    }
}

/// One field of a struct.
#[derive(Debug, Clone)]
pub struct Field {
    /// Its JSON name.
    pub name: String,
    /// Its type. A field's own list or map type is already applied to it.
    pub ty: Type,
    /// A Go pointer: unset differs from the zero value.
    pub pointer: bool,
    /// The `omitempty` tag.
    pub omit_empty: bool,
    /// The `omitzero` tag.
    pub omit_zero: bool,
    /// Protobuf numbers: those of the inlined structs that hold it, then its own. Empty if protobuf leaves it out.
    pub proto: Vec<u32>,
    /// Go's names for the inlined structs that hold it, outermost first. Protobuf errors print them.
    pub inlined_in: Vec<String>,
    /// `patchStrategy` has `merge`.
    pub patch_merge: bool,
    /// `patchStrategy` has `retainKeys`.
    pub patch_retain_keys: bool,
    /// `patchStrategy` has `replace`.
    pub patch_replace: bool,
    /// `patchMergeKey`.
    pub patch_merge_key: Option<String>,
    /// The default that the schema declares. Server-side apply reads it for a list key that an item leaves out.
    pub default: Option<Value>,
    /// Whether the schema requires it.
    pub required: bool,
    /// The values that the schema allows, if it lists them.
    pub choices: Vec<Value>,
}

impl Field {
    /// An optional field with no tags.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            pointer: true,
            omit_empty: true,
            omit_zero: false,
            proto: Vec::new(),
            inlined_in: Vec::new(),
            patch_merge: false,
            patch_retain_keys: false,
            patch_replace: false,
            patch_merge_key: None,
            default: None,
            required: false,
            choices: Vec::new(),
        }
    }
}
