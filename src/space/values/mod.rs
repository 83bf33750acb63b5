//! The spaces' traits for the value types. The same two files serve both widths.

#[path = "."]
mod in_f32 {
    mod geometry;
    mod placement;

    use crate::math::in_f32::*;
    use crate::space::finite::{self, Floats};
    use crate::space::{
        Blank, Dim2, Dim3, ForEverySpace, ForSpace, Geometry, Kind, Local, LocalSlice, Numbers,
        Placement, Space,
    };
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
    use crate::space::finite_f64::{self as finite, Floats};
    use crate::space::{
        Blank, DDim2 as Dim2, DDim3 as Dim3, ForEverySpace, ForSpace, Geometry, Kind, Local,
        LocalSlice, Numbers, Placement, Space,
    };
}
