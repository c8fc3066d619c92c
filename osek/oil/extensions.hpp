#pragma once
#include "osek/oil/attributes.hpp"
#include "osek/oil/preprocessor.hpp"

namespace proviso::osek::oil {

/// Throws lts::InputError with each feature that changes behaviour and is not modelled, once, by its name.
void refuse_unmodelled(const Document& document);

/// Lists all that the reading did not use, and warns of what looks like a misspelt part of the standard.
void remark_on_unused(const Reading& reading, Remarks& remarks);

}  // namespace proviso::osek::oil
