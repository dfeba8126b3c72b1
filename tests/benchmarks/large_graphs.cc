#include "tests/benchmarks/large_graphs.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

namespace hlofuzz {
namespace {

using absl::StrCat;

// `pattern` n times, with $0 counting from 0 and $1 from 1.
std::string Repeat(int n, absl::string_view pattern,
                   absl::string_view separator = "\n") {
  std::string text;
  for (int i = 0; i < n; ++i) {
    if (i > 0) absl::StrAppend(&text, separator);
    absl::SubstituteAndAppend(&text, pattern, i, i + 1);
  }
  return text;
}

std::string List(int n, absl::string_view pattern) {
  return StrCat("(", Repeat(n, pattern, ", "), ")");
}

// An entry in which `link` makes x$1, from x0 on.
std::string Entry(int n, absl::string_view link, absl::string_view end = "",
                  absl::string_view start = "") {
  return StrCat("\nENTRY main {\nx0 = f32[4] parameter(0)\n",
                "zero = f32[] constant(0)\n", start, "\n", Repeat(n, link),
                "\n", end, "\n}");
}

std::string TupleOfAll(int n) { return StrCat("r = tuple", List(n, "x$1")); }

std::string ConcatenateAll(int n) {
  return StrCat("r = concatenate", List(n, "x$1"), ", dimensions={0}");
}

constexpr char kSum[] = R"(
  sum {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    r = add(a, b)
  })";

constexpr char kSine[] = R"(
  sine {
    a = f32[4] parameter(0)
    r = sine(a)
  })";

// Reads each element of a tuple, and makes another of what `element` gives.
std::string OnWideTuple(int n, absl::string_view name,
                        absl::string_view element) {
  return StrCat(name, " {\np = ", List(n, "f32[4]"), " parameter(0)\n",
                Repeat(n, "e$0 = get-tuple-element(p), index=$0"), "\n",
                Repeat(n, element), "\nr = tuple", List(n, "y$0"), "\n}\n");
}

// An entry that gives a tuple t to `op`, and reads each element of the result.
std::string ThroughWideTuple(int n, absl::string_view op) {
  return Entry(
      n, "x$1 = sine(x$0)",
      StrCat("t = tuple", List(n, "x$1"), "\nw = ", List(n, "f32[4]"), " ", op,
             "\n", Repeat(n, "e$0 = get-tuple-element(w), index=$0"),
             "\nr = concatenate", List(n, "e$0"), ", dimensions={0}"),
      "which = pred[] parameter(1)");
}

// `body` makes the next state from e$0, the present one.
std::string WideLoop(int n, absl::string_view body, absl::string_view state) {
  const std::string start =
      StrCat("p = ", List(n, "f32[4]"), " parameter(0)\n");
  return StrCat(
      "body {\n", start, Repeat(n, "e$0 = get-tuple-element(p), index=$0"),
      "\n", body, "\nr = tuple", List(n, state), "\n}\ncondition {\n", start,
      R"(
                  e = get-tuple-element(p), index=0
                  s = slice(e), slice={[0:1]}
                  a = f32[] reshape(s)
                  r = compare(a, a), direction=NE
                })",
      ThroughWideTuple(n, "while(t), condition=condition, body=body"));
}

// Simplifying it leaves every other parameter unused.
std::string WideCallee(int n, absl::string_view op) {
  std::string selections;
  for (int i = 0; i < n; ++i) {
    absl::SubstituteAndAppend(&selections, "s$0 = select(never, p$1, p$2)\n", i,
                              2 * i, 2 * i + 1);
  }
  return StrCat("f {\nno = pred[] constant(false)\n",
                Repeat(2 * n, "p$0 = f32[4] parameter($0)"), "\n",
                "never = pred[4] broadcast(no), dimensions={}\n", selections,
                "\nr = concatenate", List(n, "s$0"), ", dimensions={0}\n}",
                Entry(2 * n, "x$1 = sine(x$0)",
                      StrCat("r = f32[", 4 * n, "] ",
                             absl::Substitute(op, List(2 * n, "x$1")))));
}

// A concatenate of n, with as many readers s$0.
std::string ReadersOfConcatenate(int n, absl::string_view reader) {
  return Entry(n, "x$1 = sine(x$0)",
               StrCat(ConcatenateAll(n), "\n", Repeat(n, reader), "\nt = tuple",
                      List(n, "s$0")));
}

