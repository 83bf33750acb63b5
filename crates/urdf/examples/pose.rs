//! Prints the links of a URDF file at given joint positions, with Jacobians, or reaches for points.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use kinetree::kinematics::{Goal, JointKind, Robot, Workspace};
use kinetree::{DAffine3, DVec3};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: pose FILE [JOINT=POSITION]... [--jacobian LINK]... [--reach LINK=X,Y,Z]... [--format trace]";

/// Deeper links are indented no further, so that the output stays in proportion to the file.
const DEEPEST_INDENT: usize = 32;

struct Request {
    positions: Vec<f64>,
    jacobians: Vec<usize>,
    goals: Vec<(usize, Goal)>,
    is_trace: bool,
}

fn main() -> ExitCode {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run() {
        Err(error) if !error.downcast_ref().is_some_and(is_closed) => {
            eprintln!("{}", plain(&error.to_string()));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let file = arguments.next().ok_or(USAGE)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if file == "--help" || file == "-h" {
        return Ok(writeln!(out, "{USAGE}")?);
    }
    if file.to_string_lossy().starts_with("--") {
        return Err(USAGE.into());
    }
    let robot =
        kinetree_urdf::from_path(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    let Request { mut positions, jacobians, goals, is_trace } =
        Request::parse(&robot, arguments.map(|word| word.to_string_lossy().into_owned()))?;

    if !goals.is_empty() {
        let solution = robot.search(&goals, &mut positions, &mut Workspace::new())?;
        if !solution.is_reached() {
            let miss = solution.distance();
            return Err(
                format!("found no pose within the limits; the nearest is {miss:.6} m off").into()
            );
        }
    }
    let mut links = vec![DAffine3::IDENTITY; robot.joints().len()];
    robot.forward(&positions, &mut links)?;
    let write = if is_trace { write_trace } else { write_tree };
    write(&mut out, &robot, &positions, &links)?;
    for link in jacobians {
        write_jacobian(&mut out, &robot, &positions, link, is_trace)?;
    }
    Ok(out.flush()?)
}

impl Request {
    fn parse(robot: &Robot, mut words: impl Iterator<Item = String>) -> Result<Self> {
        let positions = vec![0.0; robot.position_count()];
        let mut request = Self { positions, jacobians: vec![], goals: vec![], is_trace: false };
        let link = |name: &str| robot.link(name).map_err(|_| format!("there is no link {name:?}"));
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("{word} needs a value; {USAGE}"));
            match word.as_str() {
                "--jacobian" => request.jacobians.push(link(&value()?)?),
                "--reach" => {
                    let value = value()?;
                    let malformed = || format!("--reach needs LINK=X,Y,Z, not {value:?}");
                    let (name, point) = value.rsplit_once('=').ok_or_else(malformed)?;
                    let point = point.split(',').map(number).collect::<Result<Vec<_>>>()?;
                    let point = DVec3::from_array(point.try_into().map_err(|_| malformed())?);
                    request.goals.push((link(name)?, Goal::position(point)));
                }
                "--format" => match value()?.as_str() {
                    "trace" => request.is_trace = true,
                    other => return Err(format!("--format takes trace, not {other:?}").into()),
                },
                _ => {
                    let setting = word.rsplit_once('=').filter(|_| !word.starts_with("--"));
                    let (name, value) =
                        setting.ok_or_else(|| format!("unexpected {word:?}; {USAGE}"))?;
                    request.positions[position_of(robot, name)?] = number(value)?;
                }
            }
        }
        Ok(request)
    }
}

fn number(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok(number.ok_or_else(|| format!("{text:?} is not a finite number"))?)
}

fn position_of(robot: &Robot, name: &str) -> Result<usize> {
    robot.position_index(name).map_err(|_| {
        let link = (1..robot.joints().len()).find(|&link| robot.joint_name(link) == Some(name));
        match link.map(|link| robot.joints()[link].mimic()) {
            None => format!("there is no joint {name:?}"),
            Some(None) => format!("joint {name:?} is fixed"),
            Some(Some((leader, ..))) => {
                format!("joint {name:?} mimics {}, so set that one", joint_name(robot, leader))
            }
        }
        .into()
    })
}

/// A name may hold terminal codes, line breaks, or marks that reverse the text after them.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            plain.extend(letter.escape_default());
        } else {
            plain.push(letter);
        }
    }
    plain
}

