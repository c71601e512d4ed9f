#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace squasher {

/// Reserves room in a vector or a string, and asks for huge pages behind it if it is large. Faulting in millions of
/// weights page by page takes as long as computing with them.
template <class Container>
requires requires(Container container) { container.reserve(container.capacity()); }
void reserve_on_huge_pages(Container& container, std::size_t count) {
  container.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  const std::size_t bytes = count * sizeof(*container.data());
  if (bytes < 2 * huge_page) return;
  const std::size_t skip = -reinterpret_cast<std::uintptr_t>(container.data()) % huge_page;
  madvise(reinterpret_cast<char*>(container.data()) + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace squasher
