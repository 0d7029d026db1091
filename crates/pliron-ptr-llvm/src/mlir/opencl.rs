//! What OpenCL calls LLVM's types, for the `!kernel_arg_*` lists.

use pliron_ptr::function::OpenClType;

use crate::ir::opaque::TargetType;
use crate::ir::types::struct_name;
use crate::prelude::*;

attach!(StructType => OpenClType {
    // clang calls `struct Body` `struct.Body`, and adds a number where a name is taken.
    name: |ctx, ty| {
        let name = ir::downcast::<StructType>(ctx, ty)?.name()?;
        let name = String::from_utf8_lossy(&struct_name(&name)).into_owned();
        Some(match name.split('.').collect::<Vec<_>>()[..] {
            [kind @ ("struct" | "union"), own, ..] => format!("{kind} {own}"),
            _ => name,
        })
    },
    access: |_, _| None,
});

attach!(TargetType => OpenClType {
    name: |ctx, ty| {
        let ty = ir::downcast::<TargetType>(ctx, ty)?;
        Some(match (ty.name.strip_prefix("spirv.")?, &ty.numbers[..]) {
            ("Image", &[dimensions, depth, arrayed, multisampled, ..]) => {
                let shape = *["1d", "2d", "3d", "", "", "1d_buffer"].get(dimensions as usize)?;
                let words = [(arrayed, "_array"), (multisampled, "_msaa"), (depth, "_depth")];
                let words = words.iter().filter(|word| word.0 == 1).map(|word| word.1);
                format!("image{shape}{}_t", words.collect::<String>())
            }
            ("Sampler", _) => "sampler_t".into(),
            ("Queue", _) => "queue_t".into(),
            _ => return None,
        })
    },
    // It is the last number of an image or a pipe.
    access: |ctx, ty| {
        let ty = ir::downcast::<TargetType>(ctx, ty)?;
        let last = ty.numbers.last().filter(|_| ["spirv.Image", "spirv.Pipe"].contains(&&*ty.name));
        ["read_only", "write_only", "read_write"].get(*last? as usize).copied()
    },
});
