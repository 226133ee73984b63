//! The textures, each a function from a place in the picture (0 to 1, from the top left) to a colour.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, vec2};
use image::{Rgba, RgbaImage};

pub fn is_two_sided(picture: &str) -> bool {
    picture.contains("#k") || ["flame1.png", "orbit.png", "ghost.png"].contains(&picture)
}

pub fn all() -> Vec<(String, RgbaImage)> {
    type Painter<'a> = &'a dyn Fn(Vec2) -> Option<Vec3>;
    let branches = branches();
    let painters: [(&str, u32, u32, Painter); 20] = [
        ("foil.png", 64, 64, &|at| Some(foil(at))),
        ("panels.png", 64, 64, &|at| Some(panels(at, 0xe2e4e8))),
        ("soot.png", 32, 32, &|at| Some(panels(at, 0x585a66))),
        ("cabin.png", 64, 64, &|at| Some(cabin(at))),
        ("badge.png", 16, 16, &|at| Some(badge(at))),
        ("ladder#k.png", 8, 32, &|at| {
            ((at.x - 0.5).abs() > 0.3 || (at.y * 8.0).fract() < 0.25).then_some(rgb(0xe8e8f0))
        }),
        ("star.png", 2, 2, &|_| Some(rgb(0xf0f4ff))),
        ("orbit.png", 2, 2, &|_| Some(rgb(0x283c68))),
        ("craters.png", 128, 128, &|at| Some(craters(at))),
        ("moon.png", 64, 32, &|at| {
            Some(ramp(&[0x8898a8, 0xd0e0e8, 0xf4fcff], clouds(at, 8, 5) * 2.0 - 0.35))
        }),
        ("earth.png", 64, 32, &|at| Some(earth(at))),
        ("sun.png", 128, 64, &|at| {
            Some(ramp(&[0xe84800, 0xffa010, 0xffe050, 0xffffd0], clouds(at, 16, 2) * 1.7 - 0.3))
        }),
        ("mars.png", 32, 16, &|at| Some(ramp(&[0x602818, 0xc86030, 0xf0a868], clouds(at, 4, 9) * 1.8 - 0.4))),
        ("saturn.png", 32, 32, &|at| {
            Some(ramp(
                &[0x98683c, 0xe0c088, 0xfff0d0],
                noise(vec2(0.0, at.y + clouds(at, 4, 1) * 0.06), 14, 4),
            ))
        }),
        ("rings#k.png", 2, 16, &|at| {
            (!(0.6..0.72).contains(&at.y)).then(|| ramp(&[0x887458, 0xe8d8b0], noise(vec2(0.0, at.y), 9, 6)))
        }),
        ("moss.png", 64, 64, &|at| {
            Some(ramp(
                &[0x201c20, 0x284838, 0x447058, 0x78a088],
                clouds(at, 4, 3) * 1.3 + noise(at, 64, 1) * 0.45 - 0.42,
            ))
        }),
        ("spruce#k.png", 128, 256, &spruce),
        ("dead tree#k.png", 128, 128, &|at| dead_tree(at, &branches)),
        ("fern#k.png", 64, 32, &fern),
        ("ghost.png", 64, 64, &ghost),
    ];
    let stills = painters
        .map(|(name, width, height, painter)| (name.to_owned(), picture(name, width, height, painter)));
    let flames =
        (1..=6).map(|frame| (format!("flame{frame}.png"), picture("", 32, 64, |at| flame(at, frame))));
    stills.into_iter().chain(flames).collect()
}

/// Where the painter gives nothing, a `#k` picture is black and any other has no alpha.
fn picture(name: &str, width: u32, height: u32, painter: impl Fn(Vec2) -> Option<Vec3>) -> RgbaImage {
    let by_darkness = name.contains("#k");
    RgbaImage::from_fn(width, height, |x, y| {
        match painter((vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32)) {
            Some(colour) => {
                let lift = if by_darkness { (65.0 / colour.max_element()).max(1.0) } else { 1.0 };
                Rgba((colour * lift).extend(255.0).to_array().map(|part| part as u8))
            }
            None => Rgba([0, 0, 0, if by_darkness { 255 } else { 0 }]),
        }
    })
}

fn rgb(colour: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| f32::from((colour >> shift) as u8)))
}

fn ramp(colours: &[u32], share: f32) -> Vec3 {
    let place = share.clamp(0.0, 0.999) * (colours.len() - 1) as f32;
    rgb(colours[place as usize]).lerp(rgb(colours[place as usize + 1]), place.fract())
}

