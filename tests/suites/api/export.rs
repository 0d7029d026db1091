//! The way out through pliron-llvm. Its exporter needs LLVM's library, so these trials judge the
//! module that it would read: by pliron-llvm's verifier, and by running what is left of it.

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::op::Op;
use pliron::operation::{Operation, verify_operation};
use pliron_llvm::attributes::{AtomicOrderingAttr, LinkageAttr, get_target_triple};
use pliron_llvm::llvm_attrs::LlvmAttrValue;
use pliron_llvm::metadata::{get_attachments, verify_metadata};
use pliron_llvm::op_interfaces::IsDeclaration;
use pliron_llvm::ops::{
    AtomicLoadOp, AtomicStoreOp, ExtractValueOp, FuncOp, GlobalOp, InsertValueOp,
};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::{Diagnostics, ir, parse::Source};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::{text, verify};
use pliron_ptr_llvm::native::{self, Setting, Site};
use ptr_tests::{LLC, LLI, Trial, files, opt, read, trial};

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("api/export/a kernel", &[LLC], kernel),
        trial("api/export/every kernel", &[], every_kernel),
        trial("api/export/symbols and calls", &[], symbols),
        trial("api/export/refusals", &[], refusals),
        trial("api/export/programs keep their results", &[LLI], programs),
    ]
}

struct Exported {
    ctx: Context,
    module: ModuleOp,
    env: Env,
    pending: Vec<(Site, Setting)>,
}

fn export(text: &str, triple: &str) -> Result<Exported, Diagnostics> {
    let (mut ctx, choice) = (Context::new(), TargetChoice::triple(triple));
    let module =
        text::read(&mut ctx, Source::new("in", text), &choice, Default::default()).unwrap();
    let env = Env::new(choice.apply(&ctx, module).unwrap());
    verify::module(&ctx, module, &env).unwrap();
    pass::run(&mut ctx, module, pliron_ptr_llvm::LOWERING, &env).unwrap();
    let pending = native::export(&mut ctx, module, &env)?;

    let root = module.get_operation();
    verify_operation(root, &ctx).unwrap();
    verify_metadata(&ctx, module).unwrap();
    for op in ir::nested(&ctx, root).into_iter().chain([root]) {
        assert!(ir::attributes(&ctx, op).is_none(), "the exporter would not read these");
        let extracted = Operation::get_op::<ExtractValueOp>(op, &ctx).map(|op| op.indices(&ctx));
        let inserted = Operation::get_op::<InsertValueOp>(op, &ctx).map(|op| op.indices(&ctx));
        assert!(extracted.or(inserted).is_none_or(|path| path.len() == 1));
    }
    let pending = pending.into_iter().map(|it| (it.site, it.setting)).collect();
    Ok(Exported { ctx, module, env, pending })
}

impl Exported {
    fn all<T: Op>(&self) -> Vec<T> {
        let ops = ir::nested(&self.ctx, self.module.get_operation());
        ops.into_iter().filter_map(|op| Operation::get_op(op, &self.ctx)).collect()
    }

    /// All that pliron-llvm's fields hold, as LLVM IR.
    fn ir(&self) -> String {
        pliron_ptr_llvm::write(&self.ctx, self.module, &self.env, text::SpaceNames::Number).unwrap()
    }
}

fn from_llvm(ir: &str) -> String {
    opt("--input-format llvm-ir", ir)
}

fn flag(index: u32, name: &str) -> Setting {
    Setting::Attribute { index, name: name.into(), value: LlvmAttrValue::Unit }
}

fn kernel() {
    let text = "
        memref.global \"private\" @tile : memref<4xi32, 3> = uninitialized
        func.func @k(%p: !ptr.ptr<1> {llvm.noalias}, %q: !ptr.ptr<3>) attributes {gpu.kernel} {
          %x = ptr.load volatile %p atomic monotonic alignment = 4 : !ptr.ptr<1> -> i32
          ptr.store %x, %q atomic unordered alignment = 4 : i32, !ptr.ptr<3>
          ptr.store %x, %p nontemporal : i32, !ptr.ptr<1>
          return
        }
        func.func @plain(%p: !ptr.ptr<1> {llvm.noalias}) { return }";
    let out = export(text, "amdgcn-amd-amdhsa").unwrap();
    let (ctx, k) = (&out.ctx, Site::Symbol("k".into()));
    let expected = [
        (Site::Instruction(0), Setting::Volatile),
        (k, Setting::CallingConvention(91)),
        (Site::Symbol("plain".into()), flag(1, "noalias")),
    ];
    assert_eq!(out.pending, expected);

    let (load, store) = (out.all::<AtomicLoadOp>()[0], out.all::<AtomicStoreOp>()[0]);
    assert_eq!(*load.get_attr_llvm_ld_ordering(ctx).unwrap(), AtomicOrderingAttr::Monotonic);
    assert_eq!(*store.get_attr_llvm_st_ordering(ctx).unwrap(), AtomicOrderingAttr::Monotonic);
    assert!(get_attachments(ctx, load.get_operation()).unwrap().get(native::TAG).is_some());
    assert!(out.all::<FuncOp>()[0].get_attr_llvm_func_attrs(ctx).unwrap().has("convergent"));
    assert!(!out.all::<GlobalOp>()[0].is_declaration(ctx));
    assert_eq!(get_target_triple(ctx, out.module).unwrap(), "amdgcn-amd-amdhsa");
    let ir = out.ir();
    for part in
        ["!arg_addr_space", "= !{i32 1, i32 3}", "!nontemporal", "!alias.scope", "!ptr.pending"]
    {
        assert!(ir.contains(part), "{part} is not in\n{ir}");
    }
    LLC.text("-mcpu=gfx90a", ir);
}

