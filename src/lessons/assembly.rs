//! A fixed scene whose nodes go by the lesson's own numbers.

use crate::{Fixed, Keep, Local, NodeId, Scene, Space};

/// A program leaves the numbers of the parts that it lacks without a node.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Assembly<D: Space, const N: usize> {
    scene: Scene<D, Fixed<N>>,
    nodes: [Option<NodeId>; N],
}

impl<D: Space, const N: usize> Assembly<D, N> {
    #[allow(clippy::declare_interior_mutable_const, reason = "each use is a new scene")]
    pub(super) const EMPTY: Self = Self { scene: Scene::<D, Fixed<N>>::new(), nodes: [None; N] };

    /// Gives `part` a node, at its parent's origin.
    pub(super) fn add(&mut self, part: usize, parent: Option<usize>) {
        let parent = parent.and_then(|parent| self.nodes[parent]);
        let at_origin = Local::Transform(D::Transform::default());
        self.nodes[part] = Some(expect_ok(self.scene.insert(parent, at_origin)));
    }

    /// Sets the local of `part`, if the program has it.
    #[inline]
    pub(super) fn place(&mut self, part: usize, local: impl Into<Local<D>>) {
        if let Some(node) = self.nodes[part] {
            expect_ok(self.scene.set_local(node, local));
        }
    }

    /// Makes `part` the last child of `parent`, with the local that it has.
    pub(super) fn attach(&mut self, part: usize, parent: Option<usize>) {
        if let Some(node) = self.nodes[part] {
            let parent = parent.and_then(|parent| self.nodes[parent]);
            expect_ok(self.scene.reparent(node, parent, Keep::Local));
        }
    }

    pub(super) fn solve(&mut self) {
        self.scene.solve();
    }

    pub(super) fn world(&self, part: usize) -> Option<D::Affine> {
        self.nodes[part].map(|node| expect_ok(self.scene.world(node)))
    }
}

/// The value of a call that the constructor's checks have made safe. An error is a bug in the lesson.
#[inline]
#[track_caller]
pub(super) fn expect_ok<T, E>(result: Result<T, E>) -> T {
    // Not `expect`, which would link every error's formatting into firmware.
    result.unwrap_or_else(|_| unreachable!("a checked lesson made a bad call"))
}
