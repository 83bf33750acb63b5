//! Perspective and orthographic projections.

use super::*;

/// Narrows the two numbers that map one axis, which must be finite with a non-zero first.
fn axis_map(
    scale: Wide,
    offset: Wide,
    error: ProjectionError,
) -> Result<(Float, Float), ProjectionError> {
    let (scale, offset) = (narrow(scale), narrow(offset));
    if scale.is_finite() && offset.is_finite() && scale != 0.0 {
        Ok((scale, offset))
    } else {
        Err(error)
    }
}

/// The z and w columns of a centred perspective. `forward` is the sign of z in front of the camera,
/// and `near_depth` the depth of the near plane.
fn depth_columns(
    [near, far]: [Float; 2],
    forward: Float,
    near_depth: Float,
) -> Result<[Vec4; 2], ProjectionError> {
    if !(near > 0.0 && far > 0.0) {
        return Err(ProjectionError::DepthRange);
    }
    // Depth is linear in 1 / distance, which also covers a plane at infinity.
    let (near, far) = (wide(near).recip(), wide(far).recip());
    let near_depth = wide(near_depth);
    let slope = (Wide::ONE - near_depth) / (far - near);
    let (slope, offset) = axis_map(slope, near_depth - slope * near, ProjectionError::DepthRange)?;
    Ok([Vec4::new(0.0, 0.0, offset * forward, forward), Vec4::ZERO.with_z(slope)])
}

fn perspective(
    fov_y: Angle,
    aspect: Float,
    planes: [Float; 2],
    forward: Float,
    near_depth: Float,
) -> Result<Mat4, ProjectionError> {
    let (sin, cos) = sin_cos(fov_y * 0.5);
    let focal = cos / sin;
    if !(Angle::ZERO < fov_y && fov_y < Angle::HALF_TURN && focal.is_finite()) {
        return Err(ProjectionError::FieldOfView);
    }
    if !(aspect > 0.0 && (focal / aspect).is_normal()) {
        return Err(ProjectionError::AspectRatio);
    }
    let [z, w] = depth_columns(planes, forward, near_depth)?;
    Ok(Mat4::from_cols(Vec4::ZERO.with_x(focal / aspect), Vec4::ZERO.with_y(focal), z, w))
}

fn frustum(bounds: [Float; 6], forward: Float, near_depth: Float) -> Result<Mat4, ProjectionError> {
    let [left, right, bottom, top, near, far] = bounds;
    let [z, w] = depth_columns([near, far], forward, near_depth)?;
    let distance = wide(float::min(near, far));
    let fit = |from: Wide, to: Wide| {
        axis_map(distance * 2.0 / (to - from), (from + to) / (from - to), ProjectionError::Extent)
    };
    let (x, y) = (fit(left.into(), right.into())?, fit(bottom.into(), top.into())?);
    let z = z.with_x(x.1 * forward).with_y(y.1 * forward);
    Ok(Mat4::from_cols(Vec4::ZERO.with_x(x.0), Vec4::ZERO.with_y(y.0), z, w))
}

fn orthographic(
    bounds: [Float; 6],
    forward: Float,
    near_depth: Float,
) -> Result<Mat4, ProjectionError> {
    let [left, right, bottom, top, near, far] = bounds.map(wide);
    let fit = |from: Wide, to: Wide, start: Float, error| {
        let start = wide(start);
        axis_map((Wide::ONE - start) / (to - from), (start * to - from) / (to - from), error)
    };
    let x = fit(left, right, -1.0, ProjectionError::Extent)?;
    let y = fit(bottom, top, -1.0, ProjectionError::Extent)?;
    let z = fit(near, far, near_depth, ProjectionError::DepthRange)?;
    Ok(Mat4::from_cols(
        Vec4::ZERO.with_x(x.0),
        Vec4::ZERO.with_y(y.0),
        Vec4::ZERO.with_z(z.0 * forward),
        Vec4::new(x.1, y.1, z.1, 1.0),
    ))
}

