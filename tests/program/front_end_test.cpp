#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/program/run_c.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::testing {
namespace {

using program::Choice;
using program::Statement;
using program::Storage;
using Notes = std::vector<std::int64_t>;

program::Program linked_main(const std::string& globals, const std::string& body, const std::string& target = {}) {
  return link_c(fmt::format("#include <assert.h>\n#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n"
                            "void note(long long, ...);\n{}\nvoid main(void) {{ {} }}\n",
                            globals, body),
                {"main"}, target);
}

Notes notes_of(const std::string& globals, const std::string& body, const std::string& target = {}) {
  const Execution execution = execute(linked_main(globals, body, target));
  EXPECT_EQ(execution.ending, "returned");
  return execution.notes;
}

std::string ending_of(const std::string& globals, const std::string& body, program::Integer chosen = 0) {
  return execute(linked_main(globals, body), 0, chosen).ending;
}

std::vector<std::string> chosen_names(const program::Program& program, Choice choice) {
  std::vector<std::string> names;
  for (const Statement& step : program.threads.front().statements()) {
    if (step.kind == Statement::Kind::Choose && step.choice == choice)
      names.push_back(program.variables[step.variable].name);
  }
  return names;
}

std::string refusal_of(const program::BuildOptions& options) {
  try {
    const program::Sources sources(options);
  } catch (const lts::InputError& error) {
    return error.what();
  }
  return "accepted";
}

bool has_part(const std::string& text, const std::string& part) { return text.contains(part); }

TEST(FrontEnd, FollowsTheTarget) {
  const std::string body =
      "unsigned u = 65535; char c = -1; union { uint16_t w; uint8_t b[2]; } p = {0x0102};"
      "struct { unsigned char a : 3; } f = {1}; note(u + 1, c, p.b[0], *(uint8_t*)&f & 0x21, INT32_MAX);";
  EXPECT_EQ(notes_of("", body), (Notes{65536, 255, 2, 1, 2147483647}));
  EXPECT_EQ(notes_of("", body, "avr"), (Notes{0, -1, 2, 1, 2147483647}));
  EXPECT_EQ(notes_of("", body, "msp430"), (Notes{0, -1, 2, 1, 2147483647}));
  EXPECT_EQ(notes_of("", body, "powerpc-eabi"), (Notes{65536, 255, 1, 0x20, 2147483647}));
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", ""}}, .target = "z80"}), "there is no target 'z80'");
}

TEST(FrontEnd, ModelsLiteralsStringsAndLibraryFunctions) {
  EXPECT_EQ(
      notes_of("struct P { int x, y; }; static struct P p = (struct P){3, 4}; const char* names[] = {\"a\", \"bcd\"};",
               "char b[8]; int* q = (int[]){5, 6}; strcat(strcpy(b, names[1]), \"e\");"
               "note(p.y, q[1], strlen(b), strcmp(b, \"bcde\"), abs(-p.x), ({ int t = 2; t * t; }), q[0] ?: 9);"),
      (Notes{4, 6, 4, 0, 3, 4, 5}));
  EXPECT_EQ(notes_of("struct V { int a[2]; } made(int n) { return (struct V){{n, n + 1}}; } int one = 1;",
                     "note(made(4).a[one], __builtin_expect(one, 0), _Generic(one, int: 2, default: 3));"),
            (Notes{5, 1, 2}));
  EXPECT_EQ(notes_of("int abs(int x) { return 7; }", "note(abs(1));"), Notes{7});
}

TEST(FrontEnd, FollowsGnuCWhereClangsTreeMisleads) {
  EXPECT_EQ(notes_of("int of(int x) { switch (x) { case 1 << 31: return 1; case -1 << 2: return 2; } return 3; }",
                     "note(of(INT32_MIN), of(-4), of(0));"),
            (Notes{1, 2, 3}));
  EXPECT_EQ(notes_of("struct { int n, a[]; } s = {2, {4, 5}}; int a __asm__(\"b\"); extern int b;",
                     "b = 7; note(s.a[1], a);"),
            (Notes{5, 7}));
  EXPECT_EQ(ending_of("struct { int n, a[]; } s = {2, {4, 5}};", "note(s.a[s.n]);"), "bounds s.a[s.n]");
  EXPECT_EQ(ending_of("int n;", "int a[3] = {[0 ... 2] = ++n};"),
            "unsupported a range of elements whose initialiser has side effects");
}

TEST(FrontEnd, ReadsC23IfTheCodeIsNotOlder) {
  EXPECT_EQ(
      notes_of("constexpr int size = 1'000; enum Small : uint8_t { top = 0b11 }; bool yes = true; int* none = nullptr;",
               "[[maybe_unused]] struct { int a, b[2]; } s = {}; int zero = {}; nullptr_t null = nullptr; "
               "static_assert(size > 1);"
               "note(size, sizeof top, yes + true, none == null, !none, s.b[1] + zero, sizeof true);"),
      (Notes{1000, 1, 2, 1, 1, 0, 1}));
  EXPECT_EQ(notes_of("int x, *some = &x, *none; constexpr struct { int a, b[2]; } c = {1, {2, 3}};",
                     "constexpr long two = 2; note(some != nullptr, none == nullptr, (bool)nullptr, c.b[x + 1] * two);"
                     "some = x ? some : nullptr; note(!some);"),
            (Notes{1, 1, 0, 6, 1}));
  // Older C would take these for int without a word.
  EXPECT_EQ(notes_of("uint64_t wide = 1ULL << 40;", "auto copy = wide; note(copy);"), Notes{1LL << 40});
  for (const char* body : {"auto* p = &wide; note(*p);", "auto (copy) = wide; note(copy);"}) {
    EXPECT_EQ(notes_of("uint64_t wide = 1ULL << 40;", body), Notes{1LL << 40}) << body;
  }
  EXPECT_EQ(notes_of("uint8_t byte = 255;", "const auto copy = byte; note(sizeof copy);"), Notes{1});
  EXPECT_EQ(notes_of("typedef int bool; old(x) { auto int y = x; auto unsigned z = 1, *p = &z; return y + *p; }",
                     "bool two = 2; note(old(two));"),
            Notes{3});
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", "old(x) { auto y = 1LL; return y; }"}}}), "needs C23");
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", "char text[] = {\n#embed <stddef.h>\n};"}}}), "a.c:2:");
}

TEST(FrontEnd, FindsTheStructAroundAMember) {
  EXPECT_EQ(
      notes_of("struct N { int key; struct L { struct L* next; } link; } nodes[2] = {{7, {&nodes[1].link}}, {8}};",
               "for (struct L* l = &nodes[0].link; l; l = l->next)"
               "  note(((struct N*)((char*)l - offsetof(struct N, link)))->key);"),
      (Notes{7, 8}));
}

TEST(FrontEnd, TellsMembersApartInNestedArrays) {
  EXPECT_EQ(
      notes_of("int x = 5, in(void); struct Port { char on; struct Job { int n, *data; } jobs[2], *job; } ports[2];",
               "struct Port* p = &ports[in() + 1]; p->job = p->jobs; p->job++; p->job->data = &x; p->job->n = 6;"
               "note(*p->job->data, ports[1].jobs[1].n);"),
      (Notes{5, 6}));
}

TEST(FrontEnd, ChecksIndicesPointersAndDivisors) {
  const std::string globals =
      "int in(void); struct S { char a[2], b[2]; } s, all[3]; int g[2][2], *null;"
      "int* gone(void) { int x = 1; return &x; } void put(char* p, int i) { p[i] = 1; }";
  EXPECT_EQ(ending_of(globals, "s.a[in()] = 1;", 1), "returned");
  EXPECT_EQ(ending_of(globals, "s.a[in()] = 1;", 2), "bounds s.a[in()]");
  EXPECT_EQ(ending_of(globals, "s.a[in()] = 1;", -1), "bounds s.a[in()]");
  EXPECT_EQ(ending_of(globals, "g[0][in()] = 1;", 2), "bounds g[0][in()]");
  EXPECT_EQ(ending_of(globals, "put(s.a, in());", 2), "bounds p[i]");
  EXPECT_EQ(ending_of(globals, "put(all[in() - 1].a, 1);", 2), "returned");
  EXPECT_EQ(ending_of(globals, "put(all[in() - 1].a, 2);", 2), "bounds p[i]");
  EXPECT_EQ(ending_of(globals, "char* p = s.b; while (p <= &s.b[2]) *p++ = 0;"), "bounds *p++");
  EXPECT_EQ(ending_of(globals, "memset(s.a, 0, 3);"), "bounds memset(s.a, 0, 3)");
  EXPECT_EQ(ending_of(globals, "note(*null);"), "bounds *null");
  EXPECT_EQ(ending_of(globals, "note(*gone());"), "lifetime *gone()");
  EXPECT_EQ(ending_of("void (*hook)(void);", "hook();"), "bounds hook()");
  EXPECT_EQ(ending_of(globals, "note(1 % in());"), "division 1 % in()");
  EXPECT_EQ(ending_of(globals, "assert(in() > 0 && 1 / in());"), "assert in() > 0 && 1 / in()");
  EXPECT_EQ(ending_of(globals, "assume(in());"), "assume in()");
  EXPECT_EQ(ending_of(globals, "abort();"), "assume abort() ends the run");
}

TEST(FrontEnd, ALocalEndsWithItsBlock) {
  const std::string globals = "int* p; int* swap(int* old) { int x = 1; int* q = &x; if (old) note(*old); return q; }";
  EXPECT_EQ(ending_of(globals, "{ int x = 1; p = &x; note(*p); } note(*p);"), "lifetime *p");
  EXPECT_EQ(ending_of(globals, "int* q; if (!p) q = &(int){1}; note(*q);"), "lifetime *q");
  EXPECT_EQ(ending_of(globals, "note(*({ int x = 1; &x; }));"), "lifetime *({ int x = 1; &x; })");
  EXPECT_EQ(ending_of(globals, "p = swap(0); swap(p);"), "lifetime *old");
  EXPECT_EQ(ending_of(globals, "for (int i = 0; i < 2; i++) p = swap(p);"), "lifetime *old");
  for (const char* way_out : {"", "continue;", "goto next;", "switch (i) { default: continue; }"}) {
    const auto loop = [&](const char* body) {
      return fmt::format("for (int i = 0; i < 40; i++) {{ {{ int x[2] = {{i}}; {} {} }} next:; }}", body, way_out);
    };
    EXPECT_EQ(ending_of(globals, loop("int* old = p; p = x; if (i == 7) note(*old);")), "lifetime *old") << way_out;
    EXPECT_EQ(ending_of(globals, loop("p = x; x[1] = *p; assert(p + 1 == &x[1] && p[1] == i);")), "returned");
  }
  EXPECT_EQ(ending_of(globals, "{ int x = 0; p = &x; again: if (++*p < 3) goto again; }"), "returned");
  EXPECT_EQ(notes_of("struct S { int a; } s;", "s = ({ struct S t = {4}; t; }); note(s.a);"), Notes{4});
}

TEST(FrontEnd, ALocalThatNoPointerOutlastsCostsNothing) {
  const auto program =
      linked_main("void set(int* to) { int* p = to; p = to; *p = 1; }", "{ int x; set(&x); note(x); }");
  for (const program::Variable& variable : program.variables) EXPECT_EQ(variable.storage, Storage::Local);
}

TEST(FrontEnd, StopsAtTheCallersLimits) {
  std::string text = "void main(void) { int x = 0;";
  for (int i = 0; i < 1000; ++i) text += "x++;";
  std::atomic<bool> is_interrupted = false;
  const program::BuildOptions options{.generated = {{"a.c", text + "}"}}, .limits = {.interrupt = &is_interrupted}};
  const program::Sources sources(options);
  is_interrupted = true;
  EXPECT_THROW(std::ignore = sources.link({{"main"}}), lts::Stopped);
  EXPECT_THROW(program::Sources{options}, lts::Stopped);
}

TEST(FrontEnd, NamesWhatItCannotModel) {
  EXPECT_EQ(ending_of("int f(int n) { return n ? f(n - 1) : 0; }", "f(1);"), "unsupported a recursive call of f");
  EXPECT_EQ(ending_of("int n = 2;", "int a[n];"), "unsupported an array of variable length");
  EXPECT_EQ(ending_of("#include <setjmp.h>\njmp_buf b;", "setjmp(b);"), "unsupported a call of setjmp");
  EXPECT_EQ(ending_of("int x;", "*(int*)((uintptr_t)&x + 0) = 1;"),
            "unsupported a pointer that was made from the bits of another");
  EXPECT_EQ(ending_of("const int k = 1;", "*(int*)&k = 2;"), "unsupported a write to the constant k");

  std::string doubling = "int n; void f0(void) { n++; }";
  for (int i = 1; i <= 30; ++i) doubling += fmt::format("void f{0}(void) {{ f{1}(); f{1}(); }}", i, i - 1);
  if (trials(10) == 10) {
    EXPECT_PRED2(has_part, ending_of(doubling, "f30();"), "beyond the limits");
  }
}

TEST(FrontEnd, ModelsAFewBlocksOfEachAllocation) {
  const std::string loop = "for (int i = 0; i < 9; i++) { int* p = malloc(sizeof *p); *p = 1; ";
  EXPECT_EQ(ending_of("", loop + "free(p); }", 1), "returned");
  EXPECT_EQ(ending_of("", loop + "}", 1), "unsupported more than 4 blocks at once from malloc(sizeof *p)");
  EXPECT_EQ(ending_of("", loop + "}", 0), "bounds *p");
  EXPECT_EQ(ending_of("int in(void);", "short* p = calloc(in(), sizeof *p); assert(p[2] == 0);", 3), "returned");
  EXPECT_EQ(ending_of("int in(void);", "short* p = calloc(in(), sizeof *p); assert(p[2] == 0);", 2), "bounds p[2]");
}

TEST(FrontEnd, ApproximatesFloatingPointAndAssembly) {
  const auto program =
      linked_main("float f;", "int a = f * 2 + 1, b, c = 2.5 * 4; __asm__(\"\" : \"=r\"(b)); note(a, b, c);");
  EXPECT_EQ(chosen_names(program, Choice::Approximation), (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(execute(program, 0, 3).notes, (Notes{3, 3, 10}));
}

TEST(FrontEnd, UndefinedCodeWritesWhatHasEscaped) {
  const auto program = linked_main(
      "void give(void*), show(const int*), tick(void); int deep, shown, kept; struct { int a; int* p; int b; } s = {0, "
      "&deep};",
      "int late = 1; tick(); note(late); give(&s.p); show(&shown); give(&late); note(late, kept);");
  const std::vector<std::string> names = chosen_names(program, Choice::Clobber);
  EXPECT_EQ(std::set(names.begin(), names.end()), (std::set<std::string>{"deep", "late", "s.p"}));
  EXPECT_EQ(execute(program, 0, 9).notes, (Notes{1, 9, 0}));
  ASSERT_EQ(program.assumptions.size(), 1U);
  EXPECT_TRUE(program.assumptions.front().ends_with(": give, show, tick."));
}

TEST(FrontEnd, InputsKeepToTheirRanges) {
  const program::Sources sources(
      {.generated = {{"a.c",
                      "#define ADC (*(volatile short*)0x40)\nextern int level, table[];"
                      "volatile char port @ 0x25; int sensor(void);\n"
                      "void main(void) { ADC = port = 0; note(ADC, level, sensor(), table[99], port); }"}}});
  const auto program = sources.link({{"main"}, {"note"}, {{"ADC", {1, 2}}, {"level", {3, 4}}, {"sensor", {-5, 6}}}});
  EXPECT_EQ(execute(program, 0, 100).notes, (Notes{2, 4, 6, 100, 100}));
  EXPECT_TRUE(program.assumptions.back().ends_with(": ADC in 1..2, level in 3..4, sensor in -5..6."));
  EXPECT_THROW(std::ignore = sources.link({{"main"}, {"note"}, {{"port", {300, 400}}}}), lts::InputError);
}

TEST(FrontEnd, ALocalHoldsAnyValueWhereAJumpPassesItsInitialiser) {
  const auto program =
      linked_main("int in(void);",
                  "int a = in(); if (a) goto in; int b = 1; for (int c = 2; a < 3; a++) { note(c); in: note(b); }");
  const std::vector<std::string> names = chosen_names(program, Choice::Indeterminate);
  EXPECT_EQ(std::set(names.begin(), names.end()), (std::set<std::string>{"b", "c"}));
}

TEST(FrontEnd, FoldsConstantsThroughCalls) {
  const auto program =
      linked_main("const int ids[] = {4, 5}; int x; void wrap(int id, int* p) { if (id > 4) note(id); *p = id; }",
                  "int unused; wrap(ids[1], &x);");
  const auto statements = program.threads.front().statements();
  ASSERT_EQ(statements.size(), 2U);
  EXPECT_TRUE(statements[0].arguments.front().is_constant());
  EXPECT_EQ(program.variables[statements[1].variable].name, "x");
}

TEST(FrontEnd, SharesOnlyWhatTwoThreadsUse) {
  const auto program = link_c(
      "struct { int mine, ours; } s; int* post; const int table[2] = {1, 2};"
      "void bump(void) { int own = table[s.ours & 1]; s.ours += own + s.ours; }"
      "void a(void) { int lent = 0; post = &lent; s.mine++; bump(); }"
      "void b(void) { if (post) *post = 1; bump(); }",
      {"a", "b"});
  std::multimap<std::string, Storage> named;
  for (const program::Variable& variable : program.variables) {
    if (!variable.name.empty()) named.emplace(variable.name, variable.storage);
  }
  using enum Storage;
  EXPECT_EQ(named, (decltype(named){{"lent", Shared},
                                    {"own", Local},
                                    {"own", Local},
                                    {"post", Shared},
                                    {"s.mine", Private},
                                    {"s.ours", Shared},
                                    {"table[]", Private},
                                    {"table[]", Private}}));
}

TEST(FrontEnd, SplitsLargeTables) {
  std::string table = "const short table[3000] = {";
  for (int i = 0; i < 3000; ++i) table += fmt::format("{},", i + 1);
  const auto program = linked_main(table + "}; int in(void);", "note(table[in()], table[2999]);");
  EXPECT_EQ(execute(program, 0, 1536).notes, (Notes{1537, 3000}));
  EXPECT_EQ(execute(program, 0, 3000).ending, "bounds table[in()]");
  for (const program::Variable& variable : program.variables) EXPECT_LE(variable.length, 512U);
}

TEST(FrontEnd, KeepsStaticNamesApartAndAcceptsOldC) {
  const program::Sources sources(
      {.generated = {{"a.c",
                      "static n = 1; extern int a[]; static get() { return n; }\nmain() { assert(a[1]); note(get(), "
                      "other(3), lost()); }"},
                     {"b.c",
                      "static int n = 20; int a[2] = {0, 1}; static int get(void) { return n; }"
                      "int other(c) char c; { return get() + c; }"}}});
  const auto program = sources.link({{"main"}, {"note"}});
  EXPECT_EQ(execute(program).notes, (Notes{1, 23, 0}));
  EXPECT_EQ(program.assertions.size(), 1U);
  ASSERT_EQ(program.warnings.size(), 1U);
  EXPECT_PRED2(has_part, program.warnings.front().render("warning"), "a.c:2:46: warning: 'lost' is called without");
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", "int x = 1;"}, {"b.c", "int x = 2;"}}}),
               "b.c:1:5: error: 'x' is already defined at a.c:1");
}

TEST(FrontEnd, AcceptsAVoidFunctionThatIsCalledBeforeItsDeclaration) {
  EXPECT_EQ(execute(link_c("void main(void) { late(2); }\nvoid late(int n) { note(n); }")).notes, Notes{2});
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", "int f(void);\nvoid f(void) {}"}}}),
               "a.c:2:6: error: conflicting types");
}

TEST(FrontEnd, AcceptsVendorKeywords) {
  EXPECT_EQ(
      notes_of("__no_init int far* p; __flash const int k = 2; __interrupt void a(void) {}\nvoid interrupt b(void) {}\n"
               "int near = 3;",
               "note(k, near);"),
      (Notes{2, 3}));
  EXPECT_PRED2(has_part, refusal_of({.generated = {{"a.c", "int f(void) { return far - 1; }"}}}),
               "undeclared identifier 'far'");
}

TEST(FrontEnd, ReadsFilesAsPeopleSaveThem) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("Drivers"));
  std::ignore =
      scratch.write("Drivers/Motor.H", "\xEF\xBB\xBF#pragma once\r\n/* gr\xFC\xDF */\r\nenum { SPEED = 7 };\r\n\x1a");
  std::ignore = scratch.write("limits.h", "#define MOST 3");
  EXPECT_EQ(refusal_of({.generated = {{"a.c", "#include <limits.h>\nchar a[CHAR_BIT + MOST];"}},
                        .include_folders = {scratch.path("")}}),
            "accepted");
  const std::string file = scratch.write("main.c",
                                         "\xEF\xBB\xBF#include \"drivers\\motor.h\"\r\n#include <StdInt.h>\r\n"
                                         "void main(void) { // \x95\x5c\r\n  note(SPEED);\r\n}\r\n");
  const auto program = program::Sources({.files = {file}}).link({{"main"}, {"note"}});
  EXPECT_EQ(execute(program).notes, Notes{7});
  EXPECT_EQ(program.where(program.threads.front().statements().front().place), file + ":4");
  EXPECT_PRED2(has_part, refusal_of({.files = {scratch.write("wide.c", std::string("i\0n\0", 4))}}), "UTF-16");
  EXPECT_PRED2(has_part, refusal_of({.files = {scratch.path("none.c")}}), "cannot read the file");
}

