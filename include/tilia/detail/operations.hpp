// The register of operations. Each is defined where its code is, by a descriptor, and a line here
// is all that lets a formula name it.
#pragma once

namespace tilia::detail {

struct operation;

namespace op {

// Leaves. A position is the element number that a load through the same view would read.
extern const operation load, constant, position;

// Cores, each in a folder of kernels/ops. A reduction turns each row into one entry.
extern const operation product;
extern const operation inclusive_scan, exclusive_scan;
extern const operation sum;
extern const operation smallest, largest;
extern const operation norm;
extern const operation index_of_largest;

// Element-wise operators, in kernels/ir/operators.cpp.
extern const operation add, subtract, multiply, divide, scale, unscale, negate, convert;
extern const operation min, max, abs, conj, real, imag, floor, ceil, hypot;
extern const operation sqrt, exp, log, log10, pow;
extern const operation sin, cos, tan, sinh, cosh, tanh, asin, acos, atan;
extern const operation is_zero, where, triangle, shift_right, random_below, random_bits;

} // namespace op

} // namespace tilia::detail
