//! Groups the findings by their causes, ranks those by how many files they hold up, and prints them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use std::path::PathBuf;

use serde::Serialize;

use super::file::Outcome;
use super::finding::{Cause, Finding, Place};
use super::needs::{self, Device, Need};
use super::project::Unit;
use crate::diagnostics::Code;

/// How many places of one cause are shown, unless all are asked for.
const SHOWN_PLACES: usize = 3;

#[derive(Serialize)]
pub struct Report {
    /// Nothing blocks, and the device has all that is required.
    pub passes: bool,
    has_checked_host: bool,
    device: Option<String>,
    blockers: Vec<Group>,
    warnings: Vec<Group>,
    needs: Vec<Need>,
    files: Vec<File>,
}

#[derive(Serialize)]
struct Group {
    #[serde(flatten)]
    cause: Cause,
    /// The sources that reach it. A place may be in a header.
    files: BTreeSet<String>,
    places: BTreeSet<Place>,
}

#[derive(Serialize)]
struct File {
    file: String,
    passes: bool,
    /// How many translate.
    kernels: usize,
    /// As nvcc would take them, with the folders that were guessed.
    arguments: Vec<String>,
}

impl Report {
    pub(super) fn new(
        units: &[Unit],
        outcomes: Vec<Outcome>,
        device: Option<&Device>,
        skips_host: bool,
    ) -> Self {
        let translations = outcomes.iter().filter_map(|it| it.translation.as_ref());
        let kernels: Vec<_> = translations.flat_map(|it| &it.manifest.kernels).collect();
        let needs = needs::gather(&kernels, device);
        let [blockers, warnings] = [true, false].map(|blocks| groups(&outcomes, blocks));
        let file = |(unit, outcome): (&Unit, &Outcome)| File {
            arguments: unit.words.clone(),
            file: outcome.path.display().to_string(),
            passes: !outcome.findings.iter().any(|it| it.blocks),
            kernels: outcome.translation.as_ref().map_or(0, |it| it.manifest.kernels.len()),
        };
        Self {
            passes: blockers.is_empty() && !needs.iter().any(is_unmet),
            has_checked_host: !skips_host,
            device: device.map(|it| it.name.clone()),
            blockers,
            warnings,
            needs,
            files: units.iter().zip(&outcomes).map(file).collect(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }

    pub fn to_text(&self, shows_all: bool) -> String {
        let mut text = String::new();
        self.write(&mut text, if shows_all { usize::MAX } else { SHOWN_PLACES })
            .expect("a string takes all");
        text
    }

    fn write(&self, out: &mut String, most: usize) -> fmt::Result {
        for (kind, groups) in [("blocker", &self.blockers), ("warning", &self.warnings)] {
            for Group { cause: Cause { code, message, help }, files, places } in groups {
                writeln!(out, "{kind}[{code}]: {message} ({})", counted(files.len(), "file"))?;
                for place in varied(places).take(most) {
                    writeln!(out, "    {place}")?;
                }
                if places.len() > most {
                    writeln!(out, "    and {} more, which `--all` lists", places.len() - most)?;
                }
                writeln!(out, "    help: {help}\n")?;
            }
        }
        let hides_others = |it: &Group| {
            [Code::Undeclared, Code::MissingInclude, Code::Syntax]
                .iter()
                .any(|code| code.name() == it.cause.code)
        };
        if self.blockers.iter().any(hides_others) {
            writeln!(
                out,
                "A kernel that cannot be read whole may have more blockers, such as recursion."
            )?;
            writeln!(out, "Pass the `-D` and `-I` of the project's build, and check again.\n")?;
        }
        self.write_needs(out, most)?;
        let passing = self.files.iter().filter(|it| it.passes).count();
        let kernels = counted(self.files.iter().map(|it| it.kernels).sum(), "kernel");
        let (files, blockers) =
            (counted(self.files.len(), "file"), counted(self.blockers.len(), "blocker"));
        let side = if self.has_checked_host { "" } else { " Host code was not checked." };
        writeln!(out, "{blockers}; {passing} of {files} without any; {kernels} translated.{side}")?;
        match self.device.as_ref().filter(|_| self.needs.iter().any(is_unmet)) {
            Some(name) => writeln!(out, "{name} cannot run them all."),
            None => Ok(()),
        }
    }

    fn write_needs(&self, out: &mut String, most: usize) -> fmt::Result {
        for Need { need, is_required, otherwise, kernels, is_met, .. } in &self.needs {
            let kind = if *is_required { "needs" } else { "prefers" };
            write!(out, "{kind}: {need} ({})", counted(kernels.len(), "kernel"))?;
            match self.device.as_ref().zip(*is_met) {
                Some((name, true)) => writeln!(out, ", which {name} has")?,
                Some((name, false)) => writeln!(out, ", which {name} lacks")?,
                None => writeln!(out)?,
            }
            if *is_met != Some(true) {
                let shown: Vec<_> = kernels.iter().take(most).map(|it| format!("`{it}`")).collect();
                let more = if kernels.len() > most { ", …" } else { "" };
                writeln!(out, "    {}{more}\n    without it, {otherwise}", shown.join(", "))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn is_unmet(need: &Need) -> bool {
    need.is_required && need.is_met == Some(false)
}

fn groups(outcomes: &[Outcome], blocks: bool) -> Vec<Group> {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Outcome { path, findings, .. } in outcomes {
        for finding in findings.iter().filter(|it| it.blocks == blocks) {
            alike
                .entry((finding.cause.code, general_message(finding)))
                .or_default()
                .push((path, finding));
        }
    }
    let group = |((_, general), all): ((_, String), Vec<(&PathBuf, &Finding)>)| {
        let first = &all[0].1.cause;
        let is_varied = all.iter().any(|(_, it)| it.cause.message != first.message);
        let place = |Finding { cause, place, .. }: &Finding| {
            let message = is_varied.then(|| cause.message.clone());
            Place { detail: place.detail.clone().or(message), ..place.clone() }
        };
        let mut places: BTreeSet<_> = all.iter().map(|(_, it)| place(it)).collect();
        // The two sides may count one line's columns differently.
        let mut seen = BTreeSet::new();
        places.retain(|it| seen.insert((it.file.clone(), it.line, it.detail.clone())));
        Group {
            cause: if is_varied {
                Cause { message: general, ..first.clone() }
            } else {
                first.clone()
            },
            files: all.iter().map(|(path, _)| path.display().to_string()).collect(),
            places,
        }
    };
    let mut groups: Vec<_> = alike.into_iter().map(group).collect();
    groups.sort_by_key(|it| (Reverse(it.files.len()), Reverse(it.places.len())));
    groups
}

/// Without the user's names, so that like causes add up. Each header is a cause of its own.
fn general_message(finding: &Finding) -> String {
    let message = &finding.cause.message;
    if finding.is(Code::MissingInclude) {
        return message.clone();
    }
    message.split('`').step_by(2).collect::<Vec<_>>().join("`…`")
}

/// The first place of each detail, and then the others.
fn varied(places: &BTreeSet<Place>) -> impl Iterator<Item = &Place> {
    let mut seen = BTreeSet::new();
    let (first, rest): (Vec<_>, Vec<_>) = places.iter().partition(|it| seen.insert(&it.detail));
    first.into_iter().chain(rest)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.file.replace(char::is_control, " "))?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(out, ":{number}"))?;
        self.detail.iter().try_for_each(|detail| write!(out, ": {detail}"))
    }
}