TEST(FrontEnd, TakesFlagsFromACompilationDatabase) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("inc"));
  std::ignore = scratch.write("inc/k.h", "#define K 2\n");
  std::ignore = scratch.write("m.c", "#include \"k.h\"\nvoid main(void) { note(K * N, sizeof(int)); }");
  const std::string database = scratch.write(
      "compile_commands.json",
      fmt::format(R"([{{"directory": "{}", "file": "m.c", "command": "avr-gcc -mmcu=x -Iinc -D N=21 -c m.c"}}])",
                  scratch.path("")));
  EXPECT_EQ(execute(program::Sources({.compile_commands = database}).link({{"main"}, {"note"}})).notes, (Notes{42, 2}));

  std::ignore = scratch.write("e.c", "enum E { A }; void main(void) { note(N, sizeof(enum E), (char)-1); }");
  const std::string of_gcc = scratch.write(
      "gcc.json", R"([{"directory": ".", "file": "e.c", "command": "arm-none-eabi-gcc -funsigned-char @flags e.c"}])");
  EXPECT_PRED2(has_part, refusal_of({.compile_commands = of_gcc}), "takes flags from 'flags', which does not exist");
  std::ignore = scratch.write("flags", "-DN=5\r\n-fsigned-char\r\n");
  EXPECT_EQ(execute(program::Sources({.compile_commands = of_gcc}).link({{"main"}, {"note"}})).notes,
            (Notes{5, 1, -1}));
  EXPECT_PRED2(has_part, refusal_of({.compile_commands = scratch.write("bad.json", "[{")}), "this is not JSON");
}

