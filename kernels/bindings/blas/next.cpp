#include "bindings/blas/next.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <vector>

namespace tilia::blas {
namespace {

unsigned long long loads_so_far() {
  unsigned long long loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* count) {
        *static_cast<unsigned long long*>(count) = library->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

void* in_any_library(const std::string& name) {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    void* const library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr)
      continue;
    void* const routine = dlsym(library, name.c_str());
    if (routine != nullptr && dlsym(library, "tilia_blas_mark") == nullptr)
      return routine; // and the library stays open
    dlclose(library);
  }
  return nullptr;
}

/// Asks for the largest of two numbers, with a count that is negative if it is read as 64 bits.
bool has_wide_integers(void* routine) {
  Dl_info place{};
  void* const library =
      dladdr(routine, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (library == nullptr)
    return false;
  auto* const index_of_largest =
      reinterpret_cast<int (*)(const int*, const double*, const int*)>(dlsym(library, "idamax_"));
  alignas(8) const std::array count{2, -1};
  alignas(8) const std::array stride{1, 0};
  const std::array numbers{1., 2.};
  const bool is_wide = index_of_largest != nullptr &&
                       index_of_largest(count.data(), numbers.data(), stride.data()) == 0;
  dlclose(library);
  return is_wide;
}

} // namespace

/// Tells these symbols from another BLAS's, so that no call comes back to them.
extern "C" void tilia_blas_mark() {}

void* next_routine::find() {
  if (found_ != nullptr)
    return found_;
  const unsigned long long loads = loads_so_far();
  if (searched_at_ == loads)
    return found_;
  void* next = dlsym(RTLD_NEXT, name_.c_str());
  next = next != nullptr ? next : in_any_library(name_);
  if (next != nullptr && has_wide_integers(next))
    is_wide_ = true;
  found_ = next;
  searched_at_ = loads;
  return found_;
}

} // namespace tilia::blas
