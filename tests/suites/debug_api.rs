//! Debug info and metadata as a front end makes them.

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_llvm::metadata as theirs;
use pliron_ptr::pass::Env;
use pliron_ptr::space::AddressSpace;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::location::Position;
use pliron_ptr::syntax::{Diagnostics, parse, print};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_llvm::debug::nodes::*;
use pliron_ptr_llvm::debug::{self, Argument, Builder, Record, RecordKind};
use pliron_ptr_llvm::metadata::{self, Node};
use ptr_tests::*;

const FUNCTION: &str = "llvm.func @first(%list: !llvm.ptr) {\n  llvm.return\n}";

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial("debug-info builder makes a list", &[LLC, LLVM_DWARFDUMP], builds_list),
        trial("debug-info an id that is never filled in", &[], never_filled),
        trial("debug-info pointers agree with clang's", &[CLANG], pointers_in_spaces),
        trial("debug-info pliron-llvm's own metadata", &[], foreign_metadata),
    ]
}

/// [`FUNCTION`]'s module and ops.
fn module(ctx: &mut Context) -> (ModuleOp, [Ptr<Operation>; 2]) {
    let module =
        parse::module(ctx, parse::Source::new("f.mlir", FUNCTION), Default::default()).unwrap();
    let mut ops = Vec::new();
    ir::walk(ctx, module.get_operation(), &mut |op| ops.push(op));
    (module, ops.try_into().unwrap())
}

fn write(ctx: &Context, module: ModuleOp, triple: &str) -> Result<String, Diagnostics> {
    let env = Env::new(TargetChoice::triple(triple).apply(ctx, module)?);
    pliron_ptr_llvm::write(ctx, module, &env, SpaceNames::Number)
}

/// Describes `void first(struct List *list)`.
fn list_module(ctx: &mut Context, is_filled: bool) -> ModuleOp {
    let (module, [function, end]) = module(ctx);
    let di = Builder::new(ctx);
    let file = di.add(File::new("list.c", "/src"));
    let unit = di.add(CompileUnit::new(Language::C11, file, Emission::FULL));
    let list = di.reserve::<CompositeType>();
    let pointer = DerivedType::new(Tag::POINTER).memory_space(&AddressSpace::DEFAULT);
    let pointer = di.add(pointer.name("Link").base_type(list));
    if is_filled {
        let next = di.add(DerivedType::new(Tag::MEMBER).name("next").base_type(pointer).size(64));
        di.fill(list, CompositeType::new(Tag::STRUCTURE).size(64).elements([next]));
    }
    let first = Subprogram::new("first", di.add(SubroutineType::new([None, Some(pointer.into())])));
    let first =
        di.add(first.file(file).line(3).unit(unit).subprogram_flags(SubprogramFlags::DEFINITION));
    let variable = di.add(LocalVariable::new("list", first, pointer).argument(1));
    let (place, plain) = (di.add(Location::new(first, 4, 2)), di.expression(&[]).unwrap());
    let value = ir::arguments(ctx, function.entry(ctx, 0).unwrap())[0];
    let arguments =
        vec![Argument::Value(value), Argument::Node(variable.into()), Argument::Node(plain.into())];
    let record = Record { kind: RecordKind::Value, arguments }.build(ctx);
    record.insert_before(ctx, end);
    debug::locate(ctx, function, first);
    [record, end].into_iter().for_each(|op| debug::locate(ctx, op, place));
    module
}

fn builds_list() {
    let ctx = &mut Context::new();
    let module = list_module(ctx, true);
    let text = write(ctx, module, "x86_64-unknown-linux-gnu").unwrap();
    let dwarf = LLVM_DWARFDUMP.text("-", LLC.bytes("-filetype=obj", &text));
    assert_eq!(dwarf.matches("DW_TAG_structure_type").count(), 1, "{dwarf}");
    assert!(
        ["(\"next\")", "(\"list\")", "DW_OP_reg5 RDI"].iter().all(|part| dwarf.contains(part)),
        "{dwarf}"
    );
    assert_eq!(
        opt("--emit llvm-ir --no-arg-metadata", print::module(ctx, module, Default::default())),
        text
    );
}