fn every_kernel() {
    for path in [files("kernels", "mlir"), vec!["../docs/examples/reduce.mlir".into()]].concat() {
        for (triple, convention) in [("nvptx64", 71), ("amdgcn-amd-amdhsa", 91), ("spirv64", 76)] {
            let (text, out) = (read(&path), export(&read(&path), triple));
            // pliron-llvm lacks this operation.
            if text.contains("uinc_wrap") && out.is_err() {
                continue;
            }
            let out = out.unwrap_or_else(|errors| panic!("{path:?} for {triple}: {errors}"));
            let mut settings = out.pending.iter().map(|(_, setting)| setting);
            assert!(settings.any(|it| *it == Setting::CallingConvention(convention)), "{path:?}");
        }
    }
}

fn symbols() {
    let ir = r#"
        @counter = hidden thread_local(initialexec) global i32 0, section "mine"
        declare extern_weak fastcc signext i8 @maybe(ptr byval(i32) captures(none))
        define void @f(ptr %p, i32 %a) {
          %r = tail call fastcc signext i8 @maybe(ptr byval(i32) %p)
          %x = cmpxchg weak ptr %p, i32 0, i32 1 monotonic monotonic, align 8
          %y = udiv exact i32 %a, 4
          ret void
        }"#;
    let out = export(&from_llvm(ir), "x86_64-unknown-linux-gnu").unwrap();
    let symbol = |name: &str| Site::Symbol(name.into());
    let word = pliron_ptr::syntax::builtin::integer_type(&out.ctx, 32);
    let valued = |name: &str, value| Setting::Attribute { index: 1, name: name.into(), value };
    let expected = [
        (Site::Instruction(0), Setting::CallingConvention(8)),
        (Site::Instruction(0), Setting::TailCall(1)),
        (Site::Instruction(0), flag(0, "signext")),
        (Site::Instruction(0), valued("byval", LlvmAttrValue::Type(word))),
        (Site::Instruction(1), Setting::Weak),
        (Site::Instruction(1), Setting::Alignment(8)),
        (symbol("counter"), Setting::Visibility(1)),
        (symbol("counter"), Setting::Section("mine".into())),
        (symbol("counter"), Setting::ThreadLocal(3)),
        (symbol("maybe"), Setting::CallingConvention(8)),
        (symbol("maybe"), Setting::Linkage(LinkageAttr::ExternalWeakLinkage)),
        (symbol("maybe"), flag(0, "signext")),
        (symbol("maybe"), valued("byval", LlvmAttrValue::Type(word))),
        (symbol("maybe"), valued("captures", LlvmAttrValue::Int(0))),
    ];
    assert_eq!(out.pending, expected);
    let warnings = out.env.take_warnings();
    assert!(
        matches!(&warnings[..], [only] if only.to_string().contains("`isExact`")),
        "{warnings:?}"
    );
}

fn refusals() {
    for (ir, reason) in [
        ("define i128 @f() { ret i128 -1 }", "more than 64 bits"),
        ("@a = global i64 ptrtoint (ptr @a to i64)", "constant expression"),
        ("$c = comdat any\n@c = global i8 0, comdat", "`comdat`"),
        (
            "define void @f(ptr %p) { atomicrmw uinc_wrap ptr %p, i32 1 monotonic\n ret void }",
            "an op for",
        ),
        (
            "define void @f() { call void @f() [ \"deopt\"(i32 1) ]\n ret void }",
            "`op_bundle_sizes`",
        ),
    ] {
        let Err(errors) = export(&from_llvm(ir), "x86_64") else { panic!("{ir} was exported") };
        assert!(format!("{errors:?}").contains(reason), "{errors:?}");
    }
}

/// Each program that needs no setting does what it did.
fn programs() {
    let edges = "
        define i32 @main() {
          %a = insertvalue { i8, [2 x i32] } zeroinitializer, i32 5, 1, 1
          %b = insertvalue { i8, [2 x i32] } %a, i32 2, 1, 0
          %c = extractvalue { i8, [2 x i32] } %b, 1, 1
          ret i32 %c
        }";
    let branch = "
        func.func @main() -> i32 {
          %no = arith.constant false
          %a = arith.constant 3 : i32
          %b = arith.constant 5 : i32
          %slot = memref.alloca() {alignment = 8} : memref<i32>
          %hint = memref.assume_alignment %slot, 8 : memref<i32>
          cf.cond_br %no, ^exit(%a : i32), ^exit(%b : i32)
        ^exit(%x: i32):
          return %x : i32
        }";
    for text in [&from_llvm(edges), branch] {
        let ir = export(text, "x86_64-unknown-linux-gnu").unwrap().ir();
        // Our writer would split a repeated edge under this name.
        assert!(!ir.contains("edge."), "{ir}");
        assert_eq!(LLI.run("-O0", ir).status.code(), Some(5));
    }
    let mut count = 0;
    for path in files("programs", "mlir") {
        let text = read(&path);
        let out = export(&text, "x86_64-unknown-linux-gnu").ok();
        let Some(out) = out.filter(|out| out.pending.is_empty()) else { continue };
        let before = LLI.run("-O0", opt("--target x86_64-unknown-linux-gnu --emit llvm-ir", &text));
        let after = LLI.run("-O0", out.ir());
        assert_eq!((after.status, after.stdout), (before.status, before.stdout), "{path:?}");
        count += 1;
    }
    assert!(count >= 3, "only {count} programs were compared");
}
