//! Tracks, paths, belts, smoothing and oscillators.

use kinetree::motion::{
    Animatable, Belt, BeltSegment, Cursor, Curve, Interpolation, Oscillator, Path, Pulley,
    Smoothing, Spring, Station, Track, Wrap,
};
use kinetree::{Affine3, Angle, Transform2, Vec2, Vec3, solver};

use super::hasher::{Bits, Hasher, add};

pub const TIMES: [f32; 4] = [0.1, 0.45, 1.3, 2.0];

pub fn tracks(h: &mut Hasher) {
    track(h, Hasher::unit);
    track(h, Hasher::angle);
    track(h, Hasher::vec2);
    track(h, Hasher::vec3);
    track(h, Hasher::vec4);
    track(h, Hasher::rot2);
    track(h, Hasher::quat);
    let mut oscillator = Oscillator::new(2.5, h.angle()).unwrap();
    for _ in 0..100 {
        add!(h: oscillator.advance(h.angle()), oscillator.advance_at(1.7, h.unit().abs()), oscillator.value());
    }
}

pub fn tracks_f64(h: &mut Hasher) {
    track(h, |h| h.vec3().as_dvec3() / 0.9);
    track(h, |h| h.rot2().as_drot2());
    track(h, |h| h.quat().as_dquat() / 0.9);
    let keys = [(); 3].map(|()| f64::from(h.unit()) / 0.9);
    let track = Track::new(Interpolation::Linear, &[0.1f64, 0.45, 1.3], &keys).unwrap();
    for frame in 0..15 {
        h.add(track.sample(f64::from(frame) / 9.0));
    }
}

fn track<T: Animatable + Bits>(h: &mut Hasher, value: fn(&mut Hasher) -> T) {
    let values = [(); 3 * TIMES.len()].map(|()| value(h));
    for (interpolation, count) in
        [(Interpolation::Step, 4), (Interpolation::Linear, 4), (Interpolation::Cubic, 12)]
    {
        let Ok(track) = Track::new(interpolation, &TIMES, &values[..count]) else { continue };
        for wrap in [Wrap::Clamp, Wrap::Loop, Wrap::PingPong] {
            let (track, mut cursor) = (track.with_wrap(wrap), Cursor::new());
            for frame in -10..50 {
                add!(h: track.sample_with(f64::from(frame) / 9.0, &mut cursor), track.sample(h.unit() * 1000.0));
            }
        }
    }
    for smoothing in [Smoothing::from_rate(3.5), Smoothing::from_half_life(0.3)] {
        for pair in values.windows(2) {
            add!(h: smoothing.unwrap().step(pair[0], pair[1], h.unit().abs()));
            add!(h: smoothing.unwrap().step(pair[0], pair[1], 1e-20f32));
        }
    }
}

pub fn paths(h: &mut Hasher) {
    let mut table = [Station::EMPTY; 64];
    for round in 0..6 {
        let size = [1.0, 1e-12, 1e9][round % 3];
        let points = [(); 4].map(|()| h.vec3() * size);
        let flat = points.map(Vec3::truncate);
        let pick = |open, closed| if round < 3 { open } else { closed };
        for curve in [
            Curve::polyline(&points),
            Curve::bezier(&points[..pick(4, 3)]),
            Curve::catmull_rom(&points),
        ] {
            let path =
                Path::new(if round < 3 { curve } else { curve.closed() }, &mut table[..]).unwrap();
            for _ in 0..12 {
                let sample = path.sample(path.length() * f64::from(h.unit() + 0.5));
                add!(h: path.length(), sample.position(), sample.tangent(), sample.up(), sample.to_transform(Vec3::Z, Vec3::Y));
            }
        }
        let path =
            Path::new(Curve::catmull_rom(&flat), &mut table[..]).unwrap().with_wrap(Wrap::PingPong);
        for _ in 0..12 {
            add!(h: path.sample(h.unit() * 9.0 * size).to_transform(Vec2::Y));
        }
    }
}

pub fn nearest_places(h: &mut Hasher) {
    let mut table = [Station::EMPTY; 64];
    for size in [1.0, 1e-12, 1e9] {
        let points = [(); 4].map(|()| h.vec3() * size);
        for curve in
            [Curve::polyline(&points), Curve::bezier(&points), Curve::catmull_rom(&points).closed()]
        {
            let path = Path::new(curve, &mut table[..]).unwrap();
            for _ in 0..6 {
                add!(h: path.nearest(h.vec3() * size));
            }
        }
    }
}

pub fn springs(h: &mut Hasher) {
    for damping_ratio in [0.0, 0.4, 1.0, 1.001, 30.0] {
        let mut point = Spring::new(h.vec3(), 1.5, damping_ratio).unwrap();
        let mut angle = Spring::new(h.angle(), 0.2, damping_ratio).unwrap();
        for _ in 0..30 {
            let dt = h.unit().abs() * h.magnitude();
            add!(h: point.step(h.vec3(), dt), point.velocity(), angle.step(h.angle(), dt), angle.velocity());
        }
    }
}

pub fn springs_f64(h: &mut Hasher) {
    for damping_ratio in [0.4, 1.0, 30.0] {
        let mut point = Spring::new(h.vec3().as_dvec3() * 1e11, 1.5, damping_ratio).unwrap();
        for _ in 0..10 {
            let position = point.step(h.vec3().as_dvec3() / 3.0, h.unit().abs()).unwrap();
            add!(h: position.to_array(), point.velocity().to_array());
        }
    }
}

pub fn rotation_springs(h: &mut Hasher) {
    let mut flat = Spring::new(h.rot2(), 1.5, 0.4).unwrap();
    let mut solid = Spring::new(h.quat(), 1.5, 0.4).unwrap();
    for _ in 0..20 {
        add!(h: flat.step(h.rot2(), 0.1), flat.velocity(), solid.step(h.quat(), 0.1), solid.velocity());
    }
}

pub fn belts(h: &mut Hasher) {
    let (mut links, mut worlds) = ([Transform2::IDENTITY; 25], [Affine3::IDENTITY; 50]);
    for count in 0..=links.len() {
        let (run, bend) =
            (BeltSegment::line(2.0 + h.unit()), BeltSegment::arc(1.5 + h.unit(), Angle::HALF_TURN));
        let pulleys =
            [Pulley::clockwise(h.vec2(), 0.7), Pulley::counterclockwise(h.vec2() + 4.0, 0.3)];
        for belt in [Belt::new(h.vec2(), h.angle(), [run, bend, run, bend]), Belt::around(&pulleys)]
        {
            let (belt, distance, parent) =
                (belt.unwrap(), f64::from(h.unit()) * 1e5, h.transform3().to_affine());
            add!(h: belt.length(), belt.sample(distance), belt.place(distance, &mut links[..count]), &links);
            let spaced = belt.links(distance, count).unwrap();
            add!(h: solver::solve_planar_children(&parent, spaced, &[-1.0, 0.3], &mut worlds[..2 * count]), &worlds);
        }
    }
}
