use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::table::{
    Column, DecimalMark, MAX_CATEGORIES, MAX_COLUMNS, Observations, Representation, Roles, Schema,
    Survey, Table, TableError, Warnings,
};
use vvrkhs::{Classes, Context, Estimator, Label, LevelSetEstimation, Matrix, Question};

/// Rows are parted by `/` with a space on each side, and cells by `|`.
pub fn table(text: &str) -> Table {
    let mut rows = text.split(" / ").map(|row| row.split('|').collect::<Vec<_>>());
    let mut table = Table::new(rows.next().unwrap()).unwrap();
    rows.for_each(|row| table.push(row, None).unwrap());
    table
}

/// An input `x` with these cells, beside a target `y`.
fn column(cells: impl IntoIterator<Item = impl ToString>) -> String {
    cells.into_iter().fold("x|y".to_owned(), |text, cell| text + " / " + &cell.to_string() + "|1")
}

fn y() -> Roles {
    Roles::new().target("y")
}

fn read(text: &str, roles: &Roles) -> Result<(Schema, Observations, String), TableError> {
    let (table, mut warnings) = (table(text), Warnings::new());
    let schema = Survey::of(&table, roles)?.schema(Representation::Indicators, &mut warnings)?;
    let observations = schema.observations(&table, None, &mut warnings)?;
    Ok((schema, observations, warnings.messages().collect::<Vec<_>>().join("\n")))
}

fn classes(text: &str, roles: &Roles, positive: Option<&str>) -> Result<Classes, TableError> {
    Survey::of(&table(text), roles)?.classes(positive)
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[test]
fn later_tables_are_matched_by_name() {
    let (schema, ..) = read("Net Income|age|y / 1|2|3 / 4|5|6", &y()).unwrap();
    let encode = |text| schema.encode(&table(text), &mut Warnings::new());
    assert_eq!(encode("AGE |note| net  income / 50|hello|7").unwrap().as_slice(), [7.0, 50.0]);
    assert_says(
        encode("Net Income|z / 1|2").unwrap_err(),
        "no column named `age`; the columns are `Net Income`, `z`",
    );
    assert_says(encode("Net Incmoe|age / 1|2").unwrap_err(), "did you mean `Net Incmoe`?");
    assert_says(
        encode("age|Net Income|age / 1|2|3").unwrap_err(),
        "columns 1 and 3 are both named `age`",
    );
}

#[test]
fn one_column_never_stands_in_for_another_of_like_name() {
    let (schema, observations, _) = read("x|X|y / 1|2|3", &y()).unwrap();
    assert_eq!(observations.x.as_slice(), [1.0, 2.0]);
    assert_says(
        schema.encode(&table("x / 1"), &mut Warnings::new()).unwrap_err(),
        "needs both `x` and `X`",
    );
}

#[test]
fn categories_become_indicators_and_unknown_ones_their_shares() {
    let (schema, observations, _) =
        read(&column(["red", "blue", "red", "Fie\u{308}"]), &y()).unwrap();
    assert_eq!(schema.encoded_names(), ["x=Fië", "x=blue", "x=red"]);
    assert_eq!(observations.x.row(1), [0.0, 1.0, 0.0]);

    let mut warnings = Warnings::new();
    let later = table(&column(["RED", "Fië", "green", "", "pink"]));
    let x = schema.encode(&later, &mut warnings).unwrap();
    assert_eq!(
        [x.row(0), x.row(1), x.row(2), x.row(3)],
        [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.25, 0.25, 0.5], [0.25, 0.25, 0.5]]
    );
    schema.encode(&later, &mut warnings).unwrap();
    let messages: Vec<_> = warnings.messages().collect();
    assert_says(&messages[0], "4 cells of unseen categories, such as `green`");
    assert_says(&messages[1], "filled 2 missing cells");
}

#[test]
fn categories_that_differ_in_case_stay_apart_and_are_pointed_out() {
    let (schema, _, warnings) = read(&column(["AA", "Aa", "aa", "AA"]), &y()).unwrap();
    assert_eq!(schema.encoded_names().len(), 3);
    assert_says(warnings, "both `AA` and `Aa`");
    assert_says(
        read(&column(["north", "north.", "south"]), &y()).unwrap().2,
        "both `north` and `north.`",
    );
}

