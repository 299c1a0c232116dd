//! What the kernels ask of a device, and whether one device has it.

use std::collections::BTreeSet;

use anyhow::Result;
use opencl3::device::{
    CL_DEVICE_EXTENSIONS, CL_DEVICE_SINGLE_FP_CONFIG, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
    CL_FP_DENORM, get_device_data,
};
use opencl3::platform::platform::get_platform_data;
use serde::Serialize;

use crate::cc;
use crate::manifest::{Capability, Condition, Kernel, Notice, Requirement, Subject, Test};

pub struct Device {
    device: opencl3::device::Device,
    pub name: String,
}

#[derive(Serialize)]
pub struct Need {
    pub need: String,
    /// A kernel does not run without it. Otherwise it is only slower.
    pub is_required: bool,
    /// What becomes of a kernel without it.
    pub otherwise: String,
    pub kernels: BTreeSet<String>,
    /// If a device was named.
    pub is_met: Option<bool>,
    #[serde(skip)]
    demand: Demand,
}

#[derive(PartialEq)]
enum Demand {
    Conditions(Vec<Condition>),
    SharedVirtualMemory,
    LocalMemory(u64),
}

/// Every device has this much shared memory.
const LEAST_LOCAL_BYTES: u64 = 32 << 10;

impl Device {
    pub fn open(number: usize) -> Result<Self> {
        let device = cc::numbered_device(number)?;
        Ok(Self { name: device.name()?, device })
    }

    pub fn is_nvidias(&self) -> bool {
        self.device.compute_capability_major_nv().is_ok()
    }

    fn meets(&self, demand: &Demand) -> bool {
        match demand {
            Demand::Conditions(all) => all.iter().all(|condition| self.holds(condition)),
            Demand::SharedVirtualMemory => {
                self.device.svm_mem_capability() & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0
            }
            Demand::LocalMemory(bytes) => self.device.local_mem_size().is_ok_and(|it| it >= *bytes),
        }
    }

    fn holds(&self, Condition { of, query, test }: &Condition) -> bool {
        let answer = match of {
            Subject::Platform => {
                self.device.platform().ok().and_then(|it| get_platform_data(it, *query).ok())
            }
            Subject::Device => get_device_data(self.device.id(), *query).ok(),
        };
        answer.is_some_and(|answer| match test {
            Test::Contains(text) => String::from_utf8_lossy(&answer).contains(text),
            Test::Lacks(text) => !String::from_utf8_lossy(&answer).contains(text),
            Test::HasBits(bits) => answer.try_into().map_or(0, u64::from_ne_bytes) & bits == *bits,
        })
    }
}

/// The required ones come first, and of those the ones that most kernels have.
pub fn gather(kernels: &[&Kernel], device: Option<&Device>) -> Vec<Need> {
    let mut all: Vec<Need> = Vec::new();
    let own = kernels.iter().flat_map(|kernel| of_kernel(kernel));
    for need in own.chain(local_memory(kernels, device)) {
        match all
            .iter_mut()
            .find(|it| it.demand == need.demand && it.is_required == need.is_required)
        {
            Some(known) => known.kernels.extend(need.kernels),
            None => all.push(Need { is_met: device.map(|it| it.meets(&need.demand)), ..need }),
        }
    }
    all.sort_by_key(|it| (!it.is_required, std::cmp::Reverse(it.kernels.len())));
    all
}

/// If the device has too little, only the kernels that do not fit are named.
fn local_memory(kernels: &[&Kernel], device: Option<&Device>) -> Option<Need> {
    let most =
        kernels.iter().map(|it| it.local_bytes).max().filter(|&it| it > LEAST_LOCAL_BYTES)?;
    let available = device.and_then(|it| it.device.local_mem_size().ok()).filter(|&it| it < most);
    let large = kernels.iter().filter(|it| it.local_bytes > available.unwrap_or(LEAST_LOCAL_BYTES));
    Some(Need {
        need: format!("up to {most} bytes of local memory"),
        is_required: true,
        otherwise: "they cannot be launched; use smaller tiles".to_owned(),
        kernels: large.map(|it| it.source_name.clone()).collect(),
        is_met: None,
        demand: Demand::LocalMemory(most),
    })
}

fn of_kernel(kernel: &Kernel) -> Vec<Need> {
    let need = |need: String, demand, is_required, otherwise: &str| Need {
        need,
        is_required,
        otherwise: otherwise.to_owned(),
        kernels: [kernel.source_name.clone()].into(),
        is_met: None,
        demand,
    };
    let extension = |name: &str| {
        let test = Test::Contains(name.to_owned());
        Demand::Conditions(vec![Condition {
            of: Subject::Device,
            query: CL_DEVICE_EXTENSIONS,
            test,
        }])
    };
    let mut all = Vec::new();
    for name in &kernel.extensions {
        all.push(need(name.clone(), extension(name), true, "they cannot be launched"));
    }
    for Requirement { conditions, refusal } in &kernel.requirements {
        let demand = Demand::Conditions(conditions.clone());
        all.push(need(describe(conditions), demand, true, &format!("a launch fails: {refusal}")));
    }
    for Notice { conditions, .. } in &kernel.slow_without {
        let otherwise = "they compute in software, exactly but slowly";
        all.push(need(
            describe(conditions),
            Demand::Conditions(conditions.clone()),
            false,
            otherwise,
        ));
    }
    if kernel.capabilities.contains(&Capability::SharedVirtualMemory) {
        let otherwise = "they follow stored pointers, so only `cu2cl cc` can run them";
        all.push(need(
            "shared virtual memory".into(),
            Demand::SharedVirtualMemory,
            false,
            otherwise,
        ));
    }
    all
}

fn describe(conditions: &[Condition]) -> String {
    let describe = |Condition { query, test, .. }: &Condition| match (*query, test) {
        (CL_DEVICE_SINGLE_FP_CONFIG, Test::HasBits(CL_FP_DENORM)) => "denormal floats".to_owned(),
        (_, Test::Contains(text)) => text.clone(),
        (_, Test::Lacks(text)) => format!("another driver than {text}"),
        (_, Test::HasBits(bits)) => format!("the bits {bits:#x} in the answer to query {query:#x}"),
    };
    conditions.iter().map(describe).collect::<Vec<_>>().join(" and ")
}
