//! The stored form.

use kinetree::motion::Wrap;
use kinetree::rig::{Action, ClipSet, Layer, Player};

use super::*;

const JSON: &str = include_str!("../../fixtures/player-1.json");
const BYTES: &[u8] = include_bytes!("../../fixtures/player-1.postcard");

/// After a journey through text and then through bytes.
pub fn reloaded(player: &Player) -> Player {
    let loaded: Player = serde_json::from_str(&serde_json::to_string(player).unwrap()).unwrap();
    let loaded: Player =
        postcard::from_bytes(postcard::to_slice(&loaded, &mut [0; 4096]).unwrap()).unwrap();
    assert_eq!(
        (format!("{loaded:?}"), loaded.checksum()),
        (format!("{player:?}"), player.checksum())
    );
    loaded
}

/// Its base layer is full, with an action waiting.
fn busy() -> Player<2> {
    let marked = |marks: &[(f32, &str)]| slide(&[HIPS], 0.0, 1.0).with_marks(marks).unwrap();
    let clips =
        [marked(&[(0.25, "left"), (0.75, "right")]), marked(&[(0.125, "right"), (0.5, "left")])];
    let skeleton = skeleton();
    let (mut set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::default());
    let upper = set.add_layer(Layer::over()).unwrap();
    let blend = set.blend(&[0, 1]).unwrap().with_weights(&[1.0, 2.0]).unwrap();
    player.advance(&set, 0.0).unwrap();
    player.play_on(upper, &set, Action::once(1).then_fade_out(0.3), 0.7).unwrap();
    for action in [
        Action::looped(0),
        blend,
        Action::from(1).with_wrap(Wrap::PingPong).with_rate(-1.5),
        Action::once(0),
    ] {
        player.play(&set, action, 0.9).unwrap();
        player.advance(&set, 0.1).unwrap();
    }
    player.set_weight(upper, 0.4, 0.6).and(player.set_paused(upper, true)).unwrap();
    player
}

#[test]
fn version_1_loads_and_is_still_what_is_written() {
    assert_eq!(serde_json::from_str::<Player<2>>(JSON).unwrap(), busy());
    assert_eq!(postcard::from_bytes::<Player<2>>(BYTES).unwrap(), busy());
    assert_eq!(serde_json::to_string(&busy()).unwrap(), JSON.trim_end());
    assert_eq!(postcard::to_slice(&busy(), &mut [0; 1024]).unwrap(), BYTES);
    assert_eq!(serde_json::from_str::<Player>(JSON).unwrap().playing(1), Some(1));
    assert!(serde_json::from_str::<Player<1>>(JSON).is_err());
}

#[test]
fn a_damaged_save_is_refused_or_has_another_checksum_and_plays() {
    let clip = slide(&[HIPS], 0.0, 1.0).with_marks(&[(0.25, "left"), (0.75, "right")]).unwrap();
    let (skeleton, clips) =
        (skeleton(), [clip.clone(), clip.with_events(&[(0.5, "hit")]).unwrap()]);
    let (mut set, original) = (ClipSet::new(&skeleton, &clips).unwrap(), busy());
    set.add_layer(Layer::over()).unwrap();
    for bit in 0..BYTES.len() * 8 {
        let mut bytes = BYTES.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok(mut player) = postcard::from_bytes::<Player<2>>(&bytes) else { continue };
        assert!(player == original || player.checksum() != original.checksum(), "{bit}");
        let mut pose = [REST; 5];
        for _ in 0..3 {
            let _ = player.advance(&set, 0.4).map(|step| step.events().take(9).count());
            let _ = player.pose(&set, &mut pose);
            assert!(pose.iter().all(|local| local.is_finite()), "{bit}");
        }
    }
}
