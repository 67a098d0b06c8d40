//! Records, quotes, numbers and dates as people write them.

use crate::support::{FIXED, Folder, assert_says, number, table};

/// The kind of the first input, and the value that fills its gaps, which is its median.
fn first_input(text: &str, options: &str) -> (String, f64) {
    let folder = Folder::with(text);
    folder.ok(&format!("fit ridge data.csv --target y {FIXED} {options} -o m.vvr"));
    let input = &folder.json("inspect m.vvr")["inputs"][0];
    (input["type"].as_str().unwrap().into(), input["fill"].as_f64().unwrap_or(f64::NAN))
}

fn column(cells: &[&str]) -> String {
    cells.iter().zip(0..).fold("x\ty\n".into(), |text, (cell, y)| format!("{text}{cell}\t{y}\n"))
}

#[test]
fn every_record_gets_one_answer() {
    let folder = Folder::with("a,b,y\n1,2,3\n2,1,5\n3,3,4\n");
    folder.ok("fit ridge data.csv --target y -o two.vvr");
    folder.ok("fit ridge data.csv --target y --ignore b -o one.vvr");
    folder.write("wide.csv", "a,b,y\n1,2,3\n,,\n3,3,4\n");
    folder.write("narrow.csv", "a\n1\n\"\"\n3\n");
    for (model, data) in [("two", "wide"), ("one", "narrow")] {
        let [all, answers] =
            ["data", data].map(|data| folder.csv(&format!("predict {model}.vvr {data}.csv")).rows);
        assert_eq!((answers.len(), &answers[2]), (3, &all[2]));
    }
}

#[test]
fn stray_quotes_never_swallow_rows() {
    for delimiter in [",", "\t"] {
        for (marks, end) in
            [([(10, "\"big"), (40, "size 5\"")], 42), ([(10, "\""), (11, "\"")], 13)]
        {
            let note = |row| marks.iter().find(|mark| mark.0 == row).map_or("fine", |mark| mark.1);
            let rows: String =
                (0..50).map(|row| format!("{row},{},{}\n", note(row), row % 7)).collect();
            let folder = Folder::with(format!("x,notes,y\n{rows}").replace(',', delimiter));
            let fit = format!("fit ridge data.csv --target y --ignore notes {FIXED} -o m.vvr");
            folder.fails(&fit, 1, &format!("the quote on line 12 runs on to line {end}"));
            folder.ok(&format!("{fit} --quotes literal"));
            assert_eq!(number(&folder.json("inspect m.vvr")["report"]["rows"]), 50.0);
        }
    }
}

#[test]
fn cells_may_hold_line_ends() {
    let folder =
        Folder::with("y,x,notes\n1,1,\"12 Mill Lane,\nLeeds, UK\"\n2,2,a\n3,4,\"b\n\n\"\n");
    folder.ok(&format!("fit ridge data.csv --target y --ignore notes {FIXED} -o m.vvr"));
    assert_eq!(folder.csv("predict m.vvr data.csv").rows.len(), 3);
}

#[test]
fn numbers_are_read_as_their_column_writes_them() {
    let cases: [(&[&str], f64); 6] = [
        (&["5,675.78", "980.10", "12,000.00"], 5675.78),
        (&["68.2%", "3%", "99.5%"], 68.2),
        (&["$68.2", "$3", "$99.5"], 68.2),
        (&["USD 68.2", "USD 3", "USD 99.5"], 68.2),
        (&["1", "-", "None", "\\N", "2", "3"], 2.0),
        (&["1.200,5", "2.070", "9.999,25"], 2070.0),
    ];
    for (cells, median) in cases {
        assert_eq!(first_input(&column(cells), ""), ("number".into(), median), "{cells:?}");
    }
    assert_eq!(first_input("x;y\n300;1\n2.070;2\n2.500;3\n", "--decimal comma").1, 2070.0);
    let rents = Folder::with("x;y\n300;1\n2.070;2\n2.500;3\n");
    rents.fails("fit ridge data.csv --target y", 1, "--decimal");
}

#[test]
fn a_model_remembers_its_decimal_mark() {
    let folder = Folder::with("x;y\n100,5;1\n900,25;2\n1500,5;3\n");
    folder.ok("fit ridge data.csv --target y -o m.vvr");
    folder.write("new.csv", "x;y\n1.200;0\n1200;0\n");
    let answers = folder.csv("predict m.vvr new.csv").rows;
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn dates_are_read_in_their_usual_spellings() {
    let cases: [([&str; 3], f64); 8] = [
        (["2023/09/01", "2023/09/19", "9999-12-31"], 19619.0),
        (["1 Sep 2023", "19 Sep 2023", "2 Oct 2023"], 19619.0),
        (["01.09.2023", "19.09.2023", "02.10.2023"], 19619.0),
        (["09/01/2023", "09/19/2023", "10/02/2023"], 19619.0),
        (["01/09/2023", "19/09/2023", "02/10/2023"], 19619.0),
        (["Dec-22", "Jan-23", "Feb-23"], 19358.0),
        (["2022Q4", "2023Q1", "2023Q2"], 19358.0),
        (
            ["2023-09-01 00:00:00 UTC", "2023-09-19 12:00:00 UTC", "2023-10-02 06:00:00 UTC"],
            19619.5,
        ),
    ];
    for (cells, median) in cases {
        assert_eq!(first_input(&column(&cells), ""), ("date".into(), median), "{cells:?}");
    }
    let ambiguous = column(&["01/02/2023", "01/03/2023", "01/04/2023"]);
    Folder::with(&ambiguous).fails("fit ridge data.csv --target y", 1, "--dates day-first");
    assert_eq!(first_input(&ambiguous, "--dates month-first").1, 19360.0);
}

#[test]
fn codes_and_open_ended_classes_are_categories_with_a_warning() {
    for cells in [["21", "26", "31", "50plus"], ["00501", "10001", "02134", "94110"]] {
        let folder = Folder::with(column(&cells.repeat(10)));
        let outcome = folder.run(&format!("fit ridge data.csv --target y {FIXED} -o m.vvr"));
        assert_says(&outcome.stderr, "categories");
        assert_eq!(folder.json("inspect m.vvr")["inputs"][0]["type"], "categories");
    }
}

#[test]
fn unusual_headers_are_read() {
    let rows = table("", 0..20, |[a, b, u]| format!("{a},{b},{u}"));
    let answers = |header: &str, options: &[&str]| {
        let folder = Folder::with(format!("{header}{rows}"));
        let fit = folder
            .command(&format!("fit ridge data.csv {FIXED} -o m.vvr"))
            .args(options)
            .output()
            .unwrap();
        assert!(fit.status.success(), "{header}: {}", String::from_utf8_lossy(&fit.stderr));
        folder.csv("predict m.vvr data.csv").rows
    };
    let clean = answers("a,b,y", &["--target", "y"]);
    assert_eq!(answers("a,b,y\nkg,m/s,%", &["--target", "y"]), clean);
    assert_eq!(answers("2018,2019,2020", &["--target", "2020"]), clean);
    assert_eq!(answers("a,b,\"weight, kg\"", &["--target", "weight, kg"]), clean);
    assert_eq!(answers("\"a\", \"b, c\", \"y\"", &["--target", "y"]), clean);
    let twins = Folder::with("note,x,note,y\na,1,b,1\nc,2,d,3\n");
    twins.ok("fit ridge data.csv --target y --ignore note");
}
