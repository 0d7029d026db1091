//! Range analysis: its bounds hold in every run, and are exact for the usual loops and guards.

mod random;

use pliron::context::{Context, Ptr};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::target::Target;
use pliron_ptr_std::range::{Expr, Frame, Goal, Input, Ranges, Span};
use ptr_tests::{Trial, opt, trial};

/// A name, a function's body, its arguments `%n` and `%m`, and the end of the index that it probes.
/// The launch has 3 workgroups of 32 threads.
type Case = (&'static str, &'static str, [i128; 2], Option<i128>);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("guard", GUARD, [50, 0], Some(50)),
    ("guard past the grid", GUARD, [500, 0], Some(96)),
    ("rows", ROWS, [7, 9], Some(63)),
    ("rows that wrap", ROWS, [1 << 16, 1 << 16], None),
    ("tiles", TILES, [64, 0], Some(64)),
    ("tiles past the end", TILES, [65, 0], Some(96)),
    ("grid stride", GRID_STRIDE, [1000, 0], Some(1000)),
    ("grid stride that wraps", GRID_STRIDE, [i32::MAX as i128, 0], None),
    ("rotated", ROTATED, [12, 0], Some(12)),
    ("halving", HALVING, [0, 0], Some(32)),
    ("clamped", CLAMPED, [40, 0], Some(40)),
    ("count down", COUNT_DOWN, [40, 0], Some(40)),
];

const GUARD: &str = "%in = arith.cmpi ult, %id, %n : i32
    scf.if %in { func.call @probe(%id) : (i32) -> () }";
const ROWS: &str =
    "scf.for %row = %c0 to %n step %c1 : i32 { scf.for %column = %c0 to %m step %c1 : i32 {
      %first = arith.muli %row, %m : i32
      %i = arith.addi %first, %column : i32
      func.call @probe(%i) : (i32) -> () } }";
const TILES: &str = "%c32 = arith.constant 32 : i32
    scf.for %k = %c0 to %n step %c32 : i32 {
      %i = arith.addi %k, %thread : i32
      func.call @probe(%i) : (i32) -> () }";
const GRID_STRIDE: &str = "%groups = gpu.grid_dim x
    %count = arith.index_cast %groups : index to i32
    %step = arith.muli %count, %size : i32
    scf.for %i = %id to %n step %step : i32 { func.call @probe(%i) : (i32) -> () }";
const ROTATED: &str = r#"%any = llvm.icmp "sgt" %n, %c0 : i32
    cf.cond_br %any, ^turn(%c0 : i32), ^end
  ^turn(%i: i32):
    func.call @probe(%i) : (i32) -> ()
    %next = llvm.add %i, %c1 : i32
    %done = llvm.icmp "eq" %next, %n : i32
    cf.cond_br %done, ^end, ^turn(%next : i32)
  ^end:"#;
const HALVING: &str = "%half = arith.shrui %size, %c1 : i32
    %last = scf.while (%s = %half) : (i32) -> i32 {
      %more = arith.cmpi ugt, %s, %c0 : i32
      scf.condition(%more) %s : i32
    } do {
    ^bb0(%s: i32):
      %in = arith.cmpi ult, %thread, %s : i32
      scf.if %in {
        %i = arith.addi %thread, %s : i32
        func.call @probe(%i) : (i32) -> () }
      %next = arith.shrui %s, %c1 : i32
      scf.yield %next : i32
    }";
const CLAMPED: &str = "%before = arith.subi %id, %c1 : i32
    %last = arith.subi %n, %c1 : i32
    %low = arith.maxsi %before, %c0 : i32
    %is_past = arith.cmpi sgt, %low, %last : i32
    %i = arith.select %is_past, %last, %low : i32
    func.call @probe(%i) : (i32) -> ()";
const COUNT_DOWN: &str = "%last = arith.subi %n, %c1 : i32
    cf.br ^test(%last : i32)
  ^test(%i: i32):
    %more = arith.cmpi sge, %i, %c0 : i32
    cf.cond_br %more, ^turn, ^end
  ^turn:
    func.call @probe(%i) : (i32) -> ()
    %next = arith.subi %i, %c1 : i32
    cf.br ^test(%next : i32)
  ^end:";

pub(crate) fn trials() -> Vec<Trial> {
    let exact =
        |case: &'static Case| trial(format!("ranges/{}", case.0), &[], move || is_exact(case));
    CASES.iter().map(exact).chain([trial("ranges/random", &[], random::bounds_hold)]).collect()
}

/// The last function of a module, and its calls.
fn read(ctx: &mut Context, text: &str) -> (Ptr<Operation>, Vec<Ptr<Operation>>) {
    let module = parse::module(ctx, Source::new("m", text), Default::default()).unwrap();
    let function = *ir::children(ctx, module.get_operation()).last().unwrap();
    let is_call = |op: &_| Operation::is_op::<pliron_ptr_std::func::CallOp>(*op, ctx);
    (function, ir::nested(ctx, function).into_iter().filter(is_call).collect())
}

/// One more than the greatest operand of a call.
fn extent(ctx: &Context, ranges: &mut Ranges<'_>, probe: Ptr<Operation>) -> Option<Expr> {
    let offset = ranges.signed(Frame::ROOT, probe.operand(ctx, 0));
    ranges.extent(ranges.at(ctx, Frame::ROOT, probe), &Span { offset, size: 1.into(), width: 64 })
}

fn evaluate(extent: &Expr, arguments: [i128; 2], block: i128, grid: i128) -> Option<i128> {
    extent.evaluate(&|input| match *input {
        Input::Argument { position, .. } => Some(arguments[position]),
        Input::BlockDim(_) => Some(block),
        Input::GridDim(_) => Some(grid),
    })
}

fn is_exact(&(_, body, arguments, expected): &Case) {
    let structured = format!(
        "func.func private @probe(i32)
        func.func @f(%n: i32, %m: i32) {{
          %c0 = arith.constant 0 : i32
          %c1 = arith.constant 1 : i32
          %0 = gpu.thread_id x
          %1 = gpu.block_dim x
          %2 = gpu.global_id x
          %thread = arith.index_cast %0 : index to i32
          %size = arith.index_cast %1 : index to i32
          %id = arith.index_cast %2 : index to i32
          {body}
          return
        }}"
    );
    for text in [opt("--convert-scf-to-cf", &structured), structured] {
        let (ctx, target) = (&mut Context::new(), Target::default());
        let (function, probes) = read(ctx, &text);
        let mut ranges = Ranges::new(ctx, &target, function, Goal::Launch);
        let extent = extent(ctx, &mut ranges, probes[0]).expect("there is a formula");
        assert_eq!(evaluate(&extent, arguments, 32, 3), expected, "{extent}");
    }
}
