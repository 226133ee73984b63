//! The 3D commands, and the numbers by which a program knows the things in its scene.

mod animation;
mod axes;
mod cameras;
mod collision;
mod device;
mod frame;
mod lights;
mod limbs;
mod looks;
mod making;
mod matrices;
mod meshes;
mod models;
mod particles;
mod picking;
mod placing;
mod shading;
mod statics;
mod terrains;
mod textures;
mod vertexdata;

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use sombre_engine::scene::{Body, Drawn, Geometry, Limb, Object, ObjectId, Scene, ShapeCache, Surface};

use crate::table::Command;
use crate::{Error, MAX_NUMBER, Machine, Numbered, Numbering, Result};

pub(crate) const OBJECT_BLOCKS: &[&[Command]] = &[
    making::COMMANDS,
    models::COMMANDS,
    placing::COMMANDS,
    axes::objects::COMMANDS,
    looks::COMMANDS,
    textures::COMMANDS,
    limbs::COMMANDS,
    animation::COMMANDS,
];
pub(crate) const MESH_BLOCKS: &[&[Command]] =
    &[meshes::COMMANDS, vertexdata::COMMANDS, axes::vertices::COMMANDS];
pub(crate) const COLLISION_BLOCKS: &[&[Command]] =
    &[collision::COMMANDS, statics::COMMANDS, picking::COMMANDS, axes::collisions::COMMANDS];
pub(crate) const CAMERA_BLOCKS: &[&[Command]] =
    &[cameras::COMMANDS, cameras::either::COMMANDS, axes::cameras::COMMANDS];
pub(crate) const LIGHT_BLOCKS: &[&[Command]] = &[lights::COMMANDS, shading::COMMANDS, axes::lights::COMMANDS];
pub(crate) const LANDSCAPE_BLOCKS: &[&[Command]] =
    &[matrices::COMMANDS, terrains::COMMANDS, axes::landscapes::COMMANDS];
pub(crate) const PARTICLE_BLOCKS: &[&[Command]] = &[particles::COMMANDS, axes::particles::COMMANDS];
pub(crate) const DEVICE_BLOCKS: &[&[Command]] = &[device::COMMANDS];

const fn numbering(noun: &'static str, first: i32, [illegal, exists, missing]: [u32; 3]) -> Numbering {
    Numbering { noun, first, last: MAX_NUMBER, illegal, exists, missing }
}

const OBJECTS: Numbering = numbering("object", 1, [7006, 7007, 7008]);
const MESHES: Numbering = numbering("mesh", 1, [7001, 7002, 7003]);
const CAMERAS: Numbering = numbering("camera", 0, [7201, 7202, 7203]);
const LIGHTS: Numbering = numbering("light", 0, [7301, 7302, 7303]);
const MATRICES: Numbering = numbering("matrix", 1, [7010, 7009, 7013]);
const TERRAINS: Numbering = numbering("terrain", 1, [7130, 7127, 7128]);
const PARTICLES: Numbering = numbering("particle system", 1, [7104, 7101, 7102]);

pub(crate) struct World {
    scene: Scene,
    objects: Numbered<ObjectId>,
    meshes: Numbered<Rc<Geometry>>,
    /// The last mesh that a memblock replaced. By the next time it is mostly out of use, and its memory can be taken.
    replaced_mesh: Option<Rc<Geometry>>,
    shapes: ShapeCache,
    cameras: cameras::Cameras,
    files: models::Loaded,
    locked: Option<vertexdata::Locked>,
    collisions: collision::Findings,
    statics: statics::Statics,
    picked: picking::Picked,
    /// What the last frame drew, through all its cameras.
    pub drawn: Drawn,
    /// Which object each one was last found to be touching by `object hit`.
    touching: FxHashMap<i32, i32>,
    /// Whether an animation or particles moved in the last frame.
    pub moving: bool,
}

impl World {
    pub fn new(seed: u32) -> World {
        let mut scene = Scene::default();
        scene.random.0 = seed;
        World {
            scene,
            objects: Numbered::new(&OBJECTS),
            meshes: Numbered::new(&MESHES),
            replaced_mesh: None,
            shapes: ShapeCache::default(),
            cameras: cameras::Cameras::default(),
            files: models::Loaded::default(),
            locked: None,
            collisions: collision::Findings::default(),
            statics: statics::Statics::default(),
            picked: picking::Picked::default(),
            drawn: Drawn::default(),
            touching: FxHashMap::default(),
            moving: false,
        }
    }

