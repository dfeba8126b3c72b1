#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_LARGE_STRIDES_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_LARGE_STRIDES_H_

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Makes strides, dilations and paddings up to 2^32 times as large, in ways that
// change no shape. For example, a convolution whose input is dilated by 1,000
// and whose window moves in steps of 1,000 still reads the same elements.
// Returns false if no op suits.
bool EnlargeStrides(Module& module, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_LARGE_STRIDES_H_
