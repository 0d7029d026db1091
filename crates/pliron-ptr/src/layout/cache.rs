//! The layouts of a context's aggregates, so that a struct of many fields is measured once.

use core::cell::Cell;

use pliron_ptr_syntax::state_of;

use super::Layout;
use crate::prelude::*;
use crate::target::Target;

/// The target that was last asked about, and what is known on it.
type Cache = Cell<Option<Box<(Target, FxHashMap<TypeHandle, Layout>)>>>;

/// Lends `work` the layouts that are known on `target`.
pub(super) fn with<R>(
    ctx: &Context,
    target: &Target,
    work: impl FnOnce(&mut FxHashMap<TypeHandle, Layout>) -> R,
) -> R {
    // It is taken out, since the model of a member may ask for a layout too.
    let cache = state_of::<Cache>(ctx);
    let kept = cache.take().filter(|kept| measures_alike(&kept.0, target));
    let mut kept = kept.unwrap_or_else(|| Box::new((target.clone(), FxHashMap::default())));
    let result = work(&mut kept.1);
    cache.set(Some(kept));
    result
}

/// Whether all that decides the size of a type, and the space of a pointer, is the same.
fn measures_alike(a: &Target, b: &Target) -> bool {
    let names = |target: &Target| -> SmallVec<[_; 16]> {
        target.spaces.iter().map(|it| (it.number, it.name)).collect()
    };
    (a.triple(), a.layout(), a.index_width) == (b.triple(), b.layout(), b.index_width)
        && (a.generic, &a.portable, names(a)) == (b.generic, &b.portable, names(b))
}
