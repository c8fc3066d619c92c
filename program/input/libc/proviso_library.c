/* The functions of the C library that are modelled by their code. A program's own definitions replace them. */
#include <stddef.h>
#define WEAK __attribute__((weak))
typedef unsigned char byte;

WEAK void* memmove(void* to, const void* from, size_t size) {
  if ((byte*)to <= (const byte*)from) {
    for (size_t i = 0; i < size; ++i) ((byte*)to)[i] = ((const byte*)from)[i];
  } else {
    for (size_t i = size; i > 0; --i) ((byte*)to)[i - 1] = ((const byte*)from)[i - 1];
  }
  return to;
}

WEAK int memcmp(const void* a, const void* b, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    const int difference = ((const byte*)a)[i] - ((const byte*)b)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

WEAK void* memchr(const void* bytes, int wanted, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    if (((const byte*)bytes)[i] == (byte)wanted) return (byte*)bytes + i;
  }
  return NULL;
}

WEAK size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

WEAK char* strcpy(char* to, const char* from) {
  for (size_t i = 0; (to[i] = from[i]) != 0; ++i) continue;
  return to;
}

WEAK char* strncpy(char* to, const char* from, size_t size) {
  size_t i = 0;
  for (; i < size && from[i] != 0; ++i) to[i] = from[i];
  for (; i < size; ++i) to[i] = 0;
  return to;
}

WEAK char* strcat(char* to, const char* from) {
  strcpy(to + strlen(to), from);
  return to;
}

WEAK int strncmp(const char* a, const char* b, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    const byte left = a[i], right = b[i];
    if (left != right || left == 0) return left - right;
  }
  return 0;
}

WEAK int strcmp(const char* a, const char* b) { return strncmp(a, b, (size_t)-1); }

WEAK char* strchr(const char* text, int wanted) {
  for (size_t i = 0;; ++i) {
    if (text[i] == (char)wanted) return (char*)text + i;
    if (text[i] == 0) return NULL;
  }
}

WEAK int abs(int value) { return value < 0 ? -value : value; }
WEAK long labs(long value) { return value < 0 ? -value : value; }
WEAK long long llabs(long long value) { return value < 0 ? -value : value; }

WEAK int isdigit(int c) { return c >= '0' && c <= '9'; }
WEAK int isupper(int c) { return c >= 'A' && c <= 'Z'; }
WEAK int islower(int c) { return c >= 'a' && c <= 'z'; }
WEAK int isalpha(int c) { return isupper(c) || islower(c); }
WEAK int isalnum(int c) { return isalpha(c) || isdigit(c); }
WEAK int isxdigit(int c) { return isdigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
WEAK int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
WEAK int isblank(int c) { return c == ' ' || c == '\t'; }
WEAK int isprint(int c) { return c >= ' ' && c <= '~'; }
WEAK int isgraph(int c) { return c > ' ' && c <= '~'; }
WEAK int ispunct(int c) { return isgraph(c) && !isalnum(c); }
WEAK int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
WEAK int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }
WEAK int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
