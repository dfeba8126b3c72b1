#include "ir/check/verifier.h"

#include <utility>

#include "ir/builder/builder.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string Verdict(absl::string_view instruction) {
  return MessageOf(Verify(*Parse(absl::StrCat(R"(
    plus { a = f32[] parameter(0)  b = f32[] parameter(1)  c = add(a, b) }
    same { a = f32[2,3] parameter(0) }
    ENTRY main {
      x = f32[2,3] parameter(0)
      s = f32[] parameter(1)
      i = s32[] parameter(2)
      v = f32[2] parameter(3)
      y = )",
                                              instruction, "}"))));
}

TEST(VerifierTest, NamesTheInstructionAndTheRightShape) {
  EXPECT_EQ(Verdict("f32[3,2] transpose(x), dimensions={1,0}"), "ok");
  EXPECT_EQ(Verdict("f32[2,3] transpose(x), dimensions={1,0}"),
            "%y in %main: its shape must be f32[3,2], not f32[2,3]");
}

TEST(VerifierTest, EachRuleRefusesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"f32[2,3] add(x)", "takes 2 operands"},
      {"f32[2,3] add(x, s)", "same shape"},
      {"f32[2,3] not(x)", "does not take"},
      {"pred[] compare(s, s)", "needs the attribute direction"},
      {"pred[] compare(s, s), direction=LT, type=SIGNED", "does not suit"},
      {"f32[2,3] select(x, x, x)", "cannot select"},
      {"f32[2,3] clamp(v, x, s)", "cannot bound"},
      {"f32[3,3] broadcast(v), dimensions={0}", "sizes of the operand"},
      {"f32[5] reshape(x)", "number of elements"},
      {"f32[5] bitcast(x)", "differ in size"},
      {"f64[2] bitcast-convert(x)", "last dimension"},
      {"f32[3] slice(v), slice={[0:3]}", "is no slice"},
      {"f32[1] dynamic-slice(v, s), dynamic_slice_sizes={1}", "integer"},
      {"f32[2] dynamic-update-slice(v, x, i)", "does not fit"},
      {"f32[4] concatenate(v, x), dimensions={0}", "cannot be joined"},
      {"f32[0] pad(v, s), padding=-3_0", "negative"},
      {"f32[2] iota(), iota_dimension=1", "below the rank"},
      {"f32[2] reduce(x, i), dimensions={1}, to_apply=plus", "initial value"},
      {"f32[2] reduce(x, s), dimensions={1}, to_apply=same", "parameters"},
      {"f32[2] reduce-window(v, s), window={size=1x1}, to_apply=plus",
       "window has 2"},
      {"f32[2] sort(v), dimensions={0}, to_apply=plus", "must return pred[]"},
      {"(f32[3], s32[3]) topk(v), k=3", "does not fit"},
      {"f32[2] dot(x, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}",
       "do not match"},
      {"f32[2,2] convolution(x, x), dim_labels=bf_io->bf", "input features"},
      {"f32[3] gather(v, i), offset_dims={0}, collapsed_slice_dims={}, "
       "start_index_map={0}, "
       "index_vector_dim=0, slice_sizes={3}",
       "do not fit"},
      {"f32[2] scatter(v, i, x), update_window_dims={0}, "
       "inserted_window_dims={}, "
       "scatter_dims_to_operand_dims={0}, index_vector_dim=0, to_apply=plus",
       "one window"},
      {"f32[2,3] cholesky(x)", "one size"},
      {"c64[2] fft(v), fft_type=FFT, fft_length={2}", "does not take"},
      {"f32[2,3] batch-norm-inference(x, v, v, v, v), epsilon=1, "
       "feature_index=1",
       "3 features"},
      {"f32[] get-tuple-element(s), index=0", "no tuple element"},
      {"f32[2,3] call(v), to_apply=same", "but gets f32[2]"},
      {"f32[2,3] call(x), calls=same", "no attribute calls"},
      {"f32[2,3] while(x), condition=same, body=same", "must return pred[]"},
      {"f32[2,3] conditional(s, x), branch_computations={same}", "selector"},
  };
  for (const auto& [instruction, cause] : cases) {
    EXPECT_THAT(Verdict(instruction), HasSubstr(cause)) << instruction;
  }
}

TEST(VerifierTest, AnUnboundedDimensionExcusesOnlySizes) {
  const std::string unbounded = "f32[?] copy(f32[?] reshape(v))  z = ";
  EXPECT_EQ(Verdict(unbounded + "f32[?] add(y, v)"), "ok");
  EXPECT_THAT(Verdict(unbounded + "f32[?] add(y)"),
              HasSubstr("takes 2 operands"));
  EXPECT_THAT(Verdict(unbounded + "f32[?] call(y)"), HasSubstr("must call 1"));
  EXPECT_THAT(
      Verdict(unbounded + "f32[?] get-tuple-element(tuple(y)), index=5"),
      HasSubstr("no tuple element"));
}

TEST(VerifierTest, TakesAnOpaqueOpAtItsWord) {
  EXPECT_EQ(Verdict("s8[7] vendor-op(x, s), to_apply=same"), "ok");
}

TEST(VerifierTest, AConvolutionHasNoMoreDimensionsThanItsTextCanLabel) {
  const auto is_valid = [](int64_t spatial_dims) {
    Module module("m");
    Builder builder(module, "main");
    Instruction* x = builder.Parameter(
        Shape::Array(ElementType::kF32, Dims(spatial_dims + 2, 1)));
    const Dims all = Sequence(spatial_dims + 2);
    const std::vector<int64_t> labels(all.begin(), all.end());
    Attributes attributes(attr::kDimLabels,
                          ConvolutionDims{labels, labels, labels});
    attributes.Set(attr::kWindow, Window(spatial_dims, {.size = 1}));
    return Builder::ShapeOf(Opcode::kConvolution, {x, x},
                            {.attributes = attributes})
        .has_value();
  };
  EXPECT_TRUE(is_valid(10));
  EXPECT_FALSE(is_valid(11));
}

}  // namespace
}  // namespace hlofuzz
