//! Every way back to another state, as a renderer sees it, and drawing across a compaction.

use std::collections::BTreeMap;

use kinetree::{Change, ChangeReader, Fixed, Keep, NodeId, Scene, Storage};

use crate::spaces::{Graph, TestSpace, in_every_space};

/// A scene with a table of the user's own. It is fixed, so one that is assigned keeps its address.
#[derive(Clone)]
struct Game<D: TestSpace> {
    scene: Scene<D, Fixed<8>>,
    meshes: [&'static str; 8],
}

impl<D: TestSpace> Game<D> {
    /// Everything starts in one place, so nothing but the mesh tells two nodes apart.
    fn spawn(&mut self, mesh: &'static str) -> NodeId {
        let id = self.scene.insert(None, D::at(1.0, 0.0)).unwrap();
        self.meshes[id.index()] = mesh;
        id
    }

    fn with(mut self, mesh: &'static str) -> Self {
        self.spawn(mesh);
        self
    }

    fn empty() -> Self {
        Self { scene: Scene::default(), meshes: [""; 8] }
    }

    fn ways_back() -> [fn(&mut Self, &Self); 3] {
        [
            |game, other| {
                game.scene.restore(&other.scene).unwrap();
                game.meshes = other.meshes;
            },
            |game, other| {
                game.scene.clone_from(&other.scene);
                game.meshes = other.meshes;
            },
            |game, other| *game = other.clone(),
        ]
    }
}

#[derive(Default)]
struct Renderer {
    reader: ChangeReader<Fixed<8>>,
    shown: BTreeMap<NodeId, (&'static str, Vec<u64>)>,
}

impl Renderer {
    fn apply_one<D: TestSpace>(&mut self, game: &mut Game<D>) -> Option<Change> {
        let change = game.scene.poll_change(&mut self.reader)?;
        let world = |id| D::bits(game.scene.world(id).unwrap());
        match change {
            Change::Added(id) => {
                assert_eq!(self.shown.insert(id, (game.meshes[id.index()], world(id))), None)
            }
            Change::Moved(id) => self.shown.get_mut(&id).unwrap().1 = world(id),
            Change::Removed(id) => drop(self.shown.remove(&id).unwrap()),
            _ => unreachable!(),
        }
        Some(change)
    }

