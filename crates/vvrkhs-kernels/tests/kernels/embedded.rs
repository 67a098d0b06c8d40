use vvrkhs_kernels::contract::check_kernel;
use vvrkhs_kernels::internal::{
    Closeness, ColumnMap, Comparison, Embedding, RadialTerm, all_cells, linalg,
};
use vvrkhs_kernels::{Error, FeatureMap, Kernel, KernelFamily, Matrix, OperatorKernel};

use crate::{distance, outer, uniform};

const GAP: f64 = f64::NAN;

fn matrix<const D: usize>(rows: &[[f64; D]]) -> Matrix {
    Matrix::from_rows(rows).unwrap()
}

/// Column 0 is a number, column 1 a category, and column 2 is idle.
fn embedding(takes_gaps: bool) -> Embedding {
    let maps = vec![
        ColumnMap::Curve {
            phase: None,
            column: 0,
            coordinate: 0,
            knots: vec![0.0, 1.0, 3.0],
            values: matrix(&[[-1.0, 0.0], [0.0, 2.0], [4.0, 1.0]]),
            slopes: matrix(&[[0.5, 0.0], [1.0, -1.0]]),
            gap: vec![0.25, -0.5],
        },
        ColumnMap::Levels {
            column: 1,
            coordinate: 1,
            levels: vec![0.0, 2.0],
            values: matrix(&[[0.5], [-0.25]]),
            unseen: vec![0.0],
            gap: vec![1.0],
        },
        ColumnMap::Nominal {
            column: 1,
            levels: vec![0.0, 2.0],
            scales: vec![0.5, 2.0],
            unseen: 0.3,
            gap: 0.7,
        },
    ];
    Embedding { columns: 3, dimension: 2, maps, takes_gaps, bounds: Vec::new() }
}

fn comparisons() -> [Comparison; 3] {
    let terms = vec![
        RadialTerm { family: KernelFamily::Matern32, length_scale: 3.0, variance: 0.8 },
        RadialTerm { family: KernelFamily::Laplace, length_scale: 2.0, variance: 0.3 },
    ];
    [Comparison::Radial(terms), Comparison::Dot, Comparison::Brownian]
}

fn kernels(takes_gaps: bool) -> [Kernel; 3] {
    comparisons().map(|comparison| Kernel::embedded(embedding(takes_gaps), comparison).unwrap())
}

fn learned() -> Kernel {
    let [radial, dot, additive] = kernels(true);
    radial + dot + additive
}

fn table(rows: usize) -> Matrix {
    uniform(rows, 3, 0).mapped(|i, c, value| match c {
        _ if (i + 2 * c) % 7 == 0 => GAP,
        1 => (2.0 * value).floor(),
        _ => 3.0 * value - 1.0,
    })
}

#[test]
fn values_are_those_of_coordinates_written_out_by_hand() {
    let x = matrix(&[
        [-2.0, 0.0, 9.0],
        [0.5, 2.0, GAP],
        [2.0, 0.0, 1.0],
        [5.0, 1.0, 1.0],
        [GAP, GAP, 1.0],
        [3.0, 7.0, 1.0],
    ]);
    // Two dense coordinates, then an axis for each of the levels 0, 2, 1, a gap and 7.
    let u = matrix(&[
        [-2.0, 0.5, 0.5, 0.0, 0.0, 0.0, 0.0],
        [-0.5, 0.75, 0.0, 2.0, 0.0, 0.0, 0.0],
        [2.0, 2.0, 0.5, 0.0, 0.0, 0.0, 0.0],
        [6.0, -1.0, 0.0, 0.0, 0.3, 0.0, 0.0],
        [0.25, 0.5, 0.0, 0.0, 0.0, 0.7, 0.0],
        [4.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.3],
    ]);
    let mixture = Kernel::matern32(3.0).unwrap().scaled(0.8).unwrap()
        + Kernel::laplace(2.0).unwrap().scaled(0.3).unwrap();
    let additive = Matrix::from_fn(6, 6, |i, j| {
        let (u, v) = (u.row(i), u.row(j));
        let motions: f64 =
            (0..2).map(|c| (u[c].abs() + v[c].abs() - (u[c] - v[c]).abs()) / 2.0).sum();
        motions + (2..7).map(|c| u[c] * v[c]).sum::<f64>()
    });
    let expected = [mixture.gram(&u, &u).unwrap(), outer(&u), additive];
    for (kernel, expected) in kernels(true).iter().zip(&expected) {
        assert!(distance(&kernel.gram(&x, &x).unwrap(), expected) < 1e-14, "{kernel}");
    }
}

