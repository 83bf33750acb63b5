//! A player in plain float64, from the manual's rules. It shares no code with the library.
//!
//! Its clips slide and turn their joints along and about one axis, so every mean is one of numbers.

use kinetree::motion::Wrap;

pub const JOINTS: usize = 4;
pub const MASK: [f32; JOINTS] = [0.0, 0.0, 0.5, 1.0];
/// A joint's x, and its angle in degrees.
pub type Numbers = [f64; 2];
pub const REST: Numbers = [0.5, 0.0];

pub struct Clip {
    pub duration: f64,
    pub speed: f64,
    /// For each joint that it moves, the keys at its start, middle and end.
    pub keys: [Option<[Numbers; 3]>; JOINTS],
    /// The times of the left foot and of the right one that follows it.
    pub feet: [f64; 2],
    pub event: f64,
}

impl Clip {
    fn wrapped(&self, wrap: Wrap, time: f64) -> f64 {
        match wrap {
            Wrap::Loop => time.rem_euclid(self.duration),
            Wrap::PingPong => {
                self.duration - (time.rem_euclid(2.0 * self.duration) - self.duration).abs()
            }
            _ => time.clamp(0.0, self.duration),
        }
    }

    fn at(&self, joint: usize, time: f64) -> Option<Numbers> {
        let ([start, middle, end], t) = (self.keys[joint]?, 2.0 * time / self.duration);
        let (edge, t) = if t < 1.0 { (start, 1.0 - t) } else { (end, t - 1.0) };
        Some([0, 1].map(|i| middle[i] + (edge[i] - middle[i]) * t))
    }

    /// The time after so many footfalls.
    fn time_of(&self, steps: f64) -> f64 {
        let (laps, steps, [left, right]) =
            ((steps / 2.0).floor(), steps.rem_euclid(2.0), self.feet);
        let next = left + self.duration;
        laps * self.duration
            + if steps < 1.0 {
                left + (right - left) * steps
            } else {
                right + (next - right) * (steps - 1.0)
            }
    }

