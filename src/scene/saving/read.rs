//! Loading a scene.

use core::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format::{BARE, ExactLocal, FIELDS, Field, NAME, QUOTED, Slot};
use super::staging::Staging;
use crate::interop::exact::{Exact, Exactly};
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

    fn deserialize<R: Deserializer<'de>>(self, deserializer: R) -> Result<(), R::Error> {
        match self.0 {
            Field::Format => match u32::read(deserializer)? {
                version @ (BARE | QUOTED) => {
                    self.1.is_bare = version == BARE;
                    Ok(())
                }
                version => Err(R::Error::custom(format_args!(
                    "the scene has format version {version}, and only {BARE} and {QUOTED} are known"
                ))),
            },
            Field::Space => deserializer.deserialize_str(SpaceName(D::Transform::SPACE_NAME)),
            Field::Start => self.1.set_start(u32::read(deserializer)?),
            Field::Table | Field::Order => deserializer.deserialize_seq(self),
        }
    }
}

impl<'de, D: Space, S: Storage> Visitor<'de> for Value<'_, '_, D, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the scene's {}, as a list", self.0.name())
    }

    // The length that the data claims is never asked for: memory grows with what has been read.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if matches!(self.0, Field::Order) {
            while let Some(Exactly(index)) = items.next_element()? {
                self.1.push_order(index)?;
            }
        } else if self.1.is_bare {
            // The exact form reads these too, but only from a format that can tell a number from a string.
            while let Some(slot) = items.next_element()? {
                self.1.push_slot(slot)?;
            }
        } else {
            while let Some(slot) = items.next_element::<Slot<ExactLocal<D>>>()? {
                self.1.push_slot(slot.into())?;
            }
        }
        Ok(())
    }
}

/// Accepts this name only.
struct SpaceName(&'static str);

impl Visitor<'_> for SpaceName {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the space {:?}", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<(), E> {
        if name == self.0 {
            return Ok(());
        }
        Err(E::custom(format_args!("the scene's space is {name:?}, not {:?}", self.0)))
    }
}
