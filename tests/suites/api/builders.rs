//! Each op of `ptr`, built from Rust.

use std::collections::BTreeSet;

use expect_test::expect_file;
use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::r#type::Typed;
use pliron_ptr::dialect::*;
use pliron_ptr::pass::Env;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Options, Source};
use pliron_ptr::syntax::{print, spec};
use pliron_ptr::target::{Scope, Target};
use pliron_ptr::{Rewriter, metadata_fields, verify};

const FRAME: &str = "!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %g: !ptr.ptr<1>, %i: index, %v: i32, %m: memref<?xf32, #ptr.generic_space>,
             %ps: vector<2x!p>, %mask: vector<2xi1>, %vs: vector<2xf32>) { return }";

pub(super) fn every_op() {
    let (ctx, env) = (&mut Context::new(), Env::new(Target::default()));
    let module = parse::module(ctx, Source::new("frame", FRAME), Options::default()).unwrap();
    let function = module.get_operation().entry(ctx, 0).unwrap().deref(ctx).get_head().unwrap();
    let entry = function.entry(ctx, 0).unwrap();
    let [p, g, i, v, m, ps, mask, vs] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [pointer, global, index, int, memref] = [p, g, i, v, m].map(|value| value.get_type(ctx));
    let (end, size, four) =
        (entry.deref(ctx).get_tail().unwrap(), metadata_fields(ctx, memref)[2], Alignment::new(4));
    let atomic = |ordering| Modifiers::atomic(ordering, Scope::Workgroup).aligned(four);
    let mut hints = Modifiers::default();
    (hints.volatile, hints.nontemporal) = (true, true);

    let mut b = Rewriter::before(ctx, &env, end);
    b.add(|ctx| ConstantOp::null(ctx, pointer));
    b.add(|ctx| ConstantOp::address(ctx, global, 4096));
    b.add(|ctx| AllocaOp::new(ctx, i, int, pointer, four));
    b.add(|ctx| PtrAddOp::new(ctx, ps, i, AddFlags::Inbounds));
    b.add(|ctx| ElementPtrOp::new(ctx, p, i, int, AddFlags::Nuw));
    b.add(|ctx| PtrDiffOp::new(ctx, p, p, index, DiffFlags { nuw: true, nsw: false }));
    b.add(|ctx| TypeOffsetOp::new(ctx, int, index));
    b.add(|ctx| CmpOp::new(ctx, Predicate::Ult, ps, ps));
    b.add(|ctx| SpaceCastOp::new(ctx, g, pointer));
    b.add(|ctx| PtrToIntOp::new(ctx, p, int));
    b.add(|ctx| IntToPtrOp::new(ctx, v, global));
    b.add(|ctx| LoadOp::new(ctx, p, int, &atomic(Ordering::Acquire)));
    b.add(|ctx| StoreOp::new(ctx, v, p, &hints));
    b.add(|ctx| MaskedLoadOp::new(ctx, p, mask, vs, four));
    b.add(|ctx| MaskedStoreOp::new(ctx, vs, p, mask, None));
    b.add(|ctx| GatherOp::new(ctx, ps, mask, vs, None));
    b.add(|ctx| ScatterOp::new(ctx, vs, ps, mask, four));
    b.add(|ctx| AtomicRmwOp::new(ctx, AtomicKind::UMax, g, v, &atomic(Ordering::AcqRel)));
    b.add(|ctx| CmpXchgOp::new(ctx, g, v, v, Ordering::Monotonic, &atomic(Ordering::SeqCst)));
    b.add(|ctx| FenceOp::new(ctx, &Modifiers::atomic(Ordering::Release, Scope::System)));
    let data = b.value(|ctx| ToPtrOp::new(ctx, m));
    let old = b.value(|ctx| GetMetadataOp::new(ctx, m));
    let length = b.value(|ctx| MetadataFieldOp::new(ctx, old, &size));
    let new = b.value(|ctx| MakeMetadataOp::new(ctx, memref, &[data, length]));
    b.add(|ctx| FromPtrOp::new(ctx, data, Some(new), memref));

    verify::module(ctx, module, &env).unwrap();
    let mut built = BTreeSet::new();
    ir::walk(ctx, function, &mut |op| _ = built.insert(spec::name_of(ctx, op).into_owned()));
    let missing: Vec<_> =
        crate::manual::ops_of("ptr").into_keys().filter(|&name| !built.contains(name)).collect();
    assert!(missing.is_empty(), "{missing:?} are not built here");
    expect_file!["builders.out"].assert_eq(&print::module(ctx, module, print::Options::default()));
}