#[test]
fn embedded_kernels_keep_the_contract() {
    for kernel in kernels(true).into_iter().chain([learned()]) {
        assert_eq!(check_kernel(&kernel, &table(45)), Ok(()), "{kernel}");
        assert!(kernel.has_embedding());
    }
    assert_eq!(
        kernels(true)[0].to_string(),
        "(0.8 × matern32 + 0.3 × laplace) of 2 learned columns"
    );
}

#[test]
fn values_among_prepared_centres_are_those_of_the_rows() {
    let (x, chosen) = (uniform(40, 4, 1), [31, 2, 17, 2, 39].repeat(4));
    let composed = Kernel::gaussian(1.0).unwrap().scaled(2.0).unwrap()
        * (Kernel::polynomial(2, 0.5, 1.0).unwrap() + Kernel::constant(0.5).unwrap());
    let cells = OperatorKernel::curl_free(4, 1.0).unwrap().on_cells();
    for (kernel, x) in [(learned(), table(40)), (cells, all_cells(&x, 4)), (composed, x)] {
        let rows = x.select_rows(&chosen);
        let (prepared, gram) = (kernel.prepare(&x), kernel.gram(&rows, &rows).unwrap());
        let mut among = prepared.among(&chosen);
        linalg::mirror(&mut among);
        assert!(distance(&among, &gram) < 1e-12, "{kernel}");
        let each = Vec::from_iter(chosen.iter().map(|&row| prepared.row_with(x.row(row), &chosen)));
        assert!(distance(&Matrix::from_fn(20, 20, |i, j| each[i][j]), &gram) < 1e-12, "{kernel}");
    }
}

#[test]
fn closeness_is_the_kernels_own_distance_for_every_radial_family() {
    use KernelFamily::{Gaussian, Laplace, Matern32, Matern52, RationalQuadratic};
    // Two codes that single precision cannot tell apart, and a row far from all others.
    let x = table(70).mapped(|i, c, value| match (i, c) {
        (3 | 4, 1) => 1e9 + i as f64,
        (5, 0) => 1e200,
        _ => value,
    });
    let radial = |family| {
        let terms = vec![RadialTerm { family, length_scale: 0.7, variance: 0.4 }];
        Kernel::embedded(embedding(true), Comparison::Radial(terms)).unwrap()
    };
    let radials = [Gaussian, Laplace, Matern32, Matern52, RationalQuadratic].map(radial);
    let cases = radials.map(|kernel| (kernel, x.clone()));
    for (kernel, x) in cases.into_iter().chain([(learned().scaled(0.5).unwrap(), table(70))]) {
        let gram = kernel.gram(&x, &x).unwrap();
        for (i, closeness) in Closeness::new(&kernel, &x).of(&x, 67).iter().enumerate() {
            assert_eq!(closeness.len(), 67);
            let exact = |j: usize| 2.0 * gram[(i, j)] - gram[(j, j)];
            for j in (1..67).filter(|&j| (i, j) != (5, 5)) {
                let error = f64::from(closeness[j] - closeness[0]) - (exact(j) - exact(0));
                assert!(error.abs() < 3e-3, "{kernel}: {error} at {i}, {j}");
            }
        }
    }
}

