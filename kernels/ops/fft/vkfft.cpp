#pragma GCC diagnostic ignored "-Warray-bounds" // GCC warns falsely inside fmt here

#include "ops/fft/vkfft.hpp"

#include "ir/types.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"

#include <fmt/core.h>

#include <clocale>
#include <list>
#include <mutex>

// VkFFT would change the whole process's locale while it writes its kernels. This thread's is
// changed in its place.
#define setlocale(category, name) (static_cast<char*>(nullptr))
#define VKFFT_BACKEND 3
#include <vkFFT.h>
#undef setlocale

namespace tilia::detail {
namespace {

class vkfft_plan {
public:
  vkfft_plan(context& device, const transform_shape& shape)
      : device_(&device), shape_(shape), id_(device.id()), context_(device.native()) {
    const auto [rows, columns] = shape.size;
    VkFFTConfiguration wanted{};
    wanted.FFTdim = shape.has_columns ? 2 : 1;
    wanted.size[0] = static_cast<std::uint64_t>(columns);
    (shape.has_columns ? wanted.size[1] : wanted.numberBatches) = static_cast<std::uint64_t>(rows);
    wanted.doublePrecision = shape.type == element_type::complex64 ? 1 : 0;
    wanted.useLUT = 1; // the devices' own sines are not exact enough
    wanted.makeForwardPlanOnly = 1;
    wanted.isInputFormatted = 1;
    wanted.device = &id_;
    wanted.context = &context_;
    bytes_ = static_cast<std::uint64_t>(rows * columns * facts(shape.type).bytes);
    wanted.bufferSize = wanted.inputBufferSize = &bytes_;

    const std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(&freelocale)> plain(
        newlocale(LC_ALL_MASK, "C", nullptr), freelocale);
    const locale_t before = uselocale(plain.get());
    is_made_ = initializeVkFFT(&application_, wanted) == VKFFT_SUCCESS;
    uselocale(before);
  }
  vkfft_plan(const vkfft_plan&) = delete;
  vkfft_plan& operator=(const vkfft_plan&) = delete;
  ~vkfft_plan() {
    if (is_made_)
      deleteVkFFT(&application_);
  }

  bool is_made() const { return is_made_; }
  bool is_obsolete() const { return device_->is_closed(); }
  bool serves(const context& device, const transform_shape& shape) const {
    return &device == device_ && shape.type == shape_.type && shape.size == shape_.size &&
           shape.has_columns == shape_.has_columns;
  }

  void queue(const execution& run, storage& from, storage& to) {
    const std::array in_use{from.bring_to(run), to.bring_to(run, old_values::discard)};
    const std::scoped_lock lock(mutex_);
    input_ = in_use[0]->memory()();
    output_ = in_use[1]->memory()();
    cl_command_queue commands = device_->queue();
    VkFFTLaunchParams launch{};
    launch.commandQueue = &commands;
    launch.inputBuffer = &input_;
    launch.buffer = &output_;
    if (const VkFFTResult status = VkFFTAppend(&application_, -1, &launch); status != VKFFT_SUCCESS)
      throw device_error(
          fmt::format("fft: VkFFT failed with status {}", std::to_underlying(status)));
    device_->note_launched("fft", {{&to, {0, to.bytes()}}}, run.options().recorded);
    device_->flush();
  }

private:
  context* device_;
  transform_shape shape_;
  // VkFFT keeps pointers to these.
  cl_device_id id_;
  cl_context context_;
  std::uint64_t bytes_ = 0;
  cl_mem input_ = nullptr;
  cl_mem output_ = nullptr;
  VkFFTApplication application_{};
  bool is_made_ = false;
  std::mutex mutex_;
};

struct kept_plan {
  std::shared_ptr<vkfft_plan> plan;
  bool is_right;
};

} // namespace

transform planned_transform(execution& run, const transform_shape& shape,
                            const std::function<bool(const transform&)>& is_right) {
  // A long transform's plan holds a buffer as large as its data.
  constexpr std::size_t most_plans = 16;
  // Never destroyed: the driver may be gone by then. The latest is first.
  static auto* const plans = new std::list<kept_plan>;
  static std::mutex mutex;
  const auto running = [&](const std::shared_ptr<vkfft_plan>& plan) -> transform {
    return [&run, plan](storage& from, storage& to) { plan->queue(run, from, to); };
  };
  const std::scoped_lock lock(mutex);
  std::erase_if(*plans, [](const kept_plan& kept) { return kept.plan->is_obsolete(); });
  const auto known = std::ranges::find_if(
      *plans, [&](const kept_plan& kept) { return kept.plan->serves(run.device(), shape); });
  if (known != plans->end()) {
    plans->splice(plans->begin(), *plans, known);
  } else {
    if (plans->size() == most_plans)
      plans->pop_back();
    const auto made = std::make_shared<vkfft_plan>(run.device(), shape);
    plans->push_front({made, made->is_made() && is_right(running(made))});
    if (is_logging())
      log_line(fmt::format("planned fft of {}x{}{}", shape.size.rows, shape.size.columns,
                           plans->front().is_right ? "" : ", which failed"));
  }
  return plans->front().is_right ? running(plans->front().plan) : nullptr;
}

} // namespace tilia::detail
