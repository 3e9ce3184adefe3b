//! From a rendered object back to the files that it was made of.

use reapply_model::codec::yaml::{self, Content};

use super::{Location, Node};

/// Says where a scalar that no source spells out was set. It gets the key, the scalar, and what a source has there.
pub(crate) type Settings<'a> = &'a dyn Fn(&str, &Node, Option<&Node>) -> Option<Location>;

impl Node {
    /// For an object that no file spells out.
    pub fn nothing(at: Location) -> Self {
        Self::new(&yaml::Node::new(1, Content::Map([].into())), at)
    }

    /// The same value, with each part at the line of the like part of one of `sources`: patches first, the base last.
    /// What none of them has is at its parent's line, and in the end at `outer`.
    pub fn traced(&self, sources: &[&Self], outer: &Location, settings: Settings) -> Self {
        self.traced_under("", sources, outer, settings)
    }

    fn traced_under(&self, key: &str, sources: &[&Self], outer: &Location, settings: Settings) -> Self {
        let at = sources.last().map_or(outer, |source| &source.at);
        if let Content::Scalar(_) = self.content() {
            let same = sources.iter().find(|source| source.written() == self.written()).map(|it| it.at.clone());
            let mut scalar = self.clone();
            scalar.at = same.or_else(|| settings(key, self, sources.first().copied())).unwrap_or_else(|| at.clone());
            return scalar;
        }
        let item = |index, item: &Self| {
            let twins = sources.iter().filter_map(|source| twin(self.one_or_many(), index, source.items().ok()?));
            item.traced_under(key, &twins.collect::<Vec<_>>(), at, settings)
        };
        self.remade(at.clone(), item, |key, node| {
            let inner: Vec<_> = sources.iter().filter_map(|source| source.get(key)).collect();
            node.traced_under(key, &inner, at, settings)
        })
    }

    /// The same value, with each part where `place` puts it.
    pub fn moved(&self, place: &dyn Fn(&Location) -> Location) -> Self {
        self.remade(place(&self.at), |_, item| item.moved(place), |_, node| node.moved(place))
    }

    /// Every scalar in it, with the keys and indexes on the way joined by dots.
    pub fn scalars(&self) -> Vec<(String, &Self)> {
        let inner: Vec<_> = match self.content() {
            Content::Scalar(_) => return vec![(String::new(), self)],
            Content::List(_) => {
                (0..).zip(self.one_or_many()).map(|(index, item): (usize, _)| (index.to_string(), item)).collect()
            }
            Content::Map(_) => {
                self.entries().unwrap_or_default().iter().map(|(key, node)| (key.clone(), node)).collect()
            }
        };
        let joined =
            |step: &str, rest: String| if rest.is_empty() { step.to_owned() } else { format!("{step}.{rest}") };
        inner
            .iter()
            .flat_map(|(step, node)| node.scalars().into_iter().map(|(rest, it)| (joined(step, rest), it)))
            .collect()
    }
}

/// The item of `source` that `items[index]` was made of: its namesake, or else the one in its place that is no other's.
fn twin<'a>(items: &[Node], index: usize, source: &'a [Node]) -> Option<&'a Node> {
    fn name(item: &Node) -> &str {
        item.get("name").unwrap_or(item).written()
    }
    let is_alike = |one: &Node, other: &Node| !name(one).is_empty() && name(one) == name(other);
    let in_place = source.get(index).or(source.last());
    let namesake = in_place.into_iter().chain(source).find(|other| is_alike(&items[index], other));
    namesake.or_else(|| in_place.filter(|other| !items.iter().any(|item| is_alike(item, other))))
}

#[test]
fn a_value_is_at_the_line_of_the_patch_or_base_that_spells_it_out() {
    let read = |text, file| Node::document(text, &Location::file(file)).unwrap();
    let base = read("a: 1\nlist:\n- {name: x, v: 1}\n- {name: z, v: 1}\n", "base");
    let patch = read("list:\n- {name: z, v: 2}\n", "patch");
    let built = read("a: 1\nb: 5\nc: 6\nlist: [{name: z, v: 2}, {name: x, v: 1}]\n", "built");
    let traced = built
        .traced(&[&patch, &base], &Location::file("outer"), &|key, _, _| (key == "b").then(|| Location::file("set")));
    let places: Vec<_> = traced.scalars().iter().map(|(path, node)| format!("{path} {}", node.at)).collect();
    let wanted = [
        "a base:1",
        "b set",
        "c base:1",
        "list.0.name patch:2",
        "list.0.v patch:2",
        "list.1.name base:3",
        "list.1.v base:3",
    ];
    assert_eq!(places, wanted);
    assert_eq!(traced.to_value(), built.to_value());
}
