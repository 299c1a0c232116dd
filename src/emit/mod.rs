//! Printers. They decide nothing.

use crate::ir::Module;
use crate::manifest::Manifest;
use crate::settings::Settings;
use crate::source::SourceMap;

/// The module as OpenCL C.
pub fn opencl(
    _module: &Module,
    _manifest: &Manifest,
    _sources: &SourceMap,
    _settings: &Settings,
) -> String {
    todo!()
}
