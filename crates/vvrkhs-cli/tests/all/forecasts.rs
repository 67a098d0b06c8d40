//! Panels, forecasts without a table, and totals over rows.

use crate::support::{Folder, assert_near, assert_says};

/// Three shops of sizes 10, 100 and 1,000, at the ends of 48 months.
fn shops() -> Folder {
    let mut text = String::from("month,shop,sales\n");
    for row in 0..144 {
        let (year, month, shop) = (2020 + row / 36, row / 3 % 12, row % 3);
        let last =
            [31, 28 + usize::from(year == 2020), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        let sales = 10f64.powi(1 + shop as i32) * (1.0 + 0.05 * ((row * row) as f64).sin());
        text += &format!("{year}-{:02}-{last},{},{sales}\n", month + 1, ["a", "b", "c"][shop]);
    }
    let folder = Folder::with(text);
    folder
        .ok("fit quantile data.csv --target sales --time month --group shop -o m.vvr --plot m.svg");
    folder
}

#[test]
fn a_panel_is_forecast_drawn_and_summed_by_series() {
    let folder = shops();
    let forecast = folder.ok("predict m.vvr --horizon 2");
    assert_says(&forecast, "month,shop,q0.05,q0.5,q0.95\n2024-01-31,a,");
    assert_says(&forecast, "\n2024-02-29,c,");
    let medians = folder.csv("predict m.vvr --horizon 2").numbers("q0.5");
    medians
        .iter()
        .enumerate()
        .for_each(|(row, median)| assert_near(median.log10(), (1 + row / 2) as f64, 0.03));

    assert_near(
        folder.csv("predict m.vvr --horizon 2 --total").numbers("total_q0.5")[0],
        2220.0,
        100.0,
    );
    let by_shop = folder.csv("predict m.vvr --horizon 3 --total-by shop --mean --interval 0.8");
    assert_eq!(by_shop.names, ["shop", "total_lower0.8", "total_upper0.8", "total_mean"]);
    assert_near(by_shop.numbers("total_mean")[1], 300.0, 15.0);
    folder.fails("predict m.vvr --horizon 2 --total --keep shop", 2, "a total over rows");
    folder.fails("predict m.vvr data.csv --total-by town", 1, "town");
    folder.fails("predict m.vvr", 2, "<DATA>");

    folder.write("new.csv", "month\n2024-01-31\n");
    assert_says(&folder.run("predict m.vvr new.csv").stderr, "the answer for a new series");
    folder.ok("plot m.vvr data.csv -o b.svg --series b");
    assert_says(&String::from_utf8(folder.read("b.svg")).unwrap(), "1 of 3 series");
    folder.fails("plot m.vvr data.csv -o b.svg --series d", 1, "no row is of that series");
}
