//! JSON, read one entry at a time, so that a fault has a name and reaches no further than its entry.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Deref;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Context, Error, ErrorKind, Result, no_such};
use crate::extensions::Extensions;
use crate::limits::{self, Limit};

/// An object whose fields are not yet parsed. Of two with one name the later counts, as the
/// specification advises, where a derived `Deserialize` would refuse both.
pub(crate) struct Object<'a>(BTreeMap<String, Option<&'a RawValue>>);

/// A field of an object, not yet parsed. One that is `null` counts as absent.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    name: &'static str,
    text: Option<&'a RawValue>,
}

/// An item of one of the document's lists, with the extensions found anywhere in it.
pub(crate) struct Entry<T> {
    item: T,
    pub extensions: Extensions,
}

/// A list whose entries are each parsed when they are first needed.
pub(crate) struct LazyList<'a, T> {
    kind: &'static str,
    texts: Vec<&'a RawValue>,
    parsed: Vec<OnceCell<Box<Result<Entry<T>>>>>,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        serde_json::from_str(text).map(Self).map_err(|error| match error.is_data() {
            true => ErrorKind::Syntax.error("not glTF: it is no JSON object"),
            false => ErrorKind::Syntax.error(format_args!("not valid JSON: {error}")),
        })
    }

    pub(crate) fn field(&self, name: &'static str) -> Field<'a> {
        Field { name, text: self.0.get(name).copied().flatten() }
    }
}

impl<'a> Field<'a> {
    pub(crate) fn text(self) -> Option<&'a str> {
        self.text.map(RawValue::get)
    }

    pub(crate) fn required(self) -> Result<Self> {
        self.text.map(|_| self).ok_or_else(|| self.fault("it is missing"))
    }

    pub(crate) fn parse<T: DeserializeOwned>(self) -> Result<Option<T>> {
        let item = self.text.map(|text| Entry::parse(text).map(|entry| entry.item));
        item.transpose().map_err(|error| {
            // The path to a fault in a list starts with its index.
            let separator = if error.to_string().starts_with('[') { "" } else { ": " };
            error.kind().error(format_args!("{}{separator}{error}", self.name))
        })
    }

    /// Of an `extensions` field, the names alone.
    pub(crate) fn extensions(self) -> Result<Extensions> {
        let object = Object::parse(self.text().unwrap_or("{}"));
        let names = object.map_err(|_| self.fault("it is no object"))?.0.into_keys().collect();
        Ok(Extensions { names, ..Extensions::default() })
    }

    pub(crate) fn items(self) -> Result<Vec<&'a RawValue>> {
        serde_json::from_str(self.text().unwrap_or("[]")).map_err(|_| self.fault("it is no list"))
    }

    /// Counts the items with no memory for them. [`items`](Self::items) reports what is no list.
    pub(crate) fn at_most(self, limit: &Limit) -> Result<Self> {
        let items = self.text().and_then(|text| serde_json::from_str::<Vec<IgnoredAny>>(text).ok());
        limit.check(items.map_or(0, |items| items.len() as u64)).map(|()| self)
    }

    pub(crate) fn entries<T: DeserializeOwned>(self, kind: &str) -> Result<Vec<Entry<T>>> {
        let items = self.items()?.into_iter().enumerate();
        items.map(|(index, text)| Entry::parse(text).within(kind, index)).collect()
    }

    pub(crate) fn lazy<T>(self, kind: &'static str) -> Result<LazyList<'a, T>> {
        let texts = self.items()?;
        Ok(LazyList { kind, parsed: texts.iter().map(|_| OnceCell::new()).collect(), texts })
    }

    fn fault(self, cause: &str) -> Error {
        ErrorKind::Syntax.error(format_args!("{}: {cause}", self.name))
    }
}

impl<T: DeserializeOwned> LazyList<'_, T> {
    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn get(&self, index: usize) -> Result<&Entry<T>> {
        let text = self.texts.get(index).ok_or_else(|| no_such(self.kind, index))?;
        let parse = || Box::new(Entry::parse(text).within(self.kind, index));
        self.parsed[index].get_or_init(parse).as_ref().as_ref().map_err(Error::clone)
    }
}

impl<T: DeserializeOwned> Entry<T> {
    /// Only one entry at a time becomes a `Value`, which takes many times the memory of its text.
    fn parse(text: &RawValue) -> Result<Self> {
        limits::ENTRY_OBJECTS.check(count(text.get(), b"[{"))?;
        // Its own error would count lines from the start of the entry.
        let cause = "a number is out of range, a string is damaged or nesting is too deep";
        Self::new(serde_json::from_str(text.get()).map_err(|_| ErrorKind::Syntax.error(cause))?)
    }

    pub(crate) fn new(mut value: Value) -> Result<Self> {
        let extensions = simplify(&mut value);
        let item = serde_path_to_error::deserialize(value);
        Ok(Self { item: item.map_err(|error| ErrorKind::Syntax.error(error))?, extensions })
    }
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

pub(crate) fn count(text: &str, marks: &[u8]) -> u64 {
    text.bytes().filter(|byte| marks.contains(byte)).count() as u64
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
