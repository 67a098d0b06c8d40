//! Files as people, spreadsheets, R and pandas save them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{FIXED, Folder, assert_says};

const CLEAN: &str = "\
day,soil,rain,yield
2024-01-05,clay,1.5,4.25
2024-01-06,sand,0.25,2.5
2024-01-07,clay,2.125,-3.75
2024-01-08,sand,3,1.5
";

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    CLEAN.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

fn european() -> String {
    CLEAN.replace(',', ";").replace('.', ",")
}

#[test]
fn every_dialect_gives_the_clean_result() {
    let index = |header: &'static str| {
        each_line(|k, line| if k == 0 { format!("{header}{line}") } else { format!("{k},{line}") })
    };
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        ("semicolons", CLEAN.replace(',', ";")),
        ("tabs", CLEAN.replace(',', "\t")),
        ("decimal commas", european()),
        (
            "quoted decimal commas",
            european()
                .lines()
                .map(|line| format!("\"{}\"\n", line.replace(';', "\",\"")))
                .collect(),
        ),
        ("byte-order mark", format!("\u{feff}{CLEAN}")),
        ("CR LF", CLEAN.replace('\n', "\r\n")),
        ("CR", CLEAN.replace('\n', "\r")),
        ("no last line end", CLEAN.trim_end().into()),
        ("blank rows", format!("\n{},,,\n  \n", CLEAN.replace('\n', "\n\n"))),
        ("title", format!("Harvest, by plot\n{CLEAN}")),
        ("padded title", format!("Harvest,,,\n,,,\n{CLEAN}")),
        ("notes as wide as the table", format!("by,me,on,2024-02-01\n\n{CLEAN}")),
        ("comment", format!("# day, soil, rain, and yield\n{CLEAN}")),
        ("Excel's hint", format!("sep=;\n{}", european())),
        ("spaces", CLEAN.replace(',', " , ")),
        ("letter case", CLEAN.replace("day,soil,rain", "DAY,Soil,Rain")),
        ("trailing delimiter", CLEAN.replace('\n', ",\n")),
        (
            "trailing delimiter below the header",
            each_line(|k, line| format!("{line}{}", if k > 0 { "," } else { "" })),
        ),
        ("pandas index", index(",")),
        ("pandas index saved twice", index("Unnamed: 0,")),
        ("write.csv", index("\"\",")),
        ("write.table", index("")),
        ("typographic minus", CLEAN.replace(",-", ",−")),
    ];
    let folder = Folder::with(CLEAN);
    let fit =
        |data, model| folder.ok(&format!("fit ridge {data} --target yield {FIXED} -o {model}"));
    fit("data.csv", "clean.vvr");
    let expected = folder.ok("predict clean.vvr data.csv");
    for (name, bytes) in variants
        .map(|(name, text)| (name, text.into_bytes()))
        .into_iter()
        .chain([("UTF-16", utf16)])
    {
        folder.write("variant.csv", bytes);
        let answers = folder.ok("predict clean.vvr variant.csv");
        // A last record of empty cells is answered too.
        let records = expected.lines().count() + usize::from(name == "blank rows");
        assert!(
            answers.starts_with(&expected) && answers.lines().count() == records,
            "predicting from {name}"
        );
        fit("variant.csv", "variant.vvr");
        assert_eq!(folder.ok("predict variant.vvr data.csv"), expected, "fitting to {name}");
    }
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let cases = [
        ("x\ty\n1,250\t1\n2,500\t2\n", "--decimal comma"),
        ("x y\n1 1\n2 2\n", "--delimiter C"),
        ("x,y\n1,1\n2b,2\n3,3\n", "--categorical"),
        ("Rain,by plot\nx,y\n1,1\n", "--skip"),
        ("1,2\n3,4\n", "add a header"),
    ];
    for (text, option) in cases {
        Folder::with(text).fails("fit ridge data.csv --target y", 1, option);
    }
    let folder = Folder::with(cases[0].0);
    folder.ok(&format!("fit ridge data.csv --target y --decimal comma {FIXED} -o m.vvr"));
    assert_eq!(folder.json("inspect m.vvr")["inputs"][0]["fill"], 1.875);
    Folder::with(cases[3].0).ok("fit ridge data.csv --target y --skip 1");
}

