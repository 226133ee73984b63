//! The stated error bounds, against floats.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sombre_pocket::{Angle, Error, Fixed, Matrix, MatrixStack, Vec3};

const STEP: f64 = 1.0 / 65536.0;

fn float(value: Fixed) -> f64 {
    f64::from(value.0) * STEP
}

/// Saturated, as Pocket's results are.
fn assert_near(got: Fixed, exact: f64, steps: f64) {
    let exact = exact.clamp(-32768.0, 32768.0 - STEP);
    assert!((float(got) - exact).abs() <= steps * STEP + 1e-9, "{} is not {exact}", float(got));
}

/// Of every magnitude.
fn number() -> impl Strategy<Value = Fixed> {
    (any::<i32>(), 0..32).prop_map(|(bits, shift)| Fixed(bits >> shift))
}

fn vector() -> impl Strategy<Value = Vec3> {
    [number(), number(), number()].prop_map(|[x, y, z]| Vec3::new(x, y, z))
}

#[test]
fn every_sine_and_cosine_is_within_its_bound() {
    for angle in 0..=u16::MAX {
        let radians = f64::from(angle) * STEP * TAU;
        assert_near(Angle(angle).sin(), radians.sin(), 0.51);
        assert_near(Angle(angle).cos(), radians.cos(), 0.51);
    }
}

#[test]
fn the_stack_restores_and_refuses() {
    let mut stack = MatrixStack::default();
    assert_eq!(stack.pop(), Err(Error::StackUnderflow));
    for _ in 0..MatrixStack::DEPTH {
        stack.push().unwrap();
        stack.translate(Vec3::int(1, 0, 0));
    }
    assert_eq!(stack.push(), Err(Error::StackOverflow));
    for left in (0..16).rev() {
        stack.pop().unwrap();
        assert_eq!(stack.origin, Vec3::int(left, 0, 0));
    }
}

#[test]
fn rotations_are_anticlockwise_and_the_last_change_comes_first() {
    let identity = || Matrix::IDENTITY;
    assert_eq!(identity().rotate_x(Angle::QUARTER).transform(Vec3::int(0, 1, 0)), Vec3::int(0, 0, 1));
    assert_eq!(identity().rotate_y(Angle::QUARTER).transform(Vec3::int(0, 0, 1)), Vec3::int(1, 0, 0));
    let matrix =
        *identity().translate(Vec3::int(0, 0, -9)).rotate_z(Angle::degrees(-270)).scale(Vec3::int(2, 1, 1));
    assert_eq!(matrix.transform(Vec3::int(3, 0, 0)), Vec3::int(0, 6, -9));
    assert_eq!((matrix * matrix).transform(Vec3::int(3, 0, 0)), Vec3::int(-6, 0, -18));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn arithmetic_is_within_its_bounds(a in number(), b in number()) {
        assert_near(a + b, float(a) + float(b), 0.0);
        assert_near(a * b, float(a) * float(b), 0.5);
        assert_near(a.sqrt(), float(a).max(0.0).sqrt(), 1.0);
        assert_near(a / b, if a.0 == 0 { 0.0 } else { float(a) / float(b) }, 1.0);
    }

    #[test]
    fn atan2_is_within_its_bound(y in number(), x in number()) {
        let exact = float(y).atan2(float(x)) / TAU / STEP;
        let error = (f64::from(Angle::atan2(y, x).0) - exact + 32768.0).rem_euclid(65536.0) - 32768.0;
        prop_assert!(error.abs() <= 0.6, "{error}");
    }

    #[test]
    fn vectors_are_within_their_bounds(a in vector(), b in vector()) {
        let ([x, y, z], [p, q, r]) = (a.to_array().map(float), b.to_array().map(float));
        let length = (x * x + y * y + z * z).sqrt();
        assert_near(a.dot(b), x * p + y * q + z * r, 0.51);
        assert_near(a.cross(b).z, x * q - y * p, 0.51);
        assert_near(a.length(), length, 1.0);
        assert_near(a.normalized().y, if length == 0.0 { 0.0 } else { y / length }, 1.01);
        let matrix = Matrix { x: a, y: b, z: -a, origin: b };
        assert_near(matrix.transform(b).y, y * p + q * q + float(-a.y) * r + q, 0.51);
    }
}
