// The one setting of tilia::blas. The GEMM symbols are declared by any BLAS's own headers.
#pragma once

namespace tilia::blas {

/// Calls whose m·n·k is below this go on to the next BLAS in link order, if there is one.
double threshold();

/// Sets that for all threads, as `TILIA_BLAS_THRESHOLD` does.
void set_threshold(double volume);

} // namespace tilia::blas
