#pragma once
#include <stddef.h>

/* These are modelled exactly, unless the program defines its own. */
void* memcpy(void* to, const void* from, size_t size);
void* memset(void* to, int byte, size_t size);

void* memmove(void* to, const void* from, size_t size);
int memcmp(const void* a, const void* b, size_t size);
void* memchr(const void* bytes, int wanted, size_t size);
size_t strlen(const char* text);
char* strcpy(char* to, const char* from);
char* strncpy(char* to, const char* from, size_t size);
char* strcat(char* to, const char* from);
int strcmp(const char* a, const char* b);
int strncmp(const char* a, const char* b, size_t size);
char* strchr(const char* text, int wanted);

__proviso_library char* strncat(char* to, const char* from, size_t size);
__proviso_library char* strrchr(const char* text, int wanted);
__proviso_library char* strstr(const char* text, const char* part);
__proviso_library char* strtok(char* text, const char* separators);
__proviso_pure size_t strspn(const char* text, const char* letters);
__proviso_pure size_t strcspn(const char* text, const char* letters);
