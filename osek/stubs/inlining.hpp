#pragma once
#include "osek/stubs/stubs.hpp"

namespace proviso::osek {

/// The first argument of the note that a call of stub 0 leaves in a trace. Its arguments and its result follow.
inline constexpr program::Integer first_stub_note = 0x5354'5542'0000'0000;

/// The types with which the program calls a stub. Throws lts::InputError if it never does, or not always alike.
[[nodiscard]] program::synth::Signature signature_of(const program::Program& program, std::size_t stub,
                                                     const std::string& name);

/// Replaces each call of the stub by its model and a note. Given `allowed`, a run with any other call does not count.
/// Where its proof does not reach, a proved stub returns any value, or with `is_certain` the run does not count.
void inline_stub(program::Program& program, std::size_t number, const Stub& stub,
                 const std::optional<program::synth::Examples>& allowed, bool is_certain);

}  // namespace proviso::osek
