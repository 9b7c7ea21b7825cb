// All of Tilia that needs no other library. For uBLAS and Eigen, see adapters/.
#pragma once

#include <tilia/arithmetic.hpp>
#include <tilia/cholesky.hpp>
#include <tilia/copy.hpp>
#include <tilia/device.hpp>
#include <tilia/error.hpp>
#include <tilia/functions.hpp>
#include <tilia/generated.hpp>
#include <tilia/half.hpp>
#include <tilia/io.hpp>
#include <tilia/lu.hpp>
#include <tilia/matrix.hpp>
#include <tilia/plan.hpp>
#include <tilia/prod.hpp>
#include <tilia/qr.hpp>
#include <tilia/random.hpp>
#include <tilia/rearrange.hpp>
#include <tilia/reductions.hpp>
#include <tilia/scalar.hpp>
#include <tilia/settings.hpp>
#include <tilia/triangular.hpp>
#include <tilia/vector.hpp>
#include <tilia/views.hpp>
#include <tilia/wrap.hpp>
