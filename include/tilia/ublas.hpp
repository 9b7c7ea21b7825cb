// Boost.uBLAS, on Tilia. The target tilia::ublas puts this behind uBLAS's own headers. Without
// that, include it and write `namespace ublas = tilia::ublas;`. See doc/from-ublas.md.
#pragma once

#include <tilia/ublas/assignment.hpp>
#include <tilia/ublas/containers.hpp>
#include <tilia/ublas/products.hpp>
#include <tilia/ublas/proxies.hpp>
#include <tilia/ublas/solving.hpp>
#include <tilia/ublas/sparse.hpp>
#include <tilia/ublas/sparse_operations.hpp>
#include <tilia/ublas/structured.hpp>
#include <tilia/ublas/traits.hpp>

// Programs come to rely on what uBLAS's headers include.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <iostream>
#include <numeric>
