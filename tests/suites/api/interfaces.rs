//! The contracts of `PtrLike` and `MemorySpace`.

use pliron::context::Context;
use pliron_ptr::dialect::AtomicKind;
use pliron_ptr::space::{
    self, Access, AccessKind, AddressSpace, GenericSpace, Portable, Refusal, Usage,
};
use pliron_ptr::syntax::parse;
use pliron_ptr::syntax::print::{show, show_attr};
use pliron_ptr::target::Target;
use pliron_ptr::{memory_space, ptr_like};

pub(super) fn pointer_like() {
    let ctx = &mut Context::new();
    let [pointer, memref, int, float, llvm] =
        ["!ptr.ptr<0>", "memref<?x4xf32, 0>", "i32", "f32", "!llvm.ptr<3>"]
            .map(|text| parse::ty(ctx, text).unwrap());
    let [workgroup, no_space] = ["#gpu.address_space<workgroup>", "\"shared\""]
        .map(|text| parse::attribute(ctx, text).unwrap());
    let ctx = &*ctx;
    let cloned = |ty, space: &pliron::attribute::AttrObj, element| {
        let clone = ptr_like(ctx, ty).unwrap().clone_with(
            ctx,
            space::from_attr(ctx, space.clone()).ok()?,
            element,
        );
        clone.ok().map(|ty| show(ctx, ty))
    };
    let facts = |ty| {
        let ty = ptr_like(ctx, ty).unwrap();
        (show_attr(ctx, &*ty.memory_space(ctx)), ty.element_type(ctx), ty.has_metadata(ctx))
    };

    assert_eq!(facts(pointer), ("#llvm.address_space<0>".into(), None, false));
    assert_eq!(
        cloned(pointer, &workgroup, None).unwrap(),
        "!ptr.ptr<#gpu.address_space<workgroup>>"
    );
    assert_eq!(cloned(pointer, &workgroup, Some(int)), None);
    assert_eq!(cloned(pointer, &no_space, None), None);

    assert_eq!(facts(memref), ("#llvm.address_space<0>".into(), Some(float), true));
    assert_eq!(
        cloned(memref, &workgroup, Some(int)).unwrap(),
        "memref<?x4xi32, #gpu.address_space<workgroup>>"
    );
    assert_eq!(cloned(memref, &no_space, None), None);
    let fields = pliron_ptr::metadata_fields(ctx, memref);
    let stored: Vec<_> =
        fields.iter().filter(|field| field.is_stored()).map(ToString::to_string).collect();
    assert_eq!(stored, ["allocated", "size[0]"]);

    assert!(ptr_like(ctx, int).is_none());
    assert_eq!(show_attr(ctx, &*memory_space(ctx, llvm).unwrap()), "#llvm.address_space<3>");
}

pub(super) fn memory_spaces() {
    let ctx = &mut Context::new();
    let int = parse::ty(ctx, "i32").unwrap();
    let access = |kind| Usage::Access(Access::new(kind, int));
    let cases = [
        ("#gpu.address_space<constant>", "x86_64", access(AccessKind::Load), Ok(0)),
        (
            "#gpu.address_space<constant>",
            "x86_64",
            access(AccessKind::Store),
            Err(Refusal::ReadOnly),
        ),
        ("#gpu.address_space<private>", "amdgcn", access(AccessKind::CompareExchange), Ok(5)),
        ("270", "x86_64", access(AccessKind::CompareExchange), Err(Refusal::NoAtomics)),
        ("#gpu.address_space<workgroup>", "spirv64", Usage::CastTo(&GenericSpace), Ok(3)),
        (
            "#gpu.address_space<workgroup>",
            "spirv64",
            Usage::CastFrom(&Portable::Global),
            Err(Refusal::Disjoint),
        ),
        ("#ptr.generic_space", "spirv64", access(AccessKind::Atomic(AtomicKind::Add)), Ok(4)),
        ("#nvvm.memory_space<tensor>", "nvptx64", access(AccessKind::Load), Err(Refusal::Handle)),
        ("#nvvm.memory_space<tensor>", "amdgcn", Usage::IntegerCast, Err(Refusal::NotOnTarget)),
        ("10", "wasm32", Usage::IntegerCast, Err(Refusal::NotIntegral)),
    ];
    for (text, triple, usage, expected) in cases {
        let (attribute, target) =
            (parse::attribute(ctx, text).unwrap(), Target::for_triple(triple).unwrap());
        let space = space::from_attr(ctx, attribute).unwrap();
        let answer = space.check(ctx, &target, &usage).and_then(|()| space.resolve(&target));
        assert_eq!(answer.map(u32::from), expected, "{text} on {triple}");
    }
    assert_eq!(AddressSpace::new(1 << 24), None);
}
