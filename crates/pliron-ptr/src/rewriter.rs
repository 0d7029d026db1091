//! Builds ops in a block, or in place of another.

use crate::pass::Env;
use crate::prelude::*;

/// Inserts ops in front of one op or at the end of one of its blocks, with its location.
pub struct Rewriter<'a> {
    /// The context.
    pub ctx: &'a mut Context,
    /// The target and the place for warnings.
    pub env: &'a Env,
    /// The op in front of which others go, or at the end of whose block they go.
    pub op: Ptr<Operation>,
    /// Counts only while `op` owns it, so that to set `op` is to move in front of that.
    end: Option<Ptr<BasicBlock>>,
    location: Location,
}

impl core::fmt::Debug for Rewriter<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Rewriter").field("op", &self.op).finish_non_exhaustive()
    }
}

impl<'a> Rewriter<'a> {
    /// Starts in front of `op`.
    pub fn before(ctx: &'a mut Context, env: &'a Env, op: Ptr<Operation>) -> Self {
        let location = op.deref(ctx).loc().clone();
        Self { ctx, env, op, end: None, location }
    }

    /// Starts at the end of `block`.
    ///
    /// # Panics
    /// If the block is in no op.
    pub fn at_end(ctx: &'a mut Context, env: &'a Env, block: Ptr<BasicBlock>) -> Self {
        let op = owner(ctx, block);
        Self { end: Some(block), ..Self::before(ctx, env, op) }
    }

    /// Runs `body` at the end of `block`, and then goes on where it was.
    ///
    /// # Panics
    /// If the block is in no op.
    pub fn inside<R>(&mut self, block: Ptr<BasicBlock>, body: impl FnOnce(&mut Self) -> R) -> R {
        let outside = (self.op, self.end);
        (self.op, self.end) = (owner(self.ctx, block), Some(block));
        let result = body(self);
        (self.op, self.end) = outside;
        result
    }

    /// The location that new ops get.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Gives new ops another location.
    pub fn set_location(&mut self, location: Location) {
        self.location = location;
    }

    /// Inserts an op that is in no block yet.
    pub fn insert(&mut self, op: Ptr<Operation>) -> Ptr<Operation> {
        op.deref_mut(self.ctx).set_loc(self.location.clone());
        match self.end.filter(|&block| owner(self.ctx, block) == self.op) {
            Some(block) => op.insert_at_back(block, self.ctx),
            None => op.insert_before(self.ctx, self.op),
        }
        op
    }

    /// Builds an op and inserts it.
    pub fn build(&mut self, builder: &mut OpBuilder) -> Ptr<Operation> {
        let op = builder.build(self.ctx);
        self.insert(op)
    }

    /// Inserts the op that `make` constructs.
    pub fn add<T: Op>(&mut self, make: impl FnOnce(&mut Context) -> T) -> Ptr<Operation> {
        let op = make(self.ctx).get_operation();
        self.insert(op)
    }

    /// Inserts the op that `make` constructs, and gives its result.
    pub fn value<T: Op>(&mut self, make: impl FnOnce(&mut Context) -> T) -> Value {
        self.add(make).result(self.ctx)
    }

    /// Erases the op, whose results become `values`. Nothing can be inserted after this.
    ///
    /// Its named attributes have no op to go to, so each kind gets a warning.
    pub fn replace(&mut self, values: &[Value]) -> Result<()> {
        for (name, _) in
            ir::attributes(self.ctx, self.op).iter().flat_map(|attributes| attributes.iter())
        {
            self.env.dropped(&self.location, name);
        }
        ir::replace(self.ctx, self.op, values);
        Ok(())
    }

    /// Moves the op's named attributes to `new`.
    pub fn move_attributes_to(&mut self, new: Ptr<Operation>) {
        if ir::attributes(self.ctx, self.op).is_some() {
            let attributes = ir::edit_attributes(self.ctx, self.op, core::mem::take);
            ir::edit_attributes(self.ctx, new, |own| own.merge(attributes));
        }
    }

    /// Erases the op, whose results and named attributes go to `new`.
    pub fn replace_with(&mut self, new: Ptr<Operation>) -> Result<()> {
        self.move_attributes_to(new);
        self.replace(&new.results(self.ctx))
    }
}

fn owner(ctx: &Context, block: Ptr<BasicBlock>) -> Ptr<Operation> {
    block.deref(ctx).get_parent_op(ctx).expect("a rewriter's block is in an op")
}
