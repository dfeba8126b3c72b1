#ifndef HLOFUZZ_FUZZ_ORACLE_LIBRARY_CHECK_H_
#define HLOFUZZ_FUZZ_ORACLE_LIBRARY_CHECK_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/case/case.h"
#include "fuzz/oracle/logged_calls.h"
#include "reference_interp/core/budget.h"
#include "reference_interp/library/answers.h"

namespace hlofuzz {

// What one run of a case shows, with its linear-algebra calls logged.
struct LibraryCheck {
  struct WrongAnswer {
    // The custom-call's.
    std::string target;
    std::string detail;
  };

  // Those whose residuals are small.
  std::vector<LibraryAnswer> answers;
  // The first whose residual is not.
  std::optional<WrongAnswer> wrong;
  // Set if a call got operands that are out of their ranges.
  std::optional<std::string> wrong_operands;
  // The case's own outputs in that run.
  Literal result;
};

// A case's module with its calls logged (logged_calls.h).
class LoggedCase {
 public:
  // Nothing if the case has no such calls, or too many, or one that no log
  // reaches. The case must outlive this object.
  static std::optional<LoggedCase> Of(const Case& test_case,
                                      const Budget& budget);

  const Module& module() const { return *module_; }

  // `given` is a result of module(). `expected` is the case as the ranges are
  // to see it. Nothing, if `given` has other shapes.
  std::optional<LibraryCheck> Check(const Literal& given, const Case& expected,
                                    const Budget& budget) const;

 private:
  std::vector<CallKind> kinds_;
  std::unique_ptr<Module> module_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_LIBRARY_CHECK_H_
