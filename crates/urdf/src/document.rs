//! One pass over the XML, which keeps only the elements that a pose depends on.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

use crate::element::Element;
use crate::error::{Error, ErrorKind, Result, cause_of, quoted};
use crate::limits;

const JOINT_PARTS: [&str; 6] = ["parent", "child", "origin", "axis", "limit", "mimic"];

pub(crate) struct Document<'a> {
    pub robot: Element<'a>,
    pub links: Vec<Element<'a>>,
    pub joints: Vec<Element<'a>>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        // The reader would skip the mark without counting it in its positions.
        let text = text.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut lines = Lines { text: text.as_bytes(), offset: 0, line: 1 };
        let (mut robot, mut links, mut joints) = (None, Vec::new(), Vec::<Element>::new());
        let (mut depth, mut is_in_joint) = (0, false);
        loop {
            let line = lines.advance_to(reader.buffer_position());
            let at_line = |error: Error| error.at(line);
            let damaged = |error| {
                ErrorKind::Syntax.error(format_args!("not valid XML: {}", cause_of(&error)))
            };
            let element = match reader.read_event().map_err(damaged).map_err(at_line)? {
                Event::Start(start) => Element { start, line, parts: Vec::new() },
                Event::End(_) => {
                    depth -= 1;
                    is_in_joint &= depth > 1;
                    continue;
                }
                // Here it may stand for links or for a joint's parts, which must not go missing unseen.
                Event::GeneralRef(entity)
                    if depth == 1 + usize::from(is_in_joint) && is_custom(&entity) =>
                {
                    let message = format!("the entity {} is not expanded", quoted(&entity));
                    return Err(ErrorKind::Syntax.error(message).at(line));
                }
                Event::Eof if depth > 0 => {
                    return Err(ErrorKind::Syntax.error("the file ends before </robot>").at(line));
                }
                Event::Eof => break,
                _ => continue,
            };
            depth += 1;
            limits::NESTING.check(depth).map_err(at_line)?;
            match (depth, element.tag()) {
                // Deeper down, a macro can make only what is skipped anyway.
                (1 | 2, tag) if is_xacro(tag) => return Err(element.unexpanded(tag)),
                (3, tag) if is_in_joint && is_xacro(tag) => return Err(element.unexpanded(tag)),
                (1, "robot") if robot.is_none() => robot = Some(element),
                (1, tag) => {
                    let message =
                        format!("URDF is one <robot> element, and here is {}", quoted(tag));
                    return Err(element.error(ErrorKind::Syntax, message));
                }
                (2, "link") => {
                    limits::LINKS.check(links.len() + 1).map_err(at_line)?;
                    links.push(element);
                }
                (2, "joint") => {
                    limits::JOINTS.check(joints.len() + 1).map_err(at_line)?;
                    joints.push(element);
                    is_in_joint = true;
                }
                (3, tag) if is_in_joint && JOINT_PARTS.contains(&tag) => {
                    // Of parts with one tag the first counts, as in ROS.
                    if let Some(joint) = joints.last_mut().filter(|joint| joint.part(tag).is_none())
                    {
                        joint.parts.push(element);
                    }
                }
                _ => {}
            }
        }
        let robot = robot.ok_or_else(|| ErrorKind::Syntax.error("not URDF: it has no <robot>"))?;
        Ok(Self { robot, links, joints })
    }
}

/// Early xacro had no prefix.
fn is_xacro(tag: &str) -> bool {
    tag.starts_with("xacro:") || matches!(tag, "include" | "macro" | "insert_block")
}

fn is_custom(entity: &BytesRef) -> bool {
    !entity.is_char_ref() && resolve_xml_entity(entity).is_none()
}

struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl Lines<'_> {
    /// It counts on from the last call, so the whole file is counted once.
    fn advance_to(&mut self, offset: u64) -> usize {
        while (self.offset as u64) < offset {
            let ends_line = match self.text.get(self.offset) {
                Some(b'\r') => self.text.get(self.offset + 1) != Some(&b'\n'),
                byte => byte == Some(&b'\n'),
            };
            self.line += usize::from(ends_line);
            self.offset += 1;
        }
        self.line
    }
}
