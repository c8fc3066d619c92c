#include "osek/oil/attributes.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::osek::oil {

Attribute::Attribute(Reading& reading, const Entry& object) : Attribute(reading, {&object}, object.key.text) {}

Attribute::Attribute(Reading& reading, std::vector<const Entry*> parts, std::string path)
    : reading_(&reading), parts_(std::move(parts)), path_(std::move(path)) {
  reading.used.insert(parts_.begin(), parts_.end());
}

std::string Attribute::word() const { return boost::to_upper_copy(value().text); }

std::uint64_t Attribute::number(std::uint64_t least, std::uint64_t most) const {
  const std::optional<Integer>& given = parts_.front()->number;
  if (!given) value().fail_expecting("a whole number for " + key().text);
  if (*given < least || *given > most) value().fail(fmt::format("{} must be from {} to {}", key().text, least, most));
  return static_cast<std::uint64_t>(*given);
}

std::string Attribute::one_of(const std::vector<std::string>& choices) const {
  if (std::ranges::contains(choices, word())) return word();
  value().fail(fmt::format("{} is {}, not '{}'{}", key().text, fmt::join(choices, " or "), value().text,
                           lts::did_you_mean(value().text, choices)));
}

std::vector<const Entry*> Attribute::entries(const std::string& key) const {
  reading_->asked[parts_.front()->key.text].insert(key);
  std::vector<const Entry*> found;
  for (const Entry* part : parts_) {
    for (const Entry& child : part->children) {
      if (child.key.text == key) found.push_back(&child);
    }
  }
  const auto& defaults = reading_->document.defaults;
  const auto fallback = defaults.find(fmt::format("{}/{}", path_, key));
  if (found.empty() && fallback != defaults.end()) found.push_back(&fallback->second);
  reading_->used.insert(found.begin(), found.end());
  return found;
}

std::optional<Attribute> Attribute::find(const std::string& key) const {
  std::vector<const Entry*> found = entries(key);
  if (found.empty()) return std::nullopt;
  const Entry& first = *found.front();
  const bool is_reference = key == "TASK" || key == "EVENT" || key == "COUNTER" || key == "LINKEDRESOURCE";
  for (const Entry* other : found) {
    const bool is_same = first.number   ? first.number == other->number
                         : is_reference ? first.value.text == other->value.text
                                        : boost::iequals(first.value.text, other->value.text);
    if (is_same) continue;
    const lts::Diagnostic earlier = first.key.diagnostic({});
    other->value.fail(
        fmt::format("{} of {} has another value at {}:{}", key, value().text, earlier.file, earlier.line));
  }
  const std::string path = fmt::format("{}/{}/{}", path_, key, boost::to_upper_copy(first.value.text));
  return Attribute(*reading_, std::move(found), path);
}

Attribute Attribute::get(const std::string& wanted) const {
  if (auto found = find(wanted)) return *std::move(found);
  const std::vector candidates{wanted};
  for (const Entry* part : parts_) {
    for (const Entry& child : part->children) {
      const std::string hint = lts::did_you_mean(child.key.text, candidates);
      if (!hint.empty()) child.key.fail(fmt::format("unknown attribute '{}'{}", child.key.text, hint));
    }
  }
  value().fail(fmt::format("{} {} has no {}", key().text, value().text, wanted));
}

std::vector<Token> Attribute::all(const std::string& key) const {
  std::vector<Token> values;
  std::ranges::transform(entries(key), std::back_inserter(values), &Entry::value);
  return values;
}

std::optional<Attribute> Attribute::if_true(const std::string& key) const {
  auto found = find(key);
  return found && found->one_of({"TRUE", "FALSE"}) == "TRUE" ? found : std::nullopt;
}

bool Attribute::has(const std::string& key, std::string_view word) const {
  const auto found = find(key);
  return found && found->word() == word;
}

}  // namespace proviso::osek::oil
