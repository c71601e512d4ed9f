/* Classifies three irises on a Cortex-M with no floating point, using the code that `squasher quantize` wrote. */
#include <stdio.h>

#include "iris.h"

/* Sepal length and width, and petal length and width, in millimetres. The network was trained with each of these
   ranges mapped onto [-1, 1]. */
static const int32_t shortest[IRIS_INPUTS] = {43, 20, 10, 1};
static const int32_t longest[IRIS_INPUTS] = {79, 44, 69, 25};
static const int32_t flowers[3][IRIS_INPUTS] = {{51, 35, 14, 2}, {57, 28, 41, 13}, {63, 33, 60, 25}};
static const char* const species[IRIS_OUTPUTS] = {"setosa", "versicolor", "virginica"};

/* For the box [-1, 1] the inputs' offsets are 0. */
static const int input_bits[] = IRIS_INPUT_FRACTION_BITS;

static int classify(const int32_t* millimetres) {
  int16_t input[IRIS_INPUTS];
  int16_t logits[IRIS_OUTPUTS];
  int best = 0;
  for (int j = 0; j < IRIS_INPUTS; ++j) {
    const int32_t one = (int32_t)1 << input_bits[j];
    const int32_t span = longest[j] - shortest[j];
    input[j] = (int16_t)((2 * one * (millimetres[j] - shortest[j]) + span / 2) / span - one);
  }
  iris_run(input, logits);
  /* With --classifier the outputs share one format, so their integers can be compared. */
  for (int k = 1; k < IRIS_OUTPUTS; ++k) best = logits[k] > logits[best] ? k : best;
  return best;
}

int main(void) {
  int wrong = iris_selftest();
  printf("self-test: %d wrong\n", wrong);
  for (int flower = 0; flower < 3; ++flower) {
    const int found = classify(flowers[flower]);
    printf("flower %d: %s\n", flower + 1, species[found]);
    wrong += found != flower;
  }
  return wrong != 0;
}
