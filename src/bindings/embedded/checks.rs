//! Tests a device against a plan's conditions, and a launch against its kernel's limits.

use opencl3::device::{Device, get_device_data};
use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE, ClError};
use opencl3::platform::platform::get_platform_data;

use super::launch::{Argument, Launch, Memory, Passed};
use super::plan::{BlockShape, Condition, EnvironmentVariable, KernelPlan, Slot, Test};

/// CUDA's limits.
const LARGEST_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const LARGEST_BLOCK: [u32; 3] = [1024, 1024, 64];

/// What serves where a block does not suit a work-group.
const WAY_ROUND: &str = "translate it with `--resumable` (`Translator::resumable`)";

/// The reason for refusing a launch.
pub struct Refusal(pub String);

impl From<ClError> for Refusal {
    fn from(error: ClError) -> Self {
        Self(error.to_string())
    }
}

pub fn check_shape(kernel: &KernelPlan, launch: &Launch, device: &Device) -> Result<(), Refusal> {
    let shapes = [("grid", launch.grid, LARGEST_GRID), ("block", launch.block, LARGEST_BLOCK)];
    for (what, sizes, largest) in shapes {
        if sizes.iter().zip(largest).any(|(&size, most)| size == 0 || size > most) {
            return Err(Refusal(format!("the {what} {sizes:?} is not from 1 to {largest:?}")));
        }
    }
    let (threads, most) = (launch.block.iter().product::<u32>(), kernel.max_block);
    if threads > most {
        return Err(Refusal(format!("the block has {threads} threads, and the most is {most}")));
    }
    let [x, y, z] = launch.block;
    let is_in_shape = match kernel.block_shape {
        BlockShape::Any => true,
        BlockShape::OneRowOrWholeWarps => x % 32 == 0 || y * z == 1,
        BlockShape::WholeWarps => x % 32 == 0,
    };
    if !is_in_shape {
        return Err(Refusal(format!("a row of {x} threads is not whole warps; {WAY_ROUND}")));
    }
    // Only one block on each compute unit is sure to be resident.
    let blocks: u64 = launch.grid.iter().map(|&it| u64::from(it)).product();
    if kernel.needs_resident_grid && blocks > device.max_compute_units()?.into() {
        let reason = "its blocks wait for each other, and are more than the device's compute units";
        return Err(Refusal(format!("{reason}; translate it for the `portable` target")));
    }
    // A parked block's shared memory is in its state.
    let is_parked = kernel.resumable.as_ref().is_some_and(|form| form.may_park);
    let dynamic_bytes = if is_parked { 0 } else { launch.shared_bytes as u64 };
    let (bytes, most) =
        (kernel.local_bytes.saturating_add(dynamic_bytes), device.local_mem_size()?);
    if bytes > most {
        let reason = format!("it needs {bytes} bytes of shared memory, and the device has {most}");
        let scratch = format!("; if warp operations take some, {WAY_ROUND}");
        let may_help = kernel.resumable.is_none() && dynamic_bytes <= most;
        return Err(Refusal(reason + if may_help { &scratch } else { "" }));
    }
    Ok(())
}

/// Only the driver's answer to a launch tells: NVIDIA's takes larger work-groups than it says.
pub fn explain_launch(error: ClError, launch: &Launch) -> Refusal {
    match error.0 {
        CL_INVALID_WORK_GROUP_SIZE | CL_INVALID_WORK_ITEM_SIZE => Refusal(format!(
            "the block {:?} is too large for the device's work-groups; {WAY_ROUND}",
            launch.block
        )),
        _ => error.into(),
    }
}

pub fn check_arguments(kernel: &KernelPlan, arguments: &[Argument<'_>]) -> Result<(), Refusal> {
    let slots =
        || kernel.slots.iter().filter(|slot| matches!(slot, Slot::Value(_) | Slot::Pointer));
    let (wanted, given) = (slots().count(), arguments.len());
    if wanted != given {
        return Err(Refusal(format!("it takes {wanted} arguments, not {given}")));
    }
    for (index, (slot, argument)) in slots().zip(arguments).enumerate() {
        let wanted = match (slot, argument.0) {
            (&Slot::Value(size), Passed::Value(_, given)) if size == given => continue,
            (Slot::Value(size), _) => format!("a value of {size} bytes"),
            (_, Passed::Pointer(_)) => continue,
            _ => "a pointer".to_owned(),
        };
        return Err(Refusal(format!("argument {index} must be {wanted}")));
    }
    Ok(())
}

/// Takes what is passed for the slots that need a buffer of their own.
pub(super) fn check_distinct(passed: &[Passed]) -> Result<(), Refusal> {
    let mut seen = std::collections::HashSet::new();
    let is_shared = passed.iter().any(|passed| match *passed {
        Passed::Pointer(Memory::Buffer(buffer)) => !buffer.is_null() && !seen.insert(buffer.addr()),
        Passed::Pointer(Memory::Virtual(address)) => !seen.insert(address.addr()),
        Passed::Value(..) => false,
    });
    if is_shared {
        Err(Refusal(format!("two of its pointers are one buffer; {WAY_ROUND}")))
    } else {
        Ok(())
    }
}

pub fn check_device(kernel: &KernelPlan, device: &Device) -> Result<(), Refusal> {
    if kernel.uses_texture_reference {
        return Err(Refusal("it uses a texture reference, which only `cu2cl cc` can bind".into()));
    }
    let extensions = device.extensions()?;
    let is_missing = |name: &&&str| !extensions.split_whitespace().any(|it| it == **name);
    if let Some(missing) = kernel.extensions.iter().find(is_missing) {
        return Err(Refusal(format!("the device lacks `{missing}`")));
    }
    for requirement in kernel.requirements.iter() {
        if !meets(device, &requirement.conditions)? {
            return Err(Refusal(requirement.refusal.into()));
        }
    }
    for EnvironmentVariable { name, value, when } in kernel.environment.iter() {
        if std::env::var(name).as_deref() != Ok(value) && meets(device, when)? {
            return Err(Refusal(format!("this driver needs {name}={value} in the environment")));
        }
    }
    Ok(())
}

pub fn meets(device: &Device, conditions: &[Condition]) -> Result<bool, ClError> {
    for condition in conditions {
        let answer = match condition.is_of_platform {
            true => get_platform_data(device.platform()?, condition.query)?,
            false => get_device_data(device.id(), condition.query)?,
        };
        let holds = match condition.test {
            Test::Contains(text) => String::from_utf8_lossy(&answer).contains(text),
            Test::Lacks(text) => !String::from_utf8_lossy(&answer).contains(text),
            Test::HasBits(bits) => answer.try_into().map_or(0, u64::from_ne_bytes) & bits == bits,
        };
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}
