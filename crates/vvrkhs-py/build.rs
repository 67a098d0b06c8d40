//! Lets macOS link the module without Python, as other systems do unasked.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
