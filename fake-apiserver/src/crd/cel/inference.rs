//! Type variables, and what they come to stand for as types meet.

use super::types::{DYN, Ty};
use crate::crd::deeper;

#[derive(Default)]
pub(super) struct Inference<'s> {
    bound: Vec<Option<Ty<'s>>>,
    /// What the attempt under way has overwritten.
    trail: Vec<(usize, Option<Ty<'s>>)>,
}

impl<'s> Inference<'s> {
    pub(super) fn fresh(&mut self) -> Ty<'s> {
        self.bound.push(None);
        Ty::Variable(self.bound.len() - 1)
    }

    /// Whether the types of each pair can be one. Variables are bound only if all can.
    pub(super) fn unify<'t>(&mut self, pairs: impl IntoIterator<Item = (&'t Ty<'s>, &'t Ty<'s>)>) -> bool
    where
        's: 't,
    {
        let fits = pairs.into_iter().all(|(one, other)| self.fits(one, other));
        while let Some((variable, before)) = self.trail.pop() {
            if !fits {
                self.bound[variable] = before;
            }
        }
        fits
    }

    fn fits(&mut self, one: &Ty<'s>, other: &Ty<'s>) -> bool {
        let by_variable = |this: &mut Self, variable: &Ty<'s>, ty: &Ty<'s>| match variable {
            Ty::Variable(variable) => this.bind(*variable, ty),
            _ => None,
        };
        if let Some(fits) = by_variable(self, other, one).or_else(|| by_variable(self, one, other)) {
            return fits;
        }
        match (one, other) {
            _ if one.is_unknown() || other.is_unknown() => true,
            (Ty::Of("null", _), ty) | (ty, Ty::Of("null", _)) => ty.is_nullable(),
            (Ty::Of("type", _), Ty::Of("type", _)) => true,
            (Ty::Of(name, ones), Ty::Of(other_name, others)) => {
                name == other_name && deeper(|| ones.iter().zip(others).all(|(one, other)| self.fits(one, other)))
            }
            _ => one == other,
        }
    }

    /// Lets a variable stand for `ty` as well. `None` if it would have to hold itself.
    fn bind(&mut self, variable: usize, ty: &Ty<'s>) -> Option<bool> {
        let wider = match self.bound[variable].clone() {
            _ if *ty == Ty::Variable(variable) => return Some(true),
            Some(before) if before == *ty => return Some(true),
            Some(before) if !deeper(|| self.fits(ty, &before)) => return Some(false),
            Some(before) => ty.clone().or_wider(before),
            None => ty.clone(),
        };
        if self.holds(&wider, variable) {
            return self.bound[variable].as_ref().map(|_| true);
        }
        self.trail.push((variable, self.bound[variable].replace(wider)));
        Some(true)
    }

    fn holds(&self, ty: &Ty<'s>, variable: usize) -> bool {
        deeper(|| match ty {
            Ty::Variable(other) => {
                *other == variable || self.bound[*other].as_ref().is_some_and(|ty| self.holds(ty, variable))
            }
            Ty::Of(_, parameters) => parameters.iter().any(|ty| self.holds(ty, variable)),
            Ty::Object(..) => false,
        })
    }

    /// `ty`, with what its variables stand for so far.
    pub(super) fn current(&self, ty: &Ty<'s>) -> Ty<'s> {
        ty.replacing(&|variable| self.bound[variable].as_ref().map_or(Ty::Variable(variable), |ty| self.current(ty)))
    }

    /// The same, with `dyn` for those that stand for nothing.
    pub(super) fn settled(&self, ty: &Ty<'s>) -> Ty<'s> {
        ty.replacing(&|variable| self.bound[variable].as_ref().map_or(DYN, |ty| self.settled(ty)))
    }
}
