//! Runs the Rust code in the project's README.

#![cfg_attr(doctest, doc = include_str!("../README.md"))]