TEST(FrontEnd, ListsAllThatIsMissingAndOffersAHeader) {
  program::BuildOptions options{
      .generated = {{"a.c",
                     "#include \"board.h\"\n#include <io/pins.h>\nU8 x;\n"
                     "void main(void) {\n  Count n = 256 + LED;\n  x = (U16)n;\n  note(x, LED);\n}"},
                    {"b.c", "sint16 y;"}}};
  try {
    const program::Sources sources(options);
    FAIL();
  } catch (const program::MissingDeclarations& missing) {
    EXPECT_EQ(missing.diagnostics().size(), 7U) << missing.what();
    EXPECT_PRED2(has_part, missing.what(), "a.c:2:10: error: cannot find the header 'io/pins.h'");
    options.headers = {{"starter.h", missing.starter_header}};
    options.includes = {"starter.h"};
  }
  EXPECT_EQ(execute(program::Sources(options).link({{"main"}, {"note"}}), 0, 3).notes, (Notes{3, 3}));
}

TEST(FrontEnd, RefusesErrorsAndDeepNesting) {
  const auto refusal = [](const std::string& text) { return refusal_of({.generated = {{"a.c", text}}}); };
  const auto repeated = [](const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  EXPECT_PRED2(has_part, refusal("int f(void) {\n  return 1\n}"), "a.c:2:11: error: expected ';'");
  EXPECT_PRED2(has_part, refusal("int f(int x) { return x" + repeated("+x", 2000) + "; }"),
               "deeper than the limit of 1000");
  EXPECT_PRED2(has_part, refusal("int f(int x) { return x" + repeated("+x", 100'000) + "; }"), "nests too deeply");
  EXPECT_PRED2(has_part, refusal("int f(int x) { return " + repeated("!", 100'000) + "x; }"), "nests too deeply");
  EXPECT_PRED2(has_part, refusal("void f(int x) { " + repeated("if (x) x++; else ", 50'000) + "; }"),
               "nests too deeply");
  EXPECT_PRED2(has_part, refusal("int f(int x) { return x" + repeated(",x", 100'000) + "; }"), "nests too deeply");
  // This refusal leaves Clang's memory behind, which the sanitizers would report.
  if (trials(10) == 10) {
    EXPECT_PRED2(has_part, refusal("#if " + repeated("(", 100'000) + "\n#endif\n"), "nests too deeply");
  }
  EXPECT_EQ(refusal("int a[] = {0" + repeated(",0", 11'000) + "};"), "accepted");
  std::string cases, linked, nested = "struct S0 { int a; };";
  for (int i = 0; i < 4000; ++i) {
    cases += fmt::format("case {}:", i);
    linked += fmt::format("struct L{} {{ struct L{}* next; }};", i, i + 1);
  }
  EXPECT_EQ(refusal(fmt::format("{} void f(int x, struct L0* l) {{ switch (x) {{ {}; }} }}", linked, cases)),
            "accepted");
  for (int i = 0; i < 300; ++i) nested += fmt::format("struct S{} {{ struct S{} a; }};", i + 1, i);
  EXPECT_PRED2(has_part, refusal(nested + "struct S300 s;"), "structs and arrays nest deeper than the limit of 256");
}

}  // namespace
}  // namespace proviso::testing
