//! What a rotation leaves alone: the lengths of an affine's axes and the angles between them.
//!
//! A value that is rotated and rounded every frame has no memory of its true shape, and the rounding
//! of a periodic motion does not average out. These functions give it something to hold on to.

use core::array::from_fn;

use super::{Real, WideAffine, WideVec};

/// `value`, moved by a fraction of a rounding error towards a grid that is eight rounding errors wide,
/// both relative to `magnitude`. One call shows no difference, and many stay at one grid point.
fn anchored<W: Real>(value: W, magnitude: W) -> W {
    let rounding = magnitude.power_of_two() * W::ROUNDING;
    let (spacing, limit) = (rounding * 8.0, rounding * 0.24);
    if !spacing.is_normal() {
        return value;
    }
    let pull = spacing * crate::float::round_f64((value / spacing).to_f64()).0 - value;
    value + if pull.abs() <= limit { pull } else { limit.copysign(pull) }
}

impl<W: Real> WideVec<W> {
    /// This offset from the centre of an orbit, with its height along `axis` and its distance from
    /// it [`anchored`].
    pub fn anchored_about(self, axis: Self) -> Self {
        let Some(axis) = axis.try_normalize() else { return self };
        let height = self.dot(axis);
        let across = self - axis * height;
        let radius = across.length();
        if radius <= height.abs() * W::ROUNDING {
            return self;
        }
        // Rounding leaves the height along a coordinate axis exact.
        let is_exact = axis.0.iter().any(|component| component.abs() == 1.0);
        let magnitude = if is_exact { radius } else { self.length() };
        let lift = if is_exact { W::ZERO } else { anchored(height, magnitude) - height };
        self + axis * lift + across * (anchored(radius, magnitude) / radius - 1.0)
    }

    /// This offset, which is `before` rotated about `axis`, with the height and radius that it had. In f64
    /// the rotation's own rounding is the same every frame, and can outweigh the anchor.
    pub fn keeping_orbit(self, before: Self, axis: Self) -> Self {
        if !W::SERVES_F64 {
            return self;
        }
        let Some(axis) = axis.try_normalize() else { return self };
        let [(height, across), (old_height, old_across)] =
            [self, before].map(|offset| (offset.dot(axis), offset - axis * offset.dot(axis)));
        let radius = across.length();
        if radius <= height.abs() * W::ROUNDING {
            return self;
        }
        self + axis * (old_height - height) + across * ((old_across.length() - radius) / radius)
    }
}

/// Three axes as directions at right angles, and each axis's coordinates along those.
struct Shape<W> {
    /// Zero where an axis adds no direction.
    directions: [WideVec<W>; 3],
    coordinates: [[W; 3]; 3],
}

impl<W: Real> Shape<W> {
    fn of(axes: [WideVec<W>; 3]) -> Self {
        let mut shape = Self { directions: [WideVec::ZERO; 3], coordinates: [[W::ZERO; 3]; 3] };
        for (i, axis) in axes.into_iter().enumerate() {
            let mut rest = axis;
            for j in 0..i {
                shape.coordinates[i][j] = rest.dot(shape.directions[j]);
                rest = rest - shape.directions[j] * shape.coordinates[i][j];
            }
            if rest.length() > axis.length() * W::ROUNDING {
                shape.coordinates[i][i] = rest.length();
                shape.directions[i] = rest * rest.length().recip();
            }
        }
        shape
    }
}

impl<W: Real> WideAffine<W> {
    /// `change` takes an axis, a direction and the coordinate of one along the other.
    fn reshaped(&self, change: impl Fn(usize, usize, W) -> W) -> Self {
        let Shape { directions, coordinates } = Shape::of(self.axes);
        let axes = from_fn(|i| {
            let step = |j: usize| change(i, j, coordinates[i][j]) - coordinates[i][j];
            (0..=i).fold(self.axes[i], |axis, j| axis + directions[j] * step(j))
        });
        Self { axes, ..*self }
    }

    /// This affine with its shape [`anchored`].
    pub(crate) fn anchored(&self) -> Self {
        self.reshaped(|axis, _, coordinate| anchored(coordinate, self.axes[axis].length()))
    }

    /// This affine, which is `before` rotated, with the shape that it had; see [`WideVec::keeping_orbit`].
    pub(crate) fn keeping_turned_shape(self, before: &Self) -> Self {
        if !W::SERVES_F64 {
            return self;
        }
        let coordinates = Shape::of(before.axes).coordinates;
        self.reshaped(|i, j, _| coordinates[i][j])
    }

    /// Takes the shape of `exact` wherever this affine has that of `rounded`, to within `tolerance`.
    pub(crate) fn keeping_shape(&self, rounded: &Self, exact: &Self, tolerance: f64) -> Self {
        let [rounded, exact] = [rounded, exact].map(|affine| Shape::of(affine.axes).coordinates);
        self.reshaped(|i, j, coordinate| {
            let length = self.axes[i].length();
            let is_kept = (coordinate - rounded[i][j]).abs() <= length * tolerance;
            if is_kept { anchored(exact[i][j], length) } else { coordinate }
        })
    }

    /// The most that an axis differs from the same one of `other`, as a fraction of its length.
    pub(crate) fn departure_from(&self, other: &Self) -> f64 {
        let pairs = self.axes.into_iter().zip(other.axes).filter(|(own, other)| own != other);
        let fractions =
            pairs.map(|(own, other)| ((own - other).length() / other.length()).to_f64());
        fractions.fold(0.0, |most, fraction| if fraction <= most { most } else { fraction })
    }
}
