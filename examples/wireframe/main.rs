//! Draws any lesson as an animated wireframe SVG, from its matrices alone. See `--help`.

#[path = "../lesson/catalogue.rs"]
mod catalogue;
#[path = "../lesson/command.rs"]
mod command;
#[path = "../lesson/script.rs"]
mod script;

mod cube;
mod flat;
mod flight;
mod picture;
mod svg;
mod tank;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use catalogue::Game;
use command::{Command, Failure};
use picture::Picture;
use svg::{Film, Playback};

const HELP: &str = "\
Prints a lesson as an animated wireframe SVG, which loops at 60 frames a second.

usage: wireframe [LESSON [PROGRAM]] [--keys SCRIPT | --keys-file FILE] [--every N] > picture.svg

  --keys SCRIPT     words of KEYS:FRAMES, such as \"S:1 idle:30 H+F:120\"; default: a built-in script
  --keys-file FILE  the same from a file, or - for standard input; # starts a comment
  --every N         draw every Nth frame and the last; default: 12 for the tank, otherwise 2
  --list            list the lessons, programs and keys
  --help            print this

With no lesson it draws the tank. To draw a glTF character going from a walk to a run (docs/reference/gltf.md):

  cargo run --release --manifest-path examples/gltf/Cargo.toml --bin wireframe -- FILE [WALK RUN] > picture.svg
";

/// Keeps the file to a size that a browser can play.
const MOST_PICTURES: u64 = 3000;

fn main() -> ExitCode {
    command::main(run)
}

fn run(args: Vec<OsString>, out: &mut dyn Write) -> Result<(), Failure> {
    let Some(command) = Command::parse(args, &[], HELP, out)? else {
        return Ok(());
    };
    let title = format!("kinetree lesson {} {}", command.lesson.name, command.program);
    Ok(shoot(command)?.write(&title, out)?)
}

fn shoot(mut command: Command) -> Result<Film, String> {
    let playback = match command.game {
        Game::Shm(_) | Game::Heading(_) | Game::Tank(_) => Playback::Blend,
        // Lines come and go, so there is nothing to blend between.
        Game::Cube(_) | Game::Flight(_) => Playback::Cut,
    };
    let usual = if matches!(command.game, Game::Tank(_)) { 12 } else { 2 };
    let (every, script) = (command.every()?.unwrap_or(usual), command.script()?);
    let last = script.frame_count();
    if last.div_ceil(every) > MOST_PICTURES {
        let least = last.div_ceil(MOST_PICTURES);
        return Err(format!(
            "that is over {MOST_PICTURES} pictures; shorten the script, or give --every {least}"
        ));
    }
    let mut moments = vec![(0, command.game.clone())];
    for (frame, keys) in (1..=last).zip(script.frames()) {
        command.game.step(keys);
        if frame % every == 0 || frame == last {
            moments.push((frame, command.game.clone()));
        }
    }
    let route: Vec<_> = moments.iter().filter_map(|(_, game)| tank::position(game)).collect();
    let ground = tank::Ground::under(&route);
    let draw = |game: &Game| -> Picture {
        match game {
            Game::Shm(shm) => flat::shm(shm),
            Game::Heading(heading) => flat::heading(heading),
            Game::Tank(tank) => tank::draw(tank, &ground),
            Game::Cube(cube) => cube::draw(cube),
            Game::Flight(flight) => flight::draw(flight),
        }
    };
    let pictures = moments.iter().map(|(frame, game)| (*frame, draw(game))).collect();
    Ok(Film { pictures, playback })
}
