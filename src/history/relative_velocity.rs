//! The velocity of one frame in another.

use super::buffer::{History, HistoryEntry};
use super::error::LookupError;
use super::route::Links;
use super::sample::Velocity;
use crate::math::rigid::cross;
use crate::math::{DAffine3, DMat3, DQuat, DVec3};
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, Local, NodeId, SceneError};

impl<S: Storage> Scene<DDim3, S> {
    /// The velocity of `from` as seen from `to`, along the axes of `to`: the rate at which
    /// [`relative_at`](Self::relative_at) changes. The [guide](crate::guide::time) has a program.
    ///
    /// # Errors
    /// Those of `relative_at` and of [`History::velocity`]. [`SceneError::SingularParent`] if either
    /// frame is flattened.
    #[doc(alias = "lookupVelocity", alias = "lookupTwist")]
    pub fn velocity_at<'a, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        time: i64,
        history_of: impl Fn(NodeId) -> Option<&'a History<T>>,
    ) -> Result<Velocity, LookupError> {
        let (ends, links) = ([from.into(), to.into()], Links { scene: self, time, history_of });
        let (ancestor, empty) = (links.ancestor(ends)?, MovingFrame::fixed(DAffine3::IDENTITY));
        let chains = links.chains(ends, ancestor, empty, |chain, node, history| {
            let local = links.local(node, history)?;
            let mut link = MovingFrame::fixed(local.to_affine());
            if let (Some(history), Local::Transform(local)) = (history, &local) {
                let rates = history.rates(time).map_err(|error| error.at(node))?;
                link.set_rates(local.rotation, rates);
            }
            // Rounding can make a product with a flat link seem to have an inverse.
            if !local.widen().is_invertible() {
                return Err(SceneError::SingularParent.into());
            }
            chain.put_under(&link);
            Ok(())
        })?;
        Ok(chains[0].velocity_in(&chains[1])?)
    }
}

/// An affine map, and how much it changes in a second.
#[derive(Clone, Copy)]
struct MovingFrame {
    axes: DMat3,
    origin: DVec3,
    axes_rate: DMat3,
    origin_rate: DVec3,
}

impl MovingFrame {
    fn fixed(map: DAffine3) -> Self {
        let (axes, origin) = (map.matrix3(), map.translation());
        Self { axes, origin, axes_rate: DMat3::ZERO, origin_rate: DVec3::ZERO }
    }

    fn set_rates(&mut self, rotation: DQuat, (velocity, growth): (Velocity, DVec3)) {
        let [x, y, z] = self.axes.cols().map(|axis| cross(velocity.angular, axis));
        self.axes_rate = DMat3::from_cols(x, y, z) + DMat3::from_scale_rotation(growth, rotation);
        self.origin_rate = velocity.linear;
    }

    fn put_under(&mut self, link: &Self) {
        *self = Self {
            axes: link.axes * self.axes,
            origin: link.axes * self.origin + link.origin,
            axes_rate: link.axes_rate * self.axes + link.axes * self.axes_rate,
            origin_rate: link.axes_rate * self.origin
                + link.axes * self.origin_rate
                + link.origin_rate,
        };
    }

    fn velocity_in(&self, observer: &Self) -> Result<Velocity, SceneError> {
        let inverse = |axes: &DMat3| {
            SceneError::check_finite(axes.is_finite())?;
            axes.try_inverse().ok_or(SceneError::SingularParent)
        };
        let back = inverse(&observer.axes)?;
        let carried = observer.axes_rate * (back * (self.origin - observer.origin));
        let linear = back * (self.origin_rate - observer.origin_rate - carried);
        // The velocity of each point, by its offset from the origin. The skew part is the turning.
        let field =
            back * (self.axes_rate * inverse(&self.axes)? * observer.axes - observer.axes_rate);
        let [x, y, z] = field.cols();
        let angular = DVec3::new(y.z - z.y, z.x - x.z, x.y - y.x) * 0.5;
        let velocity = Velocity { linear, angular };
        SceneError::check_finite(velocity.is_finite()).map(|()| velocity)
    }
}
