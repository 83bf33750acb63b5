/// How near an [`Aim`](super::Aim), a [`TwoBoneIk`](super::TwoBoneIk) or a
/// [`ChainIk`](super::ChainIk) came to its target.
///
/// It describes the returned pose, which is finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reach {
    /// It is on target, to within the rounding of the target and of the joints' rotations.
    Reached,
    /// An angle limit stopped the joint, as near to the target as it can rotate.
    Limited,
    /// The target is on the aiming joint or on its hinge's axis, so the joint was left as it was.
    NoDirection,
    /// The limb is too short. It is at its longest, with its tip towards the target. That is
    /// straight, unless the limb is unevenly scaled.
    TooFar,
    /// The limb cannot fold that tightly. It is at its shortest, with its tip towards the target.
    /// For an aim, the target is nearer to the pivot than the ray from its offset ever comes.
    TooNear,
    /// It stopped part of the way: a weight or softness held it back, or a chain's search found no
    /// nearer pose.
    Partial,
}

impl Reach {
    /// Whether it is [`Reached`](Self::Reached).
    pub const fn is_reached(self) -> bool {
        matches!(self, Self::Reached)
    }
}
