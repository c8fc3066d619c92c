#pragma once
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX __INT_MAX__

_Noreturn void abort(void);
_Noreturn void exit(int status);
int atexit(void (*handler)(void));
void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* block, size_t size);
void free(void* block);
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*));
void* bsearch(const void* key, const void* items, size_t count, size_t size, int (*compare)(const void*, const void*));
int abs(int value);
long labs(long value);
long long llabs(long long value);
int rand(void);
__proviso_pure void srand(unsigned seed);
__proviso_pure int atoi(const char* text);
__proviso_pure long atol(const char* text);
__proviso_pure double atof(const char* text);
__proviso_library long strtol(const char* text, char** end, int base);
__proviso_library unsigned long strtoul(const char* text, char** end, int base);
__proviso_library double strtod(const char* text, char** end);
