//! Sprites: images that stay on the screen by number, and are drawn by each `sync`.

mod animation;
mod collision;
mod looks;
mod placing;

use sombre_engine::{Image, Sprite};

use crate::table::Command;
use crate::{MAX_NUMBER, Machine, Numbered, Numbering, Result};

pub(crate) const BLOCKS: &[&[Command]] =
    &[placing::COMMANDS, looks::COMMANDS, animation::COMMANDS, collision::COMMANDS];

const NUMBERING: Numbering =
    Numbering { noun: "sprite", first: 1, last: MAX_NUMBER, illegal: 301, exists: 321, missing: 302 };

#[derive(Clone, Default)]
struct Entry {
    sprite: Sprite,
    /// The number of its image. The sprite shows whichever image has that number, even one that is made later.
    image: i32,
    /// Whether it came from `create animated sprite`, and so keeps its image.
    has_sheet: bool,
    hidden: bool,
    priority: i32,
    /// Whether `sprite hit` found an overlap the last time.
    was_overlapping: bool,
}

pub(crate) struct Sprites {
    all: Numbered<Entry>,
    /// Whether the program has ever made one.
    are_used: bool,
    are_smooth: bool,
}

impl Default for Sprites {
    fn default() -> Sprites {
        Sprites { all: Numbered::new(&NUMBERING), are_used: false, are_smooth: false }
    }
}

impl Sprites {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }

    /// Tells the sprites that an image number has been given to a new image, or to none.
    pub fn rebind(&mut self, number: i32, image: Option<&Image>) {
        for (_, entry) in self.all.iter_mut().filter(|(_, entry)| entry.image == number) {
            entry.sprite.image = image.cloned();
        }
    }
}

impl Machine {
    /// Draws the visible sprites on the current bitmap by rising priority, then image, then number.
    pub(crate) fn draw_sprites(&mut self) {
        let mut visible: Vec<_> =
            self.sprites.all.iter().map(|(_, entry)| entry).filter(|entry| !entry.hidden).collect();
        visible.sort_by_cached_key(|entry| (entry.priority, entry.image));
        let canvas = self.bitmaps.current();
        for Entry { sprite, .. } in visible {
            sprite.draw(canvas, sprite.position, self.sprites.are_smooth);
        }
    }

    #[inline]
    fn entry(&self, sprite: i32) -> Result<&Entry> {
        self.sprites.all.get(sprite)
    }

    #[inline]
    fn entry_mut(&mut self, sprite: i32) -> Result<&mut Entry> {
        self.note_visible_change();
        self.sprites.all.get_mut(sprite)
    }
}
