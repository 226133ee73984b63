//! Rectangles of whole pixels.

/// A rectangle of pixels that leaves out its right and bottom edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// One past the last column.
    pub right: i32,
    /// One past the last row.
    pub bottom: i32,
}

impl Rect {
    /// Covers every target.
    pub const ALL: Rect = Rect::new(0, 0, crate::MAX_SIZE as i32, crate::MAX_SIZE as i32);

    /// A rectangle from its edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Rect {
        Rect { left, top, right, bottom }
    }

    /// A rectangle from its top left corner and its size.
    pub const fn sized(x: i32, y: i32, width: u32, height: u32) -> Rect {
        Rect::new(x, y, x.saturating_add_unsigned(width), y.saturating_add_unsigned(height))
    }

    /// The number of columns; 0 if the edges are the wrong way round.
    #[inline]
    pub const fn width(&self) -> u32 {
        if self.right > self.left { self.right.abs_diff(self.left) } else { 0 }
    }

    /// The number of rows; 0 if the edges are the wrong way round.
    #[inline]
    pub const fn height(&self) -> u32 {
        if self.bottom > self.top { self.bottom.abs_diff(self.top) } else { 0 }
    }

    /// Whether it holds no pixel.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    /// Whether it holds the pixel.
    #[inline]
    pub const fn contains(&self, x: i32, y: i32) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    /// Whether it holds all of a rectangle that is not empty.
    #[inline]
    pub(crate) fn covers(&self, other: Rect) -> bool {
        self.intersect(other) == other
    }

    /// The pixels that both hold.
    #[inline]
    pub fn intersect(&self, other: Rect) -> Rect {
        Rect::new(
            self.left.max(other.left),
            self.top.max(other.top),
            self.right.min(other.right),
            self.bottom.min(other.bottom),
        )
    }
}
