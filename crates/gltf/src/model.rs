use std::fmt::Display;
use std::io;
use std::path::Path;

use kinetree::rig::{OwnedClip3, Skeleton3};

use crate::buffers::{self, Buffers, Fetch};
use crate::clip::Plan;
use crate::container::Container;
use crate::document::Document;
use crate::error::{Context, Error, ErrorKind, unreadable};
use crate::hierarchy::Hierarchy;
use crate::skin::Skin;
use crate::{limits, warnings};

/// Loads what a glTF file holds for animation: a skeleton of all its nodes, its skins and its clips.
///
/// A fault in one clip does not stop the load. Asking for that clip gives the error.
///
/// ```
/// let text = r#"{
///     "asset": {"version": "2.0"},
///     "nodes": [{"name": "hand", "translation": [1, 0, 0]}, {"name": "arm", "children": [0]}]
/// }"#;
/// let model = kinetree_gltf::Model::from_bytes(text.as_bytes())?;
/// assert_eq!(model.skeleton().find("hand"), Some(1));
/// assert_eq!(model.node_joints(), [1, 0]);
/// # Ok::<(), kinetree_gltf::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Gltf", "GLTFLoader"))]
pub struct Model {
    skeleton: Skeleton3,
    node_joints: Vec<usize>,
    skins: Vec<Skin>,
    clips: Vec<(String, Result<OwnedClip3, Error>)>,
    warnings: Vec<String>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file, and those of its buffers that a clip or a skin needs.
    ///
    /// A buffer's path may lead to any regular file, also outside the model's folder. To confine an
    /// untrusted model, use [`from_bytes_with`](Self::from_bytes_with).
    ///
    /// ```no_run
    /// # use kinetree_gltf::Model;
    /// let model = Model::from_path("Fox.glb")?;
    /// for name in model.clip_names() {
    ///     println!("{name}");
    /// }
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[doc(alias("load", "import", "open"))]
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = buffers::read_model(path)?;
        Self::load(&bytes, &mut |name, length| buffers::read_beside(path, name, length))
    }

    /// Reads the bytes of a `.glb`, or of a `.gltf` whose buffers are embedded. It opens no file.
    ///
    /// ```
    /// # use kinetree_gltf::{ErrorKind, Model};
    /// let model = Model::from_bytes(br#"{"asset": {"version": "2.0"}, "nodes": [{"scale": [2, 2, 2]}]}"#)?;
    /// assert_eq!(model.skeleton().rest()[0].scale.x, 2.0);
    /// assert_eq!(Model::from_bytes(b"not glTF").unwrap_err().kind(), ErrorKind::Syntax);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::ExternalBuffer`], with the URI, if a clip or a skin needs another file.
    #[doc(alias("from_slice", "parse"))]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let advice = "it is a separate file; use Model::from_path or Model::from_bytes_with";
        Self::load(bytes, &mut |_, _| Err(ErrorKind::ExternalBuffer.error(advice)))
    }

    /// [`from_bytes`](Self::from_bytes) for a model with external buffers. `fetch` is given the
    /// percent-decoded URI of each one that a clip or a skin needs, once for each buffer.
    pub fn from_bytes_with(
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        Self::load(bytes, &mut |name, _| fetch(name).map_err(unreadable))
    }

    /// Every node of the file, in depth-first order, with its name and its rest pose.
    ///
    /// A node with a sheared matrix becomes two joints: one without a name, and its own below it.
    pub fn skeleton(&self) -> &Skeleton3 {
        &self.skeleton
    }

    /// The skeleton's joint for each node, in the file's order.
    pub fn node_joints(&self) -> &[usize] {
        &self.node_joints
    }

    /// The skins, in the file's order.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// The name of each clip, in the file's order. It is empty for a clip that has none.
    pub fn clip_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.clips.iter().map(|(name, _)| name.as_str())
    }

    /// The clip at this index, whose channels drive the joints of the [`skeleton`](Self::skeleton).
    ///
    /// # Errors
    /// [`ErrorKind::NoSuchClip`], or the fault that was found in the clip.
    #[doc(alias = "animation")]
    pub fn clip(&self, index: usize) -> Result<&OwnedClip3, Error> {
        let (_, clip) = self.clips.get(index).ok_or_else(|| self.no_such_clip(index))?;
        clip.as_ref().map_err(Error::clone)
    }

    /// The first clip with this name.
    ///
    /// ```
    /// # use kinetree_gltf::{ErrorKind, Model};
    /// # let text = br#"{"asset": {"version": "2.0"}, "nodes": [{}],
    /// #   "buffers": [{"uri": "keys.bin", "byteLength": 32}], "bufferViews": [{"buffer": 0, "byteLength": 32}],
    /// #   "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
    /// #     {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
    /// #   "animations": [{"name": "Jump", "samplers": [{"input": 0, "output": 1}],
    /// #     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}"#;
    /// # let keys = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes).concat();
    /// # let model = Model::from_bytes_with(text, |_| Ok(keys.clone()))?;
    /// // The model's one clip lifts its root by 2 in a second.
    /// let mut pose = model.skeleton().rest().to_vec();
    /// model.clip_named("Jump")?.sample(0.5, &mut pose)?;
    /// assert_eq!(pose[0].translation.y, 1.0);
    /// assert_eq!(model.clip_named("Fly").unwrap_err().kind(), ErrorKind::NoSuchClip);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`clip`](Self::clip).
    #[doc(alias = "findByName")]
    pub fn clip_named(&self, name: &str) -> Result<&OwnedClip3, Error> {
        let index = self.clip_names().position(|own| own == name && !own.is_empty());
        self.clip(index.ok_or_else(|| self.no_such_clip(name))?)
    }

    /// A line for each thing in the file that may move a node and was not applied, such as an
    /// optional extension for constraints. Most files have none. The wording may change.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.warnings.iter().map(String::as_str)
    }

    fn no_such_clip(&self, wanted: impl Display) -> Error {
        let label = |(i, name)| match name {
            "" => format!("{i}"),
            _ => format!("{i} ({name})"),
        };
        let choices: Vec<_> = self.clip_names().enumerate().map(label).collect();
        let choices = if choices.is_empty() { "none".into() } else { choices.join(", ") };
        ErrorKind::NoSuchClip
            .error(format_args!("there is no clip {wanted}; the file has {choices}"))
    }

    fn load(bytes: &[u8], fetch: &mut Fetch) -> Result<Self, Error> {
        limits::FILE_BYTES.check(bytes.len() as u64)?;
        let Container { text, binary } = Container::open(bytes)?;
        let document = &Document::parse(text)?;
        document.check_extensions(&document.extensions)?;
        let hierarchy = Hierarchy::read(document)?;

        let plans = document.animations.iter().map(|clip| Plan::new(document, clip, &hierarchy));
        let plans: Vec<_> = plans.collect();
        let skin_costs = document.skins.iter().map(|skin| Skin::cost(document, skin));
        let costs = plans.iter().flatten().map(|plan| plan.cost).chain(skin_costs);
        limits::NUMBERS.check(costs.fold(0, u64::saturating_add))?;

        let buffers = &Buffers::new(document, binary, fetch);
        let Hierarchy { skeleton, node_joints, .. } = hierarchy;
        let skins = (document.skins.iter().enumerate())
            .map(|(i, skin)| Skin::read(buffers, skin, &node_joints).within("skin", i))
            .collect::<Result<_, _>>()?;
        let mut clips = Vec::new();
        for (plan, animation) in plans.into_iter().zip(&document.animations) {
            match plan.and_then(|plan| plan.read(buffers)).within("clip", clips.len()) {
                Err(error) if !spoils_one_clip(&error) => return Err(error),
                clip => clips.push((animation.name.clone().unwrap_or_default(), clip)),
            }
        }
        Ok(Self { skeleton, node_joints, skins, clips, warnings: warnings::list(document) })
    }
}

fn spoils_one_clip(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Keys(_) | ErrorKind::Unplayable)
}
