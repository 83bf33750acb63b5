//! The stored form of a history: versions 1 and 2 in docs/reference/formats.md. A change needs a new version.

use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::{History, HistoryEntry, HistorySample, Velocity};
use crate::interop::exact::{self, Version};
use crate::interop::list::{Counted, read_list};
use crate::math::{DTransform3, DVec3};
use crate::space::NodeId;

const NAME: &str = "History";
const FIELDS: &[&str] = &["format", "entries", "node"];

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Format,
    Entries,
    Node,
}

/// Empty entries are stored too, so that a `Vec` gets its length from what has been read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Entry {
    Empty,
    Sample {
        #[serde(with = "exact")]
        stamp: i64,
        #[serde(with = "exact")]
        transform: DTransform3,
    },
    /// Since version 2.
    Detailed {
        #[serde(with = "exact")]
        stamp: i64,
        #[serde(with = "exact")]
        transform: DTransform3,
        parent: Parent,
        #[serde(default, with = "exact")]
        velocity: Option<[DVec3; 2]>,
    },
}

/// Text formats cannot tell the two empty values of a nested `Option` apart.
#[derive(Serialize, Deserialize)]
enum Parent {
    Unnamed,
    World,
    Node(NodeId),
}

impl Entry {
    fn of(&HistoryEntry { stamp, sample }: &HistoryEntry) -> Self {
        if sample.is_plain() {
            return Self::Sample { stamp, transform: sample.local };
        }
        let parent =
            sample.parent.map_or(Parent::Unnamed, |id| id.map_or(Parent::World, Parent::Node));
        let velocity = sample.velocity().map(|velocity| [velocity.linear, velocity.angular]);
        Self::Detailed { stamp, transform: sample.local, parent, velocity }
    }

    fn into_sample(self) -> Option<(i64, HistorySample)> {
        match self {
            Self::Empty => None,
            Self::Sample { stamp, transform } => Some((stamp, transform.into())),
            Self::Detailed { stamp, transform, parent, velocity } => {
                let mut sample = HistorySample::new(transform);
                if let Some([linear, angular]) = velocity {
                    sample = sample.with_velocity(Velocity { linear, angular });
                }
                sample.parent = match parent {
                    Parent::Unnamed => None,
                    Parent::World => Some(None),
                    Parent::Node(id) => Some(Some(id)),
                };
                Some((stamp, sample))
            }
        }
    }
}

/// Saves the samples and the length of the storage, in one format for every kind of storage.
impl<T: AsRef<[HistoryEntry]> + ?Sized> Serialize for History<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_plain = (0..self.len).all(|rank| self.entry(rank).sample.is_plain());
        let version: u32 = if is_plain && self.node.is_none() { 1 } else { 2 };
        let entries = (0..self.storage.as_ref().len())
            .map(|rank| if rank < self.len { Entry::of(self.entry(rank)) } else { Entry::Empty });
        let mut fields = serializer.serialize_struct(NAME, if version == 1 { 2 } else { 3 })?;
        fields.serialize_field(FIELDS[0], &version)?;
        fields.serialize_field(FIELDS[1], &Counted(entries.len(), entries))?;
        if version == 2 {
            fields.serialize_field(FIELDS[2], &self.node)?;
        }
        fields.end()
    }
}

impl<T: AsRef<[HistoryEntry]> + AsMut<[HistoryEntry]>> History<T> {
    /// A saved history, in storage of yours such as a borrowed slice. An array or a `Vec` needs
    /// only `Deserialize`. Needs the `serde` feature.
    ///
    /// ```
    /// use kinetree::DTransform3;
    /// use kinetree::motion::{History, HistoryEntry};
    ///
    /// let mut cart = History::new([HistoryEntry::EMPTY; 4]);
    /// cart.insert(7, DTransform3::IDENTITY)?;
    /// let saved = serde_json::to_value(&cart)?;
    ///
    /// let mut storage = [HistoryEntry::EMPTY; 4];
    /// assert_eq!(History::from_saved(&mut storage[..], saved)?.span(), Some(7..=7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The format's own error, if the data is not a valid history or its samples do not fit.
    #[doc(alias = "load")]
    pub fn from_saved<'de, D: Deserializer<'de>>(storage: T, saved: D) -> Result<Self, D::Error> {
        read(storage, |_| (), saved)
    }
}