impl Mat4 {
    /// A perspective for a camera that looks along +z, with depth 0 at `near` and 1 at `far`.
    ///
    /// `aspect` is width over height. Either plane may be infinite; swap them for reversed depth.
    #[doc = example! {
        /// use kinetree::{Angle, Mat4, Vec3};
        ///
        /// // Reversed depth, with no far plane.
        /// let projection = Mat4::perspective_lh(Angle::from_degrees(60.0), 1.5, f32::INFINITY, 0.5)?;
        /// assert_eq!(projection.project_point3(Vec3::Z * 0.5), Some(Vec3::Z));
        /// # Ok::<(), kinetree::ProjectionError>(())
    }]
    ///
    /// # Errors
    /// A [`ProjectionError`] that names the argument at fault.
    #[doc(alias = "perspective_infinite", alias = "perspective_infinite_reverse")]
    pub fn perspective_lh(
        fov_y: Angle,
        aspect: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        perspective(fov_y, aspect, [near, far], 1.0, 0.0)
    }

    /// As [`perspective_lh`](Self::perspective_lh), for a camera that looks along -z.
    #[doc = example! {
        /// use kinetree::{Angle, Mat4, Vec3};
        ///
        /// let projection = Mat4::perspective_rh(Angle::from_degrees(90.0), 2.0, 1.0, 100.0)?;
        /// let near_corner = projection.project_point3(Vec3::new(2.0, 1.0, -1.0)).unwrap();
        /// assert!(near_corner.abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-6));
        /// # Ok::<(), kinetree::ProjectionError>(())
    }]
    pub fn perspective_rh(
        fov_y: Angle,
        aspect: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        perspective(fov_y, aspect, [near, far], -1.0, 0.0)
    }

    /// As [`perspective_rh`](Self::perspective_rh), with OpenGL's depth of -1 to 1.
    pub fn perspective_rh_gl(
        fov_y: Angle,
        aspect: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        perspective(fov_y, aspect, [near, far], -1.0, -1.0)
    }

    /// As [`perspective_lh`](Self::perspective_lh), through a window that may be off centre, as for
    /// one eye of a headset. The sides are measured on whichever plane is nearer the camera.
    ///
    /// # Errors
    /// A [`ProjectionError`] that names the arguments at fault.
    pub fn frustum_lh(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        frustum([left, right, bottom, top, near, far], 1.0, 0.0)
    }

    /// As [`frustum_lh`](Self::frustum_lh), for a camera that looks along -z.
    pub fn frustum_rh(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        frustum([left, right, bottom, top, near, far], -1.0, 0.0)
    }

    /// As [`frustum_rh`](Self::frustum_rh), with OpenGL's depth of -1 to 1.
    #[doc(alias = "makePerspective")]
    pub fn frustum_rh_gl(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        frustum([left, right, bottom, top, near, far], -1.0, -1.0)
    }

    /// A parallel projection for a camera that looks along +z, with depth 0 at `near` and 1 at `far`.
    ///
    /// # Errors
    /// A [`ProjectionError`] that names the arguments at fault.
    pub fn orthographic_lh(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        orthographic([left, right, bottom, top, near, far], 1.0, 0.0)
    }

    /// As [`orthographic_lh`](Self::orthographic_lh), for a camera that looks along -z.
    #[doc = example! {
        /// use kinetree::{Mat4, Vec3};
        ///
        /// let pixels = Mat4::orthographic_rh(0.0, 512.0, 0.0, 256.0, 0.0, 1.0)?;
        /// assert_eq!(pixels.transform_point3(Vec3::new(512.0, 0.0, 0.0)), Vec3::new(1.0, -1.0, 0.0));
        /// # Ok::<(), kinetree::ProjectionError>(())
    }]
    pub fn orthographic_rh(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        orthographic([left, right, bottom, top, near, far], -1.0, 0.0)
    }

    /// As [`orthographic_rh`](Self::orthographic_rh), with OpenGL's depth of -1 to 1.
    #[doc(alias = "Ortho", alias = "makeOrthographic")]
    pub fn orthographic_rh_gl(
        left: Float,
        right: Float,
        bottom: Float,
        top: Float,
        near: Float,
        far: Float,
    ) -> Result<Self, ProjectionError> {
        orthographic([left, right, bottom, top, near, far], -1.0, -1.0)
    }
}
