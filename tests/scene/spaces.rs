//! Lets one test serve 2D and 3D, in f32 and f64. 2D values are 3D ones with z dropped.

use kinetree::{
    Affine2, Affine3, Angle, DAffine2, DAffine3, DDim2, DDim3, DQuat, DRot2, DTransform2,
    DTransform3, DVec3, Dim2, Dim3, Local, Quat, Rot2, Space, Transform2, Transform3,
};
use proptest::prelude::*;

use crate::support::generate;
use crate::support::matrix::Matrix;

pub trait TestSpace: Space {
    const IS_F64: bool;

    fn vector(v: DVec3) -> Self::Vector;
    fn about_z(degrees: f64) -> Self::Rotation;
    fn transform(
        translation: Self::Vector,
        rotation: Self::Rotation,
        scale: Self::Vector,
    ) -> Self::Transform;
    fn parts(transform: Self::Transform) -> (Self::Vector, Self::Rotation, Self::Vector);
    fn any_transform() -> BoxedStrategy<Self::Transform>;
    fn point(vector: Self::Vector) -> [f64; 3];
    fn model(local: impl Into<Local<Self>>) -> Matrix;
    fn bits(affine: Self::Affine) -> Vec<u64>;
    fn nearest(affine: Self::Affine) -> Self::Transform;
    #[cfg(feature = "serde")]
    fn reload(scene: &mut kinetree::Scene<Self, impl kinetree::Storage>, from: &Graph<Self>);

    fn by_width<T>(for_f32: T, for_f64: T) -> T {
        if Self::IS_F64 { for_f64 } else { for_f32 }
    }

    /// The f64 one allows 27 times the roundings, since neither the library nor the model has wider numbers there.
    fn tolerance(for_f32: f64) -> f64 {
        for_f32 * Self::by_width(1.0, 5e-8)
    }

    /// A translation in x and y, a turn about z, and a scale in x and y.
    fn planar([x, y]: [f64; 2], degrees: f64, [sx, sy]: [f64; 2]) -> Self::Transform {
        Self::transform(
            Self::vector(DVec3::new(x, y, 0.0)),
            Self::about_z(degrees),
            Self::vector(DVec3::new(sx, sy, 1.0)),
        )
    }

    fn at(x: f64, y: f64) -> Self::Transform {
        Self::planar([x, y], 0.0, [1.0; 2])
    }

    fn turned(degrees: f64) -> Self::Transform {
        Self::planar([0.0; 2], degrees, [1.0; 2])
    }

    fn scaled(x: f64, y: f64) -> Self::Transform {
        Self::planar([0.0; 2], 0.0, [x, y])
    }

    fn affine(transform: Self::Transform) -> Self::Affine {
        Self::Affine::from(transform)
    }
}

macro_rules! shared {
    ($transform:ident, $affine:ident, $generate:ident, $about_z:path, |$v:ident| $vector:expr) => {
        const IS_F64: bool = size_of_val(&$transform::IDENTITY.scale.x) == 8;

        fn vector($v: DVec3) -> Self::Vector {
            $vector
        }

        fn about_z(degrees: f64) -> Self::Rotation {
            $about_z(Angle::from_degrees_f64(degrees))
        }

        fn point(vector: Self::Vector) -> [f64; 3] {
            std::array::from_fn(|i| vector.to_array().get(i).map_or(0.0, |&c| c.into()))
        }

        fn transform(
            translation: Self::Vector,
            rotation: Self::Rotation,
            scale: Self::Vector,
        ) -> $transform {
            $transform { translation, rotation, scale }
        }

        fn parts(transform: $transform) -> (Self::Vector, Self::Rotation, Self::Vector) {
            (transform.translation, transform.rotation, transform.scale)
        }

        fn any_transform() -> BoxedStrategy<$transform> {
            generate::$generate().boxed()
        }

        fn model(local: impl Into<Local<Self>>) -> Matrix {
            match local.into() {
                Local::Transform(transform) => transform.into(),
                Local::Affine(affine) => affine.into(),
            }
        }

        fn nearest(affine: $affine) -> $transform {
            affine.nearest_transform()
        }

        #[cfg(feature = "serde")]
        fn reload(scene: &mut kinetree::Scene<Self, impl kinetree::Storage>, from: &Graph<Self>) {
            scene.load(serde_json::to_value(from).unwrap()).unwrap();
        }

        fn bits(affine: $affine) -> Vec<u64> {
            affine.to_cols_array().map(|entry| entry.to_bits().into()).to_vec()
        }
    };
}

impl TestSpace for Dim2 {
    shared!(Transform2, Affine2, transform2, Rot2::from_angle, |v| v.as_vec3().truncate());
}

impl TestSpace for Dim3 {
    shared!(Transform3, Affine3, transform3, Quat::from_rotation_z, |v| v.as_vec3());
}

impl TestSpace for DDim2 {
    shared!(DTransform2, DAffine2, dtransform2, DRot2::from_angle, |v| v.truncate());
}

impl TestSpace for DDim3 {
    shared!(DTransform3, DAffine3, dtransform3, DQuat::from_rotation_z, |v| v);
}

/// Makes a test in each of the four spaces from each of these functions over a [`TestSpace`].
macro_rules! in_every_space {
    ($(fn $name:ident<D>() $body:block)+) => {$(
        mod $name {
            use super::*;

            fn run<D: crate::spaces::TestSpace>() -> Result<(), kinetree::SceneError> {
                $body;
                Ok(())
            }

            #[test]
            fn in_2d() {
                run::<kinetree::Dim2>().unwrap();
            }

            #[test]
            fn in_3d() {
                run::<kinetree::Dim3>().unwrap();
            }

            #[test]
            fn in_2d_f64() {
                run::<kinetree::DDim2>().unwrap();
            }

            #[test]
            fn in_3d_f64() {
                run::<kinetree::DDim3>().unwrap();
            }
        }
    )+};
}

pub(crate) use in_every_space;

pub type Graph<D> = kinetree::Scene<D, kinetree::Growable>;
