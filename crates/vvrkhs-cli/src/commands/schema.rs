//! The JSON Schema of configuration files.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;
use vvrkhs::{
    CostClassification, ExpectileRegression, LevelSetEstimation, MultiTaskRidge,
    QuantileRegression, SurvivalRegression,
};

/// The settings of `vvrkhs fit --config`, for one of the estimators.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Configuration {
    /// `fit ridge`
    Ridge(MultiTaskRidge),
    /// `fit quantile`
    Quantile(QuantileRegression),
    /// `fit expectile`
    Expectile(ExpectileRegression),
    /// `fit survival`
    Survival(SurvivalRegression),
    /// `fit classify`
    Classify(CostClassification),
    /// `fit density`
    Density(LevelSetEstimation),
}

pub(super) fn of_configurations() -> Schema {
    SchemaSettings::draft2020_12()
        .with_transform(RecursiveTransform(summarise))
        .into_generator()
        .into_root_schema_for::<Configuration>()
}

/// Descriptions come from the library's documentation, whose examples and links are for Rust.
fn summarise(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let summary = text.split("\n\n").next().unwrap_or_default();
        *text = summary.replace('\n', " ").replace("[`", "`").replace("`]", "`");
    }
}
