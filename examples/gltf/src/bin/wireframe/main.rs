//! The wireframe example for a character: it prints an animated SVG of a file's bones in motion.
//! It is here so that the library needs no glTF parser.

mod figure;
#[allow(dead_code, reason = "it has a main of its own")]
#[path = "../../../../../crates/gltf/examples/knight.rs"]
mod knight;
#[allow(dead_code, reason = "the lessons use the rest")]
#[path = "../../../../wireframe/picture.rs"]
mod picture;
#[allow(dead_code, reason = "the lessons use the rest")]
#[path = "../../../../wireframe/svg.rs"]
mod svg;
#[allow(dead_code, reason = "it has a main of its own")]
#[path = "../../../../../crates/gltf/examples/walk_to_run.rs"]
mod walk_to_run;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use figure::Figure;
use kinetree::{Affine3, NodeId, Vec3, rig};
use kinetree_gltf::{Model, Skin};
use kinetree_gltf_example::clips::{self, ClipOptions, Clips};
use kinetree_gltf_example::packing::Packer;
use kinetree_gltf_example::play::{self, Performance, PlayOptions};
use kinetree_gltf_example::{Context, Result, arguments, finish};
use picture::{Picture, RED, Style};
use svg::{Film, Playback};

const HELP: [&str; 4] = [
    "\
Prints an animated SVG of a glTF character's bones.

Usage: wireframe FILE [WALK RUN]
       wireframe FILE --play SCRIPT [--fade SECONDS] [--root JOINT] [--every N] [--packed TOLERANCE]
       wireframe FILE --from OTHER [--map NAMES] ...
       wireframe Knight.glb --knight

  WALK RUN         two clips to blend from one to the other; by default those of KayKit's Knight
",
    clips::HELP,
    play::HELP,
    "  --every N        draw every Nth step, 2 by default. A film has at most 10,000 pictures
  --packed TOLERANCE
                   how near to its clips the script stays, 0.001 by default
  --knight         draw the example `knight`
  -h, --help       this text
",
];

const MOST_PICTURES: u64 = 10_000;

/// Where the ground's lines scroll, they would glide back as each one takes its neighbour's place.
const OVER_GROUND: Playback = Playback::Cut;

fn from_walk_to_run(clips: &Clips, figure: &Figure, names: [&str; 2]) -> Result<Film> {
    let [walk, run] = names.map(|name| clips.get(clips.owner().clip_index(name)?));
    let frames = walk_to_run::walk_to_run(clips.model, [&*walk?, &*run?])?;
    let draw = |(frame, matrices): (u64, &Vec<_>)| {
        (frame, figure.draw(Vec3::ZERO, matrices, Picture::default()))
    };
    let pictures = (0..).zip(&frames).step_by(2).map(draw).collect();
    Ok(Film { pictures, playback: Playback::Blend })
}

fn from_script(
    performance: &Performance,
    skin: &Skin,
    figure: &Figure,
    every: u64,
) -> Result<Film> {
    let (mut pictures, count) = (Vec::new(), performance.steps() / every);
    if !(1..=MOST_PICTURES).contains(&count) {
        Err(format!("that is {count} pictures, and a film has 1 to {MOST_PICTURES}; see --every"))?;
    }
    let mut matrices = vec![Affine3::IDENTITY; skin.joints().len()];
    performance.play(every, |frame, body, worlds| {
        rig::palette(worlds, skin.joints(), skin.inverse_binds(), &mut matrices)?;
        let floor = figure.ground(body, |point| point.with_y(0.0));
        pictures.push((frame - every, figure.draw(body, &matrices, floor)));
        Ok(())
    })?;
    Ok(Film { pictures, playback: OVER_GROUND })
}

fn from_knight(model: &Model, skin: &Skin, figure: &Figure) -> Result<Film> {
    let (mut pictures, mut matrices) = (Vec::new(), vec![Affine3::IDENTITY; skin.joints().len()]);
    knight::play(model, |scene, knight| {
        let joints: Vec<NodeId> = skin.joints().map(|joint| knight.joints[joint]).collect();
        rig::palette_from_scene(scene, &joints, skin.inverse_binds(), &mut matrices)?;
        let place = |node| scene.world(node).map(|world| world.translation());
        let hand = scene.parent(knight.sword_tip)?.unwrap_or(knight.body);
        let (body, sword) = (place(knight.body)?, [place(hand)?, place(knight.sword_tip)?]);
        let mut picture = figure.draw(body, &matrices, figure.ground(body, knight::ground));
        picture.add(RED, Style::Line, vec![figure::shoot(body, &sword)]);
        pictures.push(picture);
        Ok(())
    })?;
    Ok(Film { pictures: (0..).zip(pictures).step_by(2).collect(), playback: OVER_GROUND })
}

fn run() -> Result<()> {
    let (mut options, mut tolerance, mut is_knight) = (PlayOptions::default(), None, false);
    let mut clip_options = ClipOptions::default();
    let others = arguments::parse(|name, value| {
        match name {
            "--knight" => is_knight = true,
            "--packed" => tolerance = Some(arguments::distance(&value()?)?),
            _ => return Ok(clip_options.read(name, value)? || options.read(name, value)?),
        }
        Ok(true)
    })?;
    let mut out = BufWriter::new(io::stdout().lock());
    let (path, names) = match (others.as_deref(), &options.script, is_knight) {
        (None, ..) => return Ok(write!(out, "{}", HELP.concat()).and_then(|()| out.flush())?),
        (Some([path]), None, _) | (Some([path]), _, false) => {
            (path, walk_to_run::CLIPS.map(Into::into))
        }
        (Some([path, walk, run]), None, false) => {
            (path, [walk, run].map(|name| name.to_string_lossy()))
        }
        _ => Err("give a file, and then two clips, --play or --knight; see --help")?,
    };
    options.check()?;
    clip_options.check()?;
    if tolerance.is_some() && options.script.is_none() {
        Err("--packed needs a --play")?;
    } else if is_knight && clip_options.from.is_some() {
        Err("--knight plays the Knight's own clips, and takes no --from")?;
    }

    let model = Model::from_path(path).context(path.display())?;
    let clips = Clips::new(&model, &clip_options)?;
    clips.warnings.iter().try_for_each(|warning| writeln!(io::stderr(), "warning: {warning}"))?;
    let skin = walk_to_run::main_skin(&model)?;
    let (figure, [walk, run]) = (Figure::new(&model, skin)?, &names);
    let (film, title) = if let Some(script) = &options.script {
        let mut packer = Packer::new(tolerance.unwrap_or(play::TOLERANCE));
        let performance = Performance::new(&clips, &options, &mut packer)?;
        let every = options.every.unwrap_or(performance.steps().min(2));
        (from_script(&performance, skin, &figure, every)?, script.clone())
    } else if is_knight {
        (from_knight(&model, skin, &figure)?, "The Knight".into())
    } else {
        (from_walk_to_run(&clips, &figure, [walk, run])?, format!("{walk} to {run}"))
    };
    film.write(&title, &mut out)?;
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    finish(run())
}
