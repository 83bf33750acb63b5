//! Loading a scene.

use core::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format::{BARE, ExactLocal, FIELDS, Field, NAME, QUOTED, Slot};
use super::staging::Staging;
use crate::interop::exact::{self, Exact, Exactly, Version};
use crate::interop::list::read_list;
use crate::scene::{Scene, Storage};
use crate::space::{Numbers, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Replaces the scene with a saved one, in place. It needs little stack, so it can fill a large
    /// fixed scene in a `static`. Needs the `serde` feature.
    ///
    /// The ids become those of the saved scene. [`poll_change`](Self::poll_change) reports every old
    /// node as removed and every new one as added.
    ///
    /// ```
    /// use std::sync::Mutex;
    ///
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let door = scene.insert(None, Transform3::IDENTITY)?;
    /// let saved = serde_json::to_string(&scene)?;
    ///
    /// static LEVEL: Mutex<FixedScene3<4096>> = Mutex::new(FixedScene3::new());
    /// let mut level = LEVEL.lock().unwrap();
    /// level.load(&mut serde_json::Deserializer::from_str(&saved))?;
    /// assert!(level.contains(door));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The format's own error, if the data is not a valid scene of this space or does not fit. The
    /// scene is then as it was.
    #[doc(alias = "deserialize_in_place", alias = "save")]
    pub fn load<'de, R: Deserializer<'de>>(&mut self, deserializer: R) -> Result<(), R::Error> {
        let mut staging = Staging::new(self);
        deserializer.deserialize_struct(NAME, FIELDS, Fields(&mut staging))?;
        staging.commit();
        Ok(())
    }
}

/// The scene passes over the stack. For a large fixed one, use [`load`](Scene::load).
impl<'de, D: Space, S: Storage> Deserialize<'de> for Scene<D, S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let mut scene = Self::default();
        scene.load(deserializer)?;
        Ok(scene)
    }

    fn deserialize_in_place<R: Deserializer<'de>>(
        deserializer: R,
        place: &mut Self,
    ) -> Result<(), R::Error> {
        place.load(deserializer)
    }
}

/// Reads the fields in any order, and validates them together.
struct Fields<'a, 's, D: Space, S: Storage>(&'a mut Staging<'s, D, S>);

impl<'de, D: Space, S: Storage> Visitor<'de> for Fields<'_, '_, D, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scene: format, space, table, order and start")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        for field in Field::ALL {
            values
                .next_element_seed(Value(field, self.0))?
                .ok_or_else(|| A::Error::missing_field(field.name()))?;
        }
        self.0.validate()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = [false; FIELDS.len()];
        while let Some(field) = entries.next_key::<Field>()? {
            if core::mem::replace(&mut seen[field as usize], true) {
                return Err(A::Error::duplicate_field(field.name()));
            }
            entries.next_value_seed(Value(field, self.0))?;
        }
        match Field::ALL.into_iter().find(|&field| !seen[field as usize]) {
            Some(field) => Err(A::Error::missing_field(field.name())),
            None => self.0.validate(),
        }
    }
}

/// Reads the value of one field.
struct Value<'a, 's, D: Space, S: Storage>(Field, &'a mut Staging<'s, D, S>);

impl<'de, D: Space, S: Storage> DeserializeSeed<'de> for Value<'_, '_, D, S> {
    type Value = ();

    fn deserialize<R: Deserializer<'de>>(self, from: R) -> Result<(), R::Error> {
        const TABLE: &str = "the scene's table, as a list";
        const ORDER: &str = "the scene's order, as a list";
        let Self(field, staging) = self;
        match field {
            Field::Format => {
                staging.is_bare = Version::<QUOTED>::deserialize(from)?.0 == BARE;
                Ok(())
            }
            Field::Space => exact::parse(from, D::Transform::SPACE_NAME, |name| {
                Some(check_space(name, D::Transform::SPACE_NAME))
            })?,
            // The exact form reads these too, but only from a format that can tell a number from a string.
            Field::Table if staging.is_bare => {
                read_list(from, TABLE, |slot| staging.push_slot(slot))
            }
            Field::Table => {
                read_list(from, TABLE, |slot: Slot<ExactLocal<D>>| staging.push_slot(slot.into()))
            }
            Field::Order => read_list(from, ORDER, |Exactly(slot)| staging.push_order(slot)),
            Field::Start => staging.set_start(u32::read(from)?),
        }
    }
}

fn check_space<E: Error>(found: &str, expected: &str) -> Result<(), E> {
    if found == expected {
        return Ok(());
    }
    Err(E::custom(format_args!("the scene's space is {found:?}, not {expected:?}")))
}
