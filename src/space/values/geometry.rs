use super::*;
use crate::space::numbers::Floats;
use crate::space::{ForEverySpace, ForSpace, Geometry, Space};

impl Space for Dim2 {
    type Vector = Vec2;
    type Rotation = Rot2;
    type Transform = Transform2;
    type Affine = Affine2;
    type ColsArray = [Float; 9];
}

impl Space for Dim3 {
    type Vector = Vec3;
    type Rotation = Quat;
    type Transform = Transform3;
    type Affine = Affine3;
    type ColsArray = [Float; 16];
}

macro_rules! shared_geometry {
    ($vector:ident, $rotation:ident, $transform:ident, $affine:ident) => {
        type WideNumber = Wide;

        const IDENTITY: &'static $affine = &$affine::IDENTITY;

        #[inline(always)]
        fn look_up<T: ForEverySpace>() -> T::Entry<Self> {
            <T as ForSpace<Self>>::ENTRY
        }

        fn decompose(affine: &$affine) -> Option<$transform> {
            affine.to_transform()
        }

        fn parts(transform: &mut $transform) -> (&mut $vector, &mut $rotation, &mut $vector) {
            (&mut transform.translation, &mut transform.rotation, &mut transform.scale)
        }

        fn lerp(from: $transform, to: $transform, t: f64) -> $transform {
            from.lerp(to, t as Float)
        }

        fn rotate(transform: &mut $transform, rotation: $rotation) {
            transform.rotate(rotation);
        }

        fn rotate_local(transform: &mut $transform, rotation: $rotation) {
            transform.rotate_local(rotation);
        }

        fn rotate_around(transform: &mut $transform, point: $vector, rotation: $rotation) {
            transform.rotate_around(point, rotation);
        }
    };
}

impl Geometry<Self> for Dim2 {
    shared_geometry!(Vec2, Rot2, Transform2, Affine2);

    type AffineTail = ();

    #[inline(always)]
    fn split(affine: &Affine2) -> (Transform2, ()) {
        let [[a, b, c], [d, e, f]] = affine.rows;
        let (translation, scale) = (Vec2::new(a, b), Vec2::new(e, f));
        (Transform2 { translation, rotation: Rot2::from_unit(c, d), scale }, ())
    }

    #[inline(always)]
    fn join(transform: &Transform2, (): &()) -> Affine2 {
        let [a, b, c, d, e, f] = transform.floats();
        Affine2 { rows: [[a, b, c], [d, e, f]] }
    }

    #[inline]
    fn to_cols_array(affine: &Affine2) -> [Float; 9] {
        affine.to_mat3().to_cols_array()
    }

    fn axis(rotation: Rot2) -> WideVec {
        WideVec::AXES[2] * rotation.sin().into()
    }

    fn widen_vector(vector: Vec2) -> WideVec {
        vector.extend(0.0).widen()
    }

    fn narrow_vector(vector: WideVec) -> Vec2 {
        vector.narrow().truncate()
    }

    fn widen_transform(transform: &Transform2) -> WideAffine {
        WideAffine::from_transform2(transform)
    }

    fn widen_affine(affine: &Affine2) -> WideAffine {
        WideAffine::from_affine(&affine.extend(0.0))
    }

    fn narrow_affine(affine: &WideAffine) -> Affine2 {
        Affine2::from_extended(&affine.narrow())
    }

    fn nearest_transform(affine: &WideAffine, like: &Transform2) -> Transform2 {
        affine.nearest_transform2(like.scale)
    }

    fn unstretched(affine: &WideAffine, flat: f64) -> WideAffine {
        affine.unstretched2(flat)
    }
}

impl Geometry<Self> for Dim3 {
    shared_geometry!(Vec3, Quat, Transform3, Affine3);

    type AffineTail = [Float; 2];

    const AS_AFFINE3: AsAffine3<Affine3> = AS_AFFINE3;

    #[inline(always)]
    fn split(affine: &Affine3) -> (Transform3, [Float; 2]) {
        let [[a, b, c, d], [e, f, g, h], [i, j, k, l]] = affine.rows;
        let (translation, scale) = (Vec3::new(a, b, c), Vec3::new(h, i, j));
        (Transform3 { translation, rotation: Quat::from_xyzw(d, e, f, g), scale }, [k, l])
    }

    #[inline(always)]
    fn join(transform: &Transform3, &[k, l]: &[Float; 2]) -> Affine3 {
        let [a, b, c, d, e, f, g, h, i, j] = transform.floats();
        Affine3 { rows: [[a, b, c, d], [e, f, g, h], [i, j, k, l]] }
    }

    #[inline]
    fn to_cols_array(affine: &Affine3) -> [Float; 16] {
        affine.to_mat4().to_cols_array()
    }

    fn axis(rotation: Quat) -> WideVec {
        rotation.xyz().widen()
    }

    fn widen_vector(vector: Vec3) -> WideVec {
        vector.widen()
    }

    fn narrow_vector(vector: WideVec) -> Vec3 {
        vector.narrow()
    }

    fn widen_transform(transform: &Transform3) -> WideAffine {
        WideAffine::from_transform3(transform)
    }

    fn widen_affine(affine: &Affine3) -> WideAffine {
        WideAffine::from_affine(affine)
    }

    fn narrow_affine(affine: &WideAffine) -> Affine3 {
        affine.narrow()
    }

    fn nearest_transform(affine: &WideAffine, like: &Transform3) -> Transform3 {
        affine.nearest_transform3(like.scale)
    }

    fn unstretched(affine: &WideAffine, flat: f64) -> WideAffine {
        affine.unstretched3(flat)
    }
}