impl<'de, const N: usize> Deserialize<'de> for History<[HistoryEntry; N]> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_saved([HistoryEntry::EMPTY; N], deserializer)
    }
}

/// The storage has the length that was saved.
#[cfg(feature = "alloc")]
impl<'de> Deserialize<'de> for History<alloc::vec::Vec<HistoryEntry>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(alloc::vec::Vec::new(), |storage| storage.push(HistoryEntry::EMPTY), deserializer)
    }
}

/// `grow` is called before each entry, for storage that can take one more.
fn read<'de, T: AsRef<[HistoryEntry]> + AsMut<[HistoryEntry]>, D: Deserializer<'de>>(
    storage: T,
    grow: fn(&mut T),
    deserializer: D,
) -> Result<History<T>, D::Error> {
    let mut history = History::new(storage);
    deserializer.deserialize_struct(NAME, FIELDS, Fields(&mut history, grow))?;
    if history.node.is_some() && history.len > 0 && history.entry(0).sample.parent.is_none() {
        return Err(Error::custom("the samples of a node's history must name their parents"));
    }
    Ok(history)
}

struct Fields<'a, T>(&'a mut History<T>, fn(&mut T));

impl<'de, T: AsRef<[HistoryEntry]> + AsMut<[HistoryEntry]>> Visitor<'de> for Fields<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved history")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let missing = |field: Field| Error::missing_field(FIELDS[field as usize]);
        let Version::<2>(version) = values.next_element()?.ok_or_else(|| missing(Field::Format))?;
        let Self(history, grow) = self;
        values.next_element_seed(Samples(history, grow))?.ok_or_else(|| missing(Field::Entries))?;
        if version == 2 {
            history.node = values.next_element()?.ok_or_else(|| missing(Field::Node))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let (Self(history, grow), mut seen) = (self, [false; FIELDS.len()]);
        while let Some(field) = values.next_key::<Field>()? {
            if core::mem::replace(&mut seen[field as usize], true) {
                return Err(Error::duplicate_field(FIELDS[field as usize]));
            }
            match field {
                Field::Format => _ = values.next_value::<Version<2>>()?,
                Field::Entries => values.next_value_seed(Samples(history, grow))?,
                Field::Node => history.node = values.next_value()?,
            }
        }
        // Some formats leave out a field that is `None`.
        seen[..Field::Node as usize]
            .iter()
            .position(|seen| !seen)
            .map_or(Ok(()), |at| Err(Error::missing_field(FIELDS[at])))
    }
}

/// Reads the entries into an empty history.
struct Samples<'a, T>(&'a mut History<T>, fn(&mut T));

impl<'de, T: AsRef<[HistoryEntry]> + AsMut<[HistoryEntry]>> DeserializeSeed<'de>
    for Samples<'_, T>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self(history, grow) = self;
        read_list(deserializer, "the history's entries, as a list", |entry: Entry| {
            grow(&mut history.storage);
            let Some((stamp, sample)) = entry.into_sample() else { return Ok(()) };
            let refusal = |why| Error::custom(format_args!("the sample at {stamp} {why}"));
            if history.span().is_some_and(|span| *span.end() >= stamp) {
                return Err(refusal("is not later than the one before it"));
            } else if history.len == history.storage.as_ref().len() {
                return Err(refusal("does not fit in the storage"));
            }
            history.insert(stamp, sample).map_err(|error| {
                Error::custom(format_args!("the sample at {stamp} is refused: {error}"))
            })
        })
    }
}
