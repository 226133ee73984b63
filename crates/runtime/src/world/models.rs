//! Objects and meshes to and from model files.

use std::hash::BuildHasher;
use std::rc::Rc;

use glam::Affine3A;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sombre_engine::Image;
use sombre_engine::scene::{Body, ImportOptions, Skin};
use sombre_formats::{Creases, Model, Source, Texture, dbo, x};

use crate::{Error, Machine, Result, commands};

/// Games load one enemy's file a hundred times, so what has been read is kept, by a hash of its bytes.
#[derive(Default)]
pub(super) struct Loaded {
    /// By folder and `load object`'s mode too, which decide the textures.
    bodies: FxHashMap<(u64, String, bool), Body>,
    pictures: FxHashMap<u64, Option<(Image, i32)>>,
    /// The size of the files that those came from.
    bytes: usize,
}

/// Past this, what has been kept is dropped. Objects still hold what they use.
const MAX_KEPT_BYTES: usize = 256 << 20;

#[commands]
impl Machine {
    /// Loads a .x, .3ds, .md2, .dbo, .gltf, .glb or .obj file as `object`. Textures are looked for beside it, and
    /// one that is missing leaves its surface bare. Except in glTF, a textured material turns white unless `mode` is 1, 2 or 3.
    /// Textures keep their size, whatever `reduce` says.
    ///
    /// ```basic
    /// load object "robot.x", 1
    /// loop object 1 ` plays its animation
    /// ```
    fn load_object(&mut self, file: String, object: i32, mode: Option<i32>, _reduce: Option<i32>) -> Result {
        self.world.objects.check_free(object)?;
        let bytes = self.model_bytes(&file, 7018)?;
        let tint_textures = matches!(mode, Some(1..=3));
        let key =
            (FxBuildHasher.hash_one(&bytes), format!("{:?}", self.disk.path(folder(&file))), tint_textures);
        let body = match self.world.files.bodies.get(&key) {
            Some(body) => body.clone(),
            None => {
                let model = self.parse_model(&file, &bytes, 7018)?;
                let mut skins = FxHashMap::default();
                let body = Body::from_model(&model, ImportOptions { tint_textures }, &mut |texture| {
                    skins
                        .entry(texture.clone())
                        .or_insert_with(|| self.model_skin(folder(&file), texture))
                        .clone()
                });
                self.world.files.count(bytes.len());
                self.world.files.bodies.insert(key, body.clone());
                body
            }
        };
        self.add_body(object, body)
    }

    /// Saves `object` as a .dbo file, with its limbs, materials, texture names and animation.
    fn save_object(&mut self, file: String, object: i32) -> Result {
        if !file.to_ascii_lowercase().ends_with(".dbo") {
            return Err(Error::new(
                7030,
                format!("cannot save an object as \"{file}\": the name must end in .dbo"),
            ));
        }
        let body = self.world.object(object)?.body();
        super::meshes::check_total_size(body.limbs().iter())?;
        self.write_whole_file(&file, &dbo::write(&body.to_model()))
    }

    /// Adds the key frames of a model file to `object`, starting at `frame`. Limbs are matched by name.
    fn append_object(&mut self, file: String, object: i32, frame: i32) -> Result {
        let frames = self.world.object(object)?.body().frames() as i32;
        if frame < frames || frame > frames.saturating_add(1) {
            let message =
                format!("object {object} ends at frame {frames}, so more cannot be appended at {frame}");
            return Err(Error::new(if frame < frames { 7606 } else { 7602 }, message));
        }
        let model = self.read_model(&file, 7605)?;
        self.edit_body(object, |body| body.append_animation(&model, frame as f32))
    }

    /// Loads all the meshes of a model file as one `mesh`.
    fn load_mesh(&mut self, file: String, mesh: i32) -> Result {
        let body = Body::from_model(&self.read_model(&file, 7003)?, ImportOptions::default(), &mut |_| None);
        self.world.meshes.replace(mesh, Rc::new(body.merged(&Affine3A::IDENTITY, |_, _| true))).map(drop)
    }

    /// Saves `mesh` as a text .x file.
    fn save_mesh(&mut self, file: String, mesh: i32) -> Result {
        let model = Model::of_mesh(self.world.meshes.get(mesh)?.to_mesh(), Vec::new());
        self.write_whole_file(&file, x::write(&model).as_bytes())
    }

    /// Converts the model file `source` to the text .x file `target`, without its animation.
    #[name("3ds2x")]
    fn convert_to_x(&mut self, source: String, target: String) -> Result {
        self.write_whole_file(&target, x::write(&self.read_model(&source, 7931)?).as_bytes())
    }
}

/// With its last slash.
fn folder(file: &str) -> &str {
    file.trim_end_matches(|letter| letter != '/' && letter != '\\')
}

impl Loaded {
    fn count(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes > MAX_KEPT_BYTES {
            *self = Loaded::default();
        }
    }
}

impl Machine {
    fn model_bytes(&self, file: &str, error: u32) -> Result<Vec<u8>> {
        self.read_media(file).map_err(|cause| cause.numbered(error))
    }

    fn parse_model(&self, file: &str, bytes: &[u8], error: u32) -> Result<Model> {
        let sibling = &mut |name: &str| self.model_part(file, name).ok();
        sombre_formats::read(Source { name: file, bytes, sibling, creases: Creases::LastFaceWins })
            .map_err(|cause| Error::new(error, format!("cannot load {cause}")))
    }

    /// A glTF buffer is raw bytes, so a model that the program could have written must not take it from just anywhere.
    fn model_part(&self, model: &str, name: &str) -> Result<Vec<u8>> {
        let path = format!("{}{name}", folder(model));
        match name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase().as_str() {
            "mtl" => self.read_media(&path),
            "bin" | "tex" if self.disk.files.open(&self.disk.path(model)).is_err() => self.read_media(&path),
            _ => self.read_whole_file(&path),
        }
    }

    fn read_model(&self, file: &str, error: u32) -> Result<Model> {
        self.parse_model(file, &self.model_bytes(file, error)?, error)
    }

    /// Looks beside the model, then in the current folder.
    fn model_skin(&mut self, folder: &str, texture: &Texture) -> Option<Skin> {
        let paths = texture.candidates().into_iter().flat_map(|path| [format!("{folder}{path}"), path]);
        let decode = |machine: &mut Machine, bytes: &[u8]| {
            let files = &mut machine.world.files;
            let hash = FxBuildHasher.hash_one(bytes);
            if !files.pictures.contains_key(&hash) {
                files.count(bytes.len());
            }
            // As in the original, a model's own textures have negative numbers.
            let number = -1 - files.pictures.len() as i32;
            files.pictures.entry(hash).or_insert_with(|| Some((Image::decode(bytes).ok()?, number))).clone()
        };
        let (image, number) = match &texture.embedded {
            Some(bytes) => decode(self, bytes),
            None => paths
                .into_iter()
                .find_map(|path| self.read_media(&path).ok().and_then(|bytes| decode(self, &bytes))),
        }?;
        Some(Skin { image, number, name: texture.path.as_str().into() })
    }
}
