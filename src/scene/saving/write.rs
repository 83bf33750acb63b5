//! Saving a scene.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::format::{BARE, ExactLocal, Field, NAME, Node, QUOTED, Slot};
use crate::interop::list::Counted;
use crate::scene::store::links::{NONE, present};
use crate::scene::{Scene, Storage};
use crate::space::{Numbers, Space, is_live};

/// Saves all that [`checksum`](Scene::checksum) covers, in one format for fixed and growable scenes.
impl<D: Space, S: Storage> Serialize for Scene<D, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let table = (0..self.counters.used).map(|slot| {
            let generation = self.generations[slot as usize];
            let node = is_live(generation).then(|| Node {
                parent: present(self.links().parent(slot)),
                local: ExactLocal(self.local_at(slot)),
                inherit: self.inherit_at(slot),
            });
            Slot { generation, node }
        });
        let free = self.links().siblings_from(self.counters.first_free.get());
        let order = self.links().descendants(NONE).chain(free);
        let (used, retired) = (self.counters.used as usize, self.counters.retired as usize);

        let version = if serializer.is_human_readable() { QUOTED } else { BARE };
        let mut fields = serializer.serialize_struct(NAME, Field::ALL.len())?;
        fields.serialize_field(Field::Format.name(), &version)?;
        fields.serialize_field(Field::Space.name(), D::Transform::SPACE_NAME)?;
        fields.serialize_field(Field::Table.name(), &Counted(used, table))?;
        fields.serialize_field(Field::Order.name(), &Counted(used - retired, order))?;
        fields.serialize_field(Field::Start.name(), &self.counters.start)?;
        fields.end()
    }
}
