//! glTF's animations, laid end to end on one timeline.

use std::collections::BTreeMap;

use glam::{Quat, Vec3, Vec4};
use gltf::animation::{Channel, Interpolation, Property};
use gltf::{Document, Node};

use super::data::Data;
use crate::{Clip, Keys, Model, Result, Track};

/// So that one frame a `sync` plays at the author's pace at 60 frames a second.
const FRAMES_A_SECOND: f32 = 60.0;

const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

pub(super) fn add(model: &mut Model, document: &Document, data: &mut Data) -> Result<()> {
    let channels = document.animations().flat_map(|animation| animation.channels().collect::<Vec<_>>());
    let mut moved: BTreeMap<usize, (Node, Track)> = channels
        .map(|channel| channel.target().node())
        .map(|node| (node.index(), (node.clone(), Track::new(node.index() + 1))))
        .collect();
    crate::within_limit(moved.len() * document.animations().len() * 6, "keys")?;
    let mut start = 0.0_f32;
    for animation in document.animations() {
        let mut keyed = BTreeMap::new();
        for channel in animation.channels() {
            if let Some(property) = PROPERTIES.iter().position(|&known| known == channel.target().property())
            {
                keyed.insert((channel.target().node().index(), property), keys(&channel, start, data)?);
            }
        }
        let end = keyed.values().flatten().map(|key| key.0).fold(start, f32::max);
        for (index, (node, track)) in &mut moved {
            let (position, rotation, scale) = node.transform().decomposed();
            let at_rest =
                [Vec3::from(position).extend(0.0), Vec4::from(rotation), Vec3::from(scale).extend(0.0)];
            for (property, at_rest) in at_rest.into_iter().enumerate() {
                // Keys at both ends keep one clip from drifting into the next.
                let keys = keyed.remove(&(*index, property)).unwrap_or_default();
                let [first, last] = [keys.first(), keys.last()].map(|key| key.map_or(at_rest, |key| key.1));
                for (frame, value) in [(start, first)].into_iter().chain(keys).chain([(end, last)]) {
                    let turn =
                        Quat::from_vec4((value * Vec4::new(-1.0, -1.0, 1.0, 1.0)).normalize_or(Vec4::W));
                    match PROPERTIES[property] {
                        Property::Translation => {
                            track.positions.push((frame, value.truncate() * super::MIRROR))
                        }
                        Property::Rotation => track.rotations.push((frame, turn)),
                        _ => track.scales.push((frame, value.truncate())),
                    }
                }
            }
        }
        model.clips.push(Clip { name: animation.name().unwrap_or_default().to_owned(), frames: start..end });
        start = end.ceil() + 1.0;
    }
    model.tracks = moved.into_values().map(|(_, track)| track).collect();
    Ok(())
}

fn keys(channel: &Channel, start: f32, data: &mut Data) -> Result<Keys<Vec4>> {
    let sampler = channel.sampler();
    let times = data.read::<1>(&sampler.input())?;
    let values = data.read::<4>(&sampler.output())?;
    // A spline's keys lie between their two tangents.
    let (skip, step) = if sampler.interpolation() == Interpolation::CubicSpline { (1, 3) } else { (0, 1) };
    let mut keys: Keys<Vec4> = Vec::new();
    for ([time], value) in times.into_iter().zip(values.into_iter().skip(skip).step_by(step)) {
        let frame = start + (time.max(0.0) * FRAMES_A_SECOND * 1000.0).round() / 1000.0;
        if let (Interpolation::Step, Some(&(_, held))) = (sampler.interpolation(), keys.last()) {
            keys.push((frame, held));
        }
        keys.push((frame, Vec4::from_array(value)));
    }
    Ok(keys)
}
