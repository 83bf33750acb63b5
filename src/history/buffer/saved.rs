//! The stored form of a history: version 1 in docs/saving.md. A change needs a new version.

use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::{History, HistoryEntry};
use crate::interop::exact::{self, Version};
use crate::math::DTransform3;

const NAME: &str = "History";
const FIELDS: &[&str] = &["format", "entries"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Format,
    Entries,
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
}

/// Saves the samples and the length of the storage, in one format for every kind of storage.
impl<T: AsRef<[HistoryEntry]> + ?Sized> Serialize for History<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct(NAME, FIELDS.len())?;
        fields.serialize_field(FIELDS[0], &Version::<1>)?;
        fields.serialize_field(FIELDS[1], &Entries(self))?;
        fields.end()
    }
}

struct Entries<'a, T: ?Sized>(&'a History<T>);

impl<T: AsRef<[HistoryEntry]> + ?Sized> Serialize for Entries<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.storage.as_ref().len()).map(|rank| {
            let HistoryEntry { stamp, transform } = *self.0.entry(rank);
            if rank < self.0.len { Entry::Sample { stamp, transform } } else { Entry::Empty }
        }))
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
    deserializer.deserialize_struct(NAME, FIELDS, Fields(Samples(&mut history, grow)))?;
    Ok(history)
}

struct Fields<'a, T>(Samples<'a, T>);

impl<'de, T: AsMut<[HistoryEntry]>> Visitor<'de> for Fields<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved history")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        values.next_element::<Version<1>>()?.ok_or_else(|| Error::missing_field(FIELDS[0]))?;
        values.next_element_seed(self.0)?.ok_or_else(|| Error::missing_field(FIELDS[1]))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut values: A) -> Result<(), A::Error> {
        let mut seen = [false; FIELDS.len()];
        while let Some(field) = values.next_key::<Field>()? {
            let at = field as usize;
            if core::mem::replace(&mut seen[at], true) {
                return Err(Error::duplicate_field(FIELDS[at]));
            } else if at == Field::Format as usize {
                values.next_value::<Version<1>>()?;
            } else {
                let Samples(history, grow) = &mut self.0;
                values.next_value_seed(Samples(history, *grow))?;
            }
        }
        seen.iter()
            .position(|seen| !seen)
            .map_or(Ok(()), |at| Err(Error::missing_field(FIELDS[at])))
    }
}

/// Reads the entries into an empty history.
struct Samples<'a, T>(&'a mut History<T>, fn(&mut T));

impl<'de, T: AsMut<[HistoryEntry]>> DeserializeSeed<'de> for Samples<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: AsMut<[HistoryEntry]>> Visitor<'de> for Samples<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the history's entries, as a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self(History { len, storage, .. }, grow) = self;
        while let Some(entry) = entries.next_element()? {
            grow(storage);
            let Entry::Sample { stamp, mut transform } = entry else { continue };
            let refusal = |why| Error::custom(format_args!("the sample at {stamp} {why}"));
            let (older, room) = storage.as_mut().split_at_mut(*len);
            if older.last().is_some_and(|last| last.stamp >= stamp) {
                return Err(refusal("is not later than the one before it"));
            }
            if transform.rotation.to_array() == [0.0; 4] {
                return Err(refusal("has a rotation of all zeros"));
            }
            // This leaves the bits of a rotation that `insert` stored.
            transform.rotation = transform.rotation.unit();
            let place = room.first_mut().ok_or_else(|| refusal("does not fit in the storage"))?;
            *place = HistoryEntry { stamp, transform };
            *len += 1;
        }
        Ok(())
    }
}
