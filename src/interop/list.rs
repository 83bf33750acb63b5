//! Lists that are written and read an item at a time, with no copy on the stack or the heap.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Hands each item of a list to `take`. The length that the data claims is never asked for: memory
/// grows with what has been read.
pub(crate) fn read_list<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    expecting: &str,
    mut take: impl FnMut(T) -> Result<(), D::Error>,
) -> Result<(), D::Error> {
    struct Items<'a, T, F>(&'a str, F, PhantomData<T>);

    impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), ()>> Visitor<'de> for Items<'_, T, F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                self.1(item).map_err(|()| Error::custom("an item is refused"))?;
            }
            Ok(())
        }
    }

    // A visitor cannot name the format's type of error, so the refusal waits out here.
    let mut refusal = None;
    let take = |item| take(item).map_err(|error| refusal = Some(error));
    let outcome = from.deserialize_seq(Items(expecting, take, PhantomData));
    refusal.map_or(outcome, Err)
}

/// A list to write, with its length, which binary formats need first.
pub(crate) struct Counted<I>(pub usize, pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Counted<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut items = serializer.serialize_seq(Some(self.0))?;
        self.1.clone().try_for_each(|item| items.serialize_element(&item))?;
        items.end()
    }
}
