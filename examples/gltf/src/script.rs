//! The words of `--play`: `CLIP:STEPS` and `CLIP+CLIP@WEIGHT:STEPS`.

use kinetree_gltf::Model;

use crate::{Context, Result};

/// Nineteen days of play.
const MOST_STEPS: u64 = 100_000_000;

pub struct Word<'a> {
    pub text: &'a str,
    /// One or two of the model's, each with its weight.
    pub clips: Vec<(usize, f32)>,
    pub steps: u64,
}

pub fn parse<'a>(script: &'a str, model: &Model) -> Result<Vec<Word<'a>>> {
    let (mut words, mut left) = (Vec::new(), MOST_STEPS);
    for text in script.split_whitespace() {
        let word = Word::parse(text, model, left).context(format_args!("`{text}`"))?;
        left -= word.steps;
        words.push(word);
    }
    if words.is_empty() {
        Err("--play needs a word, such as Walk:60")?;
    }
    Ok(words)
}

impl<'a> Word<'a> {
    /// A name may hold a `:`, a `+` or an `@` itself.
    fn parse(text: &'a str, model: &Model, most_steps: u64) -> Result<Self> {
        let (what, steps) =
            text.rsplit_once(':').ok_or("a word ends in its steps, as in Walk:60")?;
        let steps = steps.parse().ok().filter(|steps| (1..=most_steps).contains(steps));
        let steps = steps.ok_or(format!(
            "the steps are a whole number from 1, and at most {MOST_STEPS} in all"
        ))?;
        let clips = match find(model, what) {
            Err(_) if what.contains('+') => pair(model, what)?,
            clip => vec![(clip?, 1.0)],
        };
        Ok(Self { text, clips, steps })
    }
}

fn pair(model: &Model, text: &str) -> Result<Vec<(usize, f32)>> {
    const FORM: &str = "a blend is two clips and a weight from 0 to 1, as in Walk+Run@0.3";
    let (names, weight) = text.rsplit_once('@').ok_or(FORM)?;
    let weight = weight.parse().ok().filter(|weight| (0.0..=1.0).contains(weight)).ok_or(FORM)?;
    let mut found = Err(FORM.into());
    for (plus, _) in names.match_indices('+') {
        let [first, second] = [&names[..plus], &names[plus + 1..]].map(|name| find(model, name));
        found =
            found.or(first.and_then(|first| Ok(vec![(first, 1.0 - weight), (second?, weight)])));
    }
    found
}

/// By name or, for a clip whose name is empty or holds a space, by number.
fn find(model: &Model, name: &str) -> Result<usize> {
    let number = name.parse().ok().filter(|&index| index < model.clip_names().len());
    Ok(model.clip_index(name).or_else(|error| number.ok_or(error))?)
}
