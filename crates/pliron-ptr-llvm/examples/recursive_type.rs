//! Describes a type that refers to itself to a debugger, and prints the LLVM IR.
//!
//! `cargo run -p pliron-ptr-llvm --example recursive_type`

use pliron::{context::Context, op::Op};
use pliron_ptr::pass::{self, Env};
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::{Diagnostics, parse::Source};
use pliron_ptr::{space::Portable, target::TargetChoice, text, verify};
use pliron_ptr_llvm::debug::nodes::*;
use pliron_ptr_llvm::debug::{self, Argument, Builder, Record, RecordKind};

const FUNCTION: &str = "func.func @visit(%list: !ptr.ptr<#gpu.address_space<global>>) { return }";

/// `global struct List *`, of `struct List { global struct List *next; int value; }`.
fn list_pointer(di: Builder<'_>) -> Type {
    // The id exists before the struct does, so its members can refer to it.
    let list = di.reserve::<CompositeType>();
    // The pointer's size and address class come from the target.
    let pointer = DerivedType::new(Tag::POINTER).memory_space(&Portable::Global);
    let pointer = di.add(pointer.base_type(list));
    let int = di.add(BasicType::new("int", 32, Encoding::SIGNED));
    let member = |name, size| DerivedType::new(Tag::MEMBER).name(name).scope(list).size(size);
    let members = [
        di.add(member("next", 64).base_type(pointer)),
        di.add(member("value", 32).base_type(int).offset(64)),
    ];
    di.fill(list, CompositeType::new(Tag::STRUCTURE).name("List").size(128).elements(members));
    pointer.into()
}

pub(crate) fn compile() -> Result<String, Diagnostics> {
    let (ctx, choice) = (&mut Context::new(), TargetChoice::triple("amdgcn-amd-amdhsa"));
    let module = text::read(ctx, Source::new("list.mlir", FUNCTION), &choice, Default::default())?;
    let ops = ir::nested(ctx, module.get_operation());
    let [function, end] = ops[..] else { unreachable!("the text has two ops") };
    let list = ir::arguments(ctx, function.entry(ctx, 0).expect("the function has a body"))[0];

    let di = Builder::new(ctx);
    let (file, pointer) = (di.add(File::new("list.c", "/src")), list_pointer(di));
    let unit = di.add(CompileUnit::new(Language::C11, file, Emission::FULL));
    let visit = Subprogram::new("visit", di.add(SubroutineType::new([None, Some(pointer)])));
    let visit = di.add(visit.file(file).unit(unit).subprogram_flags(SubprogramFlags::DEFINITION));
    let variable = di.add(LocalVariable::new("list", visit, pointer).argument(1));
    let (place, plain) = (di.add(Location::new(visit, 2, 1)), di.expression(&[])?);

    let arguments =
        vec![Argument::Value(list), Argument::Node(variable.into()), Argument::Node(plain.into())];
    let record = Record { kind: RecordKind::Value, arguments }.build(ctx);
    record.insert_before(ctx, end);
    debug::locate(ctx, function, visit);
    debug::locate(ctx, record, place);
    debug::locate(ctx, end, place);

    let env = Env::new(choice.apply(ctx, module)?);
    verify::module(ctx, module, &env)?;
    pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
    pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Comment)
}

fn main() -> Result<(), Diagnostics> {
    print!("{}", compile()?);
    Ok(())
}
