//! Runs kernels on lavapipe, Mesa's Vulkan driver for the CPU.

#![expect(unsafe_code, reason = "Vulkan's functions are C's")]

use std::ffi::CString;
use std::io::Cursor;
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::vk;

/// The words of the one buffer that all kernels work in.
const WORDS: usize = 1 << 14;

static DEVICE: LazyLock<Mutex<Device>> =
    LazyLock::new(|| Mutex::new(Device::open().expect("lavapipe starts")));

pub(super) fn is_installed() -> bool {
    let drivers = std::fs::read_dir("/usr/share/vulkan/icd.d").into_iter().flatten().flatten();
    drivers.map(|driver| driver.file_name()).any(|name| name.to_string_lossy().starts_with("lvp_"))
}

/// The device address of a word of the buffer.
pub(super) fn address(word: usize) -> u64 {
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner).address + 4 * word as u64
}

pub(super) struct Launch<'a> {
    pub entry: &'a str,
    pub groups: u32,
    /// For specialization constant 0.
    pub group_size: u32,
    pub push_constants: &'a [u64],
}

impl<'a> Launch<'a> {
    /// One workgroup of `main`.
    pub(super) fn main(push_constants: &'a [u64]) -> Self {
        Self { entry: "main", groups: 1, group_size: 1, push_constants }
    }

    /// What the start of the buffer holds after the kernel, if it held `memory` before.
    pub(super) fn run(&self, binary: &[u8], memory: &[u32]) -> Vec<u32> {
        DEVICE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .run(self, binary, memory)
            .expect("the kernel runs")
    }
}

/// Its objects live as long as the process.
struct Device {
    _library: ash::Entry,
    device: ash::Device,
    pool: vk::CommandPool,
    layout: vk::PipelineLayout,
    words: &'static mut [u32],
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
                words: std::slice::from_raw_parts_mut(start.cast(), WORDS),
                address: device.get_buffer_device_address(
                    &vk::BufferDeviceAddressInfo::default().buffer(buffer),
                ),
                device,
                _library: library,
            })
        }
    }

    fn run(&mut self, launch: &Launch<'_>, binary: &[u8], memory: &[u32]) -> Result<Vec<u32>> {
        self.words[..memory.len()].copy_from_slice(memory);
        let (device, compute) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        let (code, entry) =
            (ash::util::read_spv(&mut Cursor::new(binary))?, CString::new(launch.entry)?);
        let pushed: Vec<_> =
            launch.push_constants.iter().flat_map(|each| each.to_le_bytes()).collect();
        let (constants, size) =
            ([vk::SpecializationMapEntry::default().size(4)], launch.group_size.to_le_bytes());
        let specialization = vk::SpecializationInfo::default().map_entries(&constants).data(&size);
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
            device.cmd_dispatch(commands[0], launch.groups, 1, 1);
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(0, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)?;
        }
        Ok(self.words[..memory.len()].to_vec())
    }
}
