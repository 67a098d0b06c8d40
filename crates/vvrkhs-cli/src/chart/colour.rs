//! Colours that stay distinct in grey print and to colour-blind readers.

use std::fmt;

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

impl Colour {
    /// For text and data points.
    pub const INK: Self = Self([0x22, 0x26, 0x2b]);
    /// For reference lines and small print.
    pub const GREY: Self = Self([0x6e, 0x76, 0x80]);
    /// The paper.
    pub const WHITE: Self = Self([0xff, 0xff, 0xff]);
    /// The first series.
    pub const BLUE: Self = Self([0x00, 0x64, 0xa5]);
    /// The second series.
    pub const ORANGE: Self = Self([0xd5, 0x5e, 0x00]);

    /// The colour of the series with this index, after Okabe and Ito's palette. It repeats after seven.
    pub fn series(index: usize) -> Self {
        const PALETTE: [Colour; 7] = [
            Colour::BLUE,
            Colour::ORANGE,
            Colour([0x00, 0x9e, 0x73]),
            Colour([0xcc, 0x79, 0xa7]),
            Colour([0xe6, 0x9f, 0x00]),
            Colour([0x56, 0xb4, 0xe9]),
            Colour::INK,
        ];
        PALETTE[index % PALETTE.len()]
    }

    /// This colour thinned with white: white at strength 0, itself at 1.
    pub fn tint(self, strength: f64) -> Self {
        let strength = strength.clamp(0.0, 1.0);
        Self(self.0.map(|channel| (255.0 - strength * f64::from(255 - channel)).round() as u8))
    }

    /// Blue at −1, white at 0 and orange at 1.
    pub fn diverging(value: f64) -> Self {
        if value < 0.0 { Self::BLUE.tint(-value) } else { Self::ORANGE.tint(value) }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
