//! The ordered list of a frame's work.

use crate::{Blend, Light, MAX_LIGHTS, Mesh, Rect, Sampler, Style, Texture, View};
use glam::{Mat4, Vec2, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// A corner of a 2D triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenVertex {
    /// In pixels, where (0, 0) is the top left corner of the first pixel.
    pub position: Vec2,
    /// From 0 to 1 across the texture.
    pub uv: Vec2,
    /// `0xAARRGGBB`, which multiplies the texel.
    pub color: u32,
}

/// How 2D triangles are drawn. They are two-sided and ignore depth.
#[derive(Clone, Copy, Debug)]
pub struct ScreenStyle<'a> {
    /// The texture, if any.
    pub texture: Option<&'a Arc<Texture>>,
    /// How it is read.
    pub sampler: Sampler,
    /// How a pixel is mixed with the target.
    pub blend: Blend,
}

pub(crate) enum Command {
    Clear { rect: Rect, color: Option<u32>, depth: bool },
    Fill { rect: Rect, color: u32, blend: Blend },
    Blit(Blit),
    Spans(Range<u32>),
    Screen { vertices: Range<u32>, style: u32, clip: Rect },
    Draw(u32),
}

pub(crate) struct Blit {
    pub texture: Arc<Texture>,
    /// The pixels to change, already clipped.
    pub rect: Rect,
    /// The texel that lands on the first of them.
    pub source: [u32; 2],
    pub tint: u32,
    pub blend: Blend,
}

/// Pixels of one colour in a row, already clipped.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub left: u16,
    pub right: u16,
    pub y: u16,
    pub color: u32,
}

pub(crate) struct Draw {
    pub mesh: Arc<Mesh>,
    pub model: Mat4,
    pub style: u32,
    pub view: u32,
    pub lighting: Lighting,
}

#[derive(Clone, Default)]
pub(crate) struct Lighting {
    pub ambient: Vec3,
    pub lights: Range<u32>,
}

/// A frame's 2D and 3D work, in order. [`reset`](DrawList::reset) it and use it again: it then allocates nothing.
///
/// The view, the lights and the clip rectangle last until they are set again or the list is reset.
pub struct DrawList {
    pub(crate) commands: Vec<Command>,
    pub(crate) draws: Vec<Draw>,
    pub(crate) styles: Vec<Style>,
    pub(crate) views: Vec<View>,
    pub(crate) lights: Vec<Light>,
    pub(crate) spans: Vec<Span>,
    pub(crate) screen_vertices: Vec<ScreenVertex>,
    lighting: Lighting,
    clip: Rect,
}

impl Default for DrawList {
    fn default() -> DrawList {
        DrawList::new()
    }
}

impl DrawList {
    /// An empty list with no view, no light and no clipping.
    pub fn new() -> DrawList {
        DrawList {
            commands: Vec::new(),
            draws: Vec::new(),
            styles: Vec::new(),
            views: Vec::new(),
            lights: Vec::new(),
            spans: Vec::new(),
            screen_vertices: Vec::new(),
            lighting: Lighting::default(),
            clip: Rect::ALL,
        }
    }

