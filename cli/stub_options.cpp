#ifdef PROVISO_CLANG
#include "cli/stub_options.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "osek/headers/headers.hpp"
#include "osek/stubs/stubs.hpp"

namespace proviso::cli {
namespace {

/// NAME=FILE
std::pair<std::string, std::string> named_file(const std::string& text, std::string_view option,
                                               std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw lts::InputError(fmt::format("{} {}: expected {}", option, text, form));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

std::vector<Option> StubOptions::table() {
  return {
      {"--stub", "NAME=LOG.csv", "Replace this function by one learned from a log of its calls; may be repeated",
       &stubs_},
      {"--reference", "NAME=FILE.c", "Prove the stub equal to the function in this file", &references_},
      {"--trust-stubs", "", "Take it that the stubs are exact, also without a proof", &is_trusted_},
      {"--explain", "", "Find the condition on a stub's logged calls that leads to each violation", &explains_},
  };
}

std::vector<std::string> StubOptions::names() const {
  std::vector<std::string> names;
  for (const std::string& stub : stubs_) {
    const std::string name = named_file(stub, "--stub", "NAME=LOG.csv").first;
    if (std::ranges::contains(names, name)) throw lts::InputError(fmt::format("--stub: '{}' is given twice", name));
    if (std::ranges::contains(osek::service_names, name)) {
      throw lts::InputError(fmt::format("--stub: '{}' is a service of the kernel", name));
    }
    names.push_back(name);
  }
  if (names.empty() && (explains_ || !references_.empty())) {
    throw lts::InputError(fmt::format("{} needs a --stub", explains_ ? "--explain" : "--reference"));
  }
  for (const std::string& reference : references_) {
    if (names.size() == 1 && references_.size() == 1 && !reference.contains('=')) continue;
    const std::string name = named_file(reference, "--reference", "NAME=FILE.c").first;
    if (std::ranges::contains(names, name)) continue;
    throw lts::InputError(fmt::format("--reference: there is no stub '{}'{}", name, lts::did_you_mean(name, names)));
  }
  return names;
}

std::string StubOptions::reference_of(const std::string& name) const {
  for (const std::string& reference : references_) {
    if (!reference.contains('=')) return reference;
    if (reference.starts_with(name + "=")) return reference.substr(name.size() + 1);
  }
  return {};
}

void StubOptions::verify(OsekFindings& findings, const COptions& c_options, const osek::VerifyOptions& options,
                         solver::Queries& queries, const lts::Limits& limits) const {
  if (stubs_.empty()) {
    findings.report = osek::verify(findings.application, options, queries, limits);
    return;
  }
  std::vector<osek::Stub> stubs;
  for (const std::string& text : stubs_) {
    const auto [name, log] = named_file(text, "--stub", "NAME=LOG.csv");
    stubs.push_back({name, program::synth::read_log(*lts::read_source(log), {}, limits)});
    const std::string file = reference_of(name);
    if (file.empty()) continue;
    program::BuildOptions build = c_options.build({file}, limits);
    std::ranges::move(osek::supplied_headers(findings.application.configuration), std::back_inserter(build.headers));
    stubs.back().reference = program::synth::read_reference(build, name, true, queries);
  }
  const osek::StubbedApplication application(findings.application, std::move(stubs), options, queries, limits);
  findings.report = application.verify(is_trusted_);
  if (explains_) findings.failure_models = application.explain(findings.report);
}

}  // namespace proviso::cli
#endif
