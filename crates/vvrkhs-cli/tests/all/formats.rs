//! Compressed, binary and otherwise encoded files. The Python tests read Parquet that other programs wrote.

use std::fs::{self, File};

use parquet::data_type::{FixedLenByteArray, FixedLenByteArrayType};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::support::{FIXED, Folder, assert_says, table};

fn fitted() -> Folder {
    let folder = Folder::with(table("x,town,y", 0..30, |[x, t, u]| {
        format!("{x},{},{}", ["Köln", "Graz"][usize::from(t < 0.5)], x + u)
    }));
    folder.ok(&format!("fit ridge data.csv --target y {FIXED} -o m.vvr"));
    folder
}

#[test]
fn what_is_written_in_any_format_reads_back() {
    let folder = fitted();
    let expected = folder.ok("predict m.vvr data.csv --keep town");
    fs::create_dir(folder.path("parts")).unwrap();
    for written in ["out.pq", "out.feather", "out.csv.gz", "out.tsv.zst", "parts/0.parquet"] {
        let read = written.trim_end_matches("/0.parquet");
        folder.ok(&format!("predict m.vvr data.csv --keep x,town -o {written}"));
        assert!(!folder.read(written).starts_with(b"x,"));
        assert_eq!(folder.ok(&format!("predict m.vvr {read} --keep town")), expected, "{read}");
    }
}

#[test]
fn damaged_files_are_errors() {
    let folder = fitted();
    for name in ["out.parquet", "out.feather", "out.csv.gz", "out.csv.zst"] {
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

#[test]
fn the_name_of_the_output_says_its_format_and_labels_stay_text() {
    let folder = fitted();
    folder.write("new.csv", "x,town\n0.5,a\x1b[2Jb\0c\n");
    folder.ok("predict m.vvr new.csv --keep town -o out.tsv");
    assert!(folder.read("out.tsv").starts_with(b"town\ty\na\\u{1b}[2Jb\\u{0}c\t"));
    folder.fails("predict m.vvr new.csv -o out.csv.xz", 2, "cannot write .xz");
}

#[cfg(unix)]
#[test]
fn a_folder_is_all_its_files_unless_a_log_says_which_count() {
    let folder = fitted();
    folder.ok("predict m.vvr data.csv --keep x,town -o part.parquet");
    for name in ["rows", "elsewhere"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    for name in ["rows/a.parquet", "rows/b.parquet.gzip", "rows/000000_0", "elsewhere/c.parquet"] {
        folder.write(name, folder.read("part.parquet"));
    }
    for (target, link) in [("elsewhere", "rows/linked"), ("rows", "elsewhere/back")] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    folder.write("rows/_SUCCESS", "");
    folder.write("rows/README", "notes");
    let outcome = folder.run("predict m.vvr rows");
    assert_eq!(outcome.stdout.lines().count(), 1 + 4 * 30);
    assert_says(
        &outcome.stderr,
        "passed over 1 file of neither Parquet nor Feather, such as README",
    );

    let logs = [("_delta_log", "Delta"), (".hoodie", "Hudi"), ("metadata", "Iceberg")];
    for (log, format) in logs {
        let log = folder.path("rows").join(log);
        fs::create_dir(&log).unwrap();
        fs::write(log.join("v1.metadata.json"), "{}").unwrap();
        folder.fails("predict m.vvr rows", 1, format);
        fs::remove_dir_all(log).unwrap();
    }
}

/// PyArrow cannot write this type, which DuckDB does.
#[test]
fn an_interval_keeps_its_months() {
    let folder = Folder::with("wait,y\n0,0\n1,1\n");
    let schema = "message rows { required fixed_len_byte_array(12) wait (INTERVAL); }";
    let (file, schema) = (File::create(folder.path("waits")).unwrap(), parse_message_type(schema));
    let mut file =
        SerializedFileWriter::new(file, schema.unwrap().into(), Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let cell = FixedLenByteArray::from([2u32, 3, 4500].map(u32::to_le_bytes).concat());
    column.typed::<FixedLenByteArrayType>().write_batch(&[cell], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.close().unwrap();
    folder.ok(&format!("fit ridge data.csv --target y {FIXED} -o m.vvr"));
    let seconds = (2.0 * 30.0 + 3.0) * 86_400.0 + 4.5;
    assert_eq!(
        folder.csv("predict m.vvr waits --keep wait").texts("wait"),
        [format!("{seconds} s")]
    );
}
