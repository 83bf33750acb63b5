//! A linear map without its stretch: the orthogonal factor of its polar decomposition.
//!
//! It favours no axis, so it rotates exactly as the map does, and changes smoothly with the stretch.

use core::array::from_fn;

use super::{Real, WideAffine, WideVec};
use crate::float;

/// Axes with a smaller cosine are at right angles but for rounding.
fn square<W: Real>() -> f64 {
    W::threshold(2e-6, 1e-13)
}

/// Convergence is quadratic, so a step this small leaves only f64 rounding.
const SETTLED: f64 = 1e-8;

/// Twice the steps that the most uneven map takes.
const MOST_STEPS: usize = 20;

type Axes<W> = [WideVec<W>; 3];

fn size<W: Real>(axes: &[WideVec<W>]) -> W {
    W::sqrt(axes.iter().map(|axis| axis.dot(*axis)).sum())
}

fn cofactors<W: Real>([x, y, z]: Axes<W>) -> Axes<W> {
    [y.cross(z), z.cross(x), x.cross(y)]
}

/// For a map that leaves only a line: the shortest rotation from the direction that survives to
/// that line.
fn shortest_turn<W: Real>(axes: Axes<W>) -> Axes<W> {
    let longer = |a: WideVec<W>, b: WideVec<W>| if b.dot(b) > a.dot(a) { b } else { a };
    let line = longer(longer(axes[0], axes[1]), axes[2]);
    let to = line * line.length().recip();
    let from = WideVec(axes.map(|axis| axis.dot(to))).try_normalize().unwrap_or(to);
    let halfway = (from + to).try_normalize().filter(|_| (from + to).length() > square::<W>());
    let halfway = halfway.unwrap_or_else(|| to.any_orthonormal());
    let reflect = |v: WideVec<W>, normal: WideVec<W>| v - normal * (v.dot(normal) * 2.0);
    WideVec::AXES.map(|axis| reflect(reflect(axis, halfway), to))
}

impl<W: Real> WideAffine<W> {
    /// The nearest affine with unit axes at right angles. It keeps a mirror, unless the map is flat:
    /// thinner than the fraction `flat` of its size. A map that is zero or not finite gives no
    /// rotation.
    pub(crate) fn unstretched3(&self, flat: f64) -> Self {
        let axes = self.fitting_axes(square::<W>());
        let whole = size(&axes);
        if !whole.is_normal() {
            return Self { axes: WideVec::AXES, ..*self };
        }
        let mut axes = axes.map(|axis| axis * whole.recip());
        let area = size(&cofactors(axes));
        if area <= flat {
            return Self { axes: shortest_turn(axes), ..*self };
        }
        let sign = if (Self { axes, ..*self }).determinant() < area * -flat { -1.0 } else { 1.0 };
        // Newton's mean of a matrix and its inverse transpose. Cofactors serve a flat one too.
        let half_size = W::from(0.5 * float::sqrt_f64(3.0));
        for _ in 0..MOST_STEPS {
            let normals = cofactors(axes);
            let (own, other) = (half_size / size(&axes), half_size * sign / size(&normals));
            let step: Axes<W> = from_fn(|i| axes[i] * own - normals[i] * other);
            axes = from_fn(|i| axes[i] * own + normals[i] * other);
            if size(&step) <= SETTLED {
                break;
            }
        }
        Self { axes, ..*self }
    }

    /// As [`unstretched3`](Self::unstretched3), for an affine that leaves z alone.
    pub(crate) fn unstretched2(&self, flat: f64) -> Self {
        let [WideVec([a, b, _]), WideVec([c, d, _]), _] = self.fitting_axes(square::<W>());
        let sign =
            if a * d - b * c < (a * a + b * b + c * c + d * d) * -flat { -W::ONE } else { W::ONE };
        let [x, _, z] = WideVec::AXES;
        let x = WideVec([a + sign * d, b - sign * c, W::ZERO]).try_normalize().unwrap_or(x);
        Self { axes: [x, z.cross(x) * sign, z], ..*self }
    }
}
