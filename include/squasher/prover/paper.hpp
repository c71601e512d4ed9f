#pragma once

#include <string>
#include <vector>

namespace squasher {

/// What a report says about the source of some claims.
struct Paper {
  /// One row of the list of errata. Only some of them are claims too.
  struct Correction {
    std::string id;
    std::string place;
    std::string kind;
    std::string evidence;
    std::string repair;
  };

  /// The ids of its claims start with this and a dot.
  std::string id;
  std::string citation;
  std::vector<Correction> errata = {};
};

}  // namespace squasher