#[test]
fn errors_name_the_file_row_line_and_column() {
    let mistyped = format!("Harvest\n\n{}", CLEAN.replace("2.125", "2.l25"));
    for line_end in ["\n", "\r\n", "\r"] {
        let message = "data.csv: row 3 (line 6), column `rain`: `2.l25` is not a number";
        Folder::with(mistyped.replace('\n', line_end)).fails(
            "fit ridge data.csv --target yield",
            1,
            message,
        );
    }
    let cases: [(Vec<u8>, &str); 7] = [
        (CLEAN.replace(",0.25", "").into(), "row 2 (line 3) has 3 cells, but the header has 4"),
        (CLEAN.replace("0.25", "0,25").into(), "row 2 (line 3) has 5 cells"),
        (CLEAN.replace("yield", "yeild").into(), "did you mean `yeild`?"),
        (
            CLEAN.replace("1.5,4", "1.5,1e200").replace("200.25", "200").into(),
            "row 1 (line 2), column `yield`: the value is 1e200",
        ),
        (
            CLEAN
                .replace("clay", "cl\0y")
                .bytes()
                .map(|byte| if byte == 0 { 0xe4 } else { byte })
                .collect(),
            "line 2 is not UTF-8",
        ),
        ("day,yield\n".into(), "has no rows"),
        (Vec::new(), "the file is empty"),
    ];
    for (bytes, message) in cases {
        Folder::with(bytes).fails("fit ridge data.csv --target yield", 1, message);
    }
}

#[test]
fn a_quote_that_is_never_closed_does_not_swallow_rows_silently() {
    for text in ["y,soil\n1,clay\n2,\"sand\n3,clay\n4,sand\n", "soil,y\nclay,1\n\"sand,2\nclay,3"] {
        let message = "the quote on line 3 is never closed";
        Folder::with(text).fails("fit ridge data.csv --target y", 1, message);
    }
    let closed = Folder::with("y,soil\n1,\"wet\nclay\n\"\n2,sand\n");
    assert_says(&closed.ok("fit ridge data.csv --target y"), "soil (text, 2 values)");
}

#[test]
fn what_was_mended_is_counted_on_standard_error() {
    let folder = Folder::with(format!("{CLEAN}2024-01-09,clay,NA,2\n2024-01-10,clay,1,\n"));
    let fitted = folder.run(&format!("fit ridge data.csv --target yield {FIXED} -o m.vvr"));
    assert_says(&fitted.stderr, "data.csv: column `rain`: filled 1 missing cell");
    assert_says(&fitted.stderr, "dropped 1 row with no target");
    assert_eq!(folder.csv("predict m.vvr data.csv").rows.len(), 6);

    folder.write("new.csv", "rain,note,soil,day\n1,hello,peat,2024-01-06\n");
    let predicted = folder.run("predict m.vvr new.csv");
    assert_eq!(predicted.status, Some(0));
    assert_says(&predicted.stderr, "unseen categories, such as `peat`");
    folder.write("new.csv", "rain,day\n1,2024-01-06\n");
    folder.fails("predict m.vvr new.csv", 1, "new.csv: there is no column named `soil`");
}

#[test]
fn a_row_of_totals_is_pointed_out() {
    let outcome = Folder::with("soil,y\nclay,1\nsand,2\nclay,3\nTotal,6\n")
        .run("fit ridge data.csv --target y");
    assert_says(&outcome.stderr, "the last row says `Total`");
}

#[test]
fn input_past_a_limit_is_refused() {
    let wide: String = (0..20_001).map(|column| format!("c{column},")).collect();
    Folder::with(wide + "y\n").fails("fit ridge data.csv --target y", 1, "more than 20000 columns");
    Folder::with(vec![b'x'; 17 << 20]).fails(
        "fit ridge data.csv --target y",
        1,
        "longer than the limit",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_table_never_crashes_the_program(
        edits in prop::collection::vec((0..CLEAN.len(), 0..12usize, "[,;\t\"\r\n .e9#é-]{0,3}"), 1..6),
    ) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (start, length, insert) in edits {
            bytes.splice(start.min(bytes.len())..(start + length).min(bytes.len()), insert.bytes());
        }
        let outcome = Folder::with(bytes).run(&format!("fit ridge data.csv --target yield {FIXED}"));
        prop_assert!(matches!(outcome.status, Some(0 | 1)), "{}", outcome.stderr);
    }
}
