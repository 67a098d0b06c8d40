//! The things a panel can draw.

use super::{Colour, Point};

/// More dots than this hide each other and bloat the file.
const MAX_DOTS: usize = 4000;

/// About `most` of the indices below `count`, spread evenly but aperiodically, so that they cannot alias with a period in the rows.
pub(crate) fn thinned(count: usize, most: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (0..count).filter(move |&index| (index as f64 * GOLDEN).fract() < most as f64 / count as f64)
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// Broken wherever a point cannot be drawn.
    Line(Vec<Point>),
    Dots(Vec<Point>),
    /// Rings filled by the even-odd rule.
    Area(Vec<Vec<Point>>),
    Text(Point, String),
    Diagonal,
    Horizontal(f64),
    Vertical(f64),
}

/// A shape and its style.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) shape: Shape,
    pub(super) colour: Colour,
    /// The width of a line, or the radius of a dot.
    pub(super) size: f64,
    pub(super) opacity: f64,
    pub(super) dashed: bool,
    pub(super) label: Option<String>,
}

impl Layer {
    fn new(shape: Shape, colour: Colour, size: f64) -> Self {
        Self { shape, colour, size, opacity: 1.0, dashed: false, label: None }
    }

    /// A line through the points, with a gap at any that is not finite.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(Shape::Line(points.into_iter().collect()), Colour::BLUE, 2.0)
    }

    /// A solid dot at each point.
    pub fn dots(points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(Shape::Dots(points.into_iter().collect()), Colour::BLUE, 3.2)
    }

    /// A cloud of observations: the more there are, the smaller and fainter. Very many are thinned evenly.
    pub fn scatter(points: impl IntoIterator<Item = Point>) -> Self {
        let points: Vec<_> = points.into_iter().collect();
        let (radius, opacity) = match points.len() {
            0..400 => (2.4, 0.6),
            400..1500 => (1.9, 0.45),
            _ => (1.5, 0.3),
        };
        Self::dots(thinned(points.len(), MAX_DOTS).map(|index| points[index]))
            .colour(Colour::INK)
            .size(radius)
            .opacity(opacity)
    }

    /// The area between two curves over the same `x`.
    pub fn band(x: &[f64], lower: &[f64], upper: &[f64]) -> Self {
        let forth = x.iter().copied().zip(lower.iter().copied());
        let back = x.iter().copied().zip(upper.iter().copied()).rev();
        Self::area(vec![forth.chain(back).collect()])
    }

    /// The rectangle with these opposite corners.
    pub fn rectangle(from: Point, to: Point) -> Self {
        Self::area(vec![vec![from, (to.0, from.1), to, (from.0, to.1)]])
    }

    /// The area inside an odd number of the rings.
    pub fn area(rings: Vec<Vec<Point>>) -> Self {
        Self::new(Shape::Area(rings), Colour::BLUE.tint(0.25), 0.0)
    }

    /// The edges of the rings.
    pub fn outline(rings: &[Vec<Point>]) -> Self {
        let gap = (f64::NAN, f64::NAN);
        Self::line(
            rings.iter().flat_map(|ring| ring.iter().chain(ring.first()).copied().chain([gap])),
        )
    }

    /// Text centred on a point.
    pub fn text(at: Point, text: impl Into<String>) -> Self {
        Self::new(Shape::Text(at, text.into()), Colour::INK, 0.0)
    }

    /// The reference line y = x.
    pub fn diagonal() -> Self {
        Self::new(Shape::Diagonal, Colour::GREY, 1.0).dashed()
    }

    /// A reference line across the panel.
    pub fn horizontal(y: f64) -> Self {
        Self::new(Shape::Horizontal(y), Colour::GREY, 1.0).dashed()
    }

    /// A reference line up the panel.
    pub fn vertical(x: f64) -> Self {
        Self::new(Shape::Vertical(x), Colour::GREY, 1.0).dashed()
    }

    /// Sets the colour.
    pub fn colour(mut self, colour: Colour) -> Self {
        self.colour = colour;
        self
    }

    /// Sets the width of a line or the radius of a dot, in pixels.
    pub fn size(mut self, size: f64) -> Self {
        self.size = size;
        self
    }

    /// Sets the opacity, from 0 to 1.
    pub fn opacity(mut self, opacity: f64) -> Self {
        self.opacity = opacity;
        self
    }

    /// Draws a line in dashes.
    pub fn dashed(mut self) -> Self {
        self.dashed = true;
        self
    }

    /// Enters the layer in the legend.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// The points that the axes must reach. A NaN coordinate is ignored.
    pub(super) fn reach(&self) -> Vec<Point> {
        match &self.shape {
            Shape::Line(points) | Shape::Dots(points) => points.clone(),
            Shape::Area(rings) => rings.concat(),
            Shape::Text(at, _) => vec![*at],
            Shape::Diagonal => Vec::new(),
            Shape::Horizontal(y) => vec![(f64::NAN, *y)],
            Shape::Vertical(x) => vec![(*x, f64::NAN)],
        }
    }
}
