// Functions of the kinds that drivers have. The comment before each gives the ranges of the inputs that are logged.
#include <stdint.h>

// log: -2000..2000
int16_t saturate(int16_t torque) { return torque < -750 ? -750 : torque > 1200 ? 1200 : torque; }

// log: 0..255 0..255
uint8_t add_saturating(uint8_t a, uint8_t b) {
  unsigned sum = a + b;
  return sum > 255 ? 255 : sum;
}

// log: 0..400 0..400
int32_t limit_rate(int16_t last, int16_t wanted) {
  if (wanted > last + 35) return last + 35;
  if (wanted < last - 60) return last - 60;
  return wanted;
}

// log: -500..500
int16_t dead_band(int16_t stick) {
  if (stick > 37) return stick - 37;
  if (stick < -37) return stick + 37;
  return 0;
}

// log: 0..200 0..200
int32_t control_error(int16_t set, int16_t actual) {
  int32_t error = set - actual;
  return error > -12 && error < 12 ? 0 : error;
}

// log: 0..1 0..150
uint8_t thermostat(uint8_t on, uint8_t degrees) { return on ? degrees < 82 : degrees < 74; }

// log: 0..4095
uint32_t millivolts(uint16_t raw) { return (uint32_t)raw * 3300 / 4095; }

// log: -400..1250
int32_t fahrenheit(int16_t tenths) { return (int32_t)tenths * 9 / 5 + 320; }

// log: 0..1023
uint8_t pedal_percent(uint16_t raw) {
  if (raw < 102) return 0;
  if (raw > 921) return 100;
  return (uint32_t)(raw - 102) * 100 / 819;
}

// log: 0..1023 0..1023
uint16_t low_pass(uint16_t state, uint16_t sample) { return ((uint32_t)state * 7 + sample + 4) >> 3; }

// log: 0..1023 0..3
uint32_t amplify(uint16_t raw, uint8_t range) {
  switch (range) {
    case 0: return raw / 4;
    case 1: return raw;
    case 2: return (uint32_t)raw * 5;
    default: return (uint32_t)raw * 20 + 3;
  }
}

// log: 0..65535
uint8_t channel_field(uint16_t status) { return (status & 0x0F80) >> 7; }

// log: 0..65535 0..255
uint16_t set_prescaler(uint16_t control, uint8_t value) { return (control & ~0x0070) | ((value & 7) << 4); }

// log: 0..255 0..255 0..255
uint16_t rgb565(uint8_t r, uint8_t g, uint8_t b) { return (r >> 3) << 11 | (g >> 2) << 5 | b >> 3; }

// log: 0..65535
int16_t signed_sample(uint16_t word) {
  int16_t value = word & 0x0FFF;
  return value & 0x0800 ? value - 4096 : value;
}

// log: 0..160
uint8_t gear(uint8_t speed) {
  static const uint8_t upper[] = {18, 37, 63, 91, 124};
  uint8_t chosen = 0;
  while (chosen < 5 && speed >= upper[chosen]) chosen++;
  return chosen + 1;
}

// log: 0..1023
int16_t thermistor(uint16_t raw) {
  static const int16_t x[] = {0, 200, 450, 700, 1000}, y[] = {1250, 800, 425, 150, -400};
  for (int i = 1; i < 5; i++) {
    if (raw < x[i]) return y[i - 1] + (int32_t)(raw - x[i - 1]) * (y[i] - y[i - 1]) / (x[i] - x[i - 1]);
  }
  return y[4];
}

// log: 0..255
uint8_t seven_segments(uint8_t digit) {
  static const uint8_t lit[16] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07,
                                  0x7F, 0x6F, 0x77, 0x7C, 0x39, 0x5E, 0x79, 0x71};
  return lit[digit & 15];
}

// log: 0..65535
uint8_t odd_parity(uint16_t word) {
  uint8_t bit = 1;
  for (; word != 0; word >>= 1) bit ^= word & 1;
  return bit;
}

// log: 0..255 0..255
uint8_t crc8_step(uint8_t crc, uint8_t byte) {
  crc ^= byte;
  for (int i = 0; i < 8; i++) crc = crc & 0x80 ? (crc << 1) ^ 0x1D : crc << 1;
  return crc;
}
