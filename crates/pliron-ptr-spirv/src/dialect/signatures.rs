//! The types of the instructions that share a [shape](super::shapes) only for its syntax.

use pliron_ptr_syntax::print::show_all;
use tracel_rspirv::spirv::{GLOp, Op};

use super::instruction::Row;
use super::types::{Kind, PointerType, contents};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Bool,
    Int(u32),
    Float(u32),
    Other,
}

use Lane::{Bool, Float, Int, Other};

/// What a type is made of, and its rows and columns. A vector is one column.
type Grid = (Lane, u32, u32);

const FLAG: Grid = (Bool, 1, 1);
const WORD: Grid = (Int(32), 1, 1);
const BALLOT: Grid = (Int(32), 4, 1);

fn grid(ctx: &Context, ty: TypeHandle) -> Grid {
    match Kind::of(ctx, ty) {
        Some(Kind::Bool) => FLAG,
        Some(Kind::Int { width, .. }) => (Int(width), 1, 1),
        Some(Kind::Float(width)) => (Float(width), 1, 1),
        Some(Kind::Vector(rows, lane)) => (grid(ctx, lane).0, rows, 1),
        Some(Kind::Matrix(matrix)) => {
            let (lane, rows, _) = grid(ctx, matrix.column);
            (lane, rows, matrix.columns)
        }
        _ => (Other, 0, 0),
    }
}

pub(super) fn check(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let row = model::of_op::<Row>(ctx, op).expect("only the table's ops have shapes");
    let (operands, result) = (ir::types_of(ctx, &op.operands(ctx)), op.result_type(ctx));
    let types = [&operands[..], &[result]].concat();
    let grids: Vec<_> = types.iter().map(|&ty| grid(ctx, ty)).collect();
    let fits = match row.extended().and_then(GLOp::from_u32) {
        Some(code) => fits_glsl(ctx, code, &types, &grids),
        None => fits_core(ctx, row.grammar().opcode, &types, &grids),
    };
    ensure!(fits, "cannot make {} of ({})", show(ctx, result), show_all(ctx, &operands));
    Ok(())
}

/// The result comes last in both lists.
fn fits_core(ctx: &Context, code: Op, types: &[TypeHandle], grids: &[Grid]) -> bool {
    use Op::*;
    let keeps_type = types.first() == types.last();
    let are_floats = grids.iter().all(|each| matches!(each.0, Float(_)) && each.0 == grids[0].0);
    let sizes: Vec<_> = grids.iter().map(|&(_, rows, columns)| (rows, columns)).collect();
    match (code, grids, &sizes[..]) {
        (Transpose, _, &[(a, b @ 2..=4), result]) => are_floats && result == (b, a),
        (MatrixTimesMatrix, _, &[(a, b @ 2..=4), (c, d @ 2..=4), result])
        | (MatrixTimesVector, _, &[(a, b @ 2..=4), (c, d @ 1), result]) => {
            are_floats && b == c && result == (a, d)
        }
        (VectorTimesMatrix, _, &[(a, 1), (b, c @ 2..=4), result]) => {
            are_floats && a == b && result == (c, 1)
        }
        (OuterProduct, _, &[(a, 1), (b @ 2..=4, 1), result]) => are_floats && result == (a, b),
        (VectorTimesScalar, _, [(2..=16, 1), (1, 1), _])
        | (MatrixTimesScalar, _, [_, (1, 1), _]) => are_floats && keeps_type,
        (All | Any, [(Bool, 2..=16, 1), FLAG], _) => true,
        (CopyObject, [_, _], _) | (QuantizeToF16, [(Float(32), _, 1), _], _) => keeps_type,
        (CopyLogical, [(Other, ..), (Other, ..)], _) => {
            contents(ctx, types[0]).len() == contents(ctx, types[1]).len()
                && PointerType::of(ctx, types[0]).is_none()
        }
        (GroupNonUniformAll | GroupNonUniformAny, [_, FLAG], _)
        | (GroupNonUniformBallot, [_, BALLOT], _)
        | (GroupNonUniformAllEqual, [(.., 1), FLAG], _)
        | (GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract, [BALLOT, .., FLAG], _)
        | (
            GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB
            | GroupNonUniformBallotBitCount,
            [BALLOT, (Int(_), 1, 1)],
            _,
        ) => true,
        (GroupNonUniformBroadcastFirst, [(.., 1), _], _)
        | (
            GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax,
            [(Float(_), _, 1), ..],
            _,
        )
        | (
            GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor,
            [(Bool, ..), ..],
            _,
        )
        | (
            GroupNonUniformIAdd
            | GroupNonUniformIMul
            | GroupNonUniformSMin
            | GroupNonUniformUMin
            | GroupNonUniformSMax
            | GroupNonUniformUMax
            | GroupNonUniformBitwiseAnd
            | GroupNonUniformBitwiseOr
            | GroupNonUniformBitwiseXor,
            [(Int(_), ..), ..],
            _,
        ) => keeps_type,
        _ => false,
    }
}

fn fits_glsl(ctx: &Context, code: GLOp, types: &[TypeHandle], grids: &[Grid]) -> bool {
    use GLOp::*;
    let (first @ (lane, rows, _), result) = (grids[0], types[types.len() - 1]);
    // What `Modf` and `Frexp` give beside a value like their operand.
    let second = if matches!(code, Modf | ModfStruct) { first } else { (Int(32), rows, 1) };
    match (code, grids) {
        (Length, &[(Float(_), _, 1), length]) => length == (lane, 1, 1),
        (Distance, &[(Float(_), _, 1), other, length]) => other == first && length == (lane, 1, 1),
        (Determinant, &[(_, 2..=4, columns), value]) => columns == rows && value == (lane, 1, 1),
        (MatrixInverse, &[(_, 2..=4, columns), inverse]) => columns == rows && inverse == first,
        (Refract, &[(Float(_), _, 1), normal, (Float(_), 1, 1), ray]) => {
            normal == first && ray == first
        }
        (ModfStruct | FrexpStruct, [(Float(_), _, 1), (Other, ..)]) => {
            contents(ctx, result).into_iter().map(|ty| grid(ctx, ty)).eq([first, second])
        }
        (Modf | Frexp, &[(Float(_), _, 1), _, value]) => {
            value == first
                && PointerType::of(ctx, types[1])
                    .is_some_and(|out| grid(ctx, out.pointee) == second)
        }
        (PackSnorm4x8 | PackUnorm4x8, [(Float(32), 4, 1), WORD])
        | (PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16, [(Float(32), 2, 1), WORD])
        | (PackDouble2x32, [(Int(32), 2, 1), (Float(64), 1, 1)])
        | (UnpackSnorm4x8 | UnpackUnorm4x8, [WORD, (Float(32), 4, 1)])
        | (UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16, [WORD, (Float(32), 2, 1)])
        | (UnpackDouble2x32, [(Float(64), 1, 1), (Int(32), 2, 1)]) => true,
        _ => false,
    }
}
