//! A steady frame allocates nothing. This has a program to itself because it replaces the allocator.

use sombre_raster::glam::{Mat4, Vec3};
use sombre_raster::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Counting;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing() {
    let spiral = |index: u16| Vertex {
        position: Vec3::from([1.0, 1.1, 1.3].map(|rate| (f32::from(index) * rate).sin() * 1.2)),
        ..Vertex::default()
    };
    let mesh = Arc::new(Mesh::unindexed(Primitive::Triangles, &(0..3000).map(spiral).collect::<Vec<_>>()));
    let texture = Arc::new(Texture::new(8, 8, &[WHITE; 64]));
    let style =
        Style { stages: [Some(Stage::new(texture.clone(), Sampler::default())), None], ..Style::default() };
    let (mut renderer, mut list, mut target) = (Renderer::new(2), DrawList::new(), Target::new(200, 150));
    let view = View {
        viewport: target.rect(),
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        convention: Convention::OpenGl,
    };
    let mut frame = || {
        let before = ALLOCATIONS.load(Relaxed);
        list.reset();
        list.clear(Rect::ALL, Some(0), true);
        list.set_view(&view);
        list.draw(&mesh, &Mat4::IDENTITY, &style);
        list.draw(&mesh, &Mat4::IDENTITY, &Style { wireframe: true, ..Style::default() });
        list.blit(&texture, Rect::ALL, 3, 3, WHITE, Blend::ALPHA);
        list.pixel(1, 1, WHITE);
        renderer.render(&list, &mut target);
        ALLOCATIONS.load(Relaxed) - before
    };
    assert!(frame() > 0);
    // A helper thread allocates as it starts, which may be late, so one frame is allowed for that.
    assert!((0..10).filter(|_| frame() > 0).count() <= 1);
}
