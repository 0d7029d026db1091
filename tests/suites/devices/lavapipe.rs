//! Runs kernels on lavapipe, Mesa's Vulkan driver for the CPU.

#![expect(unsafe_code, reason = "Vulkan's functions are C's")]

use std::ffi::CString;
use std::io::Cursor;
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::vk;
use pliron_ptr_launch::{Kernel, Passing};

use super::{Grid, Passed};

/// The words of the one buffer that all kernels work in.
const WORDS: usize = 1 << 23;

static DEVICE: LazyLock<Mutex<Device>> =
    LazyLock::new(|| Mutex::new(Device::open().expect("lavapipe starts")));

pub(crate) fn is_installed() -> bool {
    let drivers = std::fs::read_dir("/usr/share/vulkan/icd.d").into_iter().flatten().flatten();
    drivers.map(|driver| driver.file_name()).any(|name| name.to_string_lossy().starts_with("lvp_"))
}

/// The device address of a word of the buffer.
pub(crate) fn address(word: usize) -> u64 {
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner).address + 4 * word as u64
}

pub(crate) struct Launch<'a> {
    pub entry: &'a str,
    pub grid: Grid,
    pub workgroup_bytes: u32,
    /// The specialization constants that take the workgroup's size, and its bytes.
    pub constants: [Option<u32>; 4],
    pub push_constants: &'a [u64],
}

impl<'a> Launch<'a> {
    /// One workgroup of `main`.
    pub(crate) fn main(push_constants: &'a [u64]) -> Self {
        let (grid, constants) = (Grid::linear(1, 1), [0, 1, 2, 3].map(Some));
        Self { entry: "main", grid, workgroup_bytes: 4, constants, push_constants }
    }

    /// What the start of the buffer holds after the kernel, if it held `memory` before.
    pub(crate) fn run(&self, binary: &[u8], memory: &[u32]) -> Vec<u32> {
        let bytes: Vec<_> = memory.iter().flat_map(|word| word.to_le_bytes()).collect();
        let after = self.run_on_bytes(binary, &bytes);
        after.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    fn run_on_bytes(&self, binary: &[u8], memory: &[u8]) -> Vec<u8> {
        let mut device = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
        device.run(self, binary, memory).expect("the kernel runs")
    }
}

/// Gives the buffers, one after the other.
pub(super) fn launch(binary: &[u8], kernel: &Kernel, grid: Grid, passed: &[Passed]) -> Vec<u8> {
    let (start, mut memory, mut places) = (address(0) as usize, Vec::new(), Vec::new());
    let mut allocate = |bytes: &[u8]| {
        let address = (start + memory.len()).next_multiple_of(128);
        memory.resize(address - start, 0);
        memory.extend_from_slice(bytes);
        (address.to_le_bytes().to_vec(), address - start..memory.len())
    };
    let mut block = vec![0; kernel.parameter_block.size as usize];
    for (parameter, argument) in kernel.parameters.iter().zip(passed) {
        let bytes = match argument {
            Passed::Value(bytes) => bytes.clone(),
            Passed::Workgroup(_) => panic!("no parameter on Vulkan is workgroup memory"),
            Passed::Buffer(bytes) => {
                let (address, place) = allocate(bytes);
                places.push(place);
                address
            }
        };
        block[parameter.offset as usize..][..parameter.size as usize].copy_from_slice(&bytes);
    }
    if kernel.parameter_block.passed_as == Passing::Buffer {
        block = allocate(&block).0;
    }
    block.resize(block.len().max(1).next_multiple_of(8), 0);
    let words: Vec<_> = block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();

    let [x, y, z] = kernel.workgroup_size_constants.map_or([None; 3], |ids| ids.map(Some));
    let sized = kernel.launch_sized_workgroup_memory.as_ref().and_then(|memory| memory.constant);
    let mut launch =
        Launch { entry: &kernel.name, grid, constants: [x, y, z, sized], ..Launch::main(&words) };
    if let Some(&Passed::Workgroup(bytes)) = passed.last() {
        launch.workgroup_bytes = bytes;
    }
    let after = launch.run_on_bytes(binary, &memory);
    Vec::from_iter(places.into_iter().map(|place| &after[place])).concat()
}

/// Its objects live as long as the process.
struct Device {
    _library: ash::Entry,
    device: ash::Device,
    pool: vk::CommandPool,
    layout: vk::PipelineLayout,
    bytes: &'static mut [u8],
    address: u64,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

impl Device {
    fn open() -> Result<Self> {
        // SAFETY: each call gets live handles, and structures that outlive it.
        unsafe {
            let library = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = library.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let is_cpu = |&each: &_| {
                instance.get_physical_device_properties(each).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(is_cpu)
                .ok_or("no device is a CPU")?;

            // Every feature that it has.
            let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut of_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut of_1_1)
                .push_next(&mut of_1_2)
                .push_next(&mut of_1_3);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;

            // lavapipe has one type of memory, which the host sees coherently.
            let usage =
                vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
            let buffer = device.create_buffer(
                &vk::BufferCreateInfo::default().size(4 * WORDS as u64).usage(usage),
                None,
            )?;
            let mut flags = vk::MemoryAllocateFlagsInfo::default()
                .flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let size = device.get_buffer_memory_requirements(buffer).size;
            let memory = device.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut flags),
                None,
            )?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let start = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;

            let pushed = [vk::PushConstantRange::default()
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
                .size(128)];
            Ok(Self {
                pool: device.create_command_pool(&Default::default(), None)?,
                layout: device.create_pipeline_layout(
                    &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&pushed),
                    None,
                )?,
                bytes: std::slice::from_raw_parts_mut(start.cast(), 4 * WORDS),
                address: device.get_buffer_device_address(
                    &vk::BufferDeviceAddressInfo::default().buffer(buffer),
                ),
                device,
                _library: library,
            })
        }
    }

    fn run(&mut self, launch: &Launch<'_>, binary: &[u8], memory: &[u8]) -> Result<Vec<u8>> {
        self.bytes[..memory.len()].copy_from_slice(memory);
        let (device, compute) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        let (code, entry) =
            (ash::util::read_spv(&mut Cursor::new(binary))?, CString::new(launch.entry)?);
        let pushed: Vec<_> =
            launch.push_constants.iter().flat_map(|each| each.to_le_bytes()).collect();
        let Grid { groups: [x, y, z], size: [width, height, depth] } = launch.grid;
        let values = [width, height, depth, launch.workgroup_bytes].map(u32::to_le_bytes).concat();
        let constants = launch.constants.into_iter().zip(0..).filter_map(|(id, at)| {
            Some(vk::SpecializationMapEntry::default().constant_id(id?).offset(4 * at).size(4))
        });
        let constants: Vec<_> = constants.collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&constants).data(&values);
        // SAFETY: as above. The tests' kernels are valid, and stay within the buffer.
        unsafe {
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(compute)
                .module(module)
                .name(&entry)
                .specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let pipeline = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                .map_err(|(_, error)| error)?[0];

            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.pool)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            device.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_push_constants(commands[0], self.layout, compute, 0, &pushed);
            device.cmd_dispatch(commands[0], x, y, z);
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(0, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)?;
        }
        Ok(self.bytes[..memory.len()].to_vec())
    }
}