#[test]
fn gaps_are_accepted_only_where_every_part_takes_them() {
    let refused_column = |kernel: &Kernel, row: [f64; 3]| match kernel.eval(&row, &[0.0; 3]) {
        Ok(_) => None,
        Err(Error::Entry { column, .. }) => Some(column),
        Err(other) => panic!("{other}"),
    };
    let partly =
        learned() + Kernel::linear().on_columns([2]).unwrap() + Kernel::constant(1.0).unwrap();
    assert_eq!(refused_column(&partly, [GAP, GAP, 0.0]), None);
    assert_eq!(refused_column(&partly, [GAP; 3]), Some(2));
    assert_eq!(refused_column(&partly, [0.0, f64::INFINITY, 0.0]), Some(1));
    assert_eq!(refused_column(&kernels(false)[0], [0.0, 0.0, GAP]), Some(2));
    assert_eq!(
        refused_column(&Kernel::linear().on_columns([0]).unwrap(), [0.0, GAP, 0.0]),
        Some(1)
    );
}

#[test]
fn centres_with_gaps_survive_json_and_cbor() {
    let (x, mut cbor) = (table(12), Vec::new());
    let map = FeatureMap::sections(&learned(), x.clone()).unwrap();
    ciborium::into_writer(&map, &mut cbor).unwrap();
    let restored: [FeatureMap; 2] = [
        serde_json::from_str(&serde_json::to_string(&map).unwrap()).unwrap(),
        ciborium::from_reader(&cbor[..]).unwrap(),
    ];
    for restored in restored {
        assert_eq!(restored.transform(&x), map.transform(&x));
    }
}

#[test]
fn a_damaged_embedding_is_refused() {
    let json = serde_json::to_string(&kernels(true)[0]).unwrap();
    for (sound, damaged) in [
        ("\"dimension\":2", "\"dimension\":1"),
        ("\"columns\":3", "\"columns\":1"),
        ("[0.0,1.0,3.0]", "[0.0,1.0,1.0]"),
        ("[0.0,1.0,3.0]", "[0.0,1.0]"),
        ("[0.25,-0.5]", "[0.25]"),
        ("[0.5,-0.25]", "[0.5,null]"),
        ("[0.5,2.0]", "[0.5]"),
        ("laplace", "linear"),
    ] {
        assert!(
            serde_json::from_str::<Kernel>(&json.replace(sound, damaged)).is_err(),
            "{damaged}"
        );
    }
}

#[test]
fn city_block_distances_and_bounded_coordinates_are_those_of_their_formulas() {
    let line = |column: usize| ColumnMap::Curve {
        column,
        phase: None,
        coordinate: column,
        knots: vec![0.0],
        values: Matrix::zeros(1, 1),
        slopes: Matrix::from_column(vec![1.0; 2]),
        gap: vec![0.0],
    };
    let (maps, bounds) = (vec![line(0), line(1)], vec![[-1.0, 1.0], [-9.0, 9.0]]);
    let embedding = Embedding { columns: 2, dimension: 2, maps, takes_gaps: false, bounds };
    let term = RadialTerm { family: KernelFamily::Gaussian, length_scale: 1.0, variance: 3.0 };
    let kernel =
        Kernel::embedded(embedding.scaled(&[2.0, 1.0]), Comparison::CityBlock(vec![term])).unwrap();
    let (x, z) = ([5.0, 0.25], [0.5, -1.0]);
    let expected = 3.0 * f64::exp(-(2.0 * (1.0 - 0.5) + 1.25) / 2.0);
    let gram =
        kernel.gram(&Matrix::from_rows(&[x]).unwrap(), &Matrix::from_rows(&[z]).unwrap()).unwrap();
    for found in [kernel.eval(&x, &z).unwrap(), gram[(0, 0)]] {
        assert!((found - expected).abs() < 1e-12, "{found} and {expected}");
    }
}
