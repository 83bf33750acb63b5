//! The section's bytes, which only a packed clip shows to users.

use super::{ClipInfo, NamedTimes, Route, RouteKey, Section};
use crate::math::DVec3;
use crate::motion::Wrap;
use crate::rig::Timeline;
use crate::rig::skeleton::Fingerprint;
use crate::space::Dim3;

#[test]
fn a_damaged_section_is_refused_or_reads_safely() {
    let keys = [(0.0, RouteKey::default()), (1.0, RouteKey { offset: DVec3::Z, degrees: 90.0 })];
    let route = Route::write(DVec3::Y, DVec3::X, &keys);
    let list = NamedTimes::write(&[(0.25, "Füße"), (0.5, "dust")]).unwrap();
    let (skeleton, list) = (Fingerprint::of_parents(&[u32::MAX]), NamedTimes(&list));
    let bytes = Section { skeleton, route: Route(&route), marks: list, events: list }.to_bytes();
    assert_eq!(bytes.len(), 1 + 12 + (28 + 2 * 24) + 2 * (4 + 2 * 8 + 10));
    assert!(Section::is_valid(&bytes, false) && !Section::is_valid(&bytes, true));
    assert!((1..bytes.len()).all(|length| !Section::is_valid(&bytes[..length], false)));

    let timeline = Timeline::new(0.0, 1.0, Wrap::Loop).unwrap();
    for (at, byte) in (0..bytes.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        if Section::is_valid(&damaged, false) {
            let info = ClipInfo::<Dim3>::new(&damaged, timeline);
            assert!(info.ground_speed().is_finite());
            assert!(info.travel(0.3, 7.9).map_or(true, |step| step.translation().is_finite()));
            assert!(info.marks().all(|(time, _)| time.is_finite()));
            assert!(info.events_between(0.0, 1.0).unwrap().count() <= 2);
        }
    }
}
