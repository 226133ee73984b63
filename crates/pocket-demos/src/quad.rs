//! The least that draws something: fill the arrays, place the mesh, draw it.

use sombre_pocket::{Angle, Error, Face, Fixed, Mesh, Pocket, TexCoord, Texel, Texture, Vec3, Vertex};

use crate::Keys;

const VERTICES: [Vertex; 4] = [
    Vertex::int(-100, -100, 0),
    Vertex::int(100, -100, 0),
    Vertex::int(100, 100, 0),
    Vertex::int(-100, 100, 0),
];
const TEX_COORDS: [TexCoord; 4] =
    [TexCoord::int(0, 1), TexCoord::int(1, 1), TexCoord::int(1, 0), TexCoord::int(0, 0)];
const FACES: [Face; 2] = [Face::new(0, 1, 2), Face::new(0, 2, 3)];

/// A sunset in a chequered frame, worked out by the compiler and kept in flash.
static TEXELS: [Texel; 64 * 64] = {
    let mut texels = [Texel::new(0); 64 * 64];
    let mut index = 0;
    while index < texels.len() {
        let (x, y) = (index as i32 % 64, index as i32 / 64);
        let (framed, from_sun) =
            (x < 4 || x >= 60 || y < 4 || y >= 60, (2 * x - 63).pow(2) + (2 * y - 68).pow(2));
        texels[index] = match y {
            _ if framed && (x / 4 + y / 4) % 2 == 0 => Texel::rgb(240, 230, 210),
            _ if framed => Texel::rgb(30, 40, 70),
            40.. if y % 2 == 0 && (x - 32).abs() < 52 - y * 3 / 4 - y * 7 % 5 => Texel::rgb(255, 180, 90),
            40.. => Texel::rgb(20, (130 - y) as u8, (200 - y * 2) as u8),
            _ if from_sun < 1100 => Texel::rgb(255, (310 - y * 4) as u8, 80),
            _ => Texel::rgb((40 + y * 5) as u8, (20 + y * 2) as u8, 120),
        };
        index += 1;
    }
    texels
};

pub struct Quad {
    mesh: Mesh<'static>,
    texture: Texture<'static>,
    turn: Angle,
    tilt: Angle,
}

impl Quad {
    pub fn new() -> Result<Self, Error> {
        let mut mesh = Mesh::new(&VERTICES, &TEX_COORDS, &FACES)?;
        mesh.two_sided = true;
        Ok(Self {
            mesh,
            texture: Texture::new(64, 64, &TEXELS)?,
            turn: Angle::degrees(-35),
            tilt: Angle::degrees(-15),
        })
    }

    pub fn step(&mut self, keys: Keys) {
        self.turn = self.turn + Angle(120) * (1 + 4 * keys.rightwards());
        self.tilt = self.tilt - Angle(360) * keys.upwards();
    }

    pub fn draw(&self, pocket: &mut Pocket) -> Result<(), Error> {
        pocket.set_lens(Fixed::int(pocket.height() as i32), Fixed::int(100), Fixed::int(1000))?;
        pocket.matrix.translate(Vec3::int(0, 0, -340)).rotate_x(self.tilt).rotate_y(self.turn);
        pocket.draw(&self.mesh, &self.texture);
        Ok(())
    }
}
