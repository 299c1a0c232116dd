//! A device function that a file only declares may be defined in another, as `-rdc=true` allows.

use std::fs;

use super::Request;
use super::file::{self, Outcome};
use super::finding::{Finding, Place, quoted_names};
use super::project::Unit;
use crate::cc::Language;
use crate::diagnostics::Code;
use crate::pipeline::{self, Input};
use crate::settings::{Settings, join_units};

/// How many files are tried as the one that defines a function.
const CANDIDATE_LIMIT: usize = 4;

/// Translates each file that lacks definitions together with the nearest files that have them.
pub fn resolve_across_files(units: &[Unit], outcomes: &mut [Outcome], request: &Request) {
    for (index, unit) in units.iter().enumerate() {
        if !outcomes[index].findings.iter().any(|it| it.is(Code::Undefined)) {
            continue;
        }
        let Some(Linked { findings, translation, is_relocatable }) =
            link(unit, units, &outcomes[index], request)
        else {
            continue;
        };
        // The joined text has no places. Most of its errors are reported for their own files.
        let is_known = |new: &Finding| {
            outcomes
                .iter()
                .flat_map(|it| &it.findings)
                .any(|old| old.cause == new.cause && !old.is(Code::Undefined))
        };
        let file = unit.path.display().to_string();
        let new: Vec<_> =
            findings.iter().filter(|it| it.blocks && !is_known(it)).cloned().collect();
        let outcome = &mut outcomes[index];
        let (undefined, mut kept): (Vec<_>, Vec<_>) = std::mem::take(&mut outcome.findings)
            .into_iter()
            .partition(|it| it.is(Code::Undefined));
        for old in undefined {
            if new.iter().any(|it| it.cause == old.cause) {
                kept.push(old);
            } else if !is_relocatable {
                let message = "device code calls a function of another file";
                let place = Place { detail: Some(old.cause.message), ..old.place };
                kept.push(Finding {
                    blocks: false,
                    ..Finding::new(Code::Relocatable, message, place)
                });
            }
        }
        for finding in new {
            if kept.iter().all(|old| old.cause != finding.cause) {
                kept.push(Finding { place: Place::of_file(&file), ..finding });
            }
        }
        (outcome.findings, outcome.translation) = (kept, translation);
    }
}

struct Linked {
    findings: Vec<Finding>,
    translation: Option<pipeline::Translation>,
    /// The file's own command asks for that.
    is_relocatable: bool,
}

fn link(unit: &Unit, all: &[Unit], alone: &Outcome, request: &Request) -> Option<Linked> {
    let options = unit.options().ok()?;
    let Settings { arch, standard, floats, abilities, demote_fp64, .. } = options.settings;
    let instance_units = Some(Vec::new());
    let settings = Settings {
        arch,
        standard,
        floats,
        abilities,
        demote_fp64,
        instance_units,
        is_whole_program: !request.skips_host,
        ..Settings::default()
    };
    let mut others: Vec<_> = all.iter().filter(|other| other.path != unit.path).collect();
    let shared =
        |other: &&Unit| other.path.iter().zip(&unit.path).take_while(|(a, b)| a == b).count();
    others.sort_by_key(|other| std::cmp::Reverse(shared(other)));

    let mut texts = vec![device_text(unit)?];
    let (mut missing, mut linked) = (undefined_names(&alone.findings), None);
    let mut tried = Vec::new();
    while let Some(name) = missing.iter().find(|name| !tried.contains(*name)).cloned() {
        let last = name.split('<').next()?.rsplit(':').next()?;
        let mentions = |other: &&&Unit| {
            let bytes = fs::read(&other.path).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            text.contains(last) && text.contains("__device__")
        };
        for text in
            others.iter().filter(mentions).filter_map(|it| device_text(it)).take(CANDIDATE_LIMIT)
        {
            texts.push(text);
            let joined = join_units(texts.iter().map(String::as_str));
            let input = Input::Text { name: "", text: &joined };
            let (findings, translation) = file::translate(&settings, input, request.target, "");
            let left = undefined_names(&findings);
            if !left.contains(&name) {
                let is_relocatable = options.is_relocatable;
                (missing, linked) = (left, Some(Linked { findings, translation, is_relocatable }));
                break;
            }
            texts.pop();
        }
        tried.push(name);
    }
    linked
}

fn device_text(unit: &Unit) -> Option<String> {
    let options = unit.options().ok()?;
    options.sources().find(|(_, language)| *language == Language::Cuda)?;
    pipeline::preprocessed_text(&options.standalone_settings(), Input::File(&unit.path), true)
        .output
}

fn undefined_names(findings: &[Finding]) -> Vec<String> {
    let undefined = findings.iter().filter(|it| it.is(Code::Undefined));
    undefined
        .filter_map(|it| Some((*quoted_names(&it.cause.message).first()?).to_owned()))
        .collect()
}
