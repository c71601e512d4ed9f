/* The least start-up code for QEMU's MPS2 boards: the stack's top, and a reset handler that enters newlib. */
extern void _start(void);

__attribute__((section(".vectors"), used)) static const struct {
  unsigned long stack_top;
  void (*reset)(void);
} vectors = {0x20400000, _start};
