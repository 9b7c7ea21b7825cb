#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

namespace tilia::detail {

class context;
class storage;

/// The storages that have a copy on one device, from the least recently used.
class residency_list {
public:
  void touch(storage& used);
  void forget(storage& gone);
  bool empty();

  /// Evicts the least recently used storage that no call is holding. False if there is none.
  bool evict_one(const context& device);

private:
  std::mutex mutex_;
  std::list<storage*> order_;
  std::unordered_map<storage*, std::list<storage*>::iterator> places_;
};

} // namespace tilia::detail
