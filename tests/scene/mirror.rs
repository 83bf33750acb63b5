//! Rollback, the change report, copies, sibling order, and drawing between steps.

use kinetree::{
    Change, ChangeReader, Fixed, Growable, Inherit, Keep, Local, NodeId, Scene, SceneError,
};

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::assert_near;

type Reader = ChangeReader<Growable>;

fn changes<D: TestSpace>(scene: &mut Graph<D>, reader: &mut Reader) -> Vec<Change> {
    std::iter::from_fn(|| scene.poll_change(reader)).collect()
}

/// Roots at x = 0, 1, 2 and so on, all reported.
fn row<D: TestSpace>(count: u16) -> (Graph<D>, Vec<NodeId>, Reader) {
    let (mut scene, mut reader) = (Graph::<D>::new(), Reader::new());
    let ids = (0..count).map(|x| scene.insert(None, D::at(x.into(), 0.0)).unwrap()).collect();
    assert_eq!(changes(&mut scene, &mut reader).len(), usize::from(count));
    (scene, ids, reader)
}

fn drawn<D: TestSpace>(
    scene: &Graph<D>,
    previous: &Graph<D>,
    fraction: f64,
    id: NodeId,
) -> D::Affine {
    let mut worlds = vec![D::Affine::default(); scene.capacity()];
    scene.interpolate(previous, fraction, &mut worlds).unwrap();
    worlds[id.index()]
}