/// From 0 to 1.
pub fn random(x: i32, y: i32, seed: i32) -> f32 {
    let stir = |hash: u32, value: i32| {
        let mixed = (hash ^ value as u32).wrapping_mul(0x9e37_79b1);
        (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    (stir([x, y, seed].into_iter().fold(1, stir), 0) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth, and seamless when the picture repeats.
fn noise(at: Vec2, cells: i32, seed: i32) -> f32 {
    let place = at * cells as f32;
    let (cell, within) = (place.floor().as_ivec2(), place.fract_gl());
    let eased = within * within * (3.0 - 2.0 * within);
    let corner =
        |x: i32, y: i32| random((cell.x + x).rem_euclid(cells), (cell.y + y).rem_euclid(cells), seed);
    corner(0, 0).lerp(corner(1, 0), eased.x).lerp(corner(0, 1).lerp(corner(1, 1), eased.x), eased.y)
}

fn clouds(at: Vec2, cells: i32, seed: i32) -> f32 {
    (4.0 * noise(at, cells, seed) + 2.0 * noise(at, cells * 2, seed + 1) + noise(at, cells * 4, seed + 2))
        / 7.0
}

/// From each of `count` scattered points to `at`, the short way round the picture's edges.
fn scattered(at: Vec2, count: i32, seed: i32) -> impl Iterator<Item = (i32, Vec2)> {
    (0..count).map(move |index| {
        (index, (at - vec2(random(index, 0, seed), random(index, 1, seed)) + 0.5).fract_gl() - 0.5)
    })
}

fn foil(at: Vec2) -> Vec3 {
    let nearest = scattered(at, 70, 1).min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let (facet, offset) = nearest.unwrap_or_default();
    let slope = offset.dot(Vec2::from_angle(random(facet, 2, 1) * TAU));
    ramp(&[0x704008, 0xc88818, 0xf8c038, 0xfff0a8], 0.2 + 0.65 * random(facet, 3, 1) + 2.5 * slope)
}

fn panels(at: Vec2, colour: u32) -> Vec3 {
    let row = (at.y * 2.0).floor();
    let place = vec2(at.x * 2.0 + row * 0.5, at.y * 2.0);
    let seam = if place.fract().min_element() < 0.05 { 0.62 } else { 1.0 };
    rgb(colour) * seam * (0.76 + 0.18 * random(place.x as i32 % 2, row as i32, 5) + 0.1 * clouds(at, 4, 2))
}

fn cabin(at: Vec2) -> Vec3 {
    let aside = (at.x - 0.5).abs();
    let in_window = (aside - 0.09).min(at.y - 0.2).min((0.64 - aside - at.y * 0.95 + 0.02) * 0.7);
    let in_hatch = (0.17 - aside).min(0.16 - (at.y - 0.77).abs());
    match () {
        () if in_window > 0.015 => {
            ramp(&[0x58b0f0, 0x102850, 0x081020], (at.x * 2.0).fract() * 0.6 + at.y - 0.3)
        }
        () if in_window > -0.03 || in_hatch.abs() < 0.018 => rgb(0x24242c),
        () if in_hatch > 0.0 => rgb(0xa0a4b0),
        () => rgb(0xe8eaf0) * (0.88 + 0.12 * clouds(at, 4, 2)),
    }
}

fn badge(at: Vec2) -> Vec3 {
    let chevron = (at.y - (at.x - 0.5).abs() * 0.9 - 0.25).abs() < 0.13;
    rgb(if (at - 0.5).abs().max_element() > 0.43 {
        0xf0f0f0
    } else if chevron {
        0xff7030
    } else {
        0x2848a8
    })
}

fn craters(at: Vec2) -> Vec3 {
    let height = |at: Vec2| {
        let crater = |(index, offset): (i32, Vec2)| {
            let radius = 0.018 + 0.12 * random(index, 2, 4).powi(4);
            let out = offset.length() / radius;
            radius * if out < 1.0 { out * out - 0.75 } else { 0.25 * (-5.0 * (out - 1.0)).exp() }
        };
        scattered(at, 44, 4).map(crater).sum::<f32>() + 0.03 * clouds(at, 12, 8)
    };
    let slope = (height(at + vec2(0.004, 0.004)) - height(at)) / 0.004;
    ramp(&[0x303038, 0x9c9a98, 0xf0ece0], 0.36 + 0.16 * slope + 0.3 * clouds(at, 3, 2))
}

fn earth(at: Vec2) -> Vec3 {
    let height = clouds(at, 5, 12);
    let ground = match height {
        _ if (at.y - 0.5).abs() > 0.45 - 0.1 * height => rgb(0xf0f8ff),
        0.54.. => ramp(&[0x389840, 0x78a848, 0xd0b878], (height - 0.54) * 5.0),
        _ => ramp(&[0x1038a0, 0x2878e0], height * 2.0 - 0.2),
    };
    ground.lerp(Vec3::splat(255.0), ((clouds(at + at.y * 0.4, 7, 30) - 0.55) * 6.0).clamp(0.0, 0.9))
}

/// The noise scrolls by a sixth of its length a frame, so the sixth leads into the first.
fn flame(at: Vec2, frame: i32) -> Option<Vec3> {
    let flicker = clouds(vec2(at.x, at.y * 0.5 - frame as f32 / 6.0), 6, 3) - 0.5;
    let width = (0.3 + 0.75 * at.y.sqrt() * (1.0 - at.y)) * (1.0 - at.y).powf(0.6);
    let heat =
        (1.0 - (at.x - 0.5).abs() / width) * (1.0 - 0.55 * at.y) + flicker * (0.25 + 1.3 * at.y) - 0.12;
    (heat > 0.0 && at.y < 0.98)
        .then(|| ramp(&[0xc02008, 0xff7010, 0xffc838, 0xfff8c0, 0xe0f0ff], heat * 1.25))
}

fn spruce(at: Vec2) -> Option<Vec3> {
    let (aside, needles) =
        ((at.x - 0.5).abs(), noise(vec2(at.x + (at.x - 0.5).signum() * at.y * -0.5, at.y * 0.4), 70, 2));
    // Each tier of branches droops away from the trunk.
    let tier = (at.y - 0.01 - aside * 0.2 + 0.04 * needles + 0.03 * noise(at, 9, 4)) * 11.0;
    let reach = (0.035 + 0.047 * tier.floor()) * (0.42 + 0.58 * tier.fract());
    if (0.5..9.0).contains(&tier) && aside < reach + 0.05 * (needles - 0.5) {
        let light = 0.75 * tier.fract() * needles + 0.5 * (0.62 - at.x) + 0.25 * noise(at, 24, 7);
        return Some(ramp(&[0x103c40, 0x206058, 0x489078, 0xa8d8c8], light));
    }
    (at.y > 0.5 && aside < 0.028 + 0.03 * at.y.powi(30))
        .then(|| ramp(&[0x44302c, 0x907060], needles * 0.5 + (0.52 - at.x) * 9.0))
}

/// The two ends and the thickness of each branch.
fn branches() -> Vec<(Vec2, Vec2, f32)> {
    let mut grown = Vec::new();
    let mut buds = vec![(vec2(0.5, 1.0), -PI / 2.0, 0.27, 0.042)];
    while let Some((start, angle, length, thickness)) = buds.pop() {
        let end = start + Vec2::from_angle(angle) * length;
        grown.push((start, end, thickness));
        for side in [-1, 1].into_iter().filter(|_| thickness > 0.005) {
            let [bend, growth] = [11, 12].map(|seed| random(grown.len() as i32, side, seed));
            let angle = (angle + side as f32 * (0.2 + 0.55 * bend)).lerp(-PI / 2.0, 0.12);
            buds.push((end, angle, length * (0.62 + 0.17 * growth), thickness * 0.66));
        }
    }
    grown
}

fn dead_tree(at: Vec2, branches: &[(Vec2, Vec2, f32)]) -> Option<Vec3> {
    let bent = at + vec2(noise(at, 12, 1) - 0.5, 0.0) * 0.035;
    branches.iter().find_map(|&(start, end, thickness)| {
        let along = ((bent - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        let across = (bent - start.lerp(end, along)) / (thickness * (1.0 - 0.3 * along)).max(0.005);
        let bark = noise(vec2(at.x, at.y * 0.25), 60, 3);
        (across.length() < 1.0)
            .then(|| ramp(&[0x383c54, 0x8890a8, 0xe0e8f8], 0.25 + 0.45 * bark - 0.35 * across.x))
    })
}

fn fern(at: Vec2) -> Option<Vec3> {
    let from_root = vec2((at.x - 0.5) * 2.0, 1.0 - at.y);
    let out = from_root.length();
    let fronds = from_root.x.atan2(from_root.y + 0.25) * (1.0 - 0.25 * out) * 3.2;
    let leaf = 0.42 * (1.0 - out).max(0.0).sqrt() * (0.7 + 0.3 * (out * 48.0).sin());
    ((fronds - fronds.round()).abs() < leaf).then(|| ramp(&[0x184830, 0x50a060, 0xb0e0a0], out))
}

fn ghost(at: Vec2) -> Option<Vec3> {
    let x = at.x - 0.5 - 0.1 * (at.y * at.y * 4.0).sin() * at.y;
    let width = if at.y < 0.3 { (0.075 - (0.3 - at.y).powi(2)).sqrt() } else { 0.274 + 0.17 * (at.y - 0.3) };
    let hole = |across: f32, y: f32, tall: f32| vec2(across / 0.055, (at.y - y) / tall).length() < 1.0;
    let hem = 0.88 + 0.07 * (x * 32.0).sin();
    (x.abs() < width && at.y < hem).then(|| match hole(x.abs() - 0.11, 0.27, 0.065) || hole(x, 0.46, 0.08) {
        true => rgb(0x101828),
        false => ramp(&[0xf8ffff, 0xb8e0f0, 0x5880b0], at.y * (0.55 + 0.2 * (x * 32.0).cos()) + x * x * 4.0),
    })
}
