//! What kernels need of a driver, and on which drivers.

use serde::{Deserialize, Serialize};

/// Text for `clBuildProgram`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuildOption {
    /// One option, or several with spaces between.
    pub text: String,
    /// It is for the devices that meet all of these.
    pub when: Vec<Condition>,
}

/// A variable of the process's environment, without which a driver would run a kernel wrongly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EnvironmentVariable {
    /// Its name.
    pub name: String,
    /// The value that it must have.
    pub value: String,
    /// It is for the devices that meet all of these.
    pub when: Vec<Condition>,
}

/// What a device must be like for a kernel to give CUDA's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The device must meet all of these.
    pub conditions: Vec<Condition>,
    /// What to tell the user otherwise, with a way round.
    pub refusal: String,
}

/// What a host says once of a kernel that is right on a device, but slow.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    /// It is for the devices that fail one of these.
    pub conditions: Vec<Condition>,
    /// It follows the device's name.
    pub text: String,
}

/// A question to OpenCL, and a test of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Condition {
    /// Who is asked.
    pub of: Subject,
    /// The value of a name such as `CL_PLATFORM_NAME`.
    pub query: u32,
    /// What the answer must be like.
    #[serde(flatten)]
    pub test: Test,
}

/// Who a [`Condition`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Subject {
    /// By `clGetPlatformInfo`, for the device's platform.
    Platform,
    /// By `clGetDeviceInfo`.
    Device,
}

/// What a [`Condition`] wants of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Test {
    /// It is a text with this in it.
    Contains(String),
    /// It is a text without this in it.
    Lacks(String),
    /// It is a device's bit field with all of these set.
    HasBits(u64),
}
