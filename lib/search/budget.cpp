#include "search/budget.hpp"

#include <algorithm>
#include <utility>

namespace squasher {

Budget::Budget(double work, std::optional<double> seconds, Watch watch)
    : work_(work), seconds_(seconds.value_or(unlimited)), watch_(std::move(watch)) {}

Budget Budget::with_work(double work) const {
  Budget side_job(work, seconds_, {.stop = watch_.stop});
  side_job.start_ = start_;
  return side_job;
}

double Budget::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool Budget::is_cut_short() const {
  return watch_.stop.stop_requested() || (seconds_ < unlimited && elapsed() >= seconds_);
}

double Budget::share_spent() const { return is_over() ? 1 : std::max(spent_ / work_, elapsed() / seconds_); }

void Budget::report(const std::function<std::string()>& status) {
  constexpr double seconds_between_reports = 0.1;
  if (!watch_.progress || !status || elapsed() - last_report_ < seconds_between_reports) return;
  watch_.progress(status(), share_spent());
  last_report_ = elapsed();
}

}  // namespace squasher
