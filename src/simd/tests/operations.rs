//! Every lane operation against plain `f32`. It needs no `std`, so that `tests/targets` can also run
//! it on the targets that have no test harness.

use crate::simd::{FIELD_WINDOW, Kernel, Lanes, MAX_QUADS, SHORT_ROW_BITS, pick, run};

const AWKWARD: [f32; 17] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.1,
    3.0,
    1.000_000_1,
    -16_777_216.0,
    1e-45,
    -1e-45,
    7e-39,
    f32::MIN_POSITIVE,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

type Quads = [[f32; 4]; MAX_QUADS];

#[track_caller]
fn assert_lanes<L: Lanes>(name: &str, got: L, want: impl Fn(usize, usize) -> f32) {
    for (quad, lanes) in got.to_quads().into_iter().enumerate().take(L::QUADS) {
        for (lane, got) in lanes.into_iter().enumerate() {
            let want = want(quad, lane);
            let same = got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan());
            assert!(same, "{name}, quad {quad}, lane {lane}: {got:?} is not {want:?}");
        }
    }
}

/// Against reading one bit at a time, with widths that `widths` choose, with the greatest, and with the
/// greatest of a short row.
fn check_fields<L: Lanes>(bytes: &[u8], widths: &[u8]) {
    let windows: [[u8; FIELD_WINDOW]; 2] =
        [0, 0xa7].map(|flip| core::array::from_fn(|i| bytes[i % 32] ^ flip));
    for widest in [None, Some(24), Some(15)] {
        let mut bounds = [widths[3] % 8; 9];
        for lane in 0..8 {
            let width = (widths[4 * lane + 2] ^ bytes[4 * lane + 3]) % 25;
            bounds[lane + 1] = bounds[lane] + widest.unwrap_or(width);
        }
        for first in (0..8).step_by(L::WIDTH) {
            let fields =
                L::from_fields(windows.each_ref(), &bounds[first..], bounds[8] <= SHORT_ROW_BITS);
            for (fields, window) in fields.into_iter().zip(&windows) {
                assert_lanes("fields", fields, |q, i| {
                    let bits = bounds[first + 4 * q + i]..bounds[first + 4 * q + i + 1];
                    let bit = |bit: u8| u32::from(window[usize::from(bit / 8)] >> (bit % 8) & 1);
                    bits.rev().fold(0, |field, at| 2 * field + bit(at)) as f32
                });
            }
        }
    }
}

struct CheckOperations(Quads, Quads);

impl Kernel for CheckOperations {
    type Output = usize;

    fn run<L: Lanes>(self) -> usize {
        let Self(a, b) = self;
        let (x, y) = (L::from_quads(a), L::from_quads(b));
        assert_lanes("splat", L::splat(a[0][0]), |_, _| a[0][0]);
        assert_lanes("from_array", L::from_array(a[1]), |_, i| a[1][i]);
        assert_lanes("load", L::load(a.as_flattened()), |q, i| a[q][i]);
        let mut stored = b;
        x.store(&mut stored);
        assert_lanes("store", L::from_quads(stored), |q, i| a[q][i]);
        assert_lanes("add", x + y, |q, i| a[q][i] + b[q][i]);
        assert_lanes("sub", x - y, |q, i| a[q][i] - b[q][i]);
        assert_lanes("mul", x * y, |q, i| a[q][i] * b[q][i]);
        assert_lanes("div", x / y, |q, i| a[q][i] / b[q][i]);
        assert_lanes("and", x.and(y), |q, i| f32::from_bits(a[q][i].to_bits() & b[q][i].to_bits()));
        assert_lanes("xor", x.xor(y), |q, i| f32::from_bits(a[q][i].to_bits() ^ b[q][i].to_bits()));
        assert_lanes("sqrt", x.sqrt(), |q, i| crate::float::sqrt(a[q][i]));
        assert_lanes("below, select", x.below(y).select(x, y), |q, i| {
            if a[q][i] < b[q][i] { a[q][i] } else { b[q][i] }
        });
        let words = a.map(|quad| quad.map(f32::to_le_bytes));
        let bytes = words.as_flattened().as_flattened();
        assert_lanes("i8", L::from_integers::<1>(bytes), |q, i| f32::from(bytes[4 * q + i] as i8));
        assert_lanes("i16", L::from_integers::<2>(bytes), |q, i| {
            i16::from_le_bytes([bytes[8 * q + 2 * i], bytes[8 * q + 2 * i + 1]]).into()
        });
        assert_lanes("i32", L::from_integers::<4>(bytes), |q, i| a[q][i].to_bits() as i32 as f32);
        assert_lanes("minifloats", L::from_minifloats(bytes), |q, i| {
            let byte = bytes[4 * q + i];
            f32::from(8 + byte % 8) * (1u32 << (byte / 8)) as f32 / 524_288.0
        });
        check_fields::<L>(
            bytes,
            b.map(|quad| quad.map(f32::to_le_bytes)).as_flattened().as_flattened(),
        );
        assert_lanes("abs", x.abs(), |q, i| a[q][i].abs());
        assert_lanes("only_w", x.only_w(), |q, i| [0.0, 0.0, 0.0, a[q][3]][i]);
        assert_lanes("sum", x.sum(), |q, _| (a[q][0] + a[q][1]) + (a[q][2] + a[q][3]));
        assert_lanes("shuffle", x.shuffle::<{ pick(3, 0, 2, 1) }>(y), |q, i| {
            [a[q][3], a[q][0], b[q][2], b[q][1]][i]
        });
        assert_lanes("shift_in", x.shift_in(y), |q, i| [a[q][1], a[q][2], a[q][3], b[q][0]][i]);
        assert_lanes("with_w_of", x.with_w_of(y), |q, i| [a, b][i / 3][q][i]);
        assert_lanes("settled", x.settled(), |q, i| a[q][i]);
        for (half, zipped) in x.zip(y).into_iter().enumerate() {
            assert_lanes("zip", zipped, |q, i| [a, b][i % 2][q][2 * half + i / 2]);
        }
        let rows = [x, y, x + y, x * y];
        for (column, transposed) in L::transpose(rows).into_iter().enumerate() {
            assert_lanes("transpose", transposed, |q, i| rows[i].to_quads()[q][column]);
        }
        for (vector, interleaved) in L::interleave([x, y, x + y]).into_iter().enumerate() {
            assert_lanes("interleave", interleaved, |q, i| {
                let at = vector * L::QUADS + q;
                rows[at % 3].to_quads()[at / 3][i]
            });
        }
        // One lane at a time decides the comparison.
        for at in 0..L::WIDTH {
            let (quad, lane) = (at / 4, at % 4);
            let (mut low, mut high) = ([[0.0; 4]; MAX_QUADS], [[1.0; 4]; MAX_QUADS]);
            (low[quad][lane], high[quad][lane]) = (a[quad][lane], b[quad][lane]);
            assert_eq!(
                L::from_quads(low).all_below(L::from_quads(high)),
                a[quad][lane] < b[quad][lane]
            );
        }
        L::WIDTH
    }
}

/// Checks the back end in use on every pair of awkward values, and returns its width.
pub fn check() -> usize {
    let from = |start: usize| -> Quads {
        core::array::from_fn(|q| {
            core::array::from_fn(|i| AWKWARD[(start + 4 * q + i) % AWKWARD.len()])
        })
    };
    let pairs = (0..AWKWARD.len().pow(2))
        .map(|pair| (from(pair / AWKWARD.len()), from(pair % AWKWARD.len())));
    pairs.map(core::hint::black_box).fold(0, |_, (a, b)| run(CheckOperations(a, b)))
}
