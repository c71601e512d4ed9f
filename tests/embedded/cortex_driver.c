/* Runs net_run on a Cortex-M under QEMU. Prints the self-test's result, the most instructions that a call took, and
   then the inputs and outputs of seeded calls. */
#include <stdio.h>

#include "net.h"

#define CALLS (NET_INPUTS > 100 ? 10 : 40)
#define SYSTICK ((volatile uint32_t*)0xE000E010)

static const int32_t lowest[] = NET_INPUT_MIN;
static const int32_t highest[] = NET_INPUT_MAX;
/* One element of padding, so that the arrays can also be used off a 32-bit boundary. */
static WORD inputs[CALLS][NET_INPUTS + 1];
static WORD outputs[CALLS][NET_OUTPUTS + 1];

static uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(state >> 32);
}

/* With -icount shift=7 the timer counts down by 3.2 per instruction. */
static uint32_t instructions_of_call(const WORD* input, WORD* output) {
  const uint32_t before = SYSTICK[2];
  net_run(input, output);
  return (((before - SYSTICK[2]) & 0xFFFFFF) * 10 + 16) / 32;
}

int main(void) {
  uint32_t most = 0;
  SYSTICK[1] = 0xFFFFFF;
  SYSTICK[2] = 0;
  SYSTICK[0] = 5;
  while (SYSTICK[2] == 0) continue;

  for (int call = 0; call < CALLS; ++call) {
    WORD* input = inputs[call] + call % 2;
    for (int j = 0; j < NET_INPUTS; ++j) {
      const int64_t inside = lowest[j] + next_random() % ((int64_t)highest[j] - lowest[j] + 1);
      input[j] = call < CALLS / 5 ? (WORD)next_random() : (WORD)inside;
    }
    const uint32_t count = instructions_of_call(input, outputs[call] + call % 2);
    if (count > most) most = count;
  }
  printf("%d %lu %d\n", net_selftest(), (unsigned long)most, CALLS);
  for (int call = 0; call < CALLS; ++call) {
    for (int j = 0; j < NET_INPUTS; ++j) printf("%ld ", (long)inputs[call][j + call % 2]);
    for (int k = 0; k < NET_OUTPUTS; ++k) printf("%ld ", (long)outputs[call][k + call % 2]);
    printf("\n");
  }
  return 0;
}
