//! From links and joints that name each other, in any order, to a robot.

use std::borrow::Cow;
use std::collections::HashMap;

use kinetree::kinematics::{ChainError, Joint, JointKind, Link, Robot};

use crate::document::Document;
use crate::element::Element;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::joint::{self, Version};

/// The names of the links or of the joints. Indices are in the file's order.
struct Names<'a> {
    list: Vec<Cow<'a, str>>,
    indices: HashMap<Cow<'a, str>, usize>,
}

impl<'a> Names<'a> {
    fn of(elements: &'a [Element]) -> Result<Self> {
        let (mut list, mut indices) = (Vec::new(), HashMap::new());
        for element in elements {
            let name = element.required("name")?;
            if let Some(first) = indices.insert(name.clone(), list.len()) {
                let (tag, name, line) = (element.tag(), quoted(&name), elements[first].line);
                let message = format!("there is already a {tag} {name}, on line {line}");
                return Err(element.error(ErrorKind::DuplicateName, message));
            }
            list.push(name);
        }
        Ok(Self { list, indices })
    }
}

/// A joint, with the indices in the file of its two links.
struct Edge {
    parent: usize,
    child: usize,
    joint: Joint,
}

struct Graph<'a> {
    document: &'a Document<'a>,
    links: Names<'a>,
    joints: Names<'a>,
    edges: Vec<Edge>,
    /// For each link, the joint whose child it is.
    carriers: Vec<Option<usize>>,
}

pub(crate) fn build(document: &Document) -> Result<Robot> {
    let version = Version::of(&document.robot)?;
    let mut graph = Graph {
        document,
        links: Names::of(&document.links)?,
        joints: Names::of(&document.joints)?,
        edges: Vec::new(),
        carriers: vec![None; document.links.len()],
    };
    for (index, source) in document.joints.iter().enumerate() {
        graph
            .connect(source, version)
            .map_err(|error| error.in_joint(&graph.joints.list[index]))?;
    }
    graph.robot()
}

impl Graph<'_> {
    fn connect(&mut self, source: &Element, version: Version) -> Result<()> {
        let joint = joint::read(source, version)?;
        let (parent, child) = (self.link_in(source, "parent")?, self.link_in(source, "child")?);
        if let Some(other) = self.carriers[child].replace(self.edges.len()) {
            let (link, other) = (quoted(&self.links.list[child]), quoted(&self.joints.list[other]));
            let message =
                format!("it closes a loop: link {link} is already the child of joint {other}");
            return Err(source.error(ErrorKind::Loop, message));
        }
        self.edges.push(Edge { parent, child, joint });
        Ok(())
    }

    fn link_in(&self, source: &Element, tag: &str) -> Result<usize> {
        let part = source.required_part(tag)?;
        let name = part.required("link")?;
        self.links.indices.get(&*name).copied().ok_or_else(|| {
            part.error(ErrorKind::MissingLink, format_args!("there is no link {}", quoted(&name)))
        })
    }

    fn root(&self) -> Result<usize> {
        let mut roots = (0..self.carriers.len()).filter(|&link| self.carriers[link].is_none());
        match (roots.next(), roots.next()) {
            (Some(root), None) => Ok(root),
            (Some(first), Some(second)) => {
                let [one, other] = [first, second].map(|link| quoted(&self.links.list[link]));
                let line = self.document.links[first].line;
                let message = format!(
                    "link {other} is a second root, beside {one} on line {line}: no joint has either as its child"
                );
                Err(self.document.links[second].error(ErrorKind::SeveralRoots, message))
            }
            _ if self.edges.is_empty() => {
                Err(self.document.robot.error(ErrorKind::MissingLink, "the robot has no link"))
            }
            _ => Err(self.loop_above(0)),
        }
    }

    /// For a joint that is not below a root. As many steps up as there are joints end inside the loop.
    fn loop_above(&self, joint: usize) -> Error {
        let up = |joint: usize, _| self.carriers[self.edges[joint].parent].unwrap_or(joint);
        let joint = self.edges.iter().fold(joint, up);
        let link = quoted(&self.links.list[self.edges[joint].child]);
        let message = format!("it is in a loop: link {link} is its own ancestor");
        self.fault(joint, ErrorKind::Loop, &message)
    }

    fn fault(&self, joint: usize, kind: ErrorKind, message: &str) -> Error {
        self.document.joints[joint].error(kind, message).in_joint(&self.joints.list[joint])
    }

    /// The joints below `root`, with siblings in the file's order.
    fn depth_first(&self, root: usize) -> Vec<usize> {
        let mut below = vec![Vec::new(); self.carriers.len()];
        for (joint, edge) in self.edges.iter().enumerate().rev() {
            below[edge.parent].push(joint);
        }
        let (mut order, mut waiting) = (Vec::new(), below[root].clone());
        while let Some(joint) = waiting.pop() {
            order.push(joint);
            waiting.extend(&below[self.edges[joint].child]);
        }
        order
    }

    fn robot(&self) -> Result<Robot> {
        let root = self.root()?;
        let order = self.depth_first(root);
        // For each link of the file, its index in the robot.
        let mut places = vec![0; self.carriers.len()];
        for (place, &joint) in (1..).zip(&order) {
            places[self.edges[joint].child] = place;
        }
        if let Some(stray) = self.edges.iter().position(|edge| places[edge.child] == 0) {
            return Err(self.loop_above(stray));
        }
        let mut links = vec![Link::root(&self.links.list[root])];
        for &index in &order {
            let (Edge { parent, child, .. }, name) = (&self.edges[index], &self.joints.list[index]);
            let joint = self.with_mimic(index, &places).map_err(|error| error.in_joint(name))?;
            links.push(
                Link::new(&self.links.list[*child], places[*parent], joint).with_joint_name(name),
            );
        }
        Robot::new(&links).map_err(|error| match error {
            ChainError::InvalidMimic { joint } => {
                let message = "the joints that it mimics form a loop, or are more than 16 deep";
                self.fault(order[joint - 1], ErrorKind::Mimic, message)
            }
            // Each number alone is known to be finite.
            ChainError::NonFinite => {
                ErrorKind::Number.error("the multipliers or offsets of mimics of mimics overflow")
            }
            other => other.into(),
        })
    }

    fn with_mimic(&self, index: usize, places: &[usize]) -> Result<Joint> {
        let joint = self.edges[index].joint;
        let mimic = self.document.joints[index].part("mimic");
        let Some(mimic) = mimic.filter(|_| joint.kind() != JointKind::Fixed) else {
            return Ok(joint);
        };
        let name = mimic.required("joint")?;
        let refusal = |why| {
            Err(mimic.error(ErrorKind::Mimic, format_args!("it mimics {}, {why}", quoted(&name))))
        };
        match self.joints.indices.get(&*name).map(|&leader| &self.edges[leader]) {
            None => refusal("and there is no such joint"),
            Some(leader) if leader.joint.kind() == JointKind::Fixed => refusal("which is fixed"),
            Some(leader) => {
                let [multiplier] = mimic.finite("multiplier")?.unwrap_or([1.0]);
                let [offset] = mimic.finite("offset")?.unwrap_or([0.0]);
                Ok(joint.with_mimic(places[leader.child], multiplier, offset))
            }
        }
    }
}
