//! Says where each kernel uses what some devices lack, so that a host can name it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::driver_needs;
use crate::ir::{FunctionId, Module, Use};
use crate::manifest::{ExtensionUse, Manifest};
use crate::marks::Extension;
use crate::source::SourceMap;

/// `doubles` is what `fp64::software` has found.
pub fn describe(
    manifest: &mut Manifest,
    module: &Module,
    doubles: FxHashMap<FunctionId, Use>,
    sources: &SourceMap,
) {
    if manifest.kernels.iter().all(|kernel| kernel.extensions.is_empty()) {
        return;
    }
    let atomics = [Extension::Int64BaseAtomics, Extension::Int64ExtendedAtomics]
        .map(|wanted| (wanted, module.first_uses(|marks| marks.extension == Some(wanted))));
    let uses: Vec<_> = atomics.into_iter().chain([(Extension::Fp64, doubles)]).collect();
    let roots: FxHashMap<_, _> =
        module.roots.iter().map(|&id| (&module.functions[id].name, id)).collect();
    for kernel in &mut manifest.kernels {
        let root = roots[&kernel.name];
        if module.without_doubles.as_ref().is_some_and(|other| other.roots.contains(&root)) {
            kernel.extensions.retain(|name| name != Extension::Fp64.name());
        }
        for (extension, uses) in &uses {
            let Some(Use { name, span }) = uses.get(&root) else { continue };
            let place = sources.place(*span).or(sources.place(module.functions[root].origin.span));
            let (path, line) = place.unwrap_or_default();
            let file = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            kernel.extension_uses.push(ExtensionUse {
                extension: extension.name().into(),
                function: name.clone(),
                place: format!("{}:{line}", file.escape_debug()),
            });
        }
        let notice = |place| driver_needs::software_doubles(&kernel.source_name, place);
        kernel.slow_without.extend(kernel.software_doubles().map(notice));
    }
}