#[test]
fn iso_dates_count_days_on_their_local_clock() {
    let cells = [
        "1970-01-03",
        "2000-03",
        "1970-01-01 06:00",
        "1970-01-02T00:00:00+12:00",
        "1969-12-31T12:00:00Z",
    ];
    assert_eq!(
        read(&column(cells), &y()).unwrap().1.x.as_slice(),
        [2.0, 11_017.0, 0.25, 1.0, -0.5]
    );
}

#[test]
fn compact_dates_and_those_of_ctime_are_read() {
    let cells = [
        "20240131T143000Z",
        "20240131T143000+0100",
        "Wed Jan 31 14:30:00 2024",
        "Wed Jan 31 14:30:00 UTC 2024",
        "Wed Jan 31 14:30:00 2024 +0100",
    ];
    let expected = (19_753.0 * 86_400.0 + 14.5 * 3600.0) / 86_400.0;
    assert_eq!(read(&column(cells), &y()).unwrap().1.x.as_slice(), [expected; 5]);
}

#[test]
fn a_time_of_two_parts_beside_one_of_three_is_hours_only_in_a_time_of_day() {
    for cells in [["59:45", "1:02:10"], ["22:15", "1:02:10"], ["59:45", "01:02:10"]] {
        assert_says(read(&column(cells), &y()).unwrap_err(), "may be h:mm or m:ss");
        let schema = read(&column(["0:30:00", "1:00:00"]), &y()).unwrap().0;
        let later = schema.encode(&table(&column(&cells[..1])), &mut Warnings::new());
        assert_says(later.unwrap_err(), "may be h:mm or m:ss");
    }
    let hours = read(&column(["14:30", "09:15:36"]), &y()).unwrap().1.x;
    assert_eq!(hours.as_slice(), [14.5, 9.26]);
}

#[test]
fn for_level_sets_a_new_category_is_an_outlier_where_new_ones_were_rare() {
    let estimator = Estimator::from(LevelSetEstimation::new());
    let level_of_new = |label: fn(usize) -> String| {
        let rows = (0..300).map(|row| format!(" / {}|{}", (row as f64).sin(), label(row)));
        let (rows, warnings) =
            (table(&format!("x|state{}", String::from_iter(rows))), &mut Warnings::new());
        let survey = Survey::of(&rows, &Roles::new()).unwrap();
        let schema = survey.schema(estimator.representation(), warnings).unwrap();
        let schema = Schema::from_bytes(&schema.to_bytes()).unwrap();
        let data = schema.observations(&rows, None, warnings).unwrap();
        let model = estimator.fit(data.data(), &Context::new()).unwrap();
        let new = schema.encode(&table("x|state / 0.5|FAIL"), warnings).unwrap();
        model.answer(Question::Level, &new).unwrap()[(0, 0)]
    };
    assert!(level_of_new(|_| "OK".into()) < 0.005);
    assert!(level_of_new(|row| ["OK", "IDLE"][row % 2].into()) < 0.005);
    assert!(level_of_new(|row| ["OK", "IDLE", "BUSY"][row % 3].into()) < 0.005);
    assert!(level_of_new(|row| format!("c{}", if row % 2 == 0 { row } else { 1 })) > 0.05);
}

#[test]
fn gaps_are_filled_and_rows_without_a_target_dropped() {
    let text = "x|y|z / 1|1|1 / NA|2| / 100||NaN / 2||3 / |4|4 / 9|5|5";
    let (_, observations, warnings) = read(text, &y().target("z")).unwrap();
    assert_eq!(observations.x.as_slice(), [1.0, 2.0, 2.0, 2.0, 9.0]);
    assert!(observations.y[(1, 1)].is_nan() && observations.y[(2, 0)].is_nan());
    assert_says(&warnings, "dropped 1 row with no target");
    assert_says(&warnings, "column `x`: filled 2 missing cells");
}

#[test]
fn a_schema_of_bare_names_fills_nothing() {
    let error = Schema::numeric(["x"], ["y"])
        .encode(&table(&column(["1", ""])), &mut Warnings::new())
        .unwrap_err();
    assert_says(error, "row 2, column `x`: the empty cell is a gap");
}

