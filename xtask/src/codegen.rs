//! Files that are written from the code, so that they cannot drift from it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::package::{self, Built};
use crate::shell::{Run, command, read, root};

const KERNELS: &str = "docs/kernels.md";
const STUBS: &str = "crates/vvrkhs-py/python/vvrkhs/_native.pyi";
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "vvrkhs.bash"),
    ("fish", "vvrkhs.fish"),
    ("powershell", "vvrkhs.ps1"),
    ("zsh", "_vvrkhs"),
];

/// Writes the files or, with `check`, fails if any would change.
pub fn run(check: bool) -> Result<()> {
    let mut stale = Vec::new();
    for (name, text) in files()? {
        let path = root().join(&name);
        if fs::read_to_string(&path).is_ok_and(|old| old == text) {
            continue;
        }
        if !check {
            fs::write(&path, text).with_context(|| format!("could not write {name}"))?;
            eprintln!("wrote {name}");
        }
        stale.push(name);
    }
    ensure!(!check || stale.is_empty(), "run `cargo xtask codegen` to update {}", stale.join(", "));
    Ok(())
}

fn files() -> Result<Vec<(String, String)>> {
    let Built { program, library } = package::build()?;
    let ask = |arguments: &str| command(&program, arguments).text();
    let schema = ask("schema")?;
    let mut files = vec![
        (KERNELS.into(), with_kernel_tables(&read(root().join(KERNELS))?, &schema)?),
        (STUBS.into(), stubs(&library)?),
        ("docs/config.schema.json".into(), schema),
        ("docs/reference.md".into(), ask("reference")?),
    ];
    for (shell, name) in COMPLETIONS {
        let script = ask(&format!("completions {shell}"))?;
        files.push((format!("crates/vvrkhs-cli/completions/{name}"), script));
    }
    Ok(files)
}

/// Fills the page's marked places with a row for each kernel that the schema allows.
fn with_kernel_tables(page: &str, schema: &str) -> Result<String> {
    let schema: Value = serde_json::from_str(schema)?;
    let mut page = page.to_owned();
    for (name, formula) in [("Kernel", "k(x, z)"), ("OperatorKernel", "K(x, z)")] {
        let marker = format!("<!-- generated: {name} -->\n");
        let missing = || format!("{KERNELS} has no marked place for the table of {name}");
        let start = page.find(&marker).with_context(missing)? + marker.len();
        let length = page[start..].find("<!-- end -->").with_context(missing)?;
        let mut table = format!("| `type` | Parameters | {formula} |\n|---|---|---|\n");
        for kernel in
            schema["$defs"][name]["oneOf"].as_array().context("no kernels in the schema")?
        {
            table += &kernel_row(kernel).with_context(|| format!("{kernel} is not documented"))?;
        }
        page.replace_range(start..start + length, &table);
    }
    Ok(page)
}

fn kernel_row(kernel: &Value) -> Option<String> {
    let fields = kernel["required"].as_array()?.iter().filter_map(Value::as_str);
    let parameters: Vec<String> =
        fields.filter(|&field| field != "type").map(|field| format!("`{field}`")).collect();
    Some(format!(
        "| `{}` | {} | {} |\n",
        kernel["properties"]["type"]["const"].as_str()?,
        parameters.join(", "),
        kernel["description"].as_str()?
    ))
}

/// The signatures that pyo3 left in the library, as ruff would have them.
fn stubs(library: &Path) -> Result<String> {
    let module = pyo3_introspection::introspect_cdylib(library, "_native")?;
    let text: String = pyo3_introspection::module_stub_files(&module).into_values().collect();
    let folder = tempfile::tempdir()?;
    let draft = folder.path().join("_native.pyi");
    fs::write(&draft, format!("# Written by `cargo xtask codegen`.\n{text}"))?;
    let ruff = package::tools()?.program("ruff");
    for step in ["check --fix-only", "format"] {
        command(&ruff, &format!("{step} --quiet --no-cache --config ruff.toml"))
            .arg(&draft)
            .text()?;
    }
    read(draft)
}
