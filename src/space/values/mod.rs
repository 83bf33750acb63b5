//! The spaces' traits for the value types. The same two files serve both widths.

#[path = "."]
mod in_f32 {
    mod geometry;
    mod placement;

    use crate::math::in_f32::*;
    use crate::space::dim::AsAffine3;
    use crate::space::{Dim2, Dim3, finite};

    const AS_AFFINE3: AsAffine3<Affine3> = Some((|affines| affines, core::convert::identity));
}

#[path = "."]
#[allow(
    clippy::duplicate_mod,
    clippy::useless_conversion,
    clippy::unnecessary_cast,
    reason = "f32 needs them"
)]
mod in_f64 {
    mod geometry;
    mod placement;

    use crate::math::in_f64::*;
    use crate::space::dim::AsAffine3;
    use crate::space::{DDim2 as Dim2, DDim3 as Dim3, finite_f64 as finite};

    const AS_AFFINE3: AsAffine3<Affine3> = None;
}
