//! Launches through OpenCL's API and CUDA's driver API, whose libraries are loaded at run time.
//!
//! Each launch has a process to itself, so nothing is released.

#![expect(unsafe_code, reason = "the drivers' functions are C's")]

use std::ffi::{CString, c_void};
use std::ptr::{from_mut, from_ref, null_mut};

use libloading::Library;

use super::{Grid, OWN_ADDRESS, Passed, pocl_prefix};

type Handle = *mut c_void;
const NULL: Handle = null_mut();

/// Calls a function of a library. The arguments' types are the parameters'.
macro_rules! call {
    (@infer $argument:expr) => { _ };
    ($library:ident.$name:ident($($argument:expr),*) -> $result:ty) => {{
        let name = stringify!($name).as_bytes();
        let function = $library.get::<unsafe extern "C" fn($(call!(@infer $argument)),*) -> $result>(name);
        function.unwrap()($($argument),*)
    }};
}

/// Calls a function that gives a status.
macro_rules! check {
    ($library:ident.$name:ident($($argument:expr),*)) => {{
        let status = call!($library.$name($($argument),*) -> i32);
        assert!(status == 0, "{} failed with {status}", stringify!($name));
    }};
}

/// Calls a function that gives a handle, and a status through its last parameter.
macro_rules! create {
    ($library:ident.$name:ident($($argument:expr),*)) => {{
        let mut status = 0i32;
        let handle = call!($library.$name($($argument,)* from_mut(&mut status)) -> Handle);
        assert!(status == 0, "{} failed with {status}", stringify!($name));
        handle
    }};
}

/// The bytes of a buffer at `address`, with its pointers to itself filled in.
fn placed_at(address: u64, bytes: &[u8]) -> Vec<u8> {
    let mut placed = bytes.to_vec();
    for word in placed.as_chunks_mut().0 {
        let offset = u64::from_le_bytes(*word).wrapping_sub(OWN_ADDRESS);
        if offset < bytes.len() as u64 {
            *word = (address + offset).to_le_bytes();
        }
    }
    placed
}

/// Gives the buffers, one after the other.
pub(super) fn launch_on_pocl(code: &[u8], kernel: &str, grid: Grid, passed: &[Passed]) -> Vec<u8> {
    const ANY_DEVICE: u64 = 0xFFFF_FFFF;
    const READ_WRITE: u64 = 1;
    const USE_HOST_MEMORY: u64 = 1 << 3;
    const BLOCKING: u32 = 1;
    let (name, size) = (CString::new(kernel).unwrap(), grid.size.map(|size| size as usize));
    let threads: [usize; 3] = std::array::from_fn(|at| grid.groups[at] as usize * size[at]);
    // SAFETY: the arguments have the types of CL/cl.h, and outlive the calls.
    unsafe {
        let cl = Library::new(pocl_prefix().join("lib/libOpenCL.so.1")).unwrap();
        let (mut platform, mut device) = (NULL, NULL);
        check!(cl.clGetPlatformIDs(1u32, from_mut(&mut platform), NULL));
        check!(cl.clGetDeviceIDs(platform, ANY_DEVICE, 1u32, from_mut(&mut device), NULL));
        let context = create!(cl.clCreateContext(NULL, 1u32, from_ref(&device), NULL, NULL));
        let queue = create!(cl.clCreateCommandQueueWithProperties(context, device, NULL));
        let program = create!(cl.clCreateProgramWithIL(context, code.as_ptr(), code.len()));
        check!(cl.clBuildProgram(program, 1u32, from_ref(&device), c"".as_ptr(), NULL, NULL));
        let kernel = create!(cl.clCreateKernel(program, name.as_ptr()));

        let mut buffers = Vec::new();
        for (at, argument) in (0u32..).zip(passed) {
            match argument {
                Passed::Value(bytes) => {
                    check!(cl.clSetKernelArg(kernel, at, bytes.len(), bytes.as_ptr()))
                }
                Passed::Workgroup(size) => {
                    check!(cl.clSetKernelArg(kernel, at, *size as usize, NULL))
                }
                Passed::Buffer(bytes) => {
                    // Shared virtual memory has the same address in the kernel. PoCL's is the host's.
                    let size = bytes.len();
                    let data = call!(cl.clSVMAlloc(context, READ_WRITE, size, 0u32) -> *mut u8);
                    assert!(!data.is_null(), "clSVMAlloc failed");
                    data.copy_from(placed_at(data as u64, bytes).as_ptr(), size);
                    let buffer = create!(cl.clCreateBuffer(context, USE_HOST_MEMORY, size, data));
                    check!(cl.clSetKernelArg(kernel, at, size_of::<Handle>(), from_ref(&buffer)));
                    buffers.push((buffer, size));
                }
            }
        }
        let (threads, size) = (threads.as_ptr(), size.as_ptr());
        check!(
            cl.clEnqueueNDRangeKernel(queue, kernel, 3u32, NULL, threads, size, 0u32, NULL, NULL)
        );

        let mut all = Vec::new();
        for (buffer, size) in buffers {
            let mut bytes = vec![0u8; size];
            let data = bytes.as_mut_ptr();
            check!(cl.clEnqueueReadBuffer(
                queue, buffer, BLOCKING, 0usize, size, data, 0u32, NULL, NULL
            ));
            all.append(&mut bytes);
        }
        // The driver's threads still run its code.
        std::mem::forget(cl);
        all
    }
}

