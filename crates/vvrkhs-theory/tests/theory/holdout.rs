use vvrkhs_theory::RiskCertificate;

use crate::{assert_close, assert_refused};

#[test]
fn the_formula_is_pinned() {
    let certificate = RiskCertificate::new(&[0.1, 0.7, 0.2, 1.9, 0.4], 2.5, 0.02).unwrap();
    assert_close(certificate.risk.value(), 8.366742646330966);
    assert_eq!(certificate.risk.trivial(), 2.5);
    assert!(certificate.to_string().contains("vacuous"));
}

/// With losses of 0 or 1, the chance that the certificate fails is a binomial sum.
#[test]
fn it_fails_less_often_than_delta() {
    let (n, delta) = (200, 0.1);
    for risk in [0.01f64, 0.1, 0.5, 0.9] {
        let (mut chance, mut failure) = ((1.0 - risk).powi(n), 0.0);
        for errors in 0..=n {
            let losses: Vec<f64> = (0..n).map(|row| f64::from(row < errors)).collect();
            if RiskCertificate::new(&losses, 1.0, delta).unwrap().risk.value() < risk {
                failure += chance;
            }
            chance *= f64::from(n - errors) / f64::from(errors + 1) * risk / (1.0 - risk);
        }
        assert!(failure <= delta, "fails with probability {failure} at risk {risk}");
    }
}

#[test]
fn a_violated_assumption_is_named() {
    assert_refused(RiskCertificate::new(&[0.5], 1.0, 0.05), &["rows", "at least 2"]);
    assert_refused(
        RiskCertificate::new(&[0.5, 1.5], 1.0, 0.05),
        &["losses", "row 1", "1.5", "loss bound"],
    );
    assert_refused(RiskCertificate::new(&[f64::NAN, 0.5], 1.0, 0.05), &["row 0", "NaN"]);
}
