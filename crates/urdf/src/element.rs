//! One XML element, and the names and numbers in its attributes.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use crate::error::{Error, ErrorKind, Result, cause_of, quoted};

pub(crate) struct Element<'a> {
    pub start: BytesStart<'a>,
    pub line: usize,
    /// The children that count. Only a joint has any.
    pub parts: Vec<Self>,
}

impl Element<'_> {
    pub(crate) fn tag(&self) -> &str {
        self.start.name().into_inner()
    }

    pub(crate) fn part(&self, tag: &str) -> Option<&Self> {
        self.parts.iter().find(|part| part.tag() == tag)
    }

    pub(crate) fn required_part(&self, tag: &str) -> Result<&Self> {
        let missing = || self.error(ErrorKind::Syntax, format_args!("it needs a <{tag}>"));
        self.part(tag).ok_or_else(missing)
    }

    pub(crate) fn error(&self, kind: ErrorKind, message: impl Display) -> Error {
        kind.error(message).at(self.line)
    }

    pub(crate) fn unexpanded(&self, what: &str) -> Error {
        let advice = "expand the file first, with `xacro FILE > robot.urdf`";
        self.error(ErrorKind::Xacro, format_args!("{} is xacro; {advice}", quoted(what)))
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<Cow<'_, str>>> {
        let damaged = |cause: &dyn Display| {
            self.error(ErrorKind::Syntax, format_args!("in <{}>: {cause}", self.tag()))
        };
        let mut found = None;
        // To the end, so that an attribute that is given twice is noticed.
        for attribute in self.start.attributes() {
            let attribute = attribute.map_err(|error| damaged(&error))?;
            if attribute.key.into_inner() == key {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                found = Some(value.map_err(|error| damaged(&cause_of(&error)))?);
            }
        }
        match found {
            Some(text) if text.contains("${") || text.contains("$(") => Err(self.unexpanded(&text)),
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => Err(damaged(
                &format_args!("{} is not UTF-8; save the file as UTF-8", quoted(&text)),
            )),
            found => Ok(found),
        }
    }

    pub(crate) fn required(&self, key: &str) -> Result<Cow<'_, str>> {
        self.text(key)?.filter(|text| !text.is_empty()).ok_or_else(|| {
            self.error(
                ErrorKind::Syntax,
                format_args!("<{}> needs the attribute `{key}`", self.tag()),
            )
        })
    }

    pub(crate) fn finite<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        self.numbers(key, f64::is_finite)
    }

    /// A limit, which may be infinite.
    pub(crate) fn bound(&self, key: &str) -> Result<Option<f64>> {
        Ok(self.numbers(key, |number| !number.is_nan())?.map(|[number]| number))
    }

    fn numbers<const N: usize>(
        &self,
        key: &str,
        is_valid: fn(f64) -> bool,
    ) -> Result<Option<[f64; N]>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let number = |word: &str| word.parse().ok().filter(|&number| is_valid(number));
        let numbers: Option<Vec<f64>> = text.split_whitespace().take(N + 1).map(number).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(|| {
            let wanted = match N {
                1 => "a number such as -0.5".into(),
                _ => format!("{N} numbers such as -0.5, with spaces between them"),
            };
            let (tag, text) = (self.tag(), quoted(&text));
            self.error(ErrorKind::Number, format_args!("<{tag} {key}={text}> needs {wanted}"))
        })
    }
}
