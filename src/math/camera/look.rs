//! Rotations and view matrices that point an axis somewhere.

use super::*;

/// The shortest arc between two unit vectors.
fn arc(from: WideVec, to: WideVec) -> Quat {
    let cosine = from.dot(to);
    // With no digits to spare, near-opposite vectors need their sum, in which nothing more cancels.
    let axis = from.cross(if by_width!(false, cosine < 0.0) { from + to } else { to });
    if cosine >= 0.0 {
        Quat::from_wide(axis, cosine + 1.0)
    } else if axis.length() < by_width!(1e-8, 1e-15) {
        // Opposite to well within the precision, where the cross product is only noise.
        Quat::from_wide(from.any_orthonormal(), Wide::ZERO)
    } else {
        // The same value as 1 + cosine, without its cancellation.
        Quat::from_wide(axis, axis.dot(axis) / (Wide::ONE - cosine))
    }
}

/// The images of the x, y and z axes under [`Quat::look_to`].
fn frame(forward_axis: Vec3, up_axis: Vec3, direction: WideVec, up: Vec3) -> Option<[WideVec; 3]> {
    let own_forward = forward_axis.widen().try_normalize()?;
    let own_up = up_axis.widen().direction_across(own_forward)?;
    let forward = direction.try_normalize().filter(|_| up.is_finite())?;
    let up = up.widen().direction_across(forward).unwrap_or_else(|| {
        let carried = arc(own_forward, forward).rotate_wide(own_up);
        carried.direction_across(forward).unwrap_or(carried)
    });
    let (own_side, side) = (own_up.cross(own_forward), up.cross(forward));
    Some(core::array::from_fn(|i| {
        forward * own_forward.0[i] + up * own_up.0[i] + side * own_side.0[i]
    }))
}

fn view(eye: Vec3, forward_axis: Vec3, direction: WideVec, up: Vec3) -> Option<Mat4> {
    let camera =
        WideAffine { axes: frame(forward_axis, Vec3::Y, direction, up)?, translation: eye.widen() };
    camera.narrow_inverse().as_ref().map(Affine3::to_mat4)
}

impl Quat {
    /// The smallest rotation that takes the direction `from` to `to`, which may have any lengths.
    ///
    /// Opposite directions get 180° about some axis at right angles to them. The result is
    /// the identity if either is zero.
    #[doc = example! {
        /// use kinetree::{Quat, Vec3};
        ///
        /// let rotation = Quat::from_rotation_arc(Vec3::X, Vec3::new(0.0, 3.0, 0.0));
        /// assert!((rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    }]
    #[doc(alias("FromToRotation", "setFromUnitVectors", "shortestArcQuat"))]
    pub fn from_rotation_arc(from: Vec3, to: Vec3) -> Self {
        if from == Vec3::ZERO || to == Vec3::ZERO {
            return Self::IDENTITY;
        }
        let [from, to] = [from, to].map(|v| v.widen() * v.wide_length().recip());
        arc(from, to)
    }

    /// The rotation that points an object's own `forward_axis` along `direction`, and brings its
    /// own `up_axis` as near to `up` as that allows. Lengths do not matter.
    ///
    /// If `up` is zero or along `direction`, it is the shortest arc from the forward axis.
    /// `None` if `direction` is zero, the two axes are zero or parallel, or any input is not finite.
    #[doc = example! {
        /// use kinetree::{Quat, Vec3};
        ///
        /// // A glTF camera looks along its own -z, with +y up.
        /// let rotation = Quat::look_to(Vec3::NEG_Z, Vec3::Y, Vec3::X, Vec3::Y).unwrap();
        /// assert!((rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-6));
    }]
    #[doc(alias = "LookRotation")]
    pub fn look_to(forward_axis: Vec3, up_axis: Vec3, direction: Vec3, up: Vec3) -> Option<Self> {
        frame(forward_axis, up_axis, direction.widen(), up).map(Self::from_frame)
    }
}

