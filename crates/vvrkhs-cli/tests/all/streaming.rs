//! Tables that do not fit in `--memory`.

use crate::support::{Folder, assert_near, table};

fn rows(count: u32) -> String {
    table("x,shop,w,y", 0..count, |[x, shop, u]| {
        let shop = (5.0 * shop) as u32;
        format!("{x},s{shop},{},{}", 1 + shop % 2, (6.0 * x).sin() + f64::from(shop) + u - 0.5)
    })
}

#[test]
fn a_table_on_disk_gives_the_model_of_one_in_memory() {
    let folder = Folder::with(rows(60_000));
    folder.write("new.csv", rows(20));
    folder.write("small.toml", "rank = 40");
    let answers = |memory: &str| {
        let settings = "--target y --weight w --length-scale 0.5 --lambda 1e-6 --config small.toml";
        folder
            .ok(&format!("fit ridge data.csv {settings} --memory {memory} -o m.vvr --plot m.svg"));
        assert_eq!(folder.json("inspect m.vvr")["report"]["rows"], 60_000);
        folder.csv("predict m.vvr new.csv").numbers("y")
    };
    answers("2GB")
        .into_iter()
        .zip(answers("8MB"))
        .for_each(|(held, spooled)| assert_near(spooled, held, 0.05));
}

#[test]
fn an_error_far_into_a_streamed_table_cites_its_line() {
    let folder = Folder::with(rows(60_000) + "0.5,s1,1,\n0.5,s1,1,-9\n");
    folder.fails(
        "fit quantile data.csv --target y --lower-bound -5 --memory 8MB",
        1,
        "row 60002 (line 60003), column `y`",
    );
}
