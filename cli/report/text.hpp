#pragma once
#include "lts/result.hpp"

namespace proviso::cli {

/// Prints each verdict as it arrives. Only the first few proofs are shown.
class TextReport {
 public:
  TextReport(const lts::Network& network, bool quiet) : network_(network), quiet_(quiet) {}

  void begin() const;
  void add(const lts::Check& check);
  void end(const lts::Result& result, double seconds) const;

 private:
  const lts::Network& network_;
  bool quiet_;
  std::size_t proofs_shown_ = 0;
};

}  // namespace proviso::cli
