//! The parts of the JSON that a pose depends on. A fault or an extension elsewhere does not matter.

use std::collections::BTreeSet;
use std::ops::Deref;

use gltf_json::{Accessor, Buffer, Node, Skin, animation, buffer};
use serde::de::{DeserializeOwned, Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, ErrorKind, Result, invalid};
use crate::extensions::Extensions;
use crate::limits;

/// Its indices are unchecked: follow them with [`entry`].
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    pub accessors: Vec<Entry<Accessor>>,
    pub animations: Vec<Animation>,
    pub buffer_views: Vec<Entry<buffer::View>>,
    pub buffers: Vec<Entry<Buffer>>,
    pub extensions: Extensions,
    pub extensions_required: BTreeSet<String>,
    pub nodes: Vec<Entry<Node>>,
    pub skins: Vec<Entry<Skin>>,
}

#[derive(Deserialize)]
pub(crate) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Entry<Channel>>,
    pub samplers: Vec<Entry<animation::Sampler>>,
    #[serde(default)]
    pub extensions: Extensions,
}

/// `gltf_json`'s own demands a node, which a channel of an extension lacks.
#[derive(Deserialize)]
pub(crate) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub node: Option<usize>,
    pub path: String,
}

/// An item of one of the document's lists, with the extensions found anywhere in it.
pub(crate) struct Entry<T> {
    item: T,
    pub extensions: Extensions,
}

/// What decides whether the rest is worth parsing.
#[derive(Deserialize)]
struct Outline<'a> {
    asset: Asset,
    #[serde(borrow)]
    nodes: Option<&'a RawValue>,
    animations: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

pub(crate) fn entry<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| invalid(format_args!("there is no {kind} {index}")))
}

impl Document {
    pub(crate) fn parse(text: &[u8]) -> Result<Self> {
        let text = std::str::from_utf8(text).map_err(|error| {
            ErrorKind::Syntax.error(format_args!("not valid JSON, which must be UTF-8: {error}"))
        })?;
        limits::JSON_VALUES.check(count(text, b",[{"))?;
        let Outline { asset, nodes, animations } =
            serde_json::from_str(text).map_err(|error| refusal(error, "not glTF"))?;
        asset.check()?;
        limits::NODES.check(length(nodes))?;
        limits::CLIPS.check(length(animations))?;
        serde_json::from_str(text).map_err(|error| refusal(error, "not valid glTF"))
    }
}

fn refusal(error: serde_json::Error, wrong_shape: &str) -> Error {
    let message = error.to_string();
    // An error that passes through serde keeps only its text.
    if message.starts_with(limits::OVER) {
        return ErrorKind::Limit.error(message);
    }
    let verdict = if error.is_data() { wrong_shape } else { "not valid JSON" };
    ErrorKind::Syntax.error(format_args!("{verdict}: {message}"))
}

fn count(text: &str, marks: &[u8]) -> u64 {
    text.bytes().filter(|byte| marks.contains(byte)).count() as u64
}

/// Of a JSON list, with no memory for its items. The full parse reports anything that is no list.
fn length(list: Option<&RawValue>) -> u64 {
    let items = list.and_then(|list| serde_json::from_str::<Vec<IgnoredAny>>(list.get()).ok());
    items.map_or(0, |items| items.len() as u64)
}

impl Asset {
    fn check(&self) -> Result<()> {
        let needed = match &self.min_version {
            Some(least) if least != "2.0" => least,
            _ if !self.version.starts_with("2.") => &self.version,
            _ => return Ok(()),
        };
        Err(ErrorKind::Version.error(format_args!("it needs glTF {needed}, and only 2.0 is read")))
    }
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

/// One entry at a time becomes a `Value`, which takes many times the memory of its text.
impl<'de, T: DeserializeOwned> Deserialize<'de> for Entry<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        limits::ENTRY_OBJECTS.check(count(text, b"[{")).map_err(D::Error::custom)?;
        // Its own error would count lines from the start of the entry.
        let mut value = serde_json::from_str(text).map_err(|_| {
            D::Error::custom("a number is out of range, a string is damaged or nesting is too deep")
        })?;
        let extensions = simplify(&mut value);
        Ok(Self { item: T::deserialize(value).map_err(D::Error::custom)?, extensions })
    }
}

/// Rewrites what the specification allows and `gltf_json` refuses: `2.0` or `2e0` for an integer,
/// and extras that are no object. It takes the extensions out, and returns them.
fn simplify(entry: &mut Value) -> Extensions {
    let (mut pending, mut extensions) = (vec![entry], Extensions::default());
    while let Some(value) = pending.pop() {
        match value {
            Value::Number(number) => {
                let is_whole = |n: &f64| (*n as u32 as f64).to_bits() == n.to_bits();
                if let Some(whole) = number.as_f64().filter(is_whole) {
                    *number = (whole as u32).into();
                }
            }
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => {
                for unused in ["extras", "min", "max"] {
                    fields.remove(unused);
                }
                if let Some(Value::Object(found)) = fields.remove("extensions") {
                    extensions.add(found);
                }
                pending.extend(fields.values_mut());
            }
            _ => {}
        }
    }
    extensions
}