const CUDA: &str = "libcuda.so.1";

pub(super) fn has_cuda_device() -> bool {
    // SAFETY: the argument has the type of cuda.h.
    unsafe {
        let Ok(cuda) = Library::new(CUDA) else { return false };
        let status = call!(cuda.cuInit(0u32) -> i32);
        std::mem::forget(cuda);
        status == 0
    }
}

/// Gives the buffers, one after the other.
pub(super) fn launch_on_cuda(ptx: &[u8], kernel: &str, grid: Grid, passed: &[Passed]) -> Vec<u8> {
    let (ptx, name) = (CString::new(ptx).unwrap(), CString::new(kernel).unwrap());
    let Grid { groups: [x, y, z], size: [width, height, depth] } = grid;
    // SAFETY: the arguments have the types of cuda.h, and outlive the calls.
    unsafe {
        let cuda = Library::new(CUDA).unwrap();
        let (mut device, mut context, mut module, mut kernel) = (0i32, NULL, NULL, NULL);
        check!(cuda.cuInit(0u32));
        check!(cuda.cuDeviceGet(from_mut(&mut device), 0i32));
        check!(cuda.cuDevicePrimaryCtxRetain(from_mut(&mut context), device));
        check!(cuda.cuCtxSetCurrent(context));
        check!(cuda.cuModuleLoadData(from_mut(&mut module), ptx.as_ptr()));
        check!(cuda.cuModuleGetFunction(from_mut(&mut kernel), module, name.as_ptr()));

        let (mut values, mut buffers, mut shared) = (Vec::new(), Vec::new(), 0u32);
        for argument in passed {
            match argument {
                Passed::Value(bytes) => values.push(bytes.clone()),
                Passed::Workgroup(size) => shared = *size,
                Passed::Buffer(bytes) => {
                    let mut address = 0u64;
                    check!(cuda.cuMemAlloc_v2(from_mut(&mut address), bytes.len()));
                    let bytes = placed_at(address, bytes);
                    check!(cuda.cuMemcpyHtoD_v2(address, bytes.as_ptr(), bytes.len()));
                    values.push(address.to_le_bytes().into());
                    buffers.push((address, bytes.len()));
                }
            }
        }
        let pointers: Vec<_> = values.iter().map(Vec::as_ptr).collect();
        let pointers = pointers.as_ptr();
        check!(
            cuda.cuLaunchKernel(
                kernel, x, y, z, width, height, depth, shared, NULL, pointers, NULL
            )
        );
        check!(cuda.cuCtxSynchronize());

        let mut all = Vec::new();
        for (address, size) in buffers {
            let mut bytes = vec![0u8; size];
            check!(cuda.cuMemcpyDtoH_v2(bytes.as_mut_ptr(), address, size));
            all.append(&mut bytes);
        }
        std::mem::forget(cuda);
        all
    }
}
