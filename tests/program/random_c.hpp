#pragma once
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace proviso::testing {

/// Writes C programs whose behaviour is defined, given that signed arithmetic wraps. Every name ends in the seed, so
/// that many can share a file. Each has a function `run<seed>`, which passes what it computes to `note`.
class RandomC {
 public:
  explicit RandomC(unsigned seed) : seed_(seed), random_(seed) {}

  std::string program() {
    element_ = type();
    std::string text = fmt::format(
        "struct Inner@ {{ {0} a; {1} v[3]; unsigned u : {2}; signed s : {3}; _Bool b : 1; }};\n"
        "struct Outer@ {{ {4} x; struct Inner@ in[2]; {1} *link; {5} y; }};\n"
        "union Pun@ {{ unsigned char bytes[8]; unsigned short halves[4]; unsigned whole;"
        " struct {{ unsigned low : 5, mid : 9; signed high : 18; }} bits; {6} other; }};\n"
        "{1} array@[5] = {{{7}, {8}}}, one@ = {9}, grid@[2][3] = {{{{1}}, {{2, 3}}}};\n"
        "const short table@[4] = {{-7, 300, 0, 12}};\nunion Pun@ pun@ = {{.whole = 0x89abcdef}};\n"
        "struct Outer@ outer@ = {{.in[1] = {{1, {{2, 3}}, 1, -1}}, .link = &one@}}, outers@[2];\n"
        "struct Inner@ inners@[3], *cursor@ = inners@;\n{1} *pointer@ = array@;\n",
        type(), element_, 1 + below(20), 2 + below(20), type(), type(), type(), constant(), constant(), constant());
    for (const char* global : {"g@", "h@"}) text += fmt::format("{} {} = {};\n", type(), global, constant());
    text += "static struct Inner@ changed@(struct Inner@ in, int by) { in.a += by; in.v[1] ^= by; return in; }\n";
    const std::string result = type(), parameter = type();
    for (functions_ = 0; functions_ < 3; ++functions_) {
      text += fmt::format("static {} f{}_@({} p, {} *q) {{\nstatic {} kept = 3; {} l = {}; {} m[2] = {{p}};\n", result,
                          functions_, parameter, element_, type(), type(), constant(), element_);
      text += block(1);
      text += fmt::format("return {};\n}}\n", expression(2));
    }
    text += fmt::format("{} (*const table_of_f@[3])({}, {}*) = {{f0_@, f1_@, f2_@}};\n", result, parameter, element_);
    text += fmt::format("void run@(void) {{\n{0} p = 1, l = 2, kept = 3; {1} m[2] = {{0}}, *q = &one@;\n", type(),
                        element_);
    for (int i = 0; i < 2; ++i) text += block(2);
    for (int i = 0; i < 25; ++i) text += fmt::format("note({});\n", lvalue(0));
    text += "}\n";
    for (std::size_t at = 0; (at = text.find('@', at)) != std::string::npos;)
      text.replace(at, 1, std::to_string(seed_));
    return text;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string one_of(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

  std::string type() {
    return one_of({"signed char", "unsigned char", "char", "short", "unsigned short", "int", "unsigned", "long",
                   "unsigned long", "long long", "unsigned long long"});
  }

  std::string constant() {
    if (below(2) == 0) return std::to_string(below(10));
    return one_of({"-1", "127", "128", "255", "-128", "32767", "65535u", "2147483647", "0x80000000", "4294967295u",
                   "'a'", "0x7fffffffffffffff", "0xfedcba9876543210", "-300", "sizeof(long)"});
  }

  std::string index(int depth, unsigned size) {
    if (depth <= 0 || below(2) == 0) return std::to_string(below(size));
    return fmt::format("(unsigned)({}) % {}", expression(depth - 1), size);
  }

  std::string inner(int depth) {
    const unsigned kind = below(3);
    return kind == 0 ? "(*cursor@)"
                     : fmt::format("{}[{}]", kind == 1 ? "inners@" : "outer@.in", index(depth, 4 - kind));
  }

  /// Of the common element type, and not a local.
  std::string element(int depth) {
    switch (below(5)) {
      case 0:
        return fmt::format("array@[{}]", index(depth, 5));
      case 1: {
        const std::string row = index(depth, 2);
        return fmt::format("grid@[{}][{}]", row, index(depth, 3));
      }
      case 2: {
        const std::string whole = inner(depth);
        return fmt::format("{}.v[{}]", whole, index(depth, 3));
      }
      default:
        return one_of({"one@", "*pointer@", "*outer@.link"});
    }
  }

  std::string lvalue(int depth) {
    switch (below(9)) {
      case 0:
      case 1:
        return element(depth);
      case 2: {
        const std::string whole = inner(depth);
        return whole + one_of({".a", ".u", ".s", ".b"});
      }
      case 3:
        return one_of({"pun@.whole", "pun@.bits.low", "pun@.bits.mid", "pun@.bits.high", "pun@.other"});
      case 4:
        return below(2) == 0 ? fmt::format("pun@.bytes[{}]", index(depth, 8))
                             : fmt::format("pun@.halves[{}]", index(depth, 4));
      case 5:
        return below(2) == 0 ? fmt::format("m[{}]", index(depth, 2))
                             : fmt::format("((unsigned char*)array@)[{}]", index(depth, 5));
      default:
        return one_of({"g@", "h@", "p", "l", "kept", "*q", "outer@.x", "outer@.y"});
    }
  }

  /// It has no side effects, so the order of evaluation cannot matter.
  std::string expression(int depth) {
    if (depth <= 0) return below(4) == 0 ? constant() : lvalue(0);
    const std::string a = expression(depth - 1), b = expression(depth - 1);
    switch (below(12)) {
      case 0:
        return fmt::format("({})({})", below(8) == 0 ? "_Bool" : type(), a);
      case 1:
        return fmt::format("{}({})", one_of({"-", "~", "!", "+"}), a);
      case 2:
        return fmt::format("(({}) {} ((({}) & 63) + 1))", a, one_of({"/", "%"}), b);
      case 3:
        return fmt::format("(({}) {} (({}) & 15))", a, one_of({"<<", ">>"}), b);
      case 4:
        return fmt::format("(({}) ? ({}) : ({}))", a, b, expression(depth - 1));
      case 5:
        return lvalue(depth);
      case 6:
        return below(2) == 0 ? fmt::format("table@[{}]", index(depth, 4))
                             : one_of({"(pointer@ == q)", "(cursor@ != inners@)"});
      case 7:
      case 8:
        return fmt::format("(({}) {} ({}))", a, one_of({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}), b);
      default:
        return fmt::format("(({}) {} ({}))", a, one_of({"+", "-", "*", "&", "|", "^"}), b);
    }
  }

  std::string block(int depth) {
    std::string text;
    for (unsigned count = 2 + below(3); count > 0; --count) text += statement(depth);
    return text;
  }

  std::string simple_statement() {
    const std::string target = lvalue(2), value = expression(2), first = inner(1), second = inner(1);
    switch (below(14)) {
      case 0:
        return fmt::format("note(({}){});\n", target, one_of({"++", "--"}));
      case 1:
        return fmt::format("note({} {} {});\n", target, one_of({"=", "+=", "^="}), value);
      case 2:
        return fmt::format("{} = &{};\n", one_of({"pointer@", "outer@.link"}), element(1));
      case 3:
        return fmt::format("cursor@ = &{};\n", first);
      case 4:
        return fmt::format("{{ struct Inner@ t = changed@({}, {}); {} = t; }}\n", first, value, second);
      case 5:
        return fmt::format("for ({0} *e = array@ + 4; e > array@; e--) e[0] += e[-1] + (e - array@);\n", element_);
      case 8:
        return fmt::format("for ({0} *e = {1}.v, *end = e + 3; e != end; ++e) {{ *e ^= l; pointer@ = e; }}\n", element_,
                           first);
      case 9:
        return fmt::format(
            "{{ struct Outer@ *o = &outers@[{}]; cursor@ = o->in; if (l & 2) cursor@++; o->in[0] = {}; o->x++; }}\n",
            index(1, 2), first);
      case 6:
        return one_of({"memset(m, 0x81, sizeof m);\n", "memcpy(grid@[1], array@ + 1, sizeof grid@[1]);\n",
                       "memset(cursor@, 0, sizeof *cursor@);\n", "memcpy(&pun@, array@, 3);\n",
                       "memmove(array@ + 1, array@, sizeof one@ + 1);\n"});
      case 7: {
        if (functions_ == 0) return "note(l);\n";
        const std::string callee = functions_ == 3 && below(2) == 0 ? fmt::format("table_of_f@[{}]", index(1, 3))
                                                                    : fmt::format("f{}_@", below(functions_));
        return fmt::format("l = {}({}, {});\n", callee, value,
                           below(2) == 0 ? one_of({"q", "m", "&m[1]"}) : '&' + element(1));
      }
      default:
        return fmt::format("{} {} {};\n", target, one_of({"=", "=", "+=", "-=", "*=", "&=", "|=", "^="}), value);
    }
  }

  std::string statement(int depth) {
    if (depth == 0 || below(2) == 0) return simple_statement();
    const std::string condition = expression(2), first = block(depth - 1), second = block(depth - 1);
    const unsigned name = names_++;
    switch (below(6)) {
      case 0:
        return fmt::format("for (int i{0} = 0; i{0} < 3; ++i{0}) {{\n{1}if ({2}) {3};\nl += i{0};\n}}\n", name, first,
                           condition, one_of({"break", "continue"}));
      case 1:
        return fmt::format(
            "switch (({}) & 7) {{\ncase 1: {{ {} }}\ncase 2: case 5: {{ {} }} break;\ndefault: l++;\ncase 0: "
            "p--;\n}}\n",
            condition, first, second);
      case 2:
        return fmt::format("if ({0}) goto skip{1};\n{2}if (l & 1) {{ skip{1}:; {3}}}\n", condition, name, first,
                           second);
      case 3:
        return fmt::format("{{ int n{0} = 2; again{0}:; {1}if (n{0}-- && ({2})) goto again{0}; }}\n", name, first,
                           condition);
      case 4:
        return fmt::format("{{ int n{0} = 0; do {{ {1}}} while (++n{0} < 3 && ({2})); }}\n", name, first, condition);
      default:
        return fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", condition, first, second);
    }
  }

  unsigned seed_, functions_ = 0, names_ = 0;
  std::mt19937 random_;
  std::string element_;
};

}  // namespace proviso::testing
