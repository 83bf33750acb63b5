//! An f64 scene's worlds in f32, relative to one node.

use super::links::NONE;
use super::{Scene, Storage};
use crate::math::{Affine2, Affine3, DAffine2, DAffine3, DVec3};
use crate::space::{DDim2, DDim3, NodeId, SceneError, Space};

impl<S: Storage> Scene<DDim3, S> {
    /// Writes every node's [`relative`](Self::relative) to `origin`, such as a camera, in f32 for a GPU.
    /// Each goes to its node's [index](NodeId::index), and any other index gets the identity.
    /// An `origin` of `None` is the world.
    ///
    /// Positions go through common ancestors, so near things are exact however far away the root is.
    /// On a [solved](Self::solve) scene it takes linear time. Overflow of f32 is not checked.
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
    /// scene.solve();
    /// scene.write_relative(camera, &mut seen)?;
    /// assert_eq!(seen[screw.index()].translation().x, 0.001);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::SingularParent`] if `origin` is flattened, [`SceneError::NonFinite`] if its axes
    /// overflow, and [`SceneError::LengthMismatch`] if `worlds` is shorter than
    /// [`Solved::worlds`](super::Solved::worlds).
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

/// An f32 affine. Until it gets its value, it holds its node's offset from the origin, in f64.
trait Exported<D: Space>: Copy + Default {
    fn extend(affine: &D::Affine) -> DAffine3;
    fn narrow(affine: &DAffine3) -> Self;
    /// Three floats for each dimension.
    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]>;

    /// Each f64 goes into three whole numbers of 22 bits, which f32 holds exactly.
    fn hold(&mut self, offset: DVec3) {
        for (pieces, number) in self.rows().zip(offset.to_array()) {
            (0..3)
                .for_each(|i| pieces[i] = (number.to_bits() >> (22 * i) & 0x3f_ffff) as i32 as f32);
        }
    }

    fn held(mut self) -> DVec3 {
        let mut offset = [0.0; 3];
        for (number, pieces) in offset.iter_mut().zip(self.rows()) {
            *number = f64::from_bits((0..3).map(|i| (pieces[i] as i32 as u64) << (22 * i)).sum());
        }
        DVec3::from_array(offset)
    }
}

impl Exported<DDim2> for Affine2 {
    fn extend(affine: &DAffine2) -> DAffine3 {
        affine.extend(0.0)
    }

    fn narrow(affine: &DAffine3) -> Self {
        DAffine2::from_extended(affine).as_affine2()
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.rows.iter_mut().map(|row| &mut row[..])
    }
}

impl Exported<DDim3> for Affine3 {
    fn extend(affine: &DAffine3) -> DAffine3 {
        *affine
    }

    fn narrow(affine: &DAffine3) -> Self {
        affine.as_affine3()
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.rows.iter_mut().map(|row| &mut row[..])
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// Distance spoils only a world's translation. So this keeps the worlds' axes, and adds up the
    /// steps between parents and children anew, outwards from the origin.
    fn export<E: Exported<D>>(
        &self,
        origin: Option<NodeId>,
        worlds: &mut [E],
    ) -> Result<(), SceneError> {
        let (origin, used, links) =
            (self.slot_or_none(origin)?, self.counters.used as usize, self.links());
        SceneError::check_length(used, worlds.len().min(used))?;
        self.exact_world(origin).check_invertible()?;
        let view = E::extend(&self.world_at(origin)).with_translation(DVec3::ZERO);
        SceneError::check_finite(view.is_finite())?;
        let view = view.try_inverse().ok_or(SceneError::SingularParent)?;
        let step = |slot: u32| {
            let frame = self.inherit_at(slot).frame::<D>(self.world_at(links.parent(slot)));
            E::extend(&frame)
                .transform_vector(E::extend(&self.local_at(slot).to_affine()).translation())
        };

        let (mut below, mut offset) = (NONE, DVec3::ZERO);
        for top in links.lineage(origin).chain([NONE]) {
            let mut slot = links.first_child(top);
            while slot != NONE {
                if slot == below {
                    slot = links.skip_within(slot, top);
                    continue;
                }
                let parent = links.parent(slot);
                let base = if parent == top { offset } else { worlds[parent as usize].held() };
                worlds[slot as usize].hold(base + step(slot));
                slot = links.next_within(slot, top);
            }
            if top != NONE {
                worlds[top as usize].hold(offset);
                (below, offset) = (top, offset - step(top));
            }
        }
        for (index, world) in worlds.iter_mut().enumerate() {
            *world = match self.id_at(index) {
                Some(id) if id.slot != origin => E::narrow(
                    &(view * E::extend(&self.world_at(id.slot)).with_translation(world.held())),
                ),
                _ => E::default(),
            };
        }
        Ok(())
    }
}
