//! Compressed, binary and otherwise encoded files. The Python tests read Parquet that other programs wrote.

use std::fs;

use crate::support::{FIXED, Folder, table};

fn fitted() -> Folder {
    let folder = Folder::with(table("x,town,y", 0..30, |[x, t, u]| {
        format!("{x},{},{}", ["Köln", "Graz"][usize::from(t < 0.5)], x + u)
    }));
    folder.ok(&format!("fit ridge data.csv --target y {FIXED} -o m.vvr"));
    folder
}

#[test]
fn what_is_written_as_parquet_or_gzip_reads_back() {
    let folder = fitted();
    let expected = folder.ok("predict m.vvr data.csv --keep town");
    fs::create_dir(folder.path("parts")).unwrap();
    for (written, read) in
        [("out.parquet", "out.parquet"), ("out.csv.gz", "out.csv.gz"), ("parts/0.parquet", "parts")]
    {
        folder.ok(&format!("predict m.vvr data.csv --keep x,town -o {written}"));
        assert!(!folder.read(written).starts_with(b"x,"));
        assert_eq!(folder.ok(&format!("predict m.vvr {read} --keep town")), expected, "{read}");
    }
}

#[test]
fn damaged_files_are_errors() {
    let folder = fitted();
    for name in ["out.parquet", "out.csv.gz"] {
        folder.ok(&format!("predict m.vvr data.csv --keep x,town -o {name}"));
        let whole = folder.read(name);
        folder.write("cut", &whole[..whole.len() - 9]);
        folder.fails("predict m.vvr cut", 1, "cut: ");
        for place in (4..whole.len()).step_by(37) {
            let mut bytes = whole.clone();
            bytes[place] ^= 0xff;
            folder.write("damaged", bytes);
            let outcome = folder.run("predict m.vvr damaged");
            assert!(matches!(outcome.status, Some(0 | 1)), "{name} at {place}: {}", outcome.stderr);
        }
    }
}

#[test]
fn other_formats_and_encodings_are_named() {
    let folder = fitted();
    folder.write("book.xlsx", b"PK\x03\x04\x14\x00\x06\x00");
    folder.fails("predict m.vvr book.xlsx", 1, "Excel workbook");
    let text = String::from_utf8(folder.read("data.csv")).unwrap();
    folder.write("old.csv", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    folder.fails("predict m.vvr old.csv", 1, "--encoding windows-1252");
    assert_eq!(
        folder.ok("predict m.vvr old.csv --encoding windows-1252"),
        folder.ok("predict m.vvr data.csv")
    );
}
