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
    size: Option<Point>,
}

/// What a user may change in any figure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    pub(crate) title: Option<String>,
    /// Of the horizontal axis, then the vertical one.
    pub(crate) labels: [Option<String>; 2],
    pub(crate) logarithmic: [bool; 2],
    pub(crate) size: Option<Point>,
}

impl Figure {
    /// A figure of these panels, laid out row by row.
    pub fn new(title: impl Into<String>, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self {
            title: title.into(),
            subtitle: String::new(),
            panels: panels.into_iter().collect(),
            size: None,
        }
    }

    /// A line of small print under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.subtitle = subtitle.into();
        self
    }

    /// The axes that change are the first ones that show numbers on both sides, and others with the same labels.
    pub(crate) fn styled(mut self, Style { title, labels, logarithmic, size }: Style) -> Self {
        let main = self
            .panels
            .iter()
            .find(|panel| !panel.y.has_names())
            .map(|panel| [panel.x.label.clone(), panel.y.label.clone()]);
        for panel in &mut self.panels {
            for (side, axis) in [&mut panel.x, &mut panel.y]
                .into_iter()
                .enumerate()
                .filter(|(side, axis)| main.as_ref().is_some_and(|main| main[*side] == axis.label))
            {
                axis.restyle(labels[side].as_deref(), logarithmic[side]);
            }
        }
        Self { title: title.unwrap_or(self.title), size, ..self }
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
