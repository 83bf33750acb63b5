//! What tells one skeleton from another. Packed clips store it, so the arithmetic never changes.

use crate::rig::RigError;
use crate::simd;

/// A skeleton's parents and names in twelve bytes. The rest pose is left out, so that bodies of
/// other proportions share their clips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fingerprint {
    /// Zero if the skeleton is unknown.
    pub joints: u32,
    pub parents: u32,
    /// Zero if no joint has a name.
    pub names: u32,
}

impl Fingerprint {
    /// Fits every skeleton.
    pub const UNKNOWN: Self = Self { joints: 0, parents: 0, names: 0 };

    #[inline(always)]
    pub const fn of_parents(parents: &[u32]) -> Self {
        // A sum of terms that do not wait for each other, so that it runs in lanes.
        let (mut sum, mut salt, mut joint) = (0u32, 0u32, 0);
        while joint < parents.len() {
            salt = salt.wrapping_add(0x9e37_79b9);
            let term = (parents[joint] ^ salt).wrapping_mul(0x85eb_ca6b);
            sum = sum.wrapping_add(term ^ term >> 15);
            joint += 1;
        }
        Self { joints: parents.len() as u32, parents: sum, names: 0 }
    }

    pub(super) const fn with_names(self, names: &[&str]) -> Self {
        const fn add(hash: u32, byte: u8) -> u32 {
            (hash ^ byte as u32).wrapping_mul(0x0100_0193)
        }
        let (mut hash, mut has_names, mut joint) = (0x811c_9dc5, false, 0);
        while joint < names.len() {
            let (name, mut i) = (names[joint].as_bytes(), 0);
            while i < name.len() {
                (hash, has_names) = (add(hash, name[i]), true);
                i += 1;
            }
            // No text holds this byte.
            hash = add(hash, 0xff);
            joint += 1;
        }
        Self { names: if has_names { hash | 1 } else { 0 }, ..self }
    }

    #[inline(always)]
    pub const fn is_known(self) -> bool {
        self.joints != 0
    }

    /// All that the two know, unless they contradict each other.
    #[inline(always)]
    pub fn merged(self, other: Self) -> Result<Self, RigError> {
        if self == other || !other.is_known() {
            return Ok(self);
        }
        let same_tree = (self.joints, self.parents) == (other.joints, other.parents);
        if !self.is_known() || (same_tree && self.names == 0) {
            Ok(other)
        } else if same_tree && other.names == 0 {
            Ok(self)
        } else {
            Err(self.refusal(other.joints as usize))
        }
    }

    /// For a call that knows only the length of the pose.
    #[inline(always)]
    pub fn check_count(self, joints: usize) -> Result<(), RigError> {
        let fits = !self.is_known() || self.joints as usize == joints;
        if fits { Ok(()) } else { Err(self.refusal(joints)) }
    }

    /// For a call that knows the parents and not the names.
    #[inline]
    pub fn check_parents(self, parents: &[u32]) -> Result<(), RigError> {
        let fits = !self.is_known() || {
            let found = simd::vectorized(|| Self::of_parents(parents).parents);
            (self.joints as usize, self.parents) == (parents.len(), found)
        };
        if fits { Ok(()) } else { Err(self.refusal(parents.len())) }
    }

    const fn refusal(self, found: usize) -> RigError {
        RigError::WrongSkeleton { expected: self.joints as usize, found }
    }
}
