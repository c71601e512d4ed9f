#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace squasher {

/// Reserves room in a string or vector that is about to be filled, and asks Linux to back it with pages of 2 MiB. With
/// small ones, page faults take a third of the time of reading a large file.
template <class Container>
void reserve_in_large_pages(Container& container, std::size_t count) {
  container.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21U;
  void* start = container.data();
  std::size_t bytes = count * sizeof(typename Container::value_type);
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace squasher
