//! Figures, described here and drawn by `scripts/draw.py`.

use std::fs;

use anyhow::Result;
use serde::Serialize;

use crate::side::{finish, python};
use crate::workplace;

#[derive(Default, Serialize)]
pub struct Panel {
    title: String,
    x_label: String,
    y_label: String,
    /// Both axes.
    pub logarithmic: bool,
    marks: Vec<Mark>,
}

#[derive(Serialize)]
pub enum Style {
    Line,
    Dashes,
    Points,
    /// Red strokes, to point places out.
    Ticks,
    /// Where these values, on the grid of x and y with x running fastest, change sign.
    Boundary(Vec<f64>),
}

#[derive(Serialize)]
pub struct Mark {
    style: Style,
    x: Vec<f64>,
    y: Vec<f64>,
    label: Option<String>,
    shade: Option<f64>,
}

impl Mark {
    pub fn label(&mut self, label: impl Into<String>) -> &mut Self {
        self.label = Some(label.into());
        self
    }

    /// A place from 0 to 1 on the colour scale.
    pub fn shade(&mut self, shade: f64) -> &mut Self {
        self.shade = Some(shade);
        self
    }
}

impl Panel {
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        let [title, x_label, y_label] = [title, x_label, y_label].map(String::from);
        Self { title, x_label, y_label, ..Self::default() }
    }

    pub fn mark(&mut self, style: Style, x: &[f64], y: &[f64]) -> &mut Mark {
        self.marks.push(Mark { style, x: x.to_vec(), y: y.to_vec(), label: None, shade: None });
        self.marks.last_mut().expect("one was just added")
    }
}

/// Draws the panels side by side, and returns a sentence that says where.
pub fn draw(name: &str, panels: &[Panel]) -> Result<String> {
    let folder = workplace("figures");
    fs::create_dir_all(&folder)?;
    let description = folder.join(format!("{name}.json"));
    fs::write(&description, serde_json::to_vec(panels)?)?;
    finish(python("draw.py")?.arg(&description).arg(description.with_extension("svg")))?;
    Ok(format!("Figure: `target/bench/figures/{name}.svg`."))
}
