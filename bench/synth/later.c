// Functions that the synthesiser was not tuned on, in the form of twenty.c.
#include <stdint.h>

// log: 0..1023
int16_t pressure_kpa(uint16_t raw) { return raw < 41 || raw > 982 ? -1 : (int32_t)(raw - 41) * 600 / 941; }

// log: -1200..1200 0..1
int16_t motor_command(int16_t speed, uint8_t reverse) {
  int32_t command = reverse ? -speed : speed;
  return command > 999 ? 999 : command < -999 ? -999 : command;
}

// log: 0..255 0..255
int16_t temperature_sixteenths(uint8_t high, uint8_t low) { return (int8_t)high * 16 + (low >> 4); }

// log: 0..15
uint8_t hamming_7_4(uint8_t data) {
  uint8_t a = data & 1, b = data >> 1 & 1, c = data >> 2 & 1, d = data >> 3 & 1;
  return (a ^ b ^ d) | (a ^ c ^ d) << 1 | a << 2 | (b ^ c ^ d) << 3 | b << 4 | c << 5 | d << 6;
}

// log: 0..120
uint8_t fan_duty(uint8_t degrees) { return degrees < 35 ? 0 : degrees >= 85 ? 255 : 60 + (degrees - 35) * 195 / 50; }

// log: 0..20 0..1
uint8_t debounce(uint8_t count, uint8_t pressed) {
  if (pressed) return count < 12 ? count + 1 : 12;
  return count > 2 ? count - 2 : 0;
}

// log: 300..60000
uint16_t baud_divisor(uint16_t baud) { return baud < 16 ? 0 : (1000000UL + baud / 2) / baud - 1; }

// log: 0..255
uint8_t hex_value(uint8_t letter) {
  if (letter >= '0' && letter <= '9') return letter - '0';
  if (letter >= 'A' && letter <= 'F') return letter - 'A' + 10;
  if (letter >= 'a' && letter <= 'f') return letter - 'a' + 10;
  return 0xFF;
}

// log: 0..255
uint8_t first_pending(uint8_t flags) {
  for (uint8_t line = 0; line < 8; line++) {
    if (flags >> line & 1) return line;
  }
  return 8;
}

// log: -1000..1000
int32_t expo_stick(int16_t stick) {
  int32_t x = stick < -1000 ? -1000 : stick > 1000 ? 1000 : stick;
  return (x * x / 1000 * x / 1000 * 3 + x * 7) / 10;
}
