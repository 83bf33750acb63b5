//! The file of `--map`: one `SOURCE=TARGET` on a line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kinetree::Dim3;
use kinetree::rig::{Retarget, RetargetError, Skeleton3};

use crate::Result;

const MOST_BYTES: u64 = 16 << 20;
/// How much of a line an error repeats.
const MOST_SHOWN: usize = 100;

pub fn retarget(path: &Path, source: &Skeleton3, target: &Skeleton3) -> Result<Retarget<Dim3>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        Err("a map has at most 16 MiB")?;
    }
    let text = String::from_utf8(bytes).map_err(|_| "it is not text in UTF-8")?;
    let text = text.trim_start_matches('\u{feff}');
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let mut pairs = Vec::new();
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        let place = format!("line {number}, `{line:.MOST_SHOWN$}`");
        match line.split('=').map(str::trim).collect::<Vec<_>>()[..] {
            [from, to] if !from.is_empty() && !to.is_empty() => pairs.push((place, (from, to))),
            _ => Err(format!("{place}: a line is two names, as in SOURCE=TARGET"))?,
        }
    }
    if pairs.is_empty() {
        Err("it has no line of the form SOURCE=TARGET")?;
    }

    // `by_pairs` stops at the pair that it refuses.
    let mut last = "";
    let names = pairs.iter().inspect(|(place, _)| last = place).map(|&(_, names)| names);
    Retarget::by_pairs(source, target, names).map_err(|error| match error {
        RetargetError::UnknownSource(_)
        | RetargetError::UnknownTarget(_)
        | RetargetError::Ambiguous(_) => format!("{last}: {error}").into(),
        _ => error.into(),
    })
}
