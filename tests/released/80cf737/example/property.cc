#include "fuzz/libfuzzer/rapidcheck.h"

int main() {
  return rc::check("halve keeps results", hlofuzz::PassesKeepResults("halve"))
             ? 0
             : 1;
}