fn never_filled() {
    let ctx = &mut Context::new();
    let module = list_module(ctx, false);
    let env = Env::new(TargetChoice::default().apply(ctx, module).unwrap());
    let verified = pliron_ptr::verify::module(ctx, module, &env).unwrap_err();
    for errors in [verified, write(ctx, module, "x86_64-unknown-linux-gnu").unwrap_err()] {
        let [error] = &errors[..] else { panic!("{errors:?}") };
        let (start, end) = error.message().split_once(" was never").unwrap();
        assert!(start.starts_with(concat!("the metadata id reserved at ", file!())), "{start}");
        assert_eq!(
            end,
            " filled in, but is used as `baseType` of the DIDerivedType \"Link\", by this op"
        );
        assert_eq!(Position::of(ctx, error.location()).unwrap().to_string(), "f.mlir:1:1");
    }
}

fn pointers_in_spaces() {
    let targets = [
        ("amdgcn-amd-amdhsa", [1, 3, 4, 5, 0]),
        ("nvptx64-nvidia-cuda", [1, 3, 4, 0, 0]),
        ("spir64-unknown-unknown", [1, 3, 2, 0, 4]),
    ];
    // What follows the base type: the size, and the address class if there is one.
    let pointer = |text: &str| {
        let line = text.lines().find(|line| line.contains("DW_TAG_pointer_type")).unwrap();
        line[line.find("size:").unwrap()..].to_owned()
    };
    for (triple, numbers) in targets {
        for (qualifier, number) in
            ["global", "local", "constant", "private", "generic"].iter().zip(numbers)
        {
            let flags =
                format!("-xcl -cl-std=CL2.0 --target={triple} -nogpulib -g -S -emit-llvm - -o -");
            let clangs = CLANG.text(&flags, format!("void f({qualifier} int *p) {{}}"));
            let ctx = &mut Context::new();
            let (module, _) = module(ctx);
            let ours =
                DerivedType::new(Tag::POINTER).memory_space(&AddressSpace::new(number).unwrap());
            metadata::add_named(ctx, module, "types", &[Node::from(Builder::new(ctx).add(ours))]);
            assert_eq!(
                pointer(&write(ctx, module, triple).unwrap()),
                pointer(&clangs),
                "{qualifier} on {triple}"
            );
        }
    }
}

fn foreign_metadata() {
    use theirs::MdOperandAttr::{Node, Null, String};
    let ctx = &mut Context::new();
    let (module, [_, end]) = module(ctx);
    let mut table = theirs::MdTableAttr::new();
    let [id, hint, twin] = [(); 3].map(|()| table.reserve());
    table.set(id, theirs::MdNodeAttr::new_distinct_tuple(vec![Node(id), Node(hint), Node(twin)]));
    for node in [hint, twin] {
        table.set(node, theirs::MdNodeAttr::new_tuple(vec![String("hint".into()), Null]));
    }
    let mut named = theirs::NamedMdAttr::new();
    named.push("hints", twin);
    theirs::set_metadata_table(ctx, module, table);
    theirs::set_named_metadata(ctx, module, named);
    theirs::attach_metadata(ctx, end, "my.id", id);

    let triple = "x86_64-unknown-linux-gnu";
    let text = write(ctx, module, triple).unwrap();
    let nodes = "!hints = !{!1}\n\n!0 = distinct !{!0, !1, !1}\n!1 = !{!\"hint\", null}\n";
    assert!(text.ends_with(&format!("  ret void, !my.id !0\n}}\n\n{nodes}")), "{text}");
    let native = pliron_ptr::syntax::native::print_module(ctx, module);
    let flags = "--no-arg-metadata --emit llvm-ir";
    assert_eq!(opt(flags, opt("--input-format pliron", native)), text);

    theirs::attach_metadata(ctx, end, "my.id", 9);
    assert_eq!(
        write(ctx, module, triple).unwrap_err()[0].message(),
        "the module's metadata table has no node #9"
    );
}
