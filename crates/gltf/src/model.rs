use std::fmt::Display;
use std::io;
use std::path::Path;

use kinetree::rig::{OwnedClip3, Skeleton3};

use crate::buffers::{Buffers, Fetch};
use crate::clip::{Clip, Plan};
use crate::container::Container;
use crate::document::{Document, entry};
use crate::error::{Context, Error, ErrorKind, invalid, unreadable};
use crate::hierarchy::Hierarchy;
use crate::morph::MorphTrack;
use crate::scene::Scene;
use crate::skin::Skin;
use crate::{bind_pose, folder, limits, warnings};

/// Loads what a glTF file holds for animation: a skeleton of all its nodes, its scenes, skins and clips.
///
/// A fault in one clip, or in the data that it reads, does not stop the load. Asking for that clip gives the error.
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
    /// By joint.
    joint_skins: Vec<Option<usize>>,
    scenes: Vec<Scene>,
    default_scene: Option<usize>,
    clips: Vec<(String, Result<Clip, Error>)>,
    warnings: Vec<String>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file, and those of its buffers that a clip or a skin needs.
    ///
    /// It reads only regular files in the model's folder and the folders below it.
    ///
    /// ```no_run
    /// # use kinetree_gltf::Model;
    /// let model = Model::from_path("Fox.glb")?;
    /// for name in model.clip_names() {
    ///     println!("{name}");
    /// }
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::ExternalBuffer`], with the URI, if a path or a link leads out of that folder.
    /// [`from_bytes_with`](Self::from_bytes_with) lets you read such a buffer yourself.
    #[doc(alias("load", "import", "open"))]
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = folder::read_model(path)?;
        Self::load(&bytes, &mut |name, length| folder::read_beside(path, name, length))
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
    /// Its [`reference`](Skeleton3::reference) is the skins' bind pose, with other nodes at rest.
    ///
    /// Where scenes share a name, [`find`](Skeleton3::find) gives the default scene's joint.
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

    /// The index in [`skins`](Self::skins) of the skin that deforms the mesh at this joint, if any.
    pub fn skin_of(&self, joint: usize) -> Option<usize> {
        *self.joint_skins.get(joint)?
    }

    /// The scenes, in the file's order.
    ///
    /// ```
    /// let model = kinetree_gltf::Model::from_bytes(br#"{
    ///     "asset": {"version": "2.0"},
    ///     "nodes": [{"name": "Hips"}, {"name": "Hips"}],
    ///     "scenes": [{"name": "day", "nodes": [0]}, {"name": "night", "nodes": [1]}],
    ///     "scene": 1
    /// }"#)?;
    /// let night = model.default_scene().unwrap();
    /// assert_eq!(night.name(), "night");
    /// assert!(night.joints().eq(model.skeleton().find("Hips")));
    /// assert!(model.scenes()[0].joints().eq([model.node_joints()[0]]));
    /// # Ok::<(), kinetree_gltf::Error>(())
    /// ```
    pub fn scenes(&self) -> &[Scene] {
        &self.scenes
    }

    /// The scene that the file says to show, or else its first. `None` if it has no scenes.
    pub fn default_scene(&self) -> Option<&Scene> {
        self.scenes.get(self.default_scene?)
    }

    /// The name of each clip, in the file's order. It is empty for a clip that has none.
    pub fn clip_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.clips.iter().map(|(name, _)| name.as_str())
    }

    /// The clip at this index, whose channels drive the joints of the [`skeleton`](Self::skeleton).
    /// It knows that skeleton, and is refused on another.
    ///
    /// # Errors
    /// [`ErrorKind::NoSuchClip`], or the fault that was found in the clip.
    #[doc(alias = "animation")]
    pub fn clip(&self, index: usize) -> Result<&OwnedClip3, Error> {
        Ok(&self.loaded(index)?.joints)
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
        self.clip(self.clip_index(name)?)
    }

    /// The index of the first clip with this name.
    ///
    /// # Errors
    /// [`ErrorKind::NoSuchClip`].
    pub fn clip_index(&self, name: &str) -> Result<usize, Error> {
        let index = self.clip_names().position(|own| own == name && !own.is_empty());
        index.ok_or_else(|| self.no_such_clip(name))
    }

    /// A track for each morph weight that the clip at this index drives, in the order of its
    /// channels. The tracks borrow the model's keys. The call takes time in proportion to them.
    ///
    /// ```no_run
    /// # let model = kinetree_gltf::Model::from_path("Face.glb")?;
    /// let smile = model.morph_tracks(model.clip_index("Smile")?)?;
    /// for morph in &smile {
    ///     println!("target {} of joint {}: {}", morph.target, morph.joint, morph.track.sample(0.3));
    /// }
    /// # Ok::<(), kinetree_gltf::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`clip`](Self::clip).
    pub fn morph_tracks(&self, clip: usize) -> Result<Vec<MorphTrack<'_>>, Error> {
        self.loaded(clip)?.morphs.tracks()
    }

    /// A line for each thing in the file that may move a node and was not applied, such as an
    /// optional extension for constraints. Most files have none. The wording may change.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.warnings.iter().map(String::as_str)
    }

    fn loaded(&self, index: usize) -> Result<&Clip, Error> {
        let (_, clip) = self.clips.get(index).ok_or_else(|| self.no_such_clip(index))?;
        clip.as_ref().map_err(Error::clone)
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
        let scenes = Scene::read_all(document, &hierarchy)?;
        let joint_skins = joint_skins(document, &hierarchy)?;

        let plans = document
            .animations
            .iter()
            .map(|(_, clip)| Plan::new(document, clip.as_ref().map_err(Error::clone)?, &hierarchy));
        let plans: Vec<_> = plans.collect();
        let skin_costs = document.skins.iter().map(|skin| Skin::cost(document, skin));
        let costs = plans.iter().flatten().map(Plan::cost).chain(skin_costs);
        limits::NUMBERS.check(costs.fold(0, u64::saturating_add))?;

        let buffers = &Buffers::new(document, binary, fetch);
        let Hierarchy { skeleton, node_joints, .. } = hierarchy;
        let skins: Vec<_> = (document.skins.iter().enumerate())
            .map(|(i, skin)| Skin::read(buffers, skin, &node_joints).within("skin", i))
            .collect::<Result<_, _>>()?;
        let reference = bind_pose::locals(&skeleton, &skins, &joint_skins);
        let skeleton = skeleton.with_reference(reference).map_err(invalid)?;
        let mut clips = Vec::new();
        for (plan, (name, _)) in plans.into_iter().zip(&document.animations) {
            match plan.and_then(|plan| plan.read(buffers, &skeleton)).within("clip", clips.len()) {
                // No fault of the clip: the model needs another call.
                Err(error) if error.kind() == ErrorKind::ExternalBuffer => return Err(error),
                clip => clips.push((name.clone(), clip)),
            }
        }
        let (default_scene, warnings) = (document.default_scene()?, warnings::list(document));
        Ok(Self {
            skeleton,
            node_joints,
            skins,
            joint_skins,
            scenes,
            default_scene,
            clips,
            warnings,
        })
    }
}

fn joint_skins(document: &Document, nodes: &Hierarchy) -> Result<Vec<Option<usize>>, Error> {
    let mut skins = vec![None; nodes.skeleton.parents().len()];
    for (index, node) in document.nodes.iter().enumerate() {
        let Some(skin) = node.skin else { continue };
        entry(&document.skins, skin.value(), "skin").within("node", index)?;
        skins[nodes.node_joints[index]] = Some(skin.value());
    }
    Ok(skins)
}
