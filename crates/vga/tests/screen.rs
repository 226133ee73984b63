//! The screen, palette, ports and projection.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sombre_vga::{Monitor, Palette, Projection, Rotation, Screen, Size, Texture, Vga};

/// Keeps the last frame.
#[derive(Default)]
struct Camera(Vec<u32>);

impl Monitor for Camera {
    type Off = ();

    fn show(&mut self, pixels: &[u32], _: Size) -> Result<(), ()> {
        self.0 = pixels.to_vec();
        Ok(())
    }

    fn key(&mut self) -> Option<u8> {
        None
    }
}

#[test]
fn plotting_is_linear_and_clips_exactly() {
    let mut screen = Screen::new(Size::MODE_13H);
    for (x, y) in [(320, 0), (0, 200), (-1, 1), (5, -1), (i32::MAX, i32::MIN), (319, 199), (3, 2)] {
        screen.plot(x, y, 9);
    }
    let lit: Vec<_> = (0..64_000).filter(|&offset| screen.pixels()[offset] == 9).collect();
    assert_eq!((screen.pixels().len(), lit), (64_000, vec![643, 63_999]));
}

#[test]
fn sizes_are_checked_and_only_mode_13h_has_tall_pixels() {
    assert!(["0x5", "5", "8193x2", "-1x4", "axb"].iter().all(|text| text.parse::<Size>().is_err()));
    assert_eq!("640X320".parse::<Size>().unwrap().aspect(), 2.0);
    assert!((Size::MODE_13H.aspect() - 4.0 / 3.0).abs() < 1e-6);
}

#[test]
fn the_ports_advance_wrap_and_keep_six_bits() {
    let mut vga = Vga::new(Camera::default(), Size::MODE_13H);
    vga.outp(0x3c8, 255);
    [1, 2, 3, 63, 64, 255, 9, 9].into_iter().for_each(|level| vga.outp(0x3c9, level));
    assert_eq!([255, 0, 1].map(|index| vga.back.palette.get(index)), [[1, 2, 3], [63, 0, 63], [0, 0, 42]]);
    // A new index drops the unfinished colour.
    vga.outp(0x3c8, 7);
    [4, 5, 6].into_iter().for_each(|level| vga.outp(0x3c9, level));
    assert_eq!(vga.back.palette.get(7), [4, 5, 6]);
    vga.outp(0x3c7, 255);
    assert_eq!([(); 4].map(|()| vga.inp(0x3c9)), [1, 2, 3, 63]);
}

#[test]
fn pixels_wait_for_a_flip_and_colours_do_not() {
    let mut vga = Vga::new(Camera::default(), Size::MODE_13H);
    let seen = |vga: &mut Vga<Camera>| vga.wait_retrace().map(|()| vga.monitor.0[0]).unwrap();
    vga.back.plot(0, 0, 40);
    assert_eq!(seen(&mut vga), 0xff00_0000);
    vga.flip();
    assert_eq!(seen(&mut vga), 0xffff_0000);
    vga.back.palette.set(40, [0, 32, 63]);
    assert_eq!(seen(&mut vga), 0xff00_82ff);
}

#[test]
fn ramps_fades_and_cycles() {
    let mut palette = Palette::BLACK;
    palette.ramp(10..=13, [0, 63, 6], [63, 0, 6]);
    assert_eq!(
        [10, 11, 13, 14].map(|index| palette.get(index)),
        [[0, 63, 6], [21, 42, 6], [63, 0, 6], [0; 3]]
    );
    assert_eq!(palette.faded(&Palette::BLACK, 1, 3).get(11), [14, 28, 4]);
    assert_eq!(palette.faded(&Palette::BLACK, 3, 3), Palette::BLACK);
    palette.cycle(10..=13, -3);
    assert_eq!([10, 11, 14].map(|index| palette.get(index)), [[63, 0, 6], [0, 63, 6], [0; 3]]);
}

#[test]
fn projection_is_centred_with_y_up() {
    let plain = Projection::new(Size::MODE_13H);
    assert_eq!(plain.project([100, 60, 512]), Some((210, 70)));
    assert_eq!(plain.project([-100, -60, 512]), Some((110, 130)));
    assert_eq!(Projection { tall_pixels: true, ..plain }.project([100, 60, 512]), Some((210, 75)));
    assert_eq!(Projection { distance: 128, ..plain }.project([100, 60, 512]), Some((185, 85)));
    assert_eq!([11, 10, 0, -5].map(|z| plain.project([0, 0, z])), [Some((160, 100)), None, None, None]);
    assert_eq!(plain.project([i32::MAX, i32::MAX, 11]), Some((i32::MAX, i32::MIN)));
}

#[test]
fn quarter_turns_swap_axes() {
    let turned = [[90, 0, 0], [0, 90, 0], [0, 0, 90]].map(|angles| Rotation::new(angles).apply([1, 2, 3]));
    assert_eq!(turned, [[1, -3, 2], [3, 2, -1], [-2, 1, 3]]);
}

#[test]
fn a_picture_keeps_its_colours_as_a_texture() {
    for colors in [32, 256] {
        let texture = Texture::from_picture(&[0xffff_0000, 0xff00_ff00, 0xff00_00ff, 0x00ff_ffff], 2, colors);
        let corners = [0, 255, 65_280, 65_535].map(|at| texture.palette.get(texture.texels[at]));
        assert_eq!(corners, [[63, 0, 0], [0, 63, 0], [0, 0, 63], [0; 3]]);
        assert!(texture.texels.iter().all(|&texel| usize::from(texel) < colors));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn expansion_is_a_look_up_at_any_length_and_alignment(
        pixels in prop::collection::vec(any::<u8>(), 0..400),
        skip in 0..16usize,
    ) {
        let palette = Palette::from_fn(|index| [index, index >> 2, index.wrapping_mul(37) >> 2]);
        let color = |&pixel: &u8| palette.get(pixel).iter().fold(255, |all, &level| all << 8 | u32::from(level << 2 | level >> 4));
        for avoid in [false, true] {
            sombre_vga::avoid_avx512(avoid);
            let mut out = vec![0; skip + pixels.len()];
            palette.expand(&pixels, &mut out[skip..]);
            prop_assert_eq!(&out[skip..], pixels.iter().map(color).collect::<Vec<_>>());
        }
    }
}
