//! `cu2cl devices`: the OpenCL devices, numbered as `CU2CL_DEVICE` counts them.

use std::path::{Path, PathBuf};
use std::{env, fs, mem};

use anyhow::{Context, Result, anyhow, ensure};
use dlopen2::raw::Library;
use opencl3::device::{
    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, Device,
};
use opencl3::platform::get_platforms;

use crate::cc::runtime;

pub fn list() -> Result<String> {
    let cache = give_pocl_a_cache();
    let (mut entries, mut troubles) = (Vec::new(), String::new());
    for platform in get_platforms().unwrap_or_default() {
        let (name, ids) =
            (platform.name()?, platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
        if ids.is_empty() {
            troubles += &format!("the platform {name} shows no device\n");
        }
        for id in ids {
            entries.push(describe(entries.len(), &Device::new(id), &name)?);
        }
    }
    troubles.extend(driver_files().iter().filter_map(|file| load_failure(file)));
    if entries.is_empty() {
        cache.context("found no OpenCL device")?;
    }
    ensure!(
        !entries.is_empty(),
        "found no OpenCL device\n{troubles}help: install an OpenCL loader and your GPU's driver, or PoCL to \
         run on the CPU (on Debian and Ubuntu, ocl-icd-libopencl1 and pocl-opencl-icd)"
    );
    Ok(entries.concat() + &troubles)
}

pub fn numbered(number: usize) -> Result<Device> {
    let cache = give_pocl_a_cache();
    let platforms = get_platforms().unwrap_or_default();
    let mut ids = platforms.iter().flat_map(|it| it.get_devices(CL_DEVICE_TYPE_ALL)).flatten();
    let missing = format!("there is no OpenCL device {number}; `cu2cl devices` lists them");
    match ids.nth(number) {
        Some(id) => Ok(Device::new(id)),
        None => Err(cache
            .err()
            .map_or_else(|| anyhow!(missing.clone()), |it| it.context(missing.clone()))),
    }
}

/// The files by which the OpenCL loader finds drivers. The runtime's `core/choice.cpp` reads the same.
fn driver_files() -> Vec<PathBuf> {
    let chosen = env::var_os("OCL_ICD_VENDORS").filter(|it| !it.is_empty());
    let place = chosen.map_or_else(|| "/etc/OpenCL/vendors".into(), PathBuf::from);
    let listed = fs::read_dir(&place).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = listed.chain([place]).collect();
    files.retain(|file| file.extension() == Some("icd".as_ref()));
    files.sort();
    files
}

/// The loader passes over such a driver without a word.
fn load_failure(file: &Path) -> Option<String> {
    const RTLD_LAZY: i32 = 1;
    let text = fs::read_to_string(file).ok()?;
    let library = text.lines().next()?.trim();
    // A driver may not survive being unloaded.
    let error = Library::open_with_flags(library, Some(RTLD_LAZY)).map(mem::forget).err()?;
    let reason = match error {
        dlopen2::Error::OpeningLibraryError(reason) => reason.to_string(),
        other => other.to_string(),
    };
    Some(format!("the driver in {} failed to load: {reason}\n", file.display()))
}

/// PoCL shows no device unless it can write its cache. Listing builds nothing, so any folder will do.
fn give_pocl_a_cache() -> Result<()> {
    let chosen = env::var_os("POCL_CACHE_DIR").filter(|it| !it.is_empty()).map(PathBuf::from);
    if let Some(folder) = chosen {
        let trial = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        return trial.map(drop).context("PoCL cannot write its cache in POCL_CACHE_DIR");
    }
    let folder =
        runtime::private_temporary_folder().context("PoCL needs a folder for its cache")?;
    // SAFETY: The command has no other thread before the drivers load.
    unsafe { env::set_var("POCL_CACHE_DIR", folder.join("pocl")) };
    Ok(())
}

/// The `__CUDA_ARCH__` of each of NVIDIA's devices.
pub fn nvidia_architectures() -> Vec<u32> {
    let platforms = get_platforms().unwrap_or_default();
    let devices = platforms.iter().flat_map(|it| it.get_devices(CL_DEVICE_TYPE_GPU)).flatten();
    let architecture = |device: Device| {
        let major = device.compute_capability_major_nv().ok()?;
        Some(major * 100 + device.compute_capability_minor_nv().ok()? * 10)
    };
    devices.map(Device::new).filter_map(architecture).collect()
}

/// AMD's driver answers the usual query with the size that it prefers.
fn largest_group(device: &Device) -> Result<usize> {
    const CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD: u32 = 0x4031;
    let bytes = device.get_data(CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD).unwrap_or_default();
    Ok(bytes.try_into().map(usize::from_ne_bytes).unwrap_or(0).max(device.max_work_group_size()?))
}

fn describe(index: usize, device: &Device, platform: &str) -> Result<String> {
    let kind = match device.dev_type()? {
        bits if bits & CL_DEVICE_TYPE_CPU != 0 => "CPU",
        bits if bits & CL_DEVICE_TYPE_GPU != 0 => match device.host_unified_memory() {
            Ok(true) => "integrated GPU",
            _ => "GPU",
        },
        _ => "accelerator",
    };
    let extensions = device.extensions()?;
    let has = |wanted| extensions.split(' ').any(|extension| extension == wanted);
    let (threads, shared_bytes) = (largest_group(device)?, device.local_mem_size()?);
    let version = device.version()?;
    let vital = |what| format!("{what}, without which `cu2cl cc` programs cannot use it");
    let needs = [
        (
            device.svm_mem_capability() & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0,
            "shared virtual memory, so `cu2cl cc` programs run their streams one at a time"
                .to_owned(),
        ),
        (
            !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1"),
            vital("OpenCL 1.2"),
        ),
        (device.compiler_available()?, vital("a compiler")),
        (device.address_bits()? == 64, vital("64-bit addresses")),
        (device.endian_little()?, vital("little-endian numbers")),
        (has("cl_khr_fp64"), "double (cl_khr_fp64), so that is computed slowly".to_owned()),
        (
            device.single_fp_config()? & CL_FP_DENORM != 0,
            "denormal floats, so `float` is computed slowly unless built with -ftz=true".to_owned(),
        ),
        (has("cl_khr_int64_base_atomics"), "64-bit atomics (cl_khr_int64_base_atomics)".to_owned()),
        (
            device.single_fp_config()? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            "correctly rounded float division and square root, so those are corrected in software"
                .to_owned(),
        ),
        (
            threads >= 1024,
            format!("work-groups of more than {threads} threads, so larger blocks are slow"),
        ),
        (shared_bytes >= 48 << 10, format!("shared memory beyond its {shared_bytes} bytes")),
    ];
    let mut text =
        format!("{index}: {} ({kind}, {platform} {})\n", device.name()?, device.driver_version()?);
    text.extend(
        needs.iter().filter(|(is_met, _)| !is_met).map(|(_, need)| format!("   lacks {need}\n")),
    );
    Ok(text)
}
