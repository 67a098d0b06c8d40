//! Released files whose payload was edited, under right checksums.

use std::path::Path;

use ciborium::{Value, cbor};
use vvrkhs::ModelFile;
use vvrkhs::file::FileError;

const HEADER_BYTES: usize = 28;

fn field<'a>(map: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    let entry = map.as_map_mut()?.iter_mut().find(|(key, _)| key.as_text() == Some(name));
    entry.map(|(_, value)| value)
}

/// Sets every innermost field of this name in the tree, and counts them.
fn set(node: &mut Value, name: &str, value: &Value) -> usize {
    if let Some(old) = field(node, name) {
        if set(old, name, value) == 0 {
            *old = value.clone();
        }
        return 1;
    }
    match node {
        Value::Array(items) => items.iter_mut().map(|item| set(item, name, value)).sum(),
        Value::Map(entries) => entries.iter_mut().map(|(_, item)| set(item, name, value)).sum(),
        _ => 0,
    }
}

#[track_caller]
fn assert_invalid(
    file: &str,
    name: &str,
    value: Result<Value, ciborium::value::Error>,
    words: &str,
) {
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("compatibility/0.2.0/saved");
    let bytes = std::fs::read(saved.join(file)).unwrap();
    let mut tree: Value = ciborium::from_reader(&bytes[HEADER_BYTES..]).unwrap();
    assert!(set(&mut tree, name, &value.unwrap()) > 0, "{file} has no {name}");
    let mut payload = Vec::new();
    ciborium::into_writer(&tree, &mut payload).unwrap();
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
    let header = [&bytes[..12], &length.to_le_bytes(), &checksum.to_le_bytes()].concat();
    let sealed = [&header[..], &crc32fast::hash(&header).to_le_bytes(), &payload].concat();
    match ModelFile::read(&sealed[..]).map(drop) {
        Err(FileError::Invalid(reason)) => assert!(reason.contains(words), "{file}: {reason}"),
        other => panic!("{file} with another {name} gives {other:?}"),
    }
}

fn empty(rows: u64, columns: u64) -> Value {
    cbor!({"rows" => rows, "cols" => columns, "data" => []}).unwrap()
}

#[test]
fn a_size_that_no_stored_numbers_back_is_invalid() {
    for file in ["ridge.vvr", "quantile.vvr", "classify.vvr", "classes.vvr", "joint.vvr"] {
        assert_invalid(file, "dimension", cbor!(1_000_000), "dimension of an embedding");
    }
    for file in ["ridge.vvr", "plain-ridge.vvr", "kernel-density.vvr"] {
        for centres in [empty(0, 1 << 40), empty(1 << 40, 0)] {
            assert_invalid(file, "centres", Ok(centres), "without entries");
        }
    }
}

#[test]
fn reversed_bounds_are_invalid() {
    for file in ["quantile.vvr", "expectile.vvr", "joint.vvr", "plain.vvr"] {
        for bounds in ["stated", "observed"] {
            assert_invalid(file, bounds, cbor!([2.0, 1.0]), "the target's range is 2 to 1");
        }
        assert_invalid(file, "atoms", cbor!([2.0, 1.0]), "out of order");
    }
    for file in ["ridge.vvr", "quantile.vvr", "plain.vvr"] {
        assert_invalid(file, "warp", cbor!([[0.0, 1.0], [2.0, 1.0]]), "warp is 2 to 1");
    }
    assert_invalid("ridge.vvr", "ranges", cbor!([(0, [2.0, 1.0])]), "an input is 2 to 1");
}

#[test]
fn neighbours_without_rows_are_invalid() {
    for file in ["ridge.vvr", "ranked.vvr", "classify.vvr"] {
        let local = cbor!({
            "points" => empty(0, 4), "residuals" => empty(0, 1), "noises" => [], "neighbours" => 48,
        });
        assert_invalid(file, "local", local, "neighbours' rows is 0");
    }
}