constexpr LargeGraph kGraphs[] = {
    {"chain", [](int n) { return Entry(n, "x$1 = sine(x$0)"); }},
    {"chain_into_concatenate",
     [](int n) { return Entry(n, "x$1 = sine(x$0)", ConcatenateAll(n)); }},
    {"chain_into_tuple",
     [](int n) { return Entry(n, "x$1 = sine(x$0)", TupleOfAll(n)); }},
    {"chain_of_identities",
     [](int n) {
       return Entry(n, "c$0 = copy(x$0)\nx$1 = negate(c$0)", TupleOfAll(n));
     }},
    {"chain_of_concatenates",
     [](int n) {
       return Entry(n, "x$1 = concatenate(x$0, x0), dimensions={0}");
     }},
    {"chain_of_updates",
     [](int n) {
       return Entry(n, "x$1 = dynamic-update-slice(x$0, u, i)", "",
                    "u = f32[1] parameter(1)\ni = s32[] parameter(2)");
     }},
    {"chain_of_control_edges",
     [](int n) {
       return Entry(n, "x$1 = sine(x0), control-predecessors={x$0}",
                    TupleOfAll(n));
     }},
    {"chain_of_conversions",
     [](int n) {
       return Entry(n,
                    "a$0 = bf16[4] convert(x$0)\nb$0 = add(a$0, a$0)\n"
                    "x$1 = f32[4] convert(b$0)",
                    ConcatenateAll(n));
     }},
    {"fan_out_of_equals",
     [](int n) { return Entry(n, "x$1 = sine(x0)", ConcatenateAll(n)); }},
    {"fan_out_of_one_op",
     [](int n) {
       return Entry(n, "p$0 = f32[4] parameter($1)\nx$1 = add(s, p$0)",
                    TupleOfAll(n), "s = negate(x0)");
     }},
    {"one_operand_many_times",
     [](int n) {
       return Entry(
           1, "x$1 = sine(x$0)",
           StrCat("r = concatenate", List(n, "x1"), ", dimensions={0}"));
     }},
    {"one_element_many_times",
     [](int n) {
       return Entry(1, "x$1 = sine(x$0)", StrCat("r = tuple", List(n, "x1")));
     }},
    {"one_constant",
     [](int n) {
       return Entry(n, "x$1 = multiply(x$0, c)", "",
                    "k = f32[] constant(3)\n"
                    "c = f32[4] broadcast(k), dimensions={}");
     }},
    {"many_constants",
     [](int n) {
       return Entry(
           n, "c$0 = f32[4] constant({$0, 1, 2, 3})\nx$1 = add(x$0, c$0)");
     }},
    {"slices_of_concatenate",
     [](int n) {
       return ReadersOfConcatenate(n, "s$0 = slice(r), slice={[$0:$1]}");
     }},
    {"reductions_of_concatenate",
     [](int n) {
       return kSum +
              ReadersOfConcatenate(
                  n, "s$0 = reduce(r, zero), dimensions={0}, to_apply=sum");
     }},
    {"products_of_concatenate",
     [](int n) {
       return ReadersOfConcatenate(n,
                                   "s$0 = dot(r, r), lhs_contracting_dims={0}, "
                                   "rhs_contracting_dims={0}");
     }},
    {"functions_of_concatenate",
     [](int n) { return ReadersOfConcatenate(n, "s$0 = negate(r)"); }},
    {"readers_of_a_large_constant",
     [](int n) {
       return Entry(n, "x$1 = add(p, c)", TupleOfAll(n),
                    StrCat("p = s32[", n, "] parameter(1)\nc = s32[", n,
                           "] constant({", Repeat(n, "7", ", "), "})"));
     }},
    {"chain_of_folds",
     [](int n) {
       return Entry(n, "k$1 = add(k$0, k0)", "", "k0 = s32[] constant(1)");
     }},
    {"chain_of_reshapes",
     [](int n) {
       return Entry(n,
                    "a$0 = f32[2,2] reshape(x$0)\nb$0 = negate(a$0)\nx$1 = "
                    "f32[4] reshape(b$0)",
                    TupleOfAll(n));
     }},
    {"chain_of_tuples",
     [](int n) {
       return Entry(
           n, "t$0 = tuple(x$0, x0)\nx$1 = get-tuple-element(t$0), index=0",
           TupleOfAll(n));
     }},
    {"fusions_into_concatenate",
     [](int n) {
       return Repeat(n, "f$0 {\na = f32[4] parameter(0)\nr = negate(a)\n}") +
              Entry(n, "x$1 = f32[4] fusion(x$0), kind=kLoop, calls=f$0",
                    ConcatenateAll(n));
     }},
    {"fusions_into_fusion",
     [](int n) {
       return StrCat(
           Repeat(n, "f$0 {\na = f32[4] parameter(0)\nr = negate(a)\n}"),
           "\nall {\n", Repeat(n, "x$1 = f32[4] parameter($0)"), "\n",
           ConcatenateAll(n), "\n}",
           Entry(n, "x$1 = f32[4] fusion(x0), kind=kLoop, calls=f$0",
                 StrCat("r = f32[", 4 * n, "] fusion", List(n, "x$1"),
                        ", kind=kLoop, calls=all")));
     }},
    {"many_branches",
     [](int n) {
       return Repeat(n, "f$0 {\na = f32[4] parameter(0)\nr = negate(a)\n}") +
              Entry(1, "which = s32[] parameter(1)",
                    StrCat("r = f32[4] conditional(which, ",
                           Repeat(n, "x0", ", "), "), branch_computations={",
                           Repeat(n, "f$0", ", "), "}"));
     }},
    {"many_reductions",
     [](int n) {
       return kSum +
              Entry(n,
                    "p$0 = f32[4] parameter($1)\n"
                    "x$1 = reduce(p$0, zero), dimensions={0}, to_apply=sum",
                    TupleOfAll(n));
     }},
    {"many_calls",
     [](int n) { return kSine + Entry(n, "x$1 = call(x$0), to_apply=sine"); }},
    {"many_fusions",
     [](int n) {
       return Repeat(n, "f$0 {\na = f32[4] parameter(0)\nr = negate(a)\n}") +
              Entry(n, "x$1 = f32[4] fusion(x$0), kind=kLoop, calls=f$0");
     }},
    {"many_conditionals",
     [](int n) {
       return kSine +
              Entry(n,
                    "x$1 = conditional(which, x$0, x0), true_computation=sine, "
                    "false_computation=sine",
                    "", "which = pred[] parameter(1)");
     }},
    {"many_loops",
     [](int n) {
       return R"(
         body {
           p = (s32[], f32[4]) parameter(0)
           i = get-tuple-element(p), index=0
           x = get-tuple-element(p), index=1
           one = s32[] constant(1)
           j = add(i, one)
           y = sine(x)
           r = tuple(j, y)
         }
         condition {
           p = (s32[], f32[4]) parameter(0)
           i = get-tuple-element(p), index=0
           two = s32[] constant(2)
           r = compare(i, two), direction=LT
         })" + Entry(n,
                     "t$0 = tuple(first, x$0)\n"
                     "w$0 = while(t$0), condition=condition, body=body\n"
                     "x$1 = get-tuple-element(w$0), index=1",
                     "", "first = s32[] constant(0)");
     }},
    {"wide_call", [](int n) { return WideCallee(n, "call$0, to_apply=f"); }},
    {"wide_fusion",
     [](int n) { return WideCallee(n, "fusion$0, kind=kLoop, calls=f"); }},
    {"wide_tuple",
     [](int n) {
       return OnWideTuple(n, "f", "y$0 = sine(e$0)") +
              ThroughWideTuple(n, "call(t), to_apply=f");
     }},
    {"wide_conditional",
     [](int n) {
       return OnWideTuple(n, "f", "y$0 = sine(e$0)") +
              OnWideTuple(n, "g", "y$0 = sine(e0)") +
              ThroughWideTuple(n,
                               "conditional(which, t, t), true_computation=f, "
                               "false_computation=g");
     }},
    {"wide_loop",
     [](int n) { return WideLoop(n, Repeat(n, "y$0 = sine(e$0)"), "y$0"); }},
    {"wide_loop_of_invariants",
     [](int n) { return WideLoop(n, Repeat(n, "y$0 = sine(e$0)"), "e$0"); }},
};

}  // namespace

absl::Span<const LargeGraph> LargeGraphs() { return kGraphs; }

}  // namespace hlofuzz
