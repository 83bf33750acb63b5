//! A row of stick figures, each with the paths that its hands took.

use std::fmt::{self, Write};

use kinetree::kinematics::{JointKind, Robot};
use kinetree::{DAffine3, DVec3};
use quick_xml::escape::escape;

const FIGURES: usize = 4;
const PIXELS_A_METRE: f64 = 200.0;
const COLOURS: [&str; 2] = ["#d9480f", "#1971c2"];

/// Seen from in front, a little to one side and above. The robot faces x, and z is up.
fn project(pose: &DAffine3) -> [f64; 2] {
    let (right, down) = (DVec3::new(-0.259, 0.966, 0.0), DVec3::new(0.168, 0.045, -0.985));
    [right, down]
        .map(|axis| (axis.dot(pose.translation()) * PIXELS_A_METRE * 10.0).round() / 10.0 + 0.0)
}

/// `frames` has every link's pose at each tick.
pub fn svg(
    robot: &Robot,
    hands: [usize; 2],
    frames: &[Vec<DAffine3>],
    seconds_a_tick: f64,
) -> Result<String, fmt::Error> {
    let mut out = String::from(concat!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="330" viewBox="0 0 720 330" "#,
        r#"stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif" font-size="12">"#,
        "\n<title>A humanoid moves both hands round circles</title>\n",
        "<rect width=\"720\" height=\"330\" fill=\"#fff\"/>\n",
    ));
    // The G1's head link has its origin at the pelvis, so the highest link stands for it.
    let height = |link: &usize| frames[0][*link].translation().z;
    let head = (0..frames[0].len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0);
    for figure in 0..FIGURES {
        let tick = figure * (frames.len() - 1) / FIGURES;
        writeln!(out, r#"<g transform="translate({} 118)">"#, 101 + 178 * figure)?;
        write_figure(&mut out, robot, &frames[tick])?;
        let [x, y] = project(&frames[tick][head]);
        writeln!(out, r##"<circle cx="{x}" cy="{y}" r="13" fill="#adb5bd"/>"##)?;
        for (hand, colour) in hands.into_iter().zip(COLOURS) {
            let points = frames.iter().step_by(5).map(|links| project(&links[hand]));
            let points = Vec::from_iter(points.map(|[x, y]| format!("{x},{y}"))).join(" ");
            writeln!(
                out,
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#
            )?;
            let [x, y] = project(&frames[tick][hand]);
            writeln!(out, r#"<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>"#)?;
        }
        let time = tick as f64 * seconds_a_tick;
        writeln!(
            out,
            r##"<text y="176" text-anchor="middle" fill="#495057">{time:.1} s</text></g>"##
        )?;
    }
    for ((hand, colour), x) in hands.into_iter().zip(COLOURS).zip([430, 290]) {
        let name = escape(robot.name(hand).unwrap_or_default());
        writeln!(
            out,
            r#"<text x="{x}" y="318" text-anchor="middle" fill="{colour}">{name}</text>"#
        )?;
    }
    Ok(out + "</svg>\n")
}

/// A line from each link to its parent, and a dot on each joint that moves.
fn write_figure(out: &mut String, robot: &Robot, links: &[DAffine3]) -> fmt::Result {
    let (mut bones, mut dots) = (String::new(), String::new());
    for (link, joint) in robot.joints().iter().enumerate() {
        let Some(parent) = robot.parent(link) else { continue };
        let ([x, y], [from_x, from_y]) = (project(&links[link]), project(&links[parent]));
        write!(bones, "M{from_x} {from_y}L{x} {y}")?;
        if joint.kind() != JointKind::Fixed {
            write!(dots, r#"<circle cx="{x}" cy="{y}" r="2.5"/>"#)?;
        }
    }
    writeln!(out, r##"<path d="{bones}" fill="none" stroke="#adb5bd" stroke-width="3"/>"##)?;
    writeln!(out, r##"<g fill="#212529">{dots}</g>"##)
}
