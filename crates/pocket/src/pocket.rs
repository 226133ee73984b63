//! The drawing context.

use crate::clip::{clip, unclipped};
use crate::lens::{FARTHEST, Fog, Lens, Projected, SUBPIXEL_BITS, Sight, outside};
use crate::span::{Brush, Sampler};
use crate::triangle::{Corner, Screen, Surface, area, fill};
use crate::{Error, Fixed, MatrixStack, Mesh, Texture};

/// How many projected vertices are remembered. A larger mesh is fastest if its faces use nearby numbers.
const CACHE_SIZE: usize = 128;

/// Draws meshes into the caller's RGB565 buffer: the whole screen, or one band of rows after another.
pub struct Pocket<'a> {
    /// From a mesh's space to the viewer's.
    pub matrix: MatrixStack,
    colour: &'a mut [u16],
    depth: &'a mut [u16],
    height: usize,
    band_height: usize,
    screen: Screen,
    lens: Lens,
    fog: Fog,
    cache: [Projected; CACHE_SIZE],
    cached: [u16; CACHE_SIZE],
    #[cfg(feature = "simd")]
    simd: Option<fearless_simd::Level>,
}

impl<'a> Pocket<'a> {
    pub const MAX_SIDE: usize = 1920;

    /// A band has as many whole rows as both buffers hold.
    ///
    /// The lens starts with a focal length of the screen's height (53° from top to bottom), and sees from 16
    /// to 32767 units.
    pub fn new(
        width: usize,
        height: usize,
        colour: &'a mut [u16],
        depth: &'a mut [u16],
    ) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::ScreenSize);
        }
        let band_height = (colour.len().min(depth.len()) / width).min(height);
        if band_height == 0 {
            return Err(Error::BufferSize);
        }
        let [right, bottom] = [width, height].map(|side| (side as i32) << SUBPIXEL_BITS);
        let near = Fixed::int(16).0;
        Ok(Self {
            matrix: MatrixStack::default(),
            colour,
            depth,
            height,
            band_height,
            screen: Screen { width: width as i32, top: 0, bottom: band_height as i32, near },
            lens: Lens {
                focal_length: bottom,
                near,
                far: FARTHEST,
                centre: [right / 2, bottom / 2],
                window: [right, 0, (band_height as i32) << SUBPIXEL_BITS],
            },
            fog: Fog::NONE,
            cache: [Projected::default(); CACHE_SIZE],
            cached: [0; CACHE_SIZE],
            #[cfg(feature = "simd")]
            simd: Some(fearless_simd::Level::new()).filter(|level| !level.is_fallback()),
        })
    }

    pub fn width(&self) -> usize {
        self.screen.width as usize
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// A length of 1 at a distance of 1 covers `focal_length` pixels. Only what lies between the distances
    /// `near` and `far` is drawn.
    ///
    /// The depth buffer tells apart distances that differ by `distance² / (65536 * near)`, so set `near` as
    /// far out as the scene allows.
    pub fn set_lens(&mut self, focal_length: Fixed, near: Fixed, far: Fixed) -> Result<(), Error> {
        self.lens.set(focal_length, near, far)?;
        self.screen.near = near.0;
        Ok(())
    }

    /// Darkening begins at z = `start`, which is negative, and is complete `thickness` further on.
    pub fn set_fog(&mut self, start: Fixed, thickness: Fixed) -> Result<(), Error> {
        self.fog = Fog::new(start, thickness)?;
        Ok(())
    }

    pub fn clear_fog(&mut self) {
        self.fog = Fog::NONE;
    }

    /// Paints one pixel at a time, as a microcontroller does, even where the processor could paint eight.
    /// The picture stays the same.
    pub fn without_simd(&mut self) {
        #[cfg(feature = "simd")]
        self.simd.take();
    }

    /// The top row of each band.
    pub fn bands(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.height).step_by(self.band_height)
    }

    /// Clears the buffers, which from now on stand for the rows from `top`. For a whole screen, `top` is 0.
    pub fn begin_band(&mut self, top: usize, background: u16) {
        let top = top.min(self.height);
        (self.screen.top, self.screen.bottom) =
            (top as i32, (top + self.band_height).min(self.height) as i32);
        self.lens.window[1] = self.screen.top << SUBPIXEL_BITS;
        self.lens.window[2] = self.screen.bottom << SUBPIXEL_BITS;
        let length = self.pixels().len();
        self.colour[..length].fill(background);
        self.depth[..length].fill(0);
    }

    /// The rows of the screen that the band stands for.
    pub fn rows(&self) -> core::ops::Range<usize> {
        self.screen.top as usize..self.screen.bottom as usize
    }

    /// The band's pixels, in rows from the top.
    pub fn pixels(&self) -> &[u16] {
        &self.colour[..self.rows().len() * self.width()]
    }

    pub fn pixels_mut(&mut self) -> &mut [u16] {
        let length = self.pixels().len();
        &mut self.colour[..length]
    }

    /// Draws the part of the mesh that falls in the band, placed by the current matrix.
    pub fn draw(&mut self, mesh: &Mesh, texture: &Texture) {
        match self.lens.sight(&mesh.bounds, &self.matrix) {
            Sight::Hidden => {}
            Sight::Unclipped if mesh.vertices.len() <= CACHE_SIZE => self.dispatch::<false>(mesh, texture),
            _ => self.dispatch::<true>(mesh, texture),
        }
    }

    #[inline(never)]
    fn dispatch<const GENERAL: bool>(&mut self, mesh: &Mesh, texture: &Texture) {
        #[cfg(feature = "simd")]
        if let Some(level) = self.simd {
            // The vertices gain too, from the faster bit scan that comes with newer instruction sets.
            return fearless_simd::dispatch!(level, simd => {
                self.draw_faces::<GENERAL>(mesh, texture, |brush, screen, fog, corners| {
                    crate::simd::fill(simd, brush, screen, fog, corners);
                });
            });
        }
        self.draw_faces::<GENERAL>(mesh, texture, fill_narrow);
    }

    /// Only the `GENERAL` form clips, and takes more vertices than the cache holds.
    #[inline(always)]
    fn draw_faces<const GENERAL: bool>(
        &mut self,
        mesh: &Mesh,
        texture: &Texture,
        fill: impl Fn(&mut Brush, &Screen, &Fog, [&Corner; 3]),
    ) {
        let (matrix, lens, length) = (*self.matrix, self.lens, self.pixels().len());
        let (colour, depth) = (&mut self.colour[..length], &mut self.depth[..length]);
        let mut brush = Brush { colour, depth, sampler: Sampler::new(texture) };
        let mut paint = |corners: [&Corner; 3]| fill(&mut brush, &self.screen, &self.fog, corners);
        let place = |vertex: usize| {
            let position = mesh.vertices[vertex].position();
            if GENERAL { matrix.transform(position) } else { matrix.transform_in_range(position) }
        };
        let shows = |points: [(i32, i32); 3]| mesh.two_sided || area(points) < 0;

        for vertex in 0..mesh.vertices.len().min(CACHE_SIZE) {
            (self.cache[vertex], self.cached[vertex]) =
                (lens.project::<GENERAL>(place(vertex)), vertex as u16);
        }
        for face in mesh.faces {
            let [i, j, k] = face.corners().map(usize::from);
            let mut projected = |vertex: usize| {
                let slot = vertex % CACHE_SIZE;
                if GENERAL && usize::from(self.cached[slot]) != vertex {
                    (self.cache[slot], self.cached[slot]) =
                        (lens.project::<GENERAL>(place(vertex)), vertex as u16);
                }
                self.cache[slot]
            };
            let (a, b, c) = (projected(i), projected(j), projected(k));
            if a.outside & b.outside & c.outside & !outside::GUARD != 0 {
                continue;
            }
            let position = |point: Projected| (point.x.into(), point.y.into());
            if GENERAL && (a.outside | b.outside | c.outside) & outside::NEEDS_CLIPPING != 0 {
                let triangle = [i, j, k].map(|vertex| unclipped(place(vertex), Surface::of(mesh, vertex)));
                clip(&lens, triangle, &mut |corners| {
                    if shows(corners.map(|corner| (corner.x, corner.y))) {
                        paint(corners);
                    }
                });
            } else if shows([position(a), position(b), position(c)]) {
                let corner = |point, vertex| Corner::new(point, Surface::of(mesh, vertex));
                paint([&corner(&a, i), &corner(&b, j), &corner(&c, k)]);
            }
        }
    }
}

#[inline(never)]
pub(crate) fn fill_narrow(brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
    fill(brush, screen, fog, corners);
}