    fn events_before(&self, wrap: Wrap, time: f64) -> f64 {
        let passes = |at: f64, period: f64| ((time - at) / period).ceil();
        match wrap {
            Wrap::Loop => passes(self.event, self.duration),
            Wrap::PingPong => {
                passes(self.event, 2.0 * self.duration) + passes(-self.event, 2.0 * self.duration)
            }
            _ => f64::from(time > self.event),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Play {
    pub clips: Vec<usize>,
    pub weights: Vec<f64>,
    pub wrap: Wrap,
    pub rate: f64,
    pub fade_out: Option<f64>,
    /// One clip's time, or a blend's footfalls.
    pub position: f64,
}

impl Play {
    fn time(&self, clip: &Clip) -> f64 {
        if self.clips.len() == 1 { self.position } else { clip.time_of(self.position) }
    }

    fn seek(&mut self, clips: &[Clip], time: f64) {
        self.place(&clips[self.clips[0]], time);
    }

    /// Goes to where one of its clips is at `time`.
    fn place(&mut self, first: &Clip, time: f64) {
        let (mut low, mut high) = (-1e3, 1e3);
        for _ in 0..70 {
            self.position = (low + high) / 2.0;
            *(if self.time(first) < time { &mut low } else { &mut high }) = self.position;
        }
        if self.wrap == Wrap::Clamp {
            self.position = time.clamp(0.0, first.duration);
        }
    }

    /// Tells whether it ran past its end.
    fn run(&mut self, clips: &[Clip], dt: f64) -> bool {
        let (mut left, way) = (dt * self.rate.abs(), self.rate.signum());
        if let [only] = self.clips[..] {
            let free = self.position + left * way;
            self.position =
                if self.wrap == Wrap::Clamp { clips[only].wrapped(self.wrap, free) } else { free };
            return self.position != free;
        }
        while left > 0.0 {
            let next = (way * self.position).floor() * way + way;
            let times = self
                .clips
                .iter()
                .map(|&clip| (clips[clip].time_of(next) - self.time(&clips[clip])).abs());
            let needed: f64 = times.zip(&self.weights).map(|(time, weight)| time * weight).sum();
            self.position = if left < needed {
                self.position + (next - self.position) * left / needed
            } else {
                next
            };
            left -= needed;
        }
        false
    }
}

/// A weight and the seconds in which it reaches zero.
type Ramp = (f64, f64);

/// Gives the time that it ran, and the area under it.
fn run_down((weight, left): &mut Ramp, dt: f64) -> (f64, f64) {
    let (before, time) = (*weight, dt.min(*left));
    *weight = if *left > dt { *weight * (1.0 - dt / *left) } else { 0.0 };
    *left -= time;
    (time, time * (before + *weight) / 2.0)
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// `None` stands for the layers below.
    old: Vec<(Option<Play>, Ramp)>,
    current: Option<Play>,
    waiting: Option<Play>,
    wanted: Vec<f64>,
    fade: f64,
    /// How far the weight is below its target, and the target below 1.
    lag: Ramp,
    dimming: f64,
    pub is_paused: bool,
    /// A base layer, before its first play or advance.
    pub is_new: bool,
}

impl Layer {
    fn spare(&self) -> f64 {
        Some(1.0 - self.old.iter().map(|(_, ramp)| ramp.0).sum::<f64>())
            .filter(|&spare| spare > 1e-12)
            .unwrap_or(0.0)
    }

    fn hurry(&mut self, fade: f64) {
        self.old.iter_mut().for_each(|(_, ramp)| ramp.1 = ramp.1.min(fade));
        self.old.retain(|(_, ramp)| ramp.0 > 0.0 && ramp.1 > 0.0);
    }

    pub fn stop(&mut self, fade: f64) {
        self.let_go((self.spare(), fade));
    }

    fn let_go(&mut self, ramp: Ramp) {
        self.old.push((self.current.take(), ramp));
        self.old.retain(|(play, _)| play.is_some());
        self.waiting = None;
        self.hurry(ramp.1);
    }

    pub fn play(&mut self, clips: &[Clip], mut play: Play, fade: f64) {
        let fade = if std::mem::take(&mut self.is_new) { 0.0 } else { fade };
        self.fade = fade;
        let is_same = |other: &&mut Play| (&other.clips, other.wrap) == (&play.clips, play.wrap);
        if let Some(current) = self.current.as_mut().filter(is_same) {
            (self.wanted, self.waiting) = (play.weights.clone(), None);
            let weights = if fade > 0.0 { current.weights.clone() } else { play.weights.clone() };
            *current = Play { position: current.position, weights, ..play };
            return;
        }
        let waited = self.waiting.as_mut().filter(is_same).map(|waiting| waiting.position);
        play.seek(clips, if play.wrap == Wrap::Clamp && play.rate < 0.0 { 99.0 } else { 0.0 });
        let latest = self.waiting.as_ref().or(self.current.as_ref());
        if let Some(old) = latest.filter(|old| [old.wrap, play.wrap] == [Wrap::Loop; 2]) {
            let mut shown = old.clips.iter().zip(&old.weights);
            if let Some((&shared, _)) =
                shown.find(|(clip, weight)| **weight > 0.0 && play.clips.contains(clip))
            {
                let clip = &clips[shared];
                play.place(clip, clip.wrapped(Wrap::Loop, old.time(clip)));
            }
        }
        self.waiting = Some(Play { position: waited.unwrap_or(play.position), ..play });
        self.hurry(fade);
        self.admit();
    }

    fn admit(&mut self) {
        let stays = self.current.is_some() && self.spare() > 0.0 && self.fade > 0.0;
        let shown = self.old.iter().filter(|(play, _)| play.is_some()).count() + usize::from(stays);
        if let Some(play) = self.waiting.take_if(|_| shown < 3) {
            let weight = self.spare();
            self.wanted = play.weights.clone();
            self.old.push((self.current.replace(play), (weight, self.fade)));
            self.hurry(self.fade);
        }
    }

    pub fn seek(&mut self, clips: &[Clip], time: f64) {
        self.waiting
            .iter_mut()
            .chain(&mut self.current)
            .take(1)
            .for_each(|play| play.seek(clips, time));
    }

    fn weight(&self) -> f64 {
        1.0 - self.dimming - self.lag.0
    }

    pub fn set_weight(&mut self, weight: f64, fade: f64) {
        let fade = if 1.0 - weight == self.dimming { fade.min(self.lag.1) } else { fade };
        (self.lag, self.dimming) =
            ((if fade > 0.0 { weight - self.weight() } else { 0.0 }, fade), 1.0 - weight);
    }

    /// Gives the travel, and the clip of each event.
    pub fn advance(&mut self, clips: &[Clip], dt: f64) -> (f64, Vec<usize>) {
        let weight = 1.0 - self.dimming - run_down(&mut self.lag, dt).1 / dt;
        let (mut travel, mut heard, mut spare) = (0.0, Vec::new(), 1.0);
        self.is_new = false;
        let is_paused = self.is_paused;
        let mut run = |play: &mut Play, time: f64, share: f64| {
            let before = play.clone();
            let has_ended = !is_paused && play.run(clips, time);
            for (&index, &part) in
                play.clips.iter().zip(&play.weights).filter(|(_, w)| **w * weight > 0.0)
            {
                let (clip, wrap) = (&clips[index], play.wrap);
                let (from, to) = (before.time(clip), play.time(clip));
                let way = if wrap == Wrap::Loop {
                    to - from
                } else {
                    clip.wrapped(wrap, to) - clip.wrapped(wrap, from)
                };
                travel += way * clip.speed * part * share * weight;
                let count = (clip.events_before(wrap, to) - clip.events_before(wrap, from)).abs();
                heard.extend(std::iter::repeat_n(index, count as usize));
            }
            has_ended
        };
        for (play, ramp) in &mut self.old {
            let (time, area) = run_down(ramp, dt);
            spare -= area / dt;
            play.iter_mut().for_each(|play| _ = run(play, time, area / time));
        }
        let mut fade_out = None;
        if let Some(play) = &mut self.current {
            let gap = play
                .weights
                .iter()
                .zip(&self.wanted)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f64::max);
            let part = dt / (gap * self.fade);
            for (weight, &wanted) in play.weights.iter_mut().zip(&self.wanted) {
                *weight = if part < 1.0 { *weight + (wanted - *weight) * part } else { wanted };
            }
            let start = play.position;
            let has_ended = run(play, dt, spare);
            let played = (play.position - start).abs() / play.rate.abs();
            fade_out = play.fade_out.filter(|_| has_ended).map(|fade| (fade, dt - played));
        }
        self.hurry(f64::INFINITY);
        match fade_out {
            Some((fade, overrun)) if self.waiting.is_none() => {
                let mut ramp = (self.spare(), fade);
                run_down(&mut ramp, overrun);
                self.let_go(ramp);
            }
            _ => self.admit(),
        }
        (travel, heard)
    }

    /// Puts the layer on a joint.
    pub fn apply(
        &self,
        clips: &[Clip],
        joint: usize,
        mask: f64,
        is_additive: bool,
        below: &mut Numbers,
    ) {
        let old = self.old.iter().filter_map(|(play, ramp)| Some((play.as_ref()?, ramp.0)));
        let (mut sum, mut weights, mut claim, mut total) = ([0.0; 2], 0.0, 0.0, 0.0);
        for (play, share) in old.chain(self.current.iter().map(|play| (play, self.spare()))) {
            total += share;
            for (&clip, weight) in play.clips.iter().zip(&play.weights) {
                let clip = &clips[clip];
                if let Some(numbers) = clip.at(joint, clip.wrapped(play.wrap, play.time(clip))) {
                    sum = [0, 1].map(|i| sum[i] + numbers[i] * share * weight);
                    weights += share * weight;
                    claim += share * weight / play.weights.iter().copied().fold(0.0, f64::max);
                }
            }
        }
        if weights > 0.0 {
            let (from, part) =
                (if is_additive { REST } else { *below }, claim.min(total) * mask * self.weight());
            *below = [0, 1].map(|i| below[i] + (sum[i] / weights - from[i]) * part);
        }
    }
}
