//! A naive float64 forest: a list of nodes, and worlds found by walking up.

use kinetree::Inherit;

use super::matrix::Matrix;

#[derive(Clone, Debug)]
pub struct Node<Id> {
    pub id: Id,
    pub parent: Option<Id>,
    pub local: Matrix,
    /// Whether the local has a zero scale in it, which rounding could hide.
    pub is_flat: bool,
    pub inherit: Inherit,
}

/// Siblings are in the order of the list.
#[derive(Clone, Debug)]
pub struct Forest<Id>(pub Vec<Node<Id>>);

impl<Id: Copy + PartialEq> Forest<Id> {
    pub fn get(&self, id: Id) -> Option<&Node<Id>> {
        self.0.iter().find(|node| node.id == id)
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Node<Id> {
        self.0.iter_mut().find(|node| node.id == id).unwrap()
    }

    /// The node and its ancestors.
    pub fn lineage(&self, id: Option<Id>) -> Vec<Id> {
        std::iter::successors(id, |&id| self.get(id).unwrap().parent).collect()
    }

    pub fn children(&self, parent: Option<Id>) -> Vec<Id> {
        self.0.iter().filter(|node| node.parent == parent).map(|node| node.id).collect()
    }

    pub fn descendants(&self, top: Option<Id>) -> Vec<Id> {
        self.children(top)
            .into_iter()
            .flat_map(|child| [vec![child], self.descendants(Some(child))].concat())
            .collect()
    }

    pub fn world(&self, id: Option<Id>) -> Matrix {
        self.lineage(id).into_iter().rev().fold(Matrix::identity(), |above, id| {
            let node = self.get(id).unwrap();
            inherited(above, node.inherit) * node.local
        })
    }

    /// What the node's local would be multiplied by under `parent`.
    pub fn frame(&self, id: Id, parent: Option<Id>) -> Matrix {
        inherited(self.world(parent), self.get(id).unwrap().inherit)
    }

    pub fn is_flat(&self, id: Option<Id>) -> bool {
        id.and_then(|id| self.get(id)).is_some_and(|node| {
            node.is_flat || (node.inherit == Inherit::All && self.is_flat(node.parent))
        })
    }

    /// Makes the node the last child of `parent`.
    pub fn reparent(&mut self, id: Id, parent: Option<Id>) {
        let node = self.0.remove(self.0.iter().position(|node| node.id == id).unwrap());
        self.0.push(Node { parent, ..node });
    }

    /// Returns how many nodes went.
    pub fn remove(&mut self, id: Id) -> usize {
        let below = self.descendants(Some(id));
        self.0.retain(|node| node.id != id && !below.contains(&node.id));
        below.len() + 1
    }
}

pub fn inherited(parent: Matrix, inherit: Inherit) -> Matrix {
    match inherit {
        Inherit::All => parent,
        Inherit::Translation => Matrix::translation(parent.column(3)),
        _ => Matrix::translation(parent.column(3)) * orthogonal_factor(parent),
    }
}

/// `U Vᵀ` of the singular value decomposition, by Jacobi's method. A flat matrix is completed to a
/// rotation, and one that leaves only a line has no answer.
pub fn orthogonal_factor(matrix: Matrix) -> Matrix {
    let dot = |m: &Matrix, a: usize, b: usize| (0..3).map(|r| m.0[r][a] * m.0[r][b]).sum::<f64>();
    let mut u = Matrix::translation(matrix.column(3).map(|c| -c)) * matrix;
    let mut v = Matrix::identity();
    for (a, b) in [(0, 1), (1, 2), (2, 0)].repeat(6) {
        let angle = 0.5 * (2.0 * dot(&u, a, b) / (dot(&u, a, a) - dot(&u, b, b))).atan();
        if angle.abs() > 1e-15 {
            let turn = Matrix::rotation(Matrix::identity().column(3 - a - b), angle);
            (u, v) = (u * turn, v * turn);
        }
    }
    let lengths = [0, 1, 2].map(|c| dot(&u, c, c).sqrt());
    let longest = lengths.into_iter().fold(0.0, f64::max);
    u = u * Matrix::scale(lengths.map(|length| if length > 0.0 { 1.0 / length } else { 0.0 }));
    for c in (0..3).filter(|&c| lengths[c] < 1e-6 * longest) {
        let (p, q) = (u.column((c + 1) % 3), u.column((c + 2) % 3));
        (0..3).for_each(|r| {
            u.0[r][c] = p[(r + 1) % 3] * q[(r + 2) % 3] - p[(r + 2) % 3] * q[(r + 1) % 3]
        });
    }
    u * v.inverse().unwrap()
}