#[test]
fn badly_written_values_are_errors_and_never_categories() {
    let cases: [(&[&str], &str); 7] = [
        (&["1.5", "2.O", "3"], "row 2, column `x`: `2.O` is not a number"),
        (&["1", "#DIV/0!"], "row 2, column `x`"),
        (&["<LOD", "<LOD", "<LOD", "0.4", "0.7"], "`<LOD` is not a number"),
        (&["1", "inf"], "`inf` is not a finite number"),
        (&["01/02/2024", "01/02/2024", "01/02/2024"], "may have the day or the month first"),
        (&["1,200", "3,400", "5,100"], "may be a whole number or have three decimals"),
        (&["2024-01-31", "2024-02-30"], "row 2, column `x`: `2024-02-30` is not a"),
    ];
    for (cells, message) in cases {
        assert_says(read(&column(cells), &y()).unwrap_err(), message);
    }
}

#[test]
fn repeated_bands_and_declared_codes_are_categories() {
    let bands = column(["18-25", "26-35", "65+"].repeat(2));
    assert_eq!(read(&bands, &y()).unwrap().0.encoded_names().len(), 3);
    let codes = read(&column([10, 9, 200]), &y().categorical("x")).unwrap().0;
    assert_eq!(codes.encoded_names(), ["x=9", "x=10", "x=200"]);
}

#[test]
fn the_decimal_mark_is_a_comma_only_when_a_number_proves_it() {
    let numbers = |cells| read(&column(cells), &y()).unwrap().1.x.into_vec();
    assert_eq!(numbers(["1,234", "12,5"]), [1.234, 12.5]);
    assert_eq!(numbers(["1,234", "0.5"]), [1234.0, 0.5]);

    let schema = Schema::numeric(["x"], ["y"]);
    let encode = |cell, mark| {
        schema.encode(&table(&column([cell])).decimal_mark(mark), &mut Warnings::new())
    };
    assert_eq!(encode("−1,25e1", DecimalMark::Comma).unwrap().as_slice(), [-12.5]);
    assert_eq!(encode("1.234", DecimalMark::Comma).unwrap().as_slice(), [1234.0]);
    let mending = |cell, mark| encode(cell, mark).unwrap_err().mending_mark();
    assert_eq!(mending("1.23", DecimalMark::Comma), Some(DecimalMark::Point));
    assert_eq!(mending("1,23", DecimalMark::Point), Some(DecimalMark::Comma));
}

#[test]
fn identifiers_are_pointed_out() {
    let rows = (1..=9)
        .map(|row| format!(" / {row}|{}|case-{row}|{row}|{}|1", 1000 + row * row, 1990 + row));
    let (schema, _, warnings) =
        read(&format!("|patient_id|name|n|year|y{}", rows.collect::<String>()), &y()).unwrap();
    assert_eq!(schema.encoded_names(), ["patient_id", "n", "year"]);
    for part in [
        "column 1 has no name",
        "`patient_id` looks like an",
        "`name` looks like an",
        "`n` looks like an",
    ] {
        assert_says(&warnings, part);
    }
    assert!(!warnings.contains("year"));
}

#[test]
fn rows_of_weight_zero_leave_no_trace_and_weight_two_is_the_row_twice() {
    let weighted =
        read("x|c|w|y / 1|a|2|1 / 5|b|1|2 / 1e9|wild|0|7 / ||1|3", &y().weight("w")).unwrap();
    let repeated = read("x|c|y / 1|a|1 / 1|a|1 / 5|b|2 / ||3", &y()).unwrap();
    assert_eq!(weighted.0.inputs(), repeated.0.inputs());
    assert_eq!(weighted.1.weights, Some(vec![2.0, 1.0, 1.0]));
    assert_says(
        read("x|w|y / 1|-1|1", &y().weight("w")).unwrap_err(),
        "row 1, column `w`: `-1` is not a weight",
    );
}

#[test]
fn tasks_and_groups_are_numbered() {
    let text = "school|town|x|y / 10|b|1|1 / 9|a|2|2 / 10|b|3|3";
    let (schema, observations, _) = read(text, &y().task("school").group("town")).unwrap();
    assert_eq!(schema.outputs(), ["9", "10"]);
    assert_eq!(
        (observations.tasks, observations.groups),
        (Some(vec![1, 0, 1]), Some(vec![0, 1, 0]))
    );
    assert_eq!(schema.encode_tasks(&table("school / 10.0")).unwrap(), Some(vec![1]));
    assert_says(
        schema.encode_tasks(&table("school / 11")).unwrap_err(),
        "`11` is none of the tasks `9`, `10`",
    );
}

