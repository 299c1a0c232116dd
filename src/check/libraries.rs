//! NVIDIA's libraries, by the names of their headers and of what those declare.

use wildmatch::WildMatch;

pub struct Library {
    /// What a project lacks if one of its names is not declared.
    pub lack: &'static str,
    headers: &'static str,
    names: &'static str,
    pub way_round: &'static str,
}

const OWN_KERNELS: &str =
    "write these calls as kernels, or leave them out under `#ifndef __CU2CL__`";
const LEAVE_OUT: &str = "leave these calls out under `#ifndef __CU2CL__`";

/// The first that fits counts.
const LIBRARIES: &[Library] = &[
    library("cuBLAS is not provided", "cublas*", "cublas* CUBLAS_*", OWN_KERNELS),
    library("cuFFT is not provided", "cufft*", "cufft* CUFFT_*", OWN_KERNELS),
    library("cuSPARSE is not provided", "cusparse*", "cusparse* CUSPARSE_*", OWN_KERNELS),
    library("cuSOLVER is not provided", "cusolver*", "cusolver* CUSOLVER_*", OWN_KERNELS),
    library("cuDNN is not provided", "cudnn*", "cudnn* CUDNN_*", OWN_KERNELS),
    library("NPP is not provided", "npp*", "nppi* npps* Npp* NPP_*", OWN_KERNELS),
    library("nvJPEG is not provided", "nvjpeg*", "nvjpeg* NVJPEG_*", LEAVE_OUT),
    library("NCCL is not provided", "nccl.h", "nccl* NCCL_*", LEAVE_OUT),
    library("NVML is not provided", "nvml.h", "nvml* NVML_*", LEAVE_OUT),
    library(
        "NVRTC is not provided",
        "nvrtc* nvJitLink.h",
        "nvrtc* NVRTC_* nvJitLink*",
        "compile the kernels with the program, or translate their text with `cu2cl -`",
    ),
    library("Thrust is not provided", "thrust/*", "thrust", OWN_KERNELS),
    library("CUTLASS is not provided", "cutlass/* cute/*", "cutlass cute", OWN_KERNELS),
    library("this part of CUB is not provided", "cub/*", "cub", OWN_KERNELS),
    library(
        "this part of cuRAND is not provided",
        "curand*",
        "curand* CURAND_*",
        "draw the numbers in a kernel, with `curandState` or `curandStatePhilox4_32_10_t`",
    ),
    library(
        "memory cannot be shared with a graphics API",
        "cuda_*_interop.h cudaGL.h cudaEGL.h",
        "cudaGraphics* cudaGL* cudaD3D* cudaEGL* cuGraphics*",
        "copy the results to the host, and upload them from there",
    ),
    library(
        "this part of CUDA's runtime API is not provided",
        "cuda* cooperative_groups* device_launch_parameters.h vector_types.h driver_types.h",
        "cuda^ cuda",
        "the manual's runtime-api.md lists the calls that there are",
    ),
    library(
        "CUDA's driver API is not provided",
        "",
        "cuInit cuCtx* cuDevice* cuDriver* cuEvent* cuFunc* cuGet* cuLaunch* cuLink* cuMem* cuModule* \
         cuOccupancy* cuStream* cuTex* CUcontext CUdevice* CUevent CUfunction CUmem* CUmodule CUresult \
         CUstream CU_* CUDA_SUCCESS CUDA_ERROR_*",
        "use the runtime API, and launch kernels with `<<<…>>>`",
    ),
];

const fn library(
    lack: &'static str,
    headers: &'static str,
    names: &'static str,
    way_round: &'static str,
) -> Library {
    Library { lack, headers, names, way_round }
}

/// A `^` at the end stands for a capital and whatever follows it.
fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| match pattern.strip_suffix('^') {
        Some(prefix) => {
            name.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_uppercase))
        }
        None => WildMatch::new(pattern).matches(name),
    })
}

pub fn of_header(name: &str) -> Option<&'static Library> {
    LIBRARIES.iter().find(|library| is_among(library.headers, name))
}

/// The outermost scope of a qualified name decides.
pub fn of_name(name: &str) -> Option<&'static Library> {
    let outermost = name.trim_start_matches(':').split(':').next()?;
    LIBRARIES.iter().find(|library| is_among(library.names, outermost))
}
