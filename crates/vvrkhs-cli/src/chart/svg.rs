//! Lays a figure out and writes it as SVG.

use std::fmt::{self, Display, Formatter};

use super::axis::{Scale, Tick};
use super::layer::Shape;
use super::{Colour, Figure, Layer, Panel, Point};

const MARGIN: f64 = 18.0;
const LINE: f64 = 18.0;
const SMALL: f64 = 11.0;
const NORMAL: f64 = 12.5;
const LARGE: f64 = 16.0;
const SWATCH: f64 = 18.0;
const SMALLEST_PANEL: f64 = 120.0;
const LONGEST_TICK: f64 = 120.0;

/// A figure, displayed as an SVG document.
pub(super) struct Document<'a>(pub(super) &'a Figure);

impl<'a> Document<'a> {
    /// The panels at their places if each has this size, and the size of the page.
    fn lay_out(&self, columns: usize, size: Point) -> (Vec<Frame<'a>>, Point) {
        let mut frames: Vec<_> =
            self.0.panels.iter().map(|panel| Frame::new(panel, size)).collect();
        // Every panel gets the widest margins that any needs, so that their frames line up.
        let left = frames.iter().map(Frame::room_left).fold(0.0, f64::max);
        let step = left + size.0 + MARGIN + 6.0;
        let mut y = MARGIN + LARGE + if self.0.subtitle.is_empty() { 8.0 } else { LINE + 8.0 };
        for row in frames.chunks_mut(columns) {
            y += row.iter().map(Frame::room_above).fold(0.0, f64::max);
            for (column, frame) in row.iter_mut().enumerate() {
                frame.origin = (MARGIN + left + column as f64 * step, y);
            }
            y += size.1 + row.iter().map(Frame::room_below).fold(0.0, f64::max);
        }
        (frames, (MARGIN + columns as f64 * step, y + 6.0))
    }
}

impl Display for Document<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Figure { title, subtitle, panels, size: wanted } = self.0;
        let (columns, mut size) = match panels.len() {
            0 | 1 => (1, (640.0, 400.0)),
            2 | 4 => (2, (400.0, 320.0)),
            _ => (3, (300.0, 260.0)),
        };
        // Ticks and legends follow the panels' size, so it takes a few rounds to fill the page.
        for &(width, height) in wanted.iter().cycle().take(3) {
            let (page, rows) =
                (self.lay_out(columns, size).1, panels.len().div_ceil(columns).max(1));
            let fitted = |side: f64, room: f64, count: usize| {
                (side + room / count as f64).max(SMALLEST_PANEL).round()
            };
            size = (fitted(size.0, width - page.0, columns), fitted(size.1, height - page.1, rows));
        }
        let (frames, (width, height)) = self.lay_out(columns, size);
        let shown = wanted.unwrap_or((width, height));
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" "#,
            shown.0, shown.1
        )?;
        writeln!(
            f,
            r#"viewBox="0 0 {width:.0} {height:.0}" font-family="Helvetica, Arial, sans-serif" role="img">"#
        )?;
        writeln!(f, "<title>{}</title>", Escaped(title))?;
        writeln!(f, r#"<rect width="100%" height="100%" fill="{}"/>"#, Colour::WHITE)?;
        let room = width - 2.0 * MARGIN;
        Text::new(title, LARGE, room).bold().write(f, (MARGIN, MARGIN + 12.0), "start")?;
        Text::new(subtitle, NORMAL, room).colour(Colour::GREY).write(
            f,
            (MARGIN, MARGIN + 13.0 + LINE),
            "start",
        )?;
        for (index, frame) in frames.iter().enumerate() {
            frame.write(f, index)?;
        }
        writeln!(f, "</svg>")
    }
}

/// A panel with its scales settled, at its place on the page.
struct Frame<'a> {
    panel: &'a Panel,
    x: Scale<'a>,
    y: Scale<'a>,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    origin: Point,
    size: Point,
}

impl<'a> Frame<'a> {
    fn new(panel: &'a Panel, size: Point) -> Self {
        let reach: Vec<_> = panel.layers.iter().flat_map(Layer::reach).collect();
        let x = panel.x.scale(reach.iter().map(|point| point.0));
        let y = panel.y.scale(reach.iter().map(|point| point.1));
        let mut x_ticks = x.ticks((size.0 / 80.0).max(4.5));
        if !panel.x.has_names() && crowded(&x_ticks, size.0) {
            x_ticks = x_ticks.into_iter().step_by(2).collect();
        }
        Self { panel, x_ticks, y_ticks: y.ticks(size.1 / 58.0), x, y, origin: (0.0, 0.0), size }
    }

    fn slanted(&self) -> bool {
        self.panel.x.has_names() && crowded(&self.x_ticks, self.size.0)
    }

    fn room_left(&self) -> f64 {
        widest(&self.y_ticks) + 14.0 + LINE
    }

    fn room_above(&self) -> f64 {
        let legend_rows = self.legend().last().map_or(0, |(_, _, (_, row))| row + 1);
        10.0 + LINE * (legend_rows + usize::from(!self.panel.title.is_empty())) as f64
    }

