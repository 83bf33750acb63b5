//! Worlds in plain f64 arithmetic, against which the checks measure.

use kinetree::Transform3;

/// Three rows.
pub type Matrix = [[f64; 4]; 3];

fn matrix_of(local: Transform3) -> Matrix {
    let [x, y, z, w] = local.rotation.to_array().map(f64::from);
    let k = 2.0 / (x * x + y * y + z * z + w * w);
    let rotation = [
        [1.0 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)],
        [k * (x * y + z * w), 1.0 - k * (x * x + z * z), k * (y * z - x * w)],
        [k * (x * z - y * w), k * (y * z + x * w), 1.0 - k * (x * x + y * y)],
    ];
    let [s, t] = [local.scale, local.translation].map(|vector| vector.to_array().map(f64::from));
    [0, 1, 2].map(|i| [rotation[i][0] * s[0], rotation[i][1] * s[1], rotation[i][2] * s[2], t[i]])
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    a.map(|row| {
        let linear = |j: usize| (0..3).map(|i| row[i] * b[i][j]).sum::<f64>();
        [linear(0), linear(1), linear(2), linear(3) + row[3]]
    })
}

pub fn worlds(parents: &[u32], pose: &[Transform3]) -> Vec<Matrix> {
    let mut worlds: Vec<Matrix> = Vec::new();
    for (&parent, &local) in parents.iter().zip(pose) {
        let local = matrix_of(local);
        worlds.push(worlds.get(parent as usize).map_or(local, |parent| product(parent, &local)));
    }
    worlds
}
