//! Makes a debug record say that a value is optimized out.

use pliron_ptr::flow::Forget;

use crate::ir::debug_record::{Argument, DbgDeclareOp, DbgRecordOp, DbgValueOp, Record};
use crate::metadata::Store;
use crate::prelude::*;

attach!(DbgValueOp | DbgDeclareOp | DbgRecordOp => Forget(forget));

fn forget(ctx: &mut Context, op: Ptr<Operation>, value: Value) {
    let Some(mut record) = Record::of(ctx, op) else { return };
    for argument in &mut record.arguments {
        if *argument == Argument::Value(value)
            || matches!(argument, Argument::List(list) if list.contains(&value))
        {
            *argument = Argument::Node(Store::of_mut(ctx).tuple(&[]));
        }
    }
    let (new, location) = (record.build(ctx), op.deref(ctx).loc().clone());
    new.deref_mut(ctx).set_loc(location);
    new.insert_before(ctx, op);
    Operation::erase(op, ctx);
}
