//! Infinite task learning: every quantile, misclassification cost or outlier share from one fit
