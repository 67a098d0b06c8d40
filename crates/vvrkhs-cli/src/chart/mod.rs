//! A small SVG chart: a [`Figure`] holds [`Panel`]s, and a panel holds [`Layer`]s between two [`Axis`] values.
//!
//! ```
//! use vvrkhs_cli::chart::{Axis, Colour, Figure, Layer, Panel};
//!
//! let curve = Layer::line([(10.0, 1.0), (100.0, 0.3)]).colour(Colour::series(0)).label("measured");
//! let panel = Panel::new(Axis::log("rows"), Axis::log("error")).with(curve);
//! assert!(Figure::new("Error against rows", [panel]).to_svg().starts_with("<svg"));
//! ```

mod axis;
mod colour;
mod contour;
mod layer;
mod svg;

pub use axis::Axis;
pub use colour::Colour;
pub use contour::Surface;
pub use layer::Layer;
pub(crate) use layer::thinned;

/// A point in the data's units.
pub type Point = (f64, f64);

/// Panels on a grid, under one title.
#[derive(Clone, Debug)]
pub struct Figure {
    title: String,
    subtitle: String,
    panels: Vec<Panel>,
}

impl Figure {
    /// A figure of these panels, laid out row by row.
    pub fn new(title: impl Into<String>, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { title: title.into(), subtitle: String::new(), panels: panels.into_iter().collect() }
    }

    /// A line of small print under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.subtitle = subtitle.into();
        self
    }

    /// The figure as a self-contained SVG document.
    pub fn to_svg(&self) -> String {
        svg::Document(self).to_string()
    }
}

/// One pair of axes and what is drawn between them. Labelled layers make up its legend.
#[derive(Clone, Debug)]
pub struct Panel {
    title: String,
    x: Axis,
    y: Axis,
    layers: Vec<Layer>,
}

impl Panel {
    /// An empty panel.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { title: String::new(), x, y, layers: Vec::new() }
    }

    /// A heading above the panel.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Draws a layer over the earlier ones.
    pub fn with(self, layer: Layer) -> Self {
        self.with_all([layer])
    }

    /// Draws layers over the earlier ones, in order.
    pub fn with_all(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }
}
