// The ways into the parts of ViennaCL that are left out. To use one is an error that says so.
#pragma once

#include <string>

// NOLINTNEXTLINE(bugprone-macro-parentheses): it joins strings
#define TILIA_LEFT_OUT(part) __attribute__((unavailable("tilia: ViennaCL's " part " is left out")))

namespace viennacl {

template <class... X> TILIA_LEFT_OUT("CUDA back end") void* cuda_arg(X&&...);

/// These are here so that a statement gives only one error.
struct op_assign {};
struct op_inplace_add {};
struct op_inplace_sub {};

namespace scheduler {
struct statement {
  template <class... X> TILIA_LEFT_OUT("scheduler") statement(X&&...);
};
void execute(const statement& refused);
} // namespace scheduler

namespace device_specific {
template <class... X> TILIA_LEFT_OUT("kernel generator") void execute(X&&...);

/// No device goes by another's name.
namespace builtin_database {
inline std::string get_mapped_device_name(const std::string& name, unsigned /*vendor*/) {
  return name;
}
} // namespace builtin_database
} // namespace device_specific

namespace linalg {
template <class... X> TILIA_LEFT_OUT("inner step of QR") void house_update_A_left(X&&...);
template <class... X> TILIA_LEFT_OUT("inner step of QR") void house_update_A_right(X&&...);
template <class... X> TILIA_LEFT_OUT("inner step of QR") void house_update_QL(X&&...);
template <class... X> TILIA_LEFT_OUT("inner step of QR") void givens_next(X&&...);
template <class... X> TILIA_LEFT_OUT("inner step of QR") void copy_vec(X&&...);
template <class... X> TILIA_LEFT_OUT("inner step of QR") void bidiag_pack(X&&...);

// A namespace cannot be marked, so these are types.
struct TILIA_LEFT_OUT("CUDA back end") cuda {};
struct TILIA_LEFT_OUT("own OpenCL code") opencl {};
} // namespace linalg

} // namespace viennacl

#undef TILIA_LEFT_OUT
