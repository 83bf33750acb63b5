//! Pictures as one SVG: a path for each layer, animated by SMIL, so that it plays with no script.

use std::io::{self, Write};

use kinetree::Vec2;

use crate::picture::{Layer, Picture, Style};

/// The longer side, in the whole units that coordinates are rounded to, and in pixels.
const UNITS: f32 = 2000.0;
const PIXELS: f32 = 720.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Playback {
    /// Each point glides to its place in the next picture.
    Blend,
    Cut,
}

pub struct Film {
    /// Each with its frame, from frame 0.
    pub pictures: Vec<(u64, Picture)>,
    pub playback: Playback,
}

impl Film {
    pub fn write(&self, title: &str, out: &mut dyn Write) -> io::Result<()> {
        let ([(_, first), ..], [.., (last, _)]) = (&self.pictures[..], &self.pictures[..]) else {
            return Ok(());
        };
        let [low, high] = first.view.unwrap_or_else(|| self.fitted_view());
        let scale = UNITS / (high - low).max_element();
        let size = ((high - low) * scale).round();
        let [width, height] = (size * (PIXELS / UNITS)).round().to_array();
        let (Vec2 { x, y }, title) = (size, escaped(title));
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {x} {y}" fill="none" stroke-width="4" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<radialGradient id="glow"><stop offset=".6" stop-color="#fff"/><stop offset="1" stop-color="#000"/></radialGradient>
<mask id="fade"><rect width="{x}" height="{y}" fill="url(#glow)"/></mask>"##
        )?;
        let mode = if self.playback == Playback::Blend { "linear" } else { "discrete" };
        let times = self.pictures.iter().map(|(frame, _)| (*frame as f64 / *last as f64) as f32);
        let times = times.map(|time| time.to_string()).collect::<Vec<_>>().join(";");
        let seconds = *last as f64 / 60.0;
        let place = |point: Vec2| (Vec2::new(point.x - low.x, high.y - point.y) * scale).round();
        for (index, layer) in first.layers.iter().enumerate() {
            let paths =
                self.pictures.iter().map(|(_, picture)| path(&picture.layers[index], place));
            let paths: Vec<_> = paths.collect();
            write!(out, r#"<path {} d="{}">"#, paint(layer), paths[0])?;
            if paths.iter().any(|path| *path != paths[0]) {
                write!(
                    out,
                    r#"<animate attributeName="d" dur="{seconds:.3}s" repeatCount="indefinite" calcMode="{mode}" keyTimes="{times}" values="{}"/>"#,
                    paths.join(";\n")
                )?;
            }
            writeln!(out, "</path>")?;
        }
        writeln!(out, "</svg>")
    }

    fn fitted_view(&self) -> [Vec2; 2] {
        let layers = self.pictures.iter().flat_map(|(_, picture)| &picture.layers);
        let lines =
            layers.filter(|layer| layer.style != Style::Backdrop).flat_map(|layer| &layer.lines);
        let [low, high] = bounds(lines.flatten().copied());
        let margin = 0.05 * (high - low).max_element();
        [low - margin, high + margin]
    }
}

/// The corners of the box round `points`, or the origin if there are none.
pub fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    let boxes = points.map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]).unwrap_or_default()
}

/// XML has no way to write most control characters, or the two non-characters.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn paint(&Layer { colour, style, .. }: &Layer) -> String {
    let extra = match style {
        Style::Line => String::new(),
        Style::Faint => r#" stroke-opacity=".35""#.into(),
        Style::Filled => format!(r#" fill="{colour}" fill-opacity=".3""#),
        Style::Backdrop => r#" stroke-opacity=".5" stroke-width="3" mask="url(#fade)""#.into(),
    };
    format!(r#"stroke="{colour}"{extra}"#)
}

/// In relative steps, which are short. Each is between rounded points, so errors do not add up.
fn path(layer: &Layer, place: impl Fn(Vec2) -> Vec2) -> String {
    let (mut text, mut pen) = (String::from("M0 0"), Vec2::ZERO);
    for line in &layer.lines {
        let is_closed = line.len() > 2 && line.first() == line.last();
        text.push('m');
        for &point in &line[..line.len() - usize::from(is_closed)] {
            for step in (place(point) - pen).to_array().map(|step| step as i64) {
                if step >= 0 && !text.ends_with('m') {
                    text.push(' ');
                }
                text += &step.to_string();
            }
            pen = place(point);
        }
        if is_closed {
            text.push('z');
            pen = place(line[0]);
        }
    }
    text
}
