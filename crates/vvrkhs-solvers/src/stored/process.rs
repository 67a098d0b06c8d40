//! A process to and from its stored form, which is part of a model's.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::learn::Noise;
use crate::process::{Doubt, Fitted, Function, Process};
use crate::rows::TargetMap;

impl Serialize for Process {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fitted {
            function,
            kernel,
            shape,
            has_groups,
            target,
            noise,
            doubt,
            optimism,
            residuals,
            correction,
        } = &*self.0;
        let stored = v2::Process {
            function: function.stored.clone(),
            kernel: kernel.clone(),
            shape: shape.clone(),
            has_groups: *has_groups,
            target: v1::TargetMap { warp: target.warp, centre: target.centre, unit: target.unit },
            noise: v2::Noise {
                typical: noise.typical,
                function: noise.function.clone(),
                range: noise.range,
            },
            doubt: [doubt.least, doubt.most, doubt.caution],
            optimism: *optimism,
            residuals: residuals.clone(),
            correction: *correction,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Process {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let v2::Process {
            function,
            kernel,
            shape,
            has_groups,
            target,
            noise,
            doubt: [least, most, caution],
            optimism,
            residuals,
            correction,
        } = v2::Process::deserialize(deserializer)?;
        let target = TargetMap { warp: target.warp, centre: target.centre, unit: target.unit };
        let noise = Noise { typical: noise.typical, function: noise.function, range: noise.range };
        let process = Self(
            Fitted {
                function: Function::new(function),
                kernel,
                shape,
                has_groups,
                target,
                noise,
                doubt: Doubt { least, most, caution },
                optimism,
                residuals,
                correction,
            }
            .into(),
        );
        process.validate().map_err(de::Error::custom)?;
        Ok(process)
    }
}
