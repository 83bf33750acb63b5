//! Lets one test serve 2D and 3D. 2D values are 3D ones with z dropped.

use kinetree::{
    Affine2, Affine3, Angle, Dim2, Dim3, Local, Quat, Rot2, Space, Transform2, Transform3, Vec2,
    Vec3,
};
use proptest::prelude::*;

use crate::support::generate;
use crate::support::matrix::Matrix;

pub trait TestSpace: Space {
    fn vector(v: Vec3) -> Self::Vector;
    fn about_z(degrees: f32) -> Self::Rotation;
    fn transform(
        translation: Self::Vector,
        rotation: Self::Rotation,
        scale: Self::Vector,
    ) -> Self::Transform;
    fn parts(transform: Self::Transform) -> (Self::Vector, Self::Rotation, Self::Vector);
    fn any_transform() -> BoxedStrategy<Self::Transform>;
    fn point(vector: Self::Vector) -> [f64; 3];
    fn model(local: impl Into<Local<Self>>) -> Matrix;
    fn bits(affine: Self::Affine) -> Vec<u32>;
    fn nearest(affine: Self::Affine) -> Self::Transform;
    #[cfg(feature = "serde")]
    fn reload(scene: &mut kinetree::Scene<Self, impl kinetree::Storage>, from: &Graph<Self>);

    /// A translation in x and y, a turn about z, and a scale in x and y.
    fn planar([x, y]: [f32; 2], degrees: f32, [sx, sy]: [f32; 2]) -> Self::Transform {
        Self::transform(
            Self::vector(Vec3::new(x, y, 0.0)),
            Self::about_z(degrees),
            Self::vector(Vec3::new(sx, sy, 1.0)),
        )
    }

    fn at(x: f32, y: f32) -> Self::Transform {
        Self::planar([x, y], 0.0, [1.0; 2])
    }

    fn turned(degrees: f32) -> Self::Transform {
        Self::planar([0.0; 2], degrees, [1.0; 2])
    }

    fn scaled(x: f32, y: f32) -> Self::Transform {
        Self::planar([0.0; 2], 0.0, [x, y])
    }

    fn affine(transform: Self::Transform) -> Self::Affine {
        Self::Affine::from(transform)
    }
}

macro_rules! shared {
    ($transform:ident, $affine:ident, $generate:ident) => {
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

        fn bits(affine: $affine) -> Vec<u32> {
            affine.to_cols_array().map(f32::to_bits).to_vec()
        }
    };
}

impl TestSpace for Dim2 {
    shared!(Transform2, Affine2, transform2);

    fn vector(v: Vec3) -> Vec2 {
        v.truncate()
    }

    fn about_z(degrees: f32) -> Rot2 {
        Rot2::from_angle(Angle::from_degrees(degrees))
    }

    fn point(v: Vec2) -> [f64; 3] {
        Dim3::point(v.extend(0.0))
    }
}

impl TestSpace for Dim3 {
    shared!(Transform3, Affine3, transform3);

    fn vector(v: Vec3) -> Vec3 {
        v
    }

    fn about_z(degrees: f32) -> Quat {
        Quat::from_rotation_z(Angle::from_degrees(degrees))
    }

    fn point(v: Vec3) -> [f64; 3] {
        v.to_array().map(f64::from)
    }
}

/// Makes a 2D and a 3D test from each of these functions over a [`TestSpace`].
macro_rules! in_both_spaces {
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
        }
    )+};
}

pub(crate) use in_both_spaces;

pub type Graph<D> = kinetree::Scene<D, kinetree::Growable>;
