//! Reading a command line, on which an option's value follows a space or an `=`.

use std::ffi::OsString;

use crate::Result;

/// Takes the value of the option that is being read.
pub type Value<'a> = &'a mut dyn FnMut() -> Result<String>;

/// Gives each option's name to `read`, which says whether it knows it. Returns the other arguments,
/// or `None` if one asks for help.
pub fn parse(mut read: impl FnMut(&str, Value) -> Result<bool>) -> Result<Option<Vec<OsString>>> {
    let (mut arguments, mut others) = (std::env::args_os().skip(1), Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        let (name, attached) = text.split_once('=').map_or((&*text, None), |(n, v)| (n, Some(v)));
        let mut value = || {
            let next = || arguments.next().map(|value| value.to_string_lossy().into_owned());
            Ok(attached.map(str::to_owned).or_else(next).ok_or(format!("{name} needs a value"))?)
        };
        if name == "-h" || name == "--help" {
            return Ok(None);
        } else if !name.starts_with('-') {
            others.push(argument);
        } else if !read(name, &mut value)? {
            Err(format!("unknown option {name}; see --help"))?;
        }
    }
    Ok(Some(others))
}

/// The value of `--packed`.
pub fn distance(text: &str) -> Result<f32> {
    let distance = text.trim().parse().ok().filter(|&d: &f32| d.is_finite() && d > 0.0);
    Ok(distance
        .ok_or(format!("--packed needs a distance above zero, such as 0.001, not `{text}`"))?)
}
