#pragma once

namespace tilia::detail {

#ifdef __x86_64__
template <class Work> [[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}

/// Calls `work`, compiled for AVX2 if the processor has it.
template <class Work> auto with_vectors(const Work& work) {
  // A very early static constructor is told that it has not, and gets the same bits.
  return __builtin_cpu_supports("avx2") ? with_avx2(work) : work();
}
#else
template <class Work> auto with_vectors(const Work& work) { return work(); }
#endif

} // namespace tilia::detail