    fn room_below(&self) -> f64 {
        2.0 * LINE + 16.0 + if self.slanted() { 0.7 * widest(&self.x_ticks) } else { 0.0 }
    }

    /// Each labelled layer with its offset and row. The legend sits above the frame, where it covers no data.
    fn legend(&self) -> Vec<(&Layer, Text, (f64, usize))> {
        let (mut offset, mut row) = (0.0, 0);
        let labelled =
            self.panel.layers.iter().filter_map(|layer| Some((layer, layer.label.as_deref()?)));
        labelled
            .map(|(layer, label)| {
                let text = Text::new(label, SMALL, self.size.0 - SWATCH);
                let width = SWATCH + 5.0 + text.width();
                if offset > 0.0 && offset + width > self.size.0 + MARGIN {
                    (offset, row) = (0.0, row + 1);
                }
                let place = (offset, row);
                offset += width + 10.0;
                (layer, text, place)
            })
            .collect()
    }

    /// Where a point falls on the page. Far points are clamped, since viewers mishandle huge coordinates.
    fn place(&self, (x, y): Point) -> Option<Point> {
        let (across, up) = (self.x.share(x), self.y.share(y));
        let place = |share: f64, origin, length| origin + share.clamp(-100.0, 100.0) * length;
        (across.is_finite() && up.is_finite()).then(|| {
            (place(across, self.origin.0, self.size.0), place(1.0 - up, self.origin.1, self.size.1))
        })
    }

    fn write(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let ((left, top), (width, height)) = (self.origin, self.size);
        let rectangle =
            format!(r#"<rect x="{left:.1}" y="{top:.1}" width="{width}" height="{height}""#);
        self.write_axes(f)?;
        writeln!(
            f,
            r#"<clipPath id="panel{index}">{rectangle}/></clipPath><g clip-path="url(#panel{index})">"#
        )?;
        for layer in &self.panel.layers {
            self.write_layer(f, layer)?;
        }
        writeln!(f, r#"</g>{rectangle} fill="none" stroke="{}"/>"#, Colour::GREY.tint(0.7))?;

        let mut baseline = top - self.room_above() + LINE;
        if !self.panel.title.is_empty() {
            Text::new(&self.panel.title, NORMAL, width + MARGIN).bold().write(
                f,
                (left, baseline),
                "start",
            )?;
            baseline += LINE;
        }
        for (layer, text, (offset, row)) in self.legend() {
            let at = (left + offset, baseline + LINE * row as f64);
            write_swatch(f, layer, (at.0, at.1 - 4.0))?;
            text.write(f, (at.0 + SWATCH + 5.0, at.1), "start")?;
        }
        Ok(())
    }

    fn write_axes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ((left, top), (width, height)) = (self.origin, self.size);
        let bottom = top + height;
        let grid = Layer::line([]).colour(Colour::GREY.tint(0.15)).size(1.0);
        for (value, text) in &self.x_ticks {
            let x = left + self.x.share(*value) * width;
            write_path(f, &grid, [Some((x, top)), Some((x, bottom + 4.0))])?;
            let text = Text::new(text, SMALL, LONGEST_TICK);
            if self.slanted() {
                text.turned(-45).write(f, (x + 3.0, bottom + 13.0), "end")?;
            } else {
                text.write(f, (x, bottom + 17.0), "middle")?;
            }
        }
        for (value, text) in &self.y_ticks {
            let y = bottom - self.y.share(*value) * height;
            write_path(f, &grid, [Some((left - 4.0, y)), Some((left + width, y))])?;
            Text::new(text, SMALL, LONGEST_TICK).write(f, (left - 7.0, y + 4.0), "end")?;
        }
        let below = (left + width / 2.0, bottom + self.room_below() - 14.0);
        Text::new(&self.panel.x.label, NORMAL, width).write(f, below, "middle")?;
        let beside = (left - self.room_left() + 13.0, top + height / 2.0);
        Text::new(&self.panel.y.label, NORMAL, height).turned(-90).write(f, beside, "middle")
    }

    fn write_layer(&self, f: &mut Formatter<'_>, layer: &Layer) -> fmt::Result {
        let place = |point: &Point| self.place(*point);
        let ([left, right], [bottom, top]) = (self.x.ends(), self.y.ends());
        match &layer.shape {
            Shape::Line(points) => write_path(f, layer, points.iter().map(place)),
            Shape::Dots(points) => write_dots(f, layer, points.iter().filter_map(place)),
            Shape::Area(rings) => write_path(
                f,
                layer,
                rings.iter().flat_map(|ring| ring.iter().filter_map(place).map(Some).chain([None])),
            ),
            Shape::Text(at, text) => place(at).map_or(Ok(()), |(x, y)| {
                Text::new(text, SMALL, self.size.0).colour(layer.colour).write(
                    f,
                    (x, y + 4.0),
                    "middle",
                )
            }),
            Shape::Diagonal => write_path(
                f,
                layer,
                [left.max(bottom), right.min(top)].map(|end| place(&(end, end))),
            ),
            Shape::Horizontal(y) => {
                write_path(f, layer, [(left, *y), (right, *y)].iter().map(place))
            }
            Shape::Vertical(x) => write_path(f, layer, [(*x, bottom), (*x, top)].iter().map(place)),
        }
    }
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|(_, text)| Text::new(text, SMALL, LONGEST_TICK).width()).fold(0.0, f64::max)
}

