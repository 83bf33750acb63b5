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

#[derive(Clone)]
pub(super) struct Matcher<'a> {
    names: [&'a [String]; 2],
    is_matched: [Vec<bool>; 2],
    pub sources: Sources,
}

impl<'a> Matcher<'a> {
    pub fn new(source: &'a [String], target: &'a [String]) -> Self {
        let names = [source, target];
        let is_matched = names.map(|names| vec![false; names.len()]);
        Self { names, is_matched, sources: no_sources(target.len()) }
    }

    /// Of the joints that are left, matches those whose keys agree. The source is side 0, and an empty key is none.
    pub fn match_by(&mut self, key: impl Fn(usize, &str) -> String) -> Result<(), RetargetError> {
        let mut groups = BTreeMap::<String, [Vec<usize>; 2]>::new();
        for (side, names) in self.names.iter().enumerate() {
            for joint in (0..names.len()).filter(|&joint| !self.is_matched[side][joint]) {
                groups.entry(key(side, &names[joint])).or_default()[side].push(joint);
            }
        }
        groups.remove("");
        for group in groups.values().filter(|group| group.iter().all(|side| !side.is_empty())) {
            let [source, target] = [0, 1].map(|side| only_one(self.names[side], &group[side]));
            let (source, target) = (source?, target?);
            (self.is_matched[0][source], self.is_matched[1][target]) = (true, true);
            self.sources[target] = Some(source);
        }
        Ok(())
    }
}

fn only_one(names: &[String], joints: &[usize]) -> Result<usize, RetargetError> {
    match *joints {
        [joint] => Ok(joint),
        _ => Err(RetargetError::Ambiguous(JointNames::of(joints.iter().map(|&j| &*names[j])))),
    }
}

pub(super) fn by_name(source: &[String], target: &[String]) -> Result<Sources, RetargetError> {
    let mut matcher = Matcher::new(source, target);
    SPELLINGS.iter().try_for_each(|spelling| matcher.match_by(|_, name| spelling(name)))?;

    // Exporters turn `mixamorig:` into `mixamorig_`. But rigs that share only a few words are not alike.
    let prefixes = [source, target].map(shared_prefix);
    let mut bare = matcher.clone();
    let outcome = bare.match_by(|side, name| {
        let name = without_namespace(name);
        name.strip_prefix(prefixes[side]).unwrap_or(name).to_lowercase()
    });
    let matches = bare.sources[1..].iter().flatten().count();
    let are_alike =
        outcome.is_ok() && 2 * matches > named(source).count().min(named(target).count());
    Ok(if are_alike { bare.sources } else { matcher.sources })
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
    let [from, to] = [source, target].map(Index::new);
    let mut sources = no_sources(target.len());
    for (source_name, target_name) in pairs {
        let joint = from.find(source_name, RetargetError::UnknownSource)?;
        let slot = &mut sources[to.find(target_name, RetargetError::UnknownTarget)?];
        if let Some(other) = slot.replace(joint).filter(|&other| other != joint) {
            only_one(source, &[other, joint])?;
        }
    }
    Ok(sources)
}

struct Index<'a> {
    names: &'a [String],
    by_spelling: [BTreeMap<String, Vec<usize>>; 4],
}

impl<'a> Index<'a> {
    fn new(names: &'a [String]) -> Self {
        let by_spelling = SPELLINGS.map(|spelling| {
            let mut joints = BTreeMap::<String, Vec<usize>>::new();
            for (joint, name) in names.iter().enumerate() {
                joints.entry(spelling(name)).or_default().push(joint);
            }
            joints.remove("");
            joints
        });
        Self { names, by_spelling }
    }

    fn find(
        &self,
        name: &str,
        unknown: fn(JointNames) -> RetargetError,
    ) -> Result<usize, RetargetError> {
        let mut spellings = self.by_spelling.iter().zip(SPELLINGS);
        let joints = spellings.find_map(|(joints, spelling)| joints.get(&spelling(name)));
        only_one(self.names, joints.ok_or_else(|| unknown(JointNames::of([name])))?)
    }
}