#[test]
fn labels_keep_their_type_and_spelling() {
    let cases: [([&str; 2], [Label; 2]); 5] = [
        (["10", "9"], [9.into(), 10.into()]),
        (["1.0", "0.0"], [0.0.into(), 1.0.into()]),
        (["true", "false"], [false.into(), true.into()]),
        (["+1", "-1"], ["-1".into(), "+1".into()]),
        (["yes", "no"], ["no".into(), "yes".into()]),
    ];
    for ([a, b], [negative, positive]) in cases {
        let found = classes(&format!("x|y / 1|{a} / 2|{b} / 3|NA"), &y(), None).unwrap();
        assert_eq!(found, Classes::new(negative, positive).unwrap());
    }
    let text = "x|y / 1|Yes / 2|no / 3|yes";
    let found = classes(text, &y(), Some("NO")).unwrap();
    let observations = Schema::numeric(["x"], ["y"]).observations(
        &table(text),
        Some(&found),
        &mut Warnings::new(),
    );
    assert_eq!(observations.unwrap().y.as_slice(), [0.0, 1.0, 0.0]);
}

#[test]
fn a_single_class_or_an_absent_positive_one_is_refused() {
    assert_says(classes("x|y / 1|a / 2|a", &y(), None).unwrap_err(), "only one class, `a`");
    assert_says(classes("x|y / 1|a / 2|b", &y(), Some("c")).unwrap_err(), "no class `c`");
    let error = classes("x|w|y / 1|1|a / 2|0|b", &y().weight("w"), None).unwrap_err();
    assert_says(error, "one class, as every row of `b` has weight 0");
}

#[test]
fn tables_that_cannot_be_used_say_why() {
    let cases = [
        ("x|y", y(), "no rows"),
        ("x|y / 1|", y(), "no row has a value under `y`"),
        ("y / 1", y(), "no column is left as an input"),
        ("x|y / 1|2", y().ignore("Y"), "cannot be both a target and ignored"),
        ("x||y / 1|2|3", y(), "column 2 has values, but no name"),
        ("x|x|y / 1|2|3", y(), "both named `x`"),
    ];
    for (text, roles, message) in cases {
        assert_says(read(text, &roles).unwrap_err(), message);
    }
}

#[test]
fn ordinary_rows_of_a_wide_table_are_seldom_far() {
    let mut random = Random::new(0);
    let mut draw = || Matrix::from_fn(100, 2000, |_, _| random.normal().exp());
    let (train, mut new) = (draw(), draw());
    let columns = (0..2000).map(|k| (format!("x{k}"), Column::numbers(train.column(k))));
    let survey = Survey::of(&Table::from_columns(columns).unwrap(), &Roles::new()).unwrap();
    let schema = survey.schema(Representation::Codes, &mut Warnings::new()).unwrap();
    new[(0, 7)] = 1e4;
    let mut warnings = Warnings::new();
    schema.count_far_rows(&new, &mut warnings);
    assert_says(
        String::from_iter(warnings.messages()),
        "1 row lies far outside the training data, as in column `x7`",
    );
}

#[test]
fn limits_are_enforced() {
    assert_says(
        Table::new(std::iter::repeat("x")).unwrap_err(),
        &format!("more than {MAX_COLUMNS} columns"),
    );
    let many = |count| column((0..count).flat_map(|k| [format!("c{k}"), format!("c{k}")]));
    let schema = |count| {
        let survey = Survey::of(&table(&many(count)), &y().categorical("x")).unwrap();
        survey.schema(Representation::Codes, &mut Warnings::new())
    };
    assert_eq!(schema(MAX_CATEGORIES).unwrap().kinds().len(), 1);
    assert_says(schema(MAX_CATEGORIES + 1).unwrap_err(), &MAX_CATEGORIES.to_string());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_cells_give_finite_inputs_or_an_error(
        cells in prop::collection::vec("[-+0-9.,eE:T−]{0,6}|NA|inf|20[0-9]{2}-[01][0-9]|[a-cé日 ]{0,4}|1e308", 1..12),
    ) {
        if let Ok((_, observations, _)) = read(&column(cells), &y()) {
            prop_assert!(observations.x.as_slice().iter().all(|number| number.is_finite()));
        }
    }
}
