//! A set of paths, as a tree whose unchanged branches are shared.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Element;

/// A set of paths into an object. A path can be a member whether or not its parent is. Cloning is cheap.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FieldSet {
    /// Whether the path that leads here is in the set.
    member: bool,
    /// Sorted, with no repeated element and no empty set; `None` in place of an empty slice.
    children: Option<Arc<[(Element, FieldSet)]>>,
}

impl FieldSet {
    pub(in crate::merge) const EMPTY: Self = Self { member: false, children: None };
    /// The path that leads here, and nothing below it.
    pub(in crate::merge) const LEAF: Self = Self { member: true, children: None };

    /// The set of one path.
    pub fn of(path: &[Element]) -> Self {
        path.iter().rev().fold(Self::LEAF, |below, element| Self::branch(vec![(element.clone(), below)]))
    }

    /// The set of one path of field names.
    pub fn of_fields<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of(&names.into_iter().map(Element::field).collect::<Vec<_>>())
    }

    /// A set from its children, in any order. Those of one element are united.
    pub(in crate::merge) fn branch(mut children: Vec<(Element, Self)>) -> Self {
        children.retain(|(_, below)| !below.is_empty());
        if !children.is_sorted_by(|left, right| left.0 < right.0) {
            children.sort_by(|left, right| left.0.cmp(&right.0));
            children.dedup_by(|next, kept| {
                let repeated = next.0 == kept.0;
                if repeated {
                    kept.1 = kept.1.union(&next.1);
                }
                repeated
            });
        }
        Self { member: false, children: (!children.is_empty()).then(|| children.into()) }
    }

    pub(in crate::merge) fn with_member(self, member: bool) -> Self {
        Self { member, ..self }
    }

    pub(in crate::merge) fn or_member(self, member: bool) -> Self {
        Self { member: member || self.member, ..self }
    }

    /// Whether the set has no path.
    pub fn is_empty(&self) -> bool {
        !self.member && self.children.is_none()
    }

    /// For a set that [`Self::under`] gave: whether the path that leads to it is a member.
    pub fn is_member(&self) -> bool {
        self.member
    }

    /// The first steps of its paths, in order, each with what follows it.
    pub fn children(&self) -> &[(Element, Self)] {
        self.children.as_deref().unwrap_or_default()
    }

    /// The paths that begin with `element`, without it.
    pub fn under(&self, element: &Element) -> Option<&Self> {
        let children = self.children();
        children.get(children.binary_search_by(|(child, _)| child.cmp(element)).ok()?).map(|(_, below)| below)
    }

    /// The paths that begin with `path`, without it.
    pub fn at(&self, path: &[Element]) -> Option<&Self> {
        path.iter().try_fold(self, Self::under)
    }

    /// Whether exactly this path is a member.
    pub fn contains(&self, path: &[Element]) -> bool {
        self.at(path).is_some_and(Self::is_member)
    }

    /// Every path, in the order of the real server's conflict messages: at each level, those that end there come first.
    pub fn paths(&self) -> Vec<Vec<Element>> {
        let mut paths = Vec::new();
        self.list_into(&mut Vec::new(), &mut paths);
        paths
    }

    fn list_into(&self, prefix: &mut Vec<Element>, paths: &mut Vec<Vec<Element>>) {
        let ending = self.children().iter().filter(|(_, below)| below.member);
        paths.extend(ending.map(|(element, _)| prefix.iter().chain([element]).cloned().collect()));
        for (element, below) in self.children() {
            prefix.push(element.clone());
            below.list_into(prefix, paths);
            prefix.pop();
        }
    }

    /// The paths in either.
    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left || right)
    }

    /// The paths in both.
    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left && right)
    }

    /// The paths that `other` lacks.
    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left && !right)
    }

    /// Whether `other` has every path of this set.
    pub fn is_subset(&self, other: &Self) -> bool {
        let mut candidates = other.children().iter();
        (other.member || !self.member)
            && self.children().iter().all(|(element, below)| {
                candidates.find(|(candidate, _)| candidate == element).is_some_and(|(_, other)| below.is_subset(other))
            })
    }

    /// The paths that neither are in `roots` nor lie below one that is.
    pub fn outside(&self, roots: &Self) -> Self {
        if roots.member {
            return Self::EMPTY;
        }
        if roots.children().iter().all(|(element, _)| self.under(element).is_none()) {
            return self.clone();
        }
        self.map_children(|element, below| {
            roots.under(element).map_or_else(|| below.clone(), |roots| below.outside(roots))
        })
    }

    pub(in crate::merge) fn map_children(&self, mut change: impl FnMut(&Element, &Self) -> Self) -> Self {
        let children = self.children().iter().map(|(element, below)| (element.clone(), change(element, below)));
        Self::branch(children.collect()).with_member(self.member)
    }

    /// The paths for which `keep(in self, in other)` holds.
    fn combine(&self, other: &Self, keep: impl Fn(bool, bool) -> bool + Copy) -> Self {
        let member = keep(self.member, other.member);
        let (keep_left, keep_right) = (keep(true, false), keep(false, true));
        let (Some(left), Some(right)) = (&self.children, &other.children) else {
            let children =
                self.children.as_ref().filter(|_| keep_left).or(other.children.as_ref().filter(|_| keep_right));
            return Self { member, children: children.cloned() };
        };
        let (mut left, mut right) = (left.iter().peekable(), right.iter().peekable());
        let mut children = Vec::new();
        while let (Some(&ours), Some(&theirs)) = (left.peek(), right.peek()) {
            let order = ours.0.cmp(&theirs.0);
            match order {
                Ordering::Less if keep_left => children.push(ours.clone()),
                Ordering::Greater if keep_right => children.push(theirs.clone()),
                Ordering::Equal => {
                    let below = ours.1.combine(&theirs.1, keep);
                    if !below.is_empty() {
                        children.push((ours.0.clone(), below));
                    }
                }
                _ => {}
            }
            left.next_if(|_| order.is_le());
            right.next_if(|_| order.is_ge());
        }
        children.extend(left.filter(|_| keep_left).chain(right.filter(|_| keep_right)).cloned());
        Self { member, children: (!children.is_empty()).then(|| children.into()) }
    }
}