    /// Applies the report, and checks that it then shows the game.
    fn draw<D: TestSpace>(&mut self, game: &mut Game<D>) -> Vec<Change> {
        let changes = std::iter::from_fn(|| self.apply_one(game)).collect();
        let Game { scene, meshes } = game;
        let shown = |id: NodeId| (id, (meshes[id.index()], D::bits(scene.world(id).unwrap())));
        assert_eq!(self.shown, scene.iter().map(shown).collect());
        changes
    }
}

fn halfway<D: TestSpace>(scene: &Graph<D>, previous: &Scene<D, impl Storage>) -> Vec<D::Affine> {
    let mut worlds = vec![D::Affine::default(); scene.capacity()];
    scene.interpolate(previous, 0.5, &mut worlds).unwrap();
    worlds
}

in_every_space! {
    fn a_grenade_from_another_branch_replaces_the_bullet_with_its_id<D>() {
        for is_other_drawn in [false, true] {
            let (mut base, mut renderer) = (Game::<D>::empty().with("ship"), Renderer::default());
            renderer.draw(&mut base);
            let (mut ours, mut theirs) = (base.clone(), base.clone());
            let (bullet, grenade) = (ours.spawn("bullet"), theirs.spawn("grenade"));
            assert_eq!(bullet, grenade);
            renderer.draw(&mut ours);
            if is_other_drawn {
                Renderer::default().draw(&mut theirs);
            }
            ours.scene.restore(&theirs.scene)?;
            ours.meshes = theirs.meshes;
            assert_eq!(renderer.draw(&mut ours), [Change::Removed(bullet), Change::Added(grenade)]);
        }
    }

    fn every_way_back_undoes_a_move_and_an_insertion<D>() {
        for go_back in Game::<D>::ways_back() {
            let (mut game, mut renderer) = (Game::<D>::empty(), Renderer::default());
            let ship = game.spawn("ship");
            renderer.draw(&mut game);
            let snapshot = game.clone();
            game.scene.set_local(ship, D::at(9.0, 0.0))?;
            game.spawn("bullet");
            renderer.draw(&mut game);
            go_back(&mut game, &snapshot);
            renderer.draw(&mut game);
        }
    }

    fn branches_that_grew_in_one_variable_are_told_apart<D>() {
        for first in Game::<D>::ways_back() {
            for second in Game::<D>::ways_back() {
                let (base, mut renderer) = (Game::<D>::empty().with("ship"), Renderer::default());
                let mut game = base.clone();
                game.spawn("bullet");
                let other = game.clone();
                first(&mut game, &base);
                game.spawn("grenade");
                renderer.draw(&mut game);
                second(&mut game, &other);
                renderer.draw(&mut game);
            }
        }
    }

    fn scenes_that_share_no_past_share_no_node<D>() {
        for go_back in Game::<D>::ways_back() {
            let (mut game, mut renderer) = (Game::<D>::empty().with("ship"), Renderer::default());
            for mesh in ["tank", "horse", "sled"] {
                renderer.draw(&mut game);
                go_back(&mut game, &Game::empty().with(mesh));
            }
            renderer.draw(&mut game);
        }
    }

    fn scenes_can_change_places_between_their_renderers<D>() {
        let mut games = ["bullet", "grenade"].map(|mesh| Game::<D>::empty().with(mesh));
        let mut renderers = [Renderer::default(), Renderer::default()];
        for _ in 0..3 {
            renderers.iter_mut().zip(&mut games).for_each(|(renderer, game)| drop(renderer.draw(game)));
            games.swap(0, 1);
        }
    }

    fn a_rollback_may_come_in_the_middle_of_a_report<D>() {
        for go_back in Game::<D>::ways_back() {
            for applied in 0..4 {
                let (mut game, mut renderer) = (Game::<D>::empty().with("ship"), Renderer::default());
                renderer.apply_one(&mut game);
                let other = game.clone().with("grenade");
                game = game.with("bullet").with("shell").with("spark");
                (0..applied).for_each(|_| _ = renderer.apply_one(&mut game));
                go_back(&mut game, &other);
                renderer.draw(&mut game);
            }
        }
    }

    fn restoring_a_scene_that_is_never_drawn_reports_only_what_differs<D>() {
        let (mut confirmed, mut predicted) = (Game::<D>::empty().with("ship"), Game::<D>::empty());
        let (mut renderer, [restore, ..]) = (Renderer::default(), Game::<D>::ways_back());
        restore(&mut predicted, &confirmed);
        renderer.draw(&mut predicted);
        for _ in 0..4 {
            let bullet = confirmed.spawn("bullet");
            restore(&mut predicted, &confirmed);
            assert_eq!(renderer.draw(&mut predicted), [Change::Added(bullet)]);
        }
    }

    fn a_node_that_a_compaction_moved_is_drawn_on_its_way<D>() {
        let mut scene = Graph::<D>::new();
        let (gone, ball) = (scene.insert(None, D::at(7.0, 7.0))?, scene.insert(None, D::at(0.0, 0.0))?);
        let previous = scene.clone();
        scene.set_local(ball, D::at(10.0, 0.0))?;
        scene.remove(gone)?;
        scene.compact(|_, _| ());
        assert_eq!(halfway(&scene, &previous), [D::affine(D::at(5.0, 0.0))]);
    }

    fn compactions_change_nothing_that_is_drawn<D>() {
        let mut scene = Graph::<D>::new();
        let mut ids: Vec<NodeId> = vec![];
        for i in 0..300_u16 {
            let parent = ids.get(usize::from(i / 3)).copied();
            ids.push(scene.insert(parent, D::turned(i.into()))?);
        }
        let previous = scene.clone();
        scene.set_locals(&ids, &[D::planar([2.0, 1.0], 40.0, [1.0; 2]); 300])?;
        scene.reparent(ids[20], Some(ids[2]), Keep::World)?;
        scene.remove(ids[5])?;
        // It takes the index of a node that `previous` has.
        scene.insert(Some(ids[1]), D::at(3.0, 3.0))?;
        for _ in 0..3 {
            let (before, mut pairs) = (halfway(&scene, &previous), vec![]);
            scene.compact(|old, new| pairs.push((old.index(), new.index())));
            let after = halfway(&scene, &previous);
            assert!(pairs.iter().any(|(old, new)| old != new));
            assert!(pairs.iter().all(|&(old, new)| before[old] == after[new]));
            scene.remove(scene.id_at(4).unwrap())?;
        }
    }
}

/// The saves are alike in every byte. Only the tables that go with them differ.
#[cfg(feature = "serde")]
#[test]
fn a_loaded_scene_replaces_every_node() {
    type Game3 = Game<kinetree::Dim3>;
    for go_back in Game3::ways_back() {
        let (mut game, mut renderer) = (Game3::empty().with("ship"), Renderer::default());
        let saved = serde_json::to_string(&game.scene).unwrap();
        for mesh in ["tank", "horse", "sled"] {
            renderer.draw(&mut game);
            let scene = serde_json::from_str(&saved).unwrap();
            go_back(&mut game, &Game { scene, meshes: [mesh; 8] });
        }
        renderer.draw(&mut game);
        game = Game { scene: serde_json::from_str(&saved).unwrap(), meshes: ["cart"; 8] };
        renderer.draw(&mut game);
    }
}
