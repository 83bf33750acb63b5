//! What happened in one advance: travel and events.

use super::action::Action;
use super::clock::{Clock, Member};
use super::deck::SLOTS;
use super::set::ClipSet;
use crate::math::{Angle, DVec3};
use crate::rig::{Body, Playable, RigError, RigSpace, Travel};
use crate::scene::{Scene, Storage};
use crate::space::{NodeId, Space};

/// The way that one action went.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub action: Action,
    pub from: Clock,
    pub to: Clock,
    /// Its mean on the way, with its layer's.
    pub weight: f64,
    /// The same over the whole step, in which it may have faded out.
    pub step_weight: f64,
}

/// What one [`Player::advance`](super::Player::advance) passed: root motion and events.
///
/// Each is computed when you ask for it. The step does not borrow the player, so an event can start another clip.
#[derive(Debug)]
pub struct Step<'s, D: RigSpace, C, const LAYERS: usize = 4> {
    pub(super) set: &'s ClipSet<'s, D, C>,
    pub(super) spans: [[Option<Span>; SLOTS]; LAYERS],
}

/// An event that a [`Step`] crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("AnimationEvent", "notify"))]
pub struct ClipEvent<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its time in its clip.
    pub time: f32,
    /// The index of its clip.
    pub clip: usize,
    /// The layer on which that plays.
    pub layer: usize,
    /// The clip's mean weight during the step, with those of its blend, its fade and its layer.
    pub weight: f32,
}

impl<'s, D: RigSpace, C: Playable<D>, const LAYERS: usize> Step<'s, D, C, LAYERS> {
    /// Root motion: the travel of the clips that came from `extract_travel` or `extract_climb`, by their weights.
    ///
    /// The base layer gives it. Such a clip on an override with no mask takes over as it fades in.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] if it overflows.
    #[doc(alias = "root_motion")]
    pub fn travel(&self) -> Result<Travel<D>, RigError> {
        let (mut translation, mut up, mut degrees, mut free) = (DVec3::ZERO, None, 0.0, 1.0);
        let layers = if self.set.summary.has_travel { self.set.layers() } else { &[] };
        for (spans, layer) in self.spans.iter().zip(layers).rev() {
            if layer.mask.is_some() || layer.reference.is_some() {
                continue;
            }
            let mut taken = 0.0;
            for span in spans.iter().map_while(Option::as_ref) {
                for (position, clip, weight) in span.action.weighted() {
                    let info = self.set.info(clip).with_wrap(span.action.wrap());
                    if !info.has_travel() {
                        continue;
                    }
                    let [from, to] =
                        Member::of(self.set, &span.action, position).step(span.from, span.to);
                    let (travel, share) =
                        (info.travel(from, to)?, free * span.weight * f64::from(weight));
                    translation += travel.translation * share;
                    if travel.turn != Angle::ZERO {
                        let sense = 1f64.copysign(up.get_or_insert(travel.up).dot(travel.up));
                        degrees += travel.turn.to_degrees_f64() * share * sense;
                    }
                    taken += span.step_weight * f64::from(weight);
                }
            }
            free *= 1.0 - taken;
        }
        Travel::new(translation, up.unwrap_or(DVec3::Z), Angle::from_degrees_f64(degrees))
    }

    /// Moves and turns `body` by the [`travel`](Self::travel), as [`Travel::move_body`] does, and with its errors.
    #[inline]
    pub fn move_body(&self, body: &mut impl Body<D>) -> Result<(), RigError> {
        if self.set.summary.has_travel { self.travel()?.move_body(body) } else { Ok(()) }
    }

    /// The same for a body that is a node, as [`Travel::move_node`] does, and with its errors.
    pub fn move_node<W: Space<Transform: Body<D>>>(
        &self,
        scene: &mut Scene<W, impl Storage>,
        body: NodeId,
    ) -> Result<(), RigError> {
        self.travel()?.move_node(scene, body)
    }

    /// The events that were crossed, each exactly once: layer by layer, clip by clip, and then in
    /// the order of crossing. A clip with no weight is silent.
    ///
    /// The list is lazy: after a long pause, [`take`](Iterator::take) as many as are of use.
    pub fn events(&self) -> impl Iterator<Item = ClipEvent<'s>> {
        let set = self.set;
        let spans = self.spans.iter().enumerate().flat_map(|(layer, spans)| {
            spans.iter().flatten().filter(|span| span.weight > 0.0).map(move |span| (layer, span))
        });
        spans.flat_map(move |(layer, span)| {
            span.action.weighted().flat_map(move |(position, clip, weight)| {
                let (member, info) = (Member::of(set, &span.action, position), set.info(clip));
                let [from, to] = [span.from, span.to].map(|clock| member.whole_time(clock));
                let weight = (span.weight * f64::from(weight)) as f32;
                // A clock's times are finite, so this cannot fail.
                let crossed = info.with_wrap(span.action.wrap()).events_between(from, to);
                crossed.into_iter().flatten().map(move |(time, name)| ClipEvent {
                    name,
                    time,
                    clip,
                    layer,
                    weight,
                })
            })
        })
    }
}
