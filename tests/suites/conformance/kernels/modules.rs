//! A kernel in a `gpu.module`, beside host code that has each of the host's ops.

use super::super::cell::{Body, Cell, Kernel};
use super::{GROUPS, SIZE, THREADS};
use crate::devices::Argument::Bytes;
use crate::devices::{Grid, bytes_of};

/// Each thread gets its mirror image's id, through a workgroup and a private attribution.
pub(super) fn attributions(spaces: [&str; 2]) -> Cell {
    let [tile, own] =
        [(SIZE, spaces[0]), (1, spaces[1])].map(|(n, at)| format!("memref<{n}xi32{at}>"));
    let text = format!(
        "module attributes {{gpu.container_module}} {{
           gpu.module @kernels {{
             gpu.func @cell(%out: !global) workgroup(%tile: {tile}) private(%own: {own}) kernel
                 attributes {{known_block_size = array<i32: {SIZE}, 1, 1>}} {{
               %c0 = arith.constant 0 : index
               %last = arith.constant {} : index
               %t = gpu.thread_id x
               %i = gpu.global_id x
               %id = arith.index_cast %i : index to i32
               memref.store %id, %tile[%t] : {tile}
               gpu.barrier
               %mirror = arith.subi %last, %t : index
               %other = memref.load %tile[%mirror] : {tile}
               memref.store %other, %own[%c0] : {own}
               gpu.barrier
               %kept = memref.load %own[%c0] : {own}
               %place = ptr.element_ptr %out[%i] of i32 : !global, index
               ptr.store %kept, %place : i32, !global
               gpu.return
             }}
           }}
           func.func @host(%out: !global, %m: memref<?xi32>, %n: index, %v: i32) {{
             %any = memref.cast %m : memref<?xi32> to memref<*xi32>
             gpu.set_default_device %v
             gpu.host_register %any : memref<*xi32>
             %buffer = gpu.alloc (%n) : memref<?xi32>
             gpu.memset %buffer, %v : memref<?xi32>, i32
             gpu.memcpy %m, %buffer : memref<?xi32>, memref<?xi32>
             %done = gpu.launch_func async @kernels::@cell blocks in (%n, %n, %n)
                 threads in (%n, %n, %n) args(%out : !global)
             gpu.wait [%done]
             gpu.dealloc %buffer : memref<?xi32>
             gpu.host_unregister %any : memref<*xi32>
             func.return
           }}
         }}",
        SIZE - 1
    );
    let mirrored: Vec<_> = (0..THREADS).map(|id| (id ^ (SIZE - 1)).cast_signed()).collect();
    let (grid, expected) = (Grid::linear(GROUPS, SIZE), bytes_of(&mirrored));
    let arguments = vec![Bytes(vec![0; expected.len()].leak())];
    let variant = if spaces[0].is_empty() { "no spaces" } else { "named spaces" }.to_owned();
    let body = Body::Kernel(Kernel { text, grid, arguments, expected });
    Cell { op: "gpu.func".into(), variant, elements: Vec::new(), body }
}
