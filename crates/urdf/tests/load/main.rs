//! Small files, against closed forms.

mod files;
mod joints;
mod limits;
mod refusals;
mod text;