fn crowded(ticks: &[Tick], length: f64) -> bool {
    (widest(ticks) + 6.0) * ticks.len() as f64 > length
}

fn write_swatch(f: &mut Formatter<'_>, layer: &Layer, (x, y): Point) -> fmt::Result {
    match layer.shape {
        Shape::Dots(_) => {
            write_dots(f, &layer.clone().size(3.0).opacity(layer.opacity.max(0.7)), [(x + 11.0, y)])
        }
        Shape::Area(_) => {
            let corners = [
                (x, y - 5.0),
                (x + SWATCH, y - 5.0),
                (x + SWATCH, y + 5.0),
                (x, y + 5.0),
                (x, y - 5.0),
            ];
            write_path(f, layer, corners.map(Some))?;
            write_path(
                f,
                &Layer::line([]).colour(Colour::GREY.tint(0.4)).size(0.5),
                corners.map(Some),
            )
        }
        _ => write_path(f, layer, [Some((x, y)), Some((x + SWATCH, y))]),
    }
}

/// A filled or stroked path through points on the page. `None` lifts the pen.
fn write_path(
    f: &mut Formatter<'_>,
    layer: &Layer,
    points: impl IntoIterator<Item = Option<Point>>,
) -> fmt::Result {
    f.write_str(r#"<path d=""#)?;
    let mut pen_down = false;
    for point in points {
        if let Some((x, y)) = point {
            write!(f, "{}{x:.1} {y:.1}", if pen_down { 'L' } else { 'M' })?;
        }
        pen_down = point.is_some();
    }
    let Layer { colour, size, opacity, .. } = layer;
    if matches!(layer.shape, Shape::Area(_)) {
        write!(f, r#"" fill="{colour}" fill-rule="evenodd""#)?;
    } else {
        write!(
            f,
            r#"" fill="none" stroke="{colour}" stroke-width="{size}" stroke-linejoin="round""#
        )?;
    }
    if layer.dashed {
        f.write_str(r#" stroke-dasharray="5 3""#)?;
    }
    if *opacity < 1.0 {
        write!(f, r#" opacity="{opacity}""#)?;
    }
    writeln!(f, "/>")
}

fn write_dots(
    f: &mut Formatter<'_>,
    layer: &Layer,
    points: impl IntoIterator<Item = Point>,
) -> fmt::Result {
    write!(f, r#"<g fill="{}" fill-opacity="{}">"#, layer.colour, layer.opacity)?;
    for (x, y) in points {
        write!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{}"/>"#, layer.size)?;
    }
    writeln!(f, "</g>")
}

/// One line of text, cut short to fit its room.
struct Text {
    content: String,
    size: f64,
    colour: Colour,
    bold: bool,
    degrees: i32,
}

impl Text {
    fn new(content: &str, size: f64, room: f64) -> Self {
        let mut used = 0.0;
        let mut fitting: String = content
            .chars()
            .take_while(|&c| {
                used += size * advance(c);
                used <= room
            })
            .collect();
        if fitting.len() < content.len() {
            fitting.pop();
            fitting.push('…');
        }
        Self { content: fitting, size, colour: Colour::INK, bold: false, degrees: 0 }
    }

    fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    fn turned(self, degrees: i32) -> Self {
        Self { degrees, ..self }
    }

    fn width(&self) -> f64 {
        self.size * self.content.chars().map(advance).sum::<f64>()
    }

    fn write(&self, f: &mut Formatter<'_>, (x, y): Point, anchor: &str) -> fmt::Result {
        if self.content.is_empty() {
            return Ok(());
        }
        let Self { size, colour, degrees, .. } = self;
        write!(
            f,
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{colour}" text-anchor="{anchor}""#
        )?;
        if self.bold {
            f.write_str(r#" font-weight="bold""#)?;
        }
        if *degrees != 0 {
            write!(f, r#" transform="rotate({degrees} {x:.1} {y:.1})""#)?;
        }
        writeln!(f, ">{}</text>", Escaped(&self.content))
    }
}

/// A generous guess at a character's width in ems: the viewer picks the font.
fn advance(c: char) -> f64 {
    match c {
        ' ' | '.' | ',' | ':' | ';' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | '(' | ')' => 0.36,
        'm' | 'w' | '%' | 'M' | 'W' | '\u{2e80}'.. => 0.98,
        _ => 0.64,
    }
}

/// Text that stays text: markup is escaped, and characters that XML forbids become spaces.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_str(" "),
            _ => write!(f, "{c}"),
        })
    }
}
