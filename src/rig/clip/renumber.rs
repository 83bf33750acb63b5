//! The same keys for a skeleton that counts its joints differently.

use alloc::vec::Vec;

use super::channel::Channel;
use super::generic::{ClipStorage, GenericClip};
use super::owned::OwnedClip;
use crate::rig::info::Section;
use crate::rig::skeleton::Fingerprint;
use crate::rig::{RigError, RigSpace};

impl<D: RigSpace, S: ClipStorage<D>> GenericClip<D, S> {
    /// A copy for `skeleton`, in which joint `i` is `indices[i]` or is gone. It carries all that this clip does.
    pub(in crate::rig) fn renumbered(
        &self,
        indices: &[Option<usize>],
        skeleton: Fingerprint,
    ) -> Result<OwnedClip<D>, RigError> {
        self.check_joints(indices.len())?;
        let channels = self
            .each_channel()
            .filter_map(|old| Some(Channel::new(indices[old.joint]?, old.track)));
        let info = Section { skeleton, ..self.info().section() }.to_bytes();
        Ok(OwnedClip::from_parts(&Vec::from_iter(channels), self.timeline, info))
    }
}
