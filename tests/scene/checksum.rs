//! What a checksum sees, and what it must not.

use std::collections::BTreeSet;

use kinetree::{
    Affine3, ChangeReader, DAffine3, DQuat, DScene3, DTransform3, DVec3, Fixed, Inherit, Keep,
    Local, Quat, Scene, Scene3, SceneError, Transform3, Vec3,
};

use crate::spaces::{Graph, in_every_space};

in_every_space! {
    fn the_order_of_removals_counts<D>() {
        let mut ours = Graph::<D>::new();
        let (x, y) = (ours.insert(None, D::at(1.0, 0.0))?, ours.insert(None, D::at(2.0, 0.0))?);
        let mut theirs = ours.clone();
        assert_eq!([ours.remove(x)?, ours.remove(y)?], [theirs.remove(y)?, theirs.remove(x)?]);
        assert_ne!(ours.checksum(), theirs.checksum());
        assert_ne!(ours.insert(None, D::at(0.0, 0.0))?, theirs.insert(None, D::at(0.0, 0.0))?);
    }

    fn storage_solving_and_leftovers_do_not_count<D>() {
        let (mut ours, mut theirs) = (Graph::<D>::with_capacity(99), Scene::<D, Fixed<3>>::new());
        let root = ours.insert(None, D::affine(D::turned(30.0)))?;
        let gone = ours.insert(Some(root), D::at(5.0, 6.0))?;
        ours.set_inherit(gone, Inherit::Unscaled)?;
        ours.set_local(root, D::at(1.0, 2.0))?;
        ours.remove(gone)?;
        ours.poll_change(&mut ChangeReader::new());
        theirs.insert(None, D::at(1.0, 2.0))?;
        theirs.insert(None, D::affine(D::at(7.0, 8.0)))?;
        theirs.remove(gone)?;
        assert_eq!(ours.checksum(), theirs.checksum());

        ours.insert(None, D::at(0.0, 0.0))?;
        ours.insert(None, D::at(0.0, 0.0))?;
        ours.restore(&theirs)?;
        assert_eq!(ours.checksum(), theirs.checksum());
    }

    fn every_change_of_structure_counts<D>() {
        let (mut scene, local) = (Graph::<D>::new(), D::at(0.0, 0.0));
        let mut sums = BTreeSet::from([scene.checksum()]);
        let (a, b) = (scene.insert(None, local)?, scene.insert(None, local)?);
        assert!(sums.insert(scene.checksum()));
        // The second leaves the same parents as at first, with the roots in the other order.
        for parent in [Some(b), None] {
            scene.reparent(a, parent, Keep::Local)?;
            assert!(sums.insert(scene.checksum()));
        }
        for inherit in [Inherit::Translation, Inherit::Unscaled, Inherit::All] {
            scene.set_inherit(a, inherit)?;
            assert_eq!(sums.insert(scene.checksum()), inherit != Inherit::All);
        }
        scene.remove(a)?;
        let reborn = scene.insert(None, local)?;
        assert!(sums.insert(scene.checksum()));
        scene.set_local(reborn, D::affine(local))?;
        assert!(sums.insert(scene.checksum()));
    }
}

#[test]
fn every_bit_of_an_f64_local_counts() -> Result<(), SceneError> {
    let transform = |n: [f64; 12]| {
        Local::Transform(DTransform3 {
            translation: DVec3::new(n[0], n[1], n[2]),
            rotation: DQuat::from_xyzw(n[3], n[4], n[5], n[6]),
            scale: DVec3::new(n[7], n[8], n[9]),
        })
    };
    let affine = |n: [f64; 12]| Local::Affine(DAffine3::from_cols_array(&n));
    let (mut scene, mut sums) = (DScene3::new(), BTreeSet::new());
    let node = scene.insert(None, DTransform3::IDENTITY)?;
    for (count, local) in [(10, transform as fn(_) -> _), (12, affine)] {
        for bit in 0..count * 64 {
            let mut numbers = [0.0; 12];
            numbers[bit / 64] = f64::from_bits(1 << (bit % 64));
            scene.set_local(node, local(numbers))?;
            assert!(sums.insert(scene.checksum()), "bit {bit}");
        }
    }
    Ok(())
}

#[test]
fn every_bit_of_every_local_counts() -> Result<(), SceneError> {
    let transform = |n: [f32; 12]| {
        Local::Transform(Transform3 {
            translation: Vec3::new(n[0], n[1], n[2]),
            rotation: Quat::from_xyzw(n[3], n[4], n[5], n[6]),
            scale: Vec3::new(n[7], n[8], n[9]),
        })
    };
    let affine = |n: [f32; 12]| Local::Affine(Affine3::from_cols_array(&n));
    let mut scene = Scene3::new();
    let mut sums = BTreeSet::new();
    for (count, local) in [(10, transform as fn(_) -> _), (12, affine), (10, transform)] {
        let node = scene.insert(None, local([0.0; 12]))?;
        for bit in 0..count * 32 {
            let mut numbers = [0.0; 12];
            numbers[bit / 32] = f32::from_bits(1 << (bit % 32));
            scene.set_local(node, local(numbers))?;
            assert!(sums.insert(scene.checksum()), "bit {bit}");
        }
        scene.set_local(node, local([0.0; 12]))?;
        assert!(sums.insert(scene.checksum()));
    }
    Ok(())
}
