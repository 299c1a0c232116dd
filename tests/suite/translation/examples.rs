//! Each `examples/*.cu` stands beside its translation. `INSTA_UPDATE=always` rewrites those.

use std::fs;

use crate::harness;

#[test]
fn the_translations_are_current_and_compile() {
    let mut count = 0;
    for entry in fs::read_dir(harness::path("examples")).unwrap() {
        let source = entry.unwrap().path();
        if source.extension().is_none_or(|extension| extension != "cu") {
            continue;
        }
        let name = source.file_stem().unwrap().to_str().unwrap();
        let opencl = harness::translate_file(&format!("examples/{name}.cu")).opencl;
        harness::check_with_clang(&opencl, &[]);
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, opencl);
        });
        let beside = source.with_extension("cl");
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&beside, &opencl).unwrap();
        }
        assert_eq!(fs::read_to_string(&beside).unwrap(), opencl, "{} is stale", beside.display());
        count += 1;
    }
    assert!(count >= 12, "only {count} examples were found");
}
