use vvrkhs::internal::{Settings, Task};
use vvrkhs::itl::shard::{self, Shards};
use vvrkhs::{Classes, Context, Data, Estimator, Matrix, Model, Question, Result, Validation};

const TASKS: [(Task, Question<'static>); 4] = [
    (Task::Ridge, Question::Outputs),
    (Task::Quantile, Question::Mean),
    (Task::Classify, Question::Probability),
    (Task::Density, Question::Level),
];

/// Inputs, and a target of 0 or 1, which every task takes.
fn rows() -> (Matrix, Vec<f64>) {
    let x = Matrix::from_fn(40, 2, |i, j| ((i * (3 + 4 * j)) as f64).sin());
    let y = x.column(0).into_iter().map(|x| f64::from(x > 0.0)).collect();
    (x, y)
}

fn data<'a>(task: Task, x: &'a Matrix, y: &'a [f64]) -> Data<'a> {
    if task == Task::Density { Data::unlabelled(x) } else { Data::new(x, y) }
}

fn estimator(task: Task) -> Estimator {
    let mut settings = Settings::default();
    settings.set("length_scale", Some(1)).unwrap();
    settings.set("lambda", Some(0.01)).unwrap();
    settings.set("rank", Some(10)).unwrap();
    Estimator::configured(task, &settings).unwrap()
}

struct OneShard<'a>(Data<'a>);

impl Shards for OneShard<'_> {
    fn rows(&self) -> usize {
        40
    }

    fn ask(&self, request: &[u8]) -> Result<Vec<u8>> {
        shard::answer(request, self.0, 0, &Context::new())
    }
}

#[test]
fn each_kind_fits_rows_or_shards_and_answers_only_its_own_questions() {
    let ((x, y), context) = (rows(), Context::new());
    for (task, own) in TASKS {
        let data = data(task, &x, &y);
        let model = estimator(task).fit(data, &context).unwrap();
        assert_eq!((model.task(), model.report().lambda()), (task.name(), 0.01));
        for (other, question) in TASKS {
            assert_eq!(model.answer(question, &x).is_ok(), other == task, "{task:?} {question:?}");
        }
        let sharded = estimator(task).fit_sharded(&OneShard(data), &context).unwrap();
        let [local, sharded] = [model, sharded].map(|model| model.answer(own, &x).unwrap());
        for (local, sharded) in local.as_slice().iter().zip(sharded.as_slice()) {
            assert!((local - sharded).abs() < 1e-4, "{task:?}: {local} and {sharded}");
        }
    }
}

#[test]
fn a_calibrated_classifier_keeps_its_labels() {
    let (x, y) = rows();
    let (data, classes) = (Data::new(&x, &y), Classes::new("well", "ill").unwrap());
    let model: Model = estimator(Task::Classify).fit(data, &Context::new()).unwrap();
    let calibrated = model.with_classes(Some(classes.clone())).calibrate(data).unwrap();
    assert_eq!(calibrated.classes(), Some(&classes));
}

#[test]
fn the_theorys_lambda_refuses_weights() {
    let ((x, y), mut settings) = (rows(), Settings::default());
    settings.set("lambda", Some("theory")).unwrap();
    let estimator = Estimator::configured(Task::Ridge, &settings).unwrap();
    let refusal = estimator.fit(Data::new(&x, &y).weights(&[2.0; 40]), &Context::new());
    assert!(refusal.unwrap_err().to_string().contains("without weights"));
}

#[test]
fn every_estimator_takes_every_validation() {
    use Validation::{Forward, Generalised, Grouped, KFold, LeaveOneOut};
    let ((x, y), groups) = (rows(), Vec::from_iter((0..16).map(|row| row / 2)));
    let (x, y) = (x.select_rows(&Vec::from_iter(0..16)), &y[..16]);
    for (task, _) in TASKS {
        for (validation, folds) in
            [(LeaveOneOut, 16), (Generalised, 16), (KFold(3), 3), (Grouped(4), 4), (Forward(2), 2)]
        {
            let mut settings = Settings::default();
            settings.set("length_scale", Some(1)).unwrap();
            settings.set("lambda", Some(0.01)).unwrap();
            settings.set("validation", Some(validation)).unwrap();
            let (estimator, data) = (Estimator::configured(task, &settings), data(task, &x, y));
            let model = estimator.unwrap().fit(data.groups(&groups), &Context::new()).unwrap();
            let report = serde_json::to_value(model.report()).unwrap();
            match task {
                Task::Ridge => assert_eq!(report["validation"], serde_json::json!(validation)),
                // The first stage leaves rows out in closed form, with a kernel for each fifth.
                Task::Quantile if folds == 16 => assert_eq!(report["held_out"]["folds"], 5),
                _ => assert_eq!(report["held_out"]["folds"], folds, "{task:?} {validation:?}"),
            }
        }
    }
}
