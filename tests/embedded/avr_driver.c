/* Runs the self-test on an ATmega328P, and prints the result on its serial port. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "net.h"

static void put(char c) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = (uint8_t)c;
}

int main(void) {
  static const __flash char label[] = "wrong=";
  const int wrong = net_selftest();
  UCSR0B = _BV(TXEN0);
  for (const __flash char* c = label; *c != 0; ++c) put(*c);
  put(wrong == 0 ? '0' : '1');
  put('\n');
  /* Sleeping with no interrupts ends the simulation. */
  cli();
  sleep_mode();
  return 0;
}