fn link_name(robot: &Robot, link: usize) -> String {
    plain(robot.name(link).unwrap_or_default())
}

fn joint_name(robot: &Robot, link: usize) -> String {
    plain(robot.joint_name(link).unwrap_or_default())
}

fn exact(numbers: &[f64]) -> String {
    Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join(" ")
}

fn short(number: f64) -> String {
    format!("{number:.4}").replace("-0.0000", "0.0000")
}

fn rounded(numbers: &[f64]) -> String {
    let words = numbers.iter().map(|number| short(*number));
    format!("({})", Vec::from_iter(words).join(", "))
}

fn write_trace(
    out: &mut dyn Write,
    robot: &Robot,
    positions: &[f64],
    links: &[DAffine3],
) -> Result<()> {
    for (link, position) in robot.position_links().zip(positions) {
        writeln!(out, "q {} {position:?}", joint_name(robot, link))?;
    }
    for (link, pose) in links.iter().enumerate() {
        let rows = pose.matrix3().transpose();
        let numbers =
            [pose.translation(), rows.x_axis, rows.y_axis, rows.z_axis].map(|row| row.to_array());
        writeln!(out, "link {} {}", link_name(robot, link), exact(numbers.as_flattened()))?;
    }
    Ok(())
}

fn write_tree(
    out: &mut dyn Write,
    robot: &Robot,
    positions: &[f64],
    links: &[DAffine3],
) -> Result<()> {
    let (mut depths, mut positions) = (vec![0; links.len()], positions.iter());
    for (link, (pose, joint)) in links.iter().zip(robot.joints()).enumerate() {
        depths[link] = robot.parent(link).map_or(0, |parent| depths[parent] + 1);
        let indent = "  ".repeat(depths[link].min(DEEPEST_INDENT));
        let place = rounded(&pose.translation().to_array());
        write!(out, "{indent}{} at {place}", link_name(robot, link))?;
        let name = joint_name(robot, link);
        if let Some((leader, ..)) = joint.mimic() {
            write!(out, ", {name} mimics {}", joint_name(robot, leader))?;
        } else if joint.kind() != JointKind::Fixed
            && let Some(position) = positions.next()
        {
            let unit = if joint.kind() == JointKind::Prismatic { "m" } else { "rad" };
            let (lower, upper) = joint.limits();
            let note = if (lower..=upper).contains(position) { "" } else { ", outside its limits" };
            write!(out, ", {name} = {} {unit}{note}", short(*position))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_jacobian(
    out: &mut dyn Write,
    robot: &Robot,
    positions: &[f64],
    link: usize,
    is_trace: bool,
) -> Result<()> {
    let mut columns = vec![[0.0; 6]; positions.len()];
    robot.jacobian(positions, link, DVec3::ZERO, &mut columns)?;
    let name = link_name(robot, link);
    if !is_trace {
        writeln!(out, "\nJacobian of {name}:")?;
    }
    for (joint, column) in
        robot.position_links().zip(columns).filter(|(_, column)| *column != [0.0; 6])
    {
        let (joint, (linear, angular)) = (joint_name(robot, joint), column.split_at(3));
        if is_trace {
            writeln!(out, "jac {name} {joint} {}", exact(&column))?;
        } else {
            writeln!(out, "  {joint}: linear {}, angular {}", rounded(linear), rounded(angular))?;
        }
    }
    Ok(())
}
