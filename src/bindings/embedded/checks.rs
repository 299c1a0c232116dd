//! Tests a device against a plan's conditions, and a launch against its kernel's limits.

use opencl3::device::{Device, get_device_data};
use opencl3::error_codes::ClError;
use opencl3::platform::platform::get_platform_data;

use super::launch::{Argument, Launch, Passed};
use super::plan::{Condition, EnvironmentVariable, KernelPlan, Slot, Test};

/// CUDA's limits.
const LARGEST_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const LARGEST_BLOCK: [u32; 3] = [1024, 1024, 64];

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
    let bytes = kernel.local_bytes.saturating_add(launch.shared_bytes as u64);
    match device.local_mem_size()? {
        most if bytes > most => Err(Refusal(format!(
            "it needs {bytes} bytes of shared memory, and the device has {most}"
        ))),
        _ => Ok(()),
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

pub fn check_device(kernel: &KernelPlan, device: &Device) -> Result<(), Refusal> {
    if kernel.uses_texture_reference {
        return Err(Refusal("it uses a texture reference, which only `cu2cl cc` can bind".into()));
    }
    let extensions = device.extensions()?;
    let is_missing = |name: &&&str| !extensions.split_whitespace().any(|it| it == **name);
    if let Some(missing) = kernel.extensions.iter().find(is_missing) {
        return Err(Refusal(format!("the device lacks `{missing}`")));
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
