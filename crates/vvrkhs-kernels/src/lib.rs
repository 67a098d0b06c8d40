//! Scalar and operator-valued kernels, Gram operators, feature maps and Mercer decompositions