impl Transform3 {
    /// This transform, rotated so that its own `forward_axis` points at `target`. `target` and `up`
    /// are in the parent's space, and the scale is allowed for, so a mirrored object also faces
    /// its target.
    ///
    /// `None` if the target is at the transform's own position; otherwise as
    /// [`look_to`](Quat::look_to).
    #[doc = example! {
        /// use kinetree::{Transform3, Vec3};
        ///
        /// let camera = Transform3::from_xyz(1.0, 0.0, 0.0);
        /// let camera = camera.looking_at(Vec3::NEG_Z, Vec3::Y, Vec3::ZERO, Vec3::Y).unwrap();
        /// assert!(camera.transform_vector(Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
    }]
    #[doc(alias = "look_at", alias = "LookAt")]
    #[must_use]
    pub fn looking_at(
        self,
        forward_axis: Vec3,
        up_axis: Vec3,
        target: Vec3,
        up: Vec3,
    ) -> Option<Self> {
        let direction = target.widen() - self.translation.widen();
        let scaled = |axis: Vec3| (axis.normalize_or(axis) * self.scale).normalize_or(axis);
        let rotation =
            Quat::from_frame(frame(scaled(forward_axis), scaled(up_axis), direction, up)?);
        Some(Self { rotation, ..self })
    }
}

impl Transform2 {
    /// This transform, rotated so that its own `forward_axis` points at `target`, in the parent's
    /// space. The scale is allowed for, so a mirrored object also faces its target.
    ///
    /// `None` if the target is at the transform's own position, the axis is zero, or either is not finite.
    #[doc = example! {
        /// use kinetree::{Transform2, Vec2};
        ///
        /// let gun = Transform2::from_xy(1.0, 0.0).looking_at(Vec2::X, Vec2::new(1.0, 5.0)).unwrap();
        /// assert_eq!(gun.transform_vector(Vec2::X), Vec2::Y);
    }]
    #[doc(alias = "look_at", alias = "LookAt")]
    #[must_use]
    pub fn looking_at(self, forward_axis: Vec2, target: Vec2) -> Option<Self> {
        let direction =
            (target.extend(0.0).widen() - self.translation.extend(0.0).widen()).try_normalize()?;
        let axis = forward_axis.try_normalize()?;
        let rotation = Rot2::from_rotation_arc(
            (axis * self.scale).normalize_or(axis),
            direction.narrow().truncate(),
        );
        Some(Self { rotation, ..self })
    }
}

impl Mat4 {
    /// The view matrix of a camera at `eye` that looks along `direction`, which becomes +z.
    ///
    /// `None` if the direction is zero or any input is not finite. Looking along `up` follows
    /// [`look_to`](Quat::look_to).
    #[doc = example! {
        /// use kinetree::{Mat4, Vec3};
        ///
        /// let view = Mat4::look_to_lh(Vec3::ZERO, Vec3::X, Vec3::Y).unwrap();
        /// assert_eq!(view.transform_point3(Vec3::X), Vec3::Z);
    }]
    pub fn look_to_lh(eye: Vec3, direction: Vec3, up: Vec3) -> Option<Self> {
        view(eye, Vec3::Z, direction.widen(), up)
    }

    /// As [`look_to_lh`](Self::look_to_lh), but `direction` becomes -z.
    pub fn look_to_rh(eye: Vec3, direction: Vec3, up: Vec3) -> Option<Self> {
        view(eye, Vec3::NEG_Z, direction.widen(), up)
    }

    /// [`look_to_lh`](Self::look_to_lh) towards `target`; `None` if that is at the eye. Far from
    /// the origin floats cannot tell near points apart, so prefer a direction when you have one.
    pub fn look_at_lh(eye: Vec3, target: Vec3, up: Vec3) -> Option<Self> {
        view(eye, Vec3::Z, target.widen() - eye.widen(), up)
    }

    /// [`look_to_rh`](Self::look_to_rh) towards `target`; `None` if that is at the eye.
    #[doc = example! {
        /// use kinetree::{Mat4, Vec3};
        ///
        /// let view = Mat4::look_at_rh(Vec3::X * 5.0, Vec3::ZERO, Vec3::Y).unwrap();
        /// assert_eq!(view.transform_point3(Vec3::ZERO), Vec3::new(0.0, 0.0, -5.0));
    }]
    #[doc(alias = "view_matrix", alias = "worldToCameraMatrix")]
    pub fn look_at_rh(eye: Vec3, target: Vec3, up: Vec3) -> Option<Self> {
        view(eye, Vec3::NEG_Z, target.widen() - eye.widen(), up)
    }
}