    /// Makes the list as new, but keeps its memory.
    pub fn reset(&mut self) {
        self.commands.clear();
        self.draws.clear();
        self.styles.clear();
        self.views.clear();
        self.lights.clear();
        self.spans.clear();
        self.screen_vertices.clear();
        self.lighting = Lighting::default();
        self.clip = Rect::ALL;
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    /// How many things have been recorded, counting each pixel, span and 2D vertex. A caller that may never finish
    /// its frame can draw and reset the list when this grows large.
    pub fn len(&self) -> usize {
        self.commands.len() + self.spans.len() + self.screen_vertices.len()
    }

    /// Sets the colour (if one is given) and resets the depth (if asked) in a rectangle.
    pub fn clear(&mut self, rect: Rect, color: Option<u32>, depth: bool) {
        self.commands.push(Command::Clear { rect: rect.intersect(Rect::ALL), color, depth });
    }

    /// Sets the camera for the draws that follow.
    pub fn set_view(&mut self, view: &View) {
        self.views.push(*view);
    }

    /// Sets the ambient light and the first [`MAX_LIGHTS`] of `lights` for the draws that follow.
    pub fn set_lights(&mut self, ambient: Vec3, lights: &[Light]) {
        let start = self.lights.len() as u32;
        self.lights.extend(lights.iter().take(MAX_LIGHTS));
        self.lighting = Lighting { ambient, lights: start..self.lights.len() as u32 };
    }

    /// Draws a mesh, which `model` takes to world space. Without a view, nothing is drawn.
    pub fn draw(&mut self, mesh: &Arc<Mesh>, model: &Mat4, style: &Style) {
        let Some(view) = (self.views.len() as u32).checked_sub(1) else { return };
        self.styles.push(style.clone());
        let style = self.styles.len() as u32 - 1;
        self.commands.push(Command::Draw(self.draws.len() as u32));
        self.draws.push(Draw {
            mesh: mesh.clone(),
            model: *model,
            style,
            view,
            lighting: self.lighting.clone(),
        });
    }

    /// Confines the 2D work that follows. Clears and meshes ignore it; [`Rect::ALL`] turns it off.
    pub fn set_clip(&mut self, clip: Rect) {
        self.clip = clip.intersect(Rect::ALL);
    }

    /// Fills a rectangle with one colour.
    pub fn fill(&mut self, rect: Rect, color: u32, blend: Blend) {
        let rect = rect.intersect(self.clip);
        if !rect.is_empty() {
            self.commands.push(Command::Fill { rect, color, blend });
        }
    }

    /// Copies the `source` part of a texture, texel for pixel, with its top left corner at (x, y). Texels are
    /// multiplied by `tint` ([`WHITE`](crate::WHITE) for none). [`Blend::ALPHA`] also serves keyed images and glyphs.
    pub fn blit(&mut self, texture: &Arc<Texture>, source: Rect, x: i32, y: i32, tint: u32, blend: Blend) {
        let (dx, dy) = (i64::from(x) - i64::from(source.left), i64::from(y) - i64::from(source.top));
        let moved =
            |edge: i32, by: i64| (i64::from(edge) + by).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let Rect { left, top, right, bottom } = source.intersect(texture.rect());
        let rect = Rect::new(moved(left, dx), moved(top, dy), moved(right, dx), moved(bottom, dy));
        let rect = rect.intersect(self.clip);
        if !rect.is_empty() {
            let source = [moved(rect.left, -dx) as u32, moved(rect.top, -dy) as u32];
            self.commands.push(Command::Blit(Blit { texture: texture.clone(), rect, source, tint, blend }));
        }
    }

    /// Draws 2D triangles, three vertices to each.
    pub fn triangles(&mut self, vertices: &[ScreenVertex], style: &ScreenStyle) {
        let start = self.screen_vertices.len() as u32;
        self.screen_vertices.extend(vertices.as_chunks::<3>().0.as_flattened());
        let end = self.screen_vertices.len() as u32;
        let stage = style.texture.map(|texture| crate::Stage::new(texture.clone(), style.sampler));
        self.styles.push(Style { stages: [stage, None], blend: style.blend, ..Style::default() });
        let style = self.styles.len() as u32 - 1;
        self.commands.push(Command::Screen { vertices: start..end, style, clip: self.clip });
    }

    /// Draws a 2D quadrilateral from its corners, in order round it.
    pub fn quad(&mut self, [a, b, c, d]: [ScreenVertex; 4], style: &ScreenStyle) {
        self.triangles(&[a, b, c, a, c, d], style);
    }

    /// Sets one pixel.
    #[inline]
    pub fn pixel(&mut self, x: i32, y: i32, color: u32) {
        self.span(x, x.saturating_add(1), y, color);
    }

    /// Sets the pixels of row `y` from `left` up to, but not including, `right`.
    #[inline]
    pub fn span(&mut self, left: i32, right: i32, y: i32, color: u32) {
        let (left, right) = (left.max(self.clip.left), right.min(self.clip.right));
        if left >= right || y < self.clip.top || y >= self.clip.bottom {
            return;
        }
        let index = self.spans.len() as u32;
        self.spans.push(Span { left: left as u16, right: right as u16, y: y as u16, color });
        match self.commands.last_mut() {
            Some(Command::Spans(spans)) => spans.end = index + 1,
            _ => self.commands.push(Command::Spans(index..index + 1)),
        }
    }
}
