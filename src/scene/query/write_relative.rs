//! An f64 scene's worlds in f32, relative to one node.

use crate::math::{Affine2, Affine3, DAffine2, DAffine3, DVec3};
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{DDim2, DDim3, NodeId, Numbers, SceneError, Space};

impl<S: Storage> Scene<DDim3, S> {
    /// Writes every node's [`relative`](Self::relative) to `origin`, such as a camera, in f32 for a GPU.
    /// Each goes to its node's [index](NodeId::index), and any other index gets the identity.
    /// An `origin` of `None` is the world.
    ///
    /// Positions go through common ancestors, so near things are exact however far away the root is.
    ///
    /// ```
    /// use kinetree::{Affine3, DTransform3, FixedDScene3};
    ///
    /// let mut scene = FixedDScene3::<3>::new();
    /// let ship = scene.insert(None, DTransform3::from_xyz(1e21, 0.0, 0.0))?;
    /// let camera = scene.insert(Some(ship), DTransform3::IDENTITY)?;
    /// let screw = scene.insert(Some(ship), DTransform3::from_xyz(0.001, 0.0, 0.0))?;
    ///
    /// let mut seen = [Affine3::IDENTITY; 3];
    /// scene.write_relative(camera, &mut seen)?;
    /// assert_eq!(seen[screw.index()].translation().x, 0.001);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::SingularParent`] if `origin` is flattened, [`SceneError::NonFinite`] if a result
    /// is beyond f32, and [`SceneError::LengthMismatch`] if `worlds` is shorter than
    /// [`Solved::worlds`](crate::scene::Solved::worlds).
    #[doc(alias = "floating_origin", alias = "camera_relative")]
    pub fn write_relative(
        &self,
        origin: impl Into<Option<NodeId>>,
        worlds: &mut [Affine3],
    ) -> Result<(), SceneError> {
        self.export(origin.into(), worlds)
    }
}

impl<S: Storage> Scene<DDim2, S> {
    /// Writes every node's [`relative`](Self::relative) to `origin` in f32, as in 3D.
    ///
    /// # Errors
    /// [`SceneError::SingularParent`], [`SceneError::NonFinite`], [`SceneError::LengthMismatch`].
    pub fn write_relative(
        &self,
        origin: impl Into<Option<NodeId>>,
        worlds: &mut [Affine2],
    ) -> Result<(), SceneError> {
        self.export(origin.into(), worlds)
    }
}

/// The f32 affine of a space in f64.
trait Exported<D: Space>: Numbers<Self> + Default {
    fn extend(affine: &D::Affine) -> DAffine3;
    fn truncate(affine: &DAffine3) -> D::Affine;
    fn narrow(affine: &D::Affine) -> Self;
}

impl Exported<DDim2> for Affine2 {
    fn extend(affine: &DAffine2) -> DAffine3 {
        affine.extend(0.0)
    }

    fn truncate(affine: &DAffine3) -> DAffine2 {
        DAffine2::from_extended(affine)
    }

    fn narrow(affine: &DAffine2) -> Self {
        affine.as_affine2()
    }
}

impl Exported<DDim3> for Affine3 {
    fn extend(affine: &DAffine3) -> DAffine3 {
        *affine
    }

    fn truncate(affine: &DAffine3) -> DAffine3 {
        *affine
    }

    fn narrow(affine: &DAffine3) -> Self {
        affine.as_affine3()
    }
}

/// At least as much as the affine can lengthen a vector, measured by the sum of its components.
fn stretch(affine: &DAffine3) -> f64 {
    affine.matrix3().to_cols_array().iter().map(|entry| entry.abs()).sum()
}

impl<D: Space, S: Storage> Scene<D, S> {
    fn export<E: Exported<D>>(
        &self,
        origin: Option<NodeId>,
        worlds: &mut [E],
    ) -> Result<(), SceneError> {
        let (origin, used) = (self.slot_or_none(origin)?, self.counters.used as usize);
        SceneError::check_length(used, worlds.len().min(used))?;
        self.exact_world(origin).check_invertible()?;
        let view = E::extend(&self.world_at(origin)).with_translation(DVec3::ZERO);
        SceneError::check_finite(view.is_finite())?;
        let view = view.try_inverse().ok_or(SceneError::SingularParent)?;
        let is_surely_finite = stretch(&view) * self.extent::<E>() < f64::from(f32::MAX / 2.0);
        let view = E::truncate(&view);
        if !is_surely_finite {
            let mut is_finite = true;
            self.visit_from::<E>(origin, |_, world| {
                is_finite &= E::narrow(&(view * world)).is_finite();
            });
            SceneError::check_finite(is_finite)?;
        }
        worlds.fill_with(E::default);
        self.visit_from::<E>(origin, |slot, world| {
            worlds[slot as usize] = E::narrow(&(view * world));
        });
        Ok(())
    }

    /// More than the length of any world's axis, and than the distance between any two nodes.
    #[inline(never)]
    fn extent<E: Exported<D>>(&self) -> f64 {
        let (links, mut reader) = (self.links(), self.reader());
        let share = |slot| {
            let local = E::extend(&self.local_at(slot).to_affine());
            // A node that does not inherit all has a frame of unit axes.
            let frame = stretch(&E::extend(&reader.world_at(links.parent(slot)))) + 9.0;
            frame * (stretch(&local) + local.translation().abs().dot(DVec3::ONE))
        };
        links.descendants(NONE).map(share).sum()
    }

    /// Gives the world of every node but `origin`, with its position counted from there.
    ///
    /// Distance spoils only a world's translation. So this keeps the axes of the origin's ancestors,
    /// and adds up the steps between parents and children anew, outwards from the origin.
    #[inline(never)]
    fn visit_from<E: Exported<D>>(&self, origin: u32, mut visit: impl FnMut(u32, D::Affine)) {
        let (links, mut upwards, mut downwards) = (self.links(), self.reader(), self.reader());
        let (mut below, mut offset) = (NONE, DVec3::ZERO);
        for top in links.lineage(origin).chain([NONE]) {
            let world = E::truncate(&E::extend(&upwards.world_at(top)).with_translation(offset));
            downwards.start_from(top, world);
            let mut slot = links.first_child(top);
            while slot != NONE {
                if slot == below {
                    slot = links.skip_within(slot, top);
                } else {
                    visit(slot, downwards.world_at(slot));
                    slot = links.next_within(slot, top);
                }
            }
            if top == NONE {
                return;
            }
            if top != origin {
                visit(top, world);
            }
            let frame = self.inherit_at(top).frame::<D>(upwards.world_at(links.parent(top)));
            let step = E::extend(&self.local_at(top).to_affine()).translation();
            (below, offset) = (top, offset - E::extend(&frame).transform_vector(step));
        }
    }
}