    #[inline]
    fn id(&self, object: i32) -> Result<ObjectId> {
        self.objects.get(object).copied()
    }

    #[inline]
    fn object(&self, object: i32) -> Result<&Object> {
        Ok(self.scene.object(self.id(object)?))
    }

    /// The object's id and the limb's index, if both exist.
    fn limb_index(&self, object: i32, limb: i32) -> Result<(ObjectId, usize)> {
        let count = self.object(object)?.body().limbs().len();
        match usize::try_from(limb) {
            Ok(index) if index < count => Ok((self.id(object)?, index)),
            found => {
                let number = if found.is_ok() { 7023 } else { 7021 };
                Err(Error::new(
                    number,
                    format!("object {object} has no limb {limb}: its limbs are 0 to {}", count - 1),
                ))
            }
        }
    }

    fn read_limb<T>(&self, object: i32, limb: i32, read: impl FnOnce(&Limb) -> T) -> Result<T> {
        let (id, limb) = self.limb_index(object, limb)?;
        Ok(read(&self.scene.object(id).body().limbs()[limb]))
    }
}

impl Machine {
    /// The world, for a change that may show.
    #[inline]
    fn world_mut(&mut self) -> &mut World {
        self.note_visible_change();
        &mut self.world
    }

    #[inline]
    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.world_mut().scene
    }

    #[inline]
    fn edit_object(&mut self, object: i32, edit: impl FnOnce(&mut Object)) -> Result {
        let id = self.world.id(object)?;
        edit(self.scene_mut().object_mut(id));
        Ok(())
    }

    /// As in the original, an instance ignores changes to its body, which is its source's.
    fn edit_body(&mut self, object: i32, edit: impl FnOnce(&mut Body)) -> Result {
        self.edit_object(object, |object| {
            if let Some(mut body) = object.body_mut() {
                edit(&mut body);
            }
        })
    }

    fn edit_surfaces(&mut self, object: i32, edit: impl FnMut(&mut Surface)) -> Result {
        self.edit_body(object, |body| body.surfaces_mut().for_each(edit))
    }

    fn edit_meshes(&mut self, object: i32, edit: impl Fn(&mut Geometry)) -> Result {
        self.edit_body(object, |body| {
            body.pieces_mut().for_each(|piece| edit(Rc::make_mut(&mut piece.geometry)))
        })
    }

    fn edit_limb(&mut self, object: i32, limb: i32, edit: impl FnOnce(&mut Limb)) -> Result {
        let (_, limb) = self.world.limb_index(object, limb)?;
        self.edit_body(object, |body| edit(&mut body.limbs_mut()[limb]))
    }

    fn vector3(&self, vector: i32) -> Result<Vec3> {
        Ok(self.vectors.vector(3, vector)?.truncate())
    }

    fn set_vector3_to(&mut self, vector: i32, value: Vec3) -> Result {
        self.vectors.set_vector(3, vector, value.extend(0.0))
    }
}

/// Look-ups with the original's errors, for the things that the scene keeps by number.
impl Numbering {
    fn find<'a, T>(&self, things: &'a BTreeMap<i32, T>, number: i32) -> Result<&'a T> {
        things.get(&number).ok_or_else(|| self.does_not_exist(number, things.keys().copied()))
    }

    fn find_mut<'a, T>(&self, things: &'a mut BTreeMap<i32, T>, number: i32) -> Result<&'a mut T> {
        self.find(things, number)?;
        Ok(things.get_mut(&number).expect("it was just found"))
    }

    fn is_in<T>(&self, things: &BTreeMap<i32, T>, number: i32) -> Result<bool> {
        self.check(number).map(|()| things.contains_key(&number))
    }

    fn check_unused<T>(&self, things: &BTreeMap<i32, T>, number: i32) -> Result {
        if self.is_in(things, number)? { Err(self.already_exists(number)) } else { Ok(()) }
    }

    fn delete<T>(&self, things: &mut BTreeMap<i32, T>, number: i32) -> Result {
        self.find(things, number)?;
        things.remove(&number);
        Ok(())
    }
}

/// Red, green, blue and alpha, from 0 to 1.
fn channels(color: u32) -> glam::Vec4 {
    let [alpha, red, green, blue] = color.to_be_bytes().map(f32::from);
    glam::Vec4::new(red, green, blue, alpha) / 255.0
}

/// An opaque colour. Each part wraps to 8 bits.
fn packed(red: i32, green: i32, blue: i32) -> u32 {
    u32::from_be_bytes([255, red as u8, green as u8, blue as u8])
}
