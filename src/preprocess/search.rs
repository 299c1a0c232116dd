//! Finds the file that an `#include` names.
//!
//! The search goes as gcc's does. With a host compiler it takes that one's folders. Without, the
//! embedded headers stand in the place of the system's.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Preprocessor;
use super::include::{Address, HeaderName, read_text};
use crate::headers::{Folder, known_header};
use crate::settings::host_compiler::SearchPath;

/// What looking for a file costs, in steps.
const SEARCH_STEPS: usize = 100;

pub struct SearchFolder {
    address: Address,
    is_for_quotes: bool,
    owner: Owner,
}

/// Whose headers a folder has, which decides whether they are read.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    /// The C library's are there among any others.
    System,
    /// A compiler, its C++ library, or CUDA's runtime.
    Toolchain,
}

pub struct Found {
    pub address: Address,
    /// The index of its folder on the include path.
    pub place: Option<usize>,
    pub is_read: bool,
}

fn holds(folder: &Path, name: &str) -> bool {
    folder.join(name).is_file()
}

/// Of `directories`, a system's own comes after the embedded headers, and CUDA's is left out.
pub fn own_path(directories: &[PathBuf]) -> Vec<SearchFolder> {
    let (system, mut users): (Vec<_>, Vec<_>) =
        directories.iter().cloned().partition(|it| holds(it, "stdio.h"));
    users.retain(|it| !holds(it, "cuda_runtime_api.h"));
    let embedded = Address::Embedded(Folder::Include, String::new());
    let addresses = users.into_iter().map(Address::Disk).chain([embedded]);
    addresses
        .chain(system.into_iter().map(Address::Disk))
        .map(|address| SearchFolder { address, is_for_quotes: false, owner: Owner::User })
        .collect()
}

/// `directories` are those that the user named.
pub fn host_path(path: &SearchPath, directories: &[PathBuf]) -> Vec<SearchFolder> {
    let named: Vec<_> = directories.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let owner = |folder: &Path| {
        let is_named = folder.canonicalize().is_ok_and(|real| named.contains(&real));
        let is_toolchains = ["cstdio", "bits/c++config.h", "auto_ptr.h", "stdarg.h"];
        if is_toolchains.iter().any(|name| holds(folder, name)) {
            Owner::Toolchain
        } else if holds(folder, "stdio.h") {
            Owner::System
        } else if holds(folder, "cuda_runtime_api.h") {
            Owner::Toolchain
        } else if is_named {
            Owner::User
        } else {
            Owner::System
        }
    };
    let quoted = path.quoted.iter().map(|folder| (folder, true));
    let folders = quoted.chain(path.angled.iter().map(|folder| (folder, false)));
    folders
        .map(|(folder, is_for_quotes)| {
            let address = Address::Disk(folder.clone());
            SearchFolder { address, is_for_quotes, owner: owner(folder) }
        })
        .collect()
}

/// The embedded header of this name.
pub fn embedded(name: &str) -> Option<Address> {
    Address::Embedded(Folder::Include, String::new()).find(name)
}

/// Where gcc on this machine would find a header that no flag leads to. It is never read from
/// there, so that the output does not depend on the machine.
pub fn installed(name: &str) -> Option<PathBuf> {
    let lists = ["CPATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(std::env::var_os);
    let listed = lists.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    let usual = ["/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"];
    listed.chain(usual.map(PathBuf::from)).find(|folder| holds(folder, name))
}

/// Whether the header is installed, and neither it nor any that it may include says `__device__`.
pub fn is_installed_for_host(name: &str) -> bool {
    let Some(folder) = installed(name) else { return false };
    let (mut pending, mut seen) = (vec![folder.join(name)], FxHashSet::default());
    while let Some(path) = pending.pop() {
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        let Ok(text) = read_text(&path) else { return false };
        if text.contains("__device__") {
            return false;
        }
        for IncludedName { name, .. } in
            included_names(&text).filter(|it| known_header(&it.name).is_none())
        {
            let name = &name;
            let beside = path.parent().filter(|folder| holds(folder, name)).map(PathBuf::from);
            pending.extend(beside.or_else(|| installed(name)).map(|folder| folder.join(name)));
        }
    }
    true
}

pub struct IncludedName {
    pub name: String,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl check` reads it"))]
    pub is_quoted: bool,
}

/// What the lines that look like an `#include` name, whatever conditions they stand under.
pub fn included_names(text: &str) -> impl Iterator<Item = IncludedName> {
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let operands = directives.filter_map(|it| it.trim_start().strip_prefix("include"));
    operands.filter_map(|operand| {
        let name = operand.split(['<', '>', '"']).nth(1)?.to_owned();
        Some(IncludedName { name, is_quoted: operand.trim_start().starts_with('"') })
    })
}

impl Address {
    /// The file called `name` in this folder, if there is one.
    fn find(&self, name: &str) -> Option<Self> {
        match self {
            Self::Disk(folder) => Some(folder.join(name)).filter(|it| it.is_file()).map(Self::Disk),
            Self::Embedded(root, folder) => {
                let mut components = Vec::new();
                for component in folder.split('/').chain(name.split('/')) {
                    match component {
                        "" | "." => {}
                        ".." => drop(components.pop()?),
                        _ => components.push(component),
                    }
                }
                let path = components.join("/");
                root.read(&path).map(|_| Self::Embedded(*root, path))
            }
        }
    }

    /// The file called `name` in the folder of this file.
    fn find_beside(&self, name: &str) -> Option<Self> {
        match self {
            Self::Disk(path) => Self::Disk(path.parent()?.to_owned()).find(name),
            Self::Embedded(root, _) => self
                .find(&format!("../{name}"))
                .or_else(|| Self::Embedded(*root, String::new()).find(name)),
        }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn search(&mut self, header: &HeaderName, is_next: bool) -> Option<Found> {
        self.spend(SEARCH_STEPS, header.span);
        let (name, reader) = (header.name.as_str(), self.readers.last());
        let includer = reader.map(|reader| &reader.file.address);
        let off_the_path = |address| Found { address, place: None, is_read: true };
        if header.is_quoted
            && !is_next
            && let Some(address) = includer.and_then(|includer| includer.find_beside(name))
        {
            return Some(off_the_path(address));
        }
        // The embedded headers include only each other, and no copy of CUDA's takes their place.
        if matches!(includer, Some(Address::Embedded(..))) {
            return embedded(name).map(off_the_path);
        }
        if self.replay.is_none()
            && ["cub/", "cuda/", "cooperative_groups"].iter().any(|it| name.starts_with(it))
            && let Some(address) = embedded(name)
        {
            return Some(off_the_path(address));
        }
        let after = reader.and_then(|reader| reader.found_at).filter(|_| is_next);
        let folders = self.includes.path.iter().enumerate().skip(after.map_or(0, |it| it + 1));
        folders.filter(|(_, it)| header.is_quoted || !it.is_for_quotes).find_map(
            |(place, folder)| {
                let address = folder.address.find(name)?;
                let is_read = match folder.owner {
                    Owner::User => true,
                    Owner::System => embedded(name).is_none() && known_header(name).is_none(),
                    Owner::Toolchain => false,
                };
                Some(Found { address, place: Some(place), is_read })
            },
        )
    }
}