in_every_space! {
    fn a_rollback_reports_the_node_that_it_moves_and_no_other<D>() {
        let (mut scene, ids, mut reader) = row::<D>(100);
        let snapshot = scene.clone();
        scene.set_local(ids[40], D::at(1.0, 0.0))?;
        assert_eq!(changes(&mut scene, &mut reader), [Change::Moved(ids[40])]);
        scene.restore(&snapshot)?;
        assert!(scene.solve().changed().eq([ids[40]]));
        assert_eq!(changes(&mut scene, &mut reader), [Change::Moved(ids[40])]);
        assert_eq!(scene.world(ids[40])?, D::affine(D::at(40.0, 0.0)));
    }

    fn a_rollback_restores_the_sign_of_a_zero<D>() {
        let (mut scene, ids, _) = row::<D>(1);
        let snapshot = scene.clone();
        scene.set_local(ids[0], D::at(-0.0, 0.0))?;
        scene.restore(&snapshot)?;
        assert!(D::point(D::parts(scene.transform(ids[0])?).0)[0].is_sign_positive());
    }

    fn the_report_spans_any_number_of_solves<D>() {
        let (mut scene, ids, mut reader) = row::<D>(100);
        ids[..28].iter().try_for_each(|&id| scene.set_local(id, D::at(0.0, 1.0)))?;
        scene.solve();
        scene.set_local(ids[50], D::at(0.0, 1.0))?;
        scene.remove(ids[60])?;
        let brief = scene.insert(None, D::at(0.0, 0.0))?;
        scene.solve();
        scene.remove(brief)?;
        let mut want: Vec<_> = ids[..28].iter().chain([&ids[50]]).map(|&id| Change::Moved(id)).collect();
        want.push(Change::Removed(ids[60]));
        let got = changes(&mut scene, &mut reader);
        assert!(got.len() == want.len() && want.iter().all(|change| got.contains(change)), "{got:?}");
    }

    fn an_id_that_a_rollback_gives_out_again_is_a_new_node<D>() {
        let (mut scene, _, mut reader) = row::<D>(2);
        let snapshot = scene.clone();
        let arrow = scene.insert(None, D::at(0.0, 0.0))?;
        assert_eq!(changes(&mut scene, &mut reader), [Change::Added(arrow)]);
        scene.restore(&snapshot)?;
        let bomb = scene.insert(None, D::at(0.0, 0.0))?;
        assert_eq!(changes(&mut scene, &mut reader), [Change::Removed(arrow), Change::Added(bomb)]);
        assert_eq!(arrow, bomb);
    }

    fn an_id_from_before_a_compaction_that_is_given_out_again_is_a_new_node<D>() {
        let (mut scene, _, mut reader) = row::<D>(0);
        let (empty, arrow) = (scene.clone(), scene.insert(None, D::at(0.0, 0.0))?);
        assert_eq!(changes(&mut scene, &mut reader), [Change::Added(arrow)]);
        scene.remove(arrow)?;
        scene.compact(|_, _| ());
        scene.restore(&empty)?;
        assert_eq!(scene.insert(None, D::at(0.0, 0.0))?, arrow);
        assert_eq!(changes(&mut scene, &mut reader), [Change::Removed(arrow), Change::Added(arrow)]);
    }

    fn a_removal_that_is_undone_before_it_is_reported_keeps_the_node<D>() {
        let (mut scene, ids, mut reader) = row::<D>(2);
        let snapshot = scene.clone();
        scene.remove(ids[1])?;
        scene.restore(&snapshot)?;
        assert_eq!(changes(&mut scene, &mut reader), [Change::Moved(ids[1])]);
    }

    fn what_does_not_fit_changes_nothing<D>() {
        let (mut large, ids, _) = row::<D>(3);
        large.reparent(ids[1], Some(ids[0]), Keep::Local)?;
        let mut small = Scene::<D, Fixed<2>>::new();
        small.insert(None, D::at(5.0, 0.0))?;
        let before = small.clone();
        assert_eq!(small.restore(&large), Err(SceneError::Full));
        assert_eq!(small.copy_subtree_from(&large, ids[0], None, |_, _| panic!()), Err(SceneError::Full));
        assert_eq!(small, before);

        let mut worlds = [D::affine(D::at(9.0, 9.0)); 3];
        let short = SceneError::LengthMismatch { expected: 3, found: 2 };
        assert_eq!(large.interpolate(&small, 0.5, &mut worlds[..2]), Err(short));
        assert_eq!(large.interpolate(&small, f64::NAN, &mut worlds), Err(SceneError::NonFinite));
        assert_eq!(worlds, [D::affine(D::at(9.0, 9.0)); 3]);
    }

    fn moving_one_of_many_siblings_reports_nothing<D>() {
        let (mut scene, ids, mut reader) = row::<D>(1000);
        scene.move_before(ids[700], Some(ids[0]))?;
        assert_eq!(scene.roots().take(2).collect::<Vec<_>>(), [ids[700], ids[0]]);
        assert_eq!(scene.solve().changed().len(), 0);
        assert_eq!(changes(&mut scene, &mut reader), []);
    }

    fn a_deep_chain_is_copied_into_its_own_tip<D>() {
        let mut scene = Graph::<D>::new();
        let top = scene.insert(None, D::at(1.0, 0.0))?;
        let tip = (1..50_000).try_fold(top, |parent, _| scene.insert(Some(parent), D::at(1.0, 0.0)))?;
        let mut new_tip = tip;
        scene.copy_subtree(top, Some(tip), |_, new| new_tip = new)?;
        assert_eq!(scene.solve().world(new_tip)?, D::affine(D::at(100_000.0, 0.0)));
    }

    fn a_child_is_drawn_on_its_parents_arc<D>() {
        for as_affine in [false, true] {
            let local = |degrees| match D::planar([0.0; 2], degrees, [-2.0, 2.0]) {
                turned if as_affine => Local::Affine(D::affine(turned)),
                turned => Local::Transform(turned),
            };
            let mut scene = Graph::<D>::new();
            let arm = scene.insert(None, local(0.0))?;
            let hand = scene.insert(Some(arm), D::at(3.0, 0.0))?;
            let previous = scene.clone();
            scene.set_local(arm, local(120.0))?;
            for (fraction, degrees) in [(-1.0, 0.0), (0.25, 30.0), (7.0, 120.0)] {
                let want = D::model(local(degrees)) * D::model(D::at(3.0, 0.0));
                assert_near(D::model(drawn(&scene, &previous, fraction, hand)), want, D::tolerance(1e-6));
            }
        }
    }

    fn a_still_cup_stays_still_as_it_changes_hands<D>() {
        let mut scene = Graph::<D>::new();
        let (hand, cup) = (scene.insert(None, D::at(100.0, 0.0))?, scene.insert(None, D::at(101.0, 0.0))?);
        let spoon = scene.insert(Some(cup), D::at(0.0, 1.0))?;
        let previous = scene.clone();
        scene.set_rotation(hand, D::about_z(90.0))?;
        scene.reparent(cup, Some(hand), Keep::World)?;
        assert_near(D::model(drawn(&scene, &previous, 0.5, spoon)), D::model(D::at(101.0, 1.0)), D::tolerance(1e-6));

        // The new parent has the old one's index.
        let previous = scene.clone();
        scene.reparent(cup, None, Keep::World)?;
        scene.remove(hand)?;
        let tray = scene.insert(None, D::at(7.0, 0.0))?;
        scene.reparent(cup, Some(tray), Keep::World)?;
        assert_eq!(tray.index(), hand.index());
        assert_near(D::model(drawn(&scene, &previous, 0.5, cup)), D::model(D::at(101.0, 0.0)), D::tolerance(1e-6));
        assert_eq!(drawn(&scene, &previous, 0.5, tray), D::affine(D::at(7.0, 0.0)));
    }

    fn a_tag_is_drawn_upright_between_steps<D>() {
        let mut scene = Graph::<D>::new();
        let ship = scene.insert(None, D::turned(0.0))?;
        let tag = scene.insert(Some(ship), D::at(0.0, 2.0))?;
        scene.set_inherit(tag, Inherit::Translation)?;
        let previous = scene.clone();
        scene.set_local(ship, D::planar([4.0, 0.0], 90.0, [3.0; 2]))?;
        assert_eq!(drawn(&scene, &previous, 0.5, tag), D::affine(D::at(2.0, 2.0)));
    }
}
