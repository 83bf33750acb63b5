//! Matching joints by name, as strictly as the names allow.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::figure::MODEL;
use crate::rig::{JointNames, RetargetError};

/// The forms in which two names may agree, the strictest first.
const SPELLINGS: [fn(&str) -> String; 4] = [
    |name| name.into(),
    |name| without_namespace(name).into(),
    |name| name.to_lowercase(),
    |name| without_namespace(name).to_lowercase(),
];

fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The source's joint for each of the target's.
pub(super) type Sources = Vec<Option<usize>>;

pub(super) fn no_sources(count: usize) -> Sources {
    (0..count).map(|joint| (joint == MODEL).then_some(MODEL)).collect()
}

/// Without the model.
pub(super) fn count_matches(sources: &Sources) -> usize {
    sources[1..].iter().flatten().count()
}

/// Whether each joint has a match, in a source of `count` joints and in the target.
pub(super) fn are_matched(sources: &Sources, count: usize) -> [Vec<bool>; 2] {
    let mut is_taken = vec![false; count];
    sources.iter().flatten().for_each(|&twin| is_taken[twin] = true);
    [is_taken, sources.iter().map(Option::is_some).collect()]
}

/// The joints that have each key. An empty key is none.
fn group(keys: impl Iterator<Item = (usize, String)>) -> BTreeMap<String, Vec<usize>> {
    let mut groups = BTreeMap::<String, Vec<usize>>::new();
    for (joint, key) in keys.filter(|(_, key)| !key.is_empty()) {
        groups.entry(key).or_default().push(joint);
    }
    groups
}

/// Of the joints that are left, matches those whose keys agree. The source is side 0.
pub(super) fn match_by(
    names: [&[String]; 2],
    sources: &mut Sources,
    key: impl Fn(usize, &str) -> String,
) -> Result<(), RetargetError> {
    let is_matched = are_matched(sources, names[0].len());
    let [from, to] = [0, 1].map(|side| {
        let left = (0..names[side].len()).filter(|&joint| !is_matched[side][joint]);
        group(left.map(|joint| (joint, key(side, &names[side][joint]))))
    });
    for (twins, joints) in from.iter().filter_map(|(key, twins)| Some((twins, to.get(key)?))) {
        let twin = only_one(names[0], twins)?;
        sources[only_one(names[1], joints)?] = Some(twin);
    }
    Ok(())
}

fn only_one(names: &[String], joints: &[usize]) -> Result<usize, RetargetError> {
    match *joints {
        [joint] => Ok(joint),
        _ => Err(RetargetError::Ambiguous(JointNames::of(joints.iter().map(|&j| &*names[j])))),
    }
}

pub(super) fn by_name(source: &[String], target: &[String]) -> Result<Sources, RetargetError> {
    let mut sources = no_sources(target.len());
    for spelling in SPELLINGS {
        match_by([source, target], &mut sources, |_, name| spelling(name))?;
    }

    // Exporters turn `mixamorig:` into `mixamorig_`. But rigs that share only a few words are not alike.
    let prefixes = [source, target].map(shared_prefix);
    let mut bare = sources.clone();
    let outcome = match_by([source, target], &mut bare, |side, name| {
        let name = without_namespace(name);
        name.strip_prefix(prefixes[side]).unwrap_or(name).to_lowercase()
    });
    let fewest = named(source).count().min(named(target).count());
    let are_alike = outcome.is_ok() && 2 * count_matches(&bare) > fewest;
    Ok(if are_alike { bare } else { sources })
}

pub(super) fn named(names: &[String]) -> impl Iterator<Item = &str> {
    names.iter().map(String::as_str).filter(|name| !name.is_empty())
}

/// The first word and its separator, if most of the names begin so.
fn shared_prefix(names: &[String]) -> &str {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in named(names).map(without_namespace) {
        if let Some(end) = name.find(['_', '-', ' ']) {
            *counts.entry(&name[..=end]).or_default() += 1;
        }
    }
    let half = named(names).count() / 2;
    counts.into_iter().find(|&(_, count)| count > half.max(1)).map_or("", |(prefix, _)| prefix)
}

pub(super) fn by_pairs(
    source: &[String],
    target: &[String],
    pairs: &mut dyn Iterator<Item = (&str, &str)>,
) -> Result<Sources, RetargetError> {
    let find_source = finder(source, RetargetError::UnknownSource);
    let find_target = finder(target, RetargetError::UnknownTarget);
    let mut sources = no_sources(target.len());
    for (source_name, target_name) in pairs {
        let joint = find_source(source_name)?;
        let slot = &mut sources[find_target(target_name)?];
        if let Some(other) = slot.replace(joint).filter(|&other| other != joint) {
            only_one(source, &[other, joint])?;
        }
    }
    Ok(sources)
}

/// Finds the joint of a name, in the strictest spelling that has one.
fn finder(
    names: &[String],
    unknown: fn(JointNames) -> RetargetError,
) -> impl Fn(&str) -> Result<usize, RetargetError> {
    let groups = SPELLINGS.map(|spell| group(names.iter().map(|name| spell(name)).enumerate()));
    move |name| {
        let mut spellings = groups.iter().zip(SPELLINGS);
        let joints = spellings.find_map(|(joints, spelling)| joints.get(&spelling(name)));
        only_one(names, joints.ok_or_else(|| unknown(JointNames::of([name])))?)
    }
}
