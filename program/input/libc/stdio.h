#pragma once
#include <stddef.h>
#define EOF (-1)
#define BUFSIZ 1024
typedef struct __proviso_file FILE;
#define stdin ((FILE*)1)
#define stdout ((FILE*)2)
#define stderr ((FILE*)3)

int printf(const char* format, ...);
int fprintf(FILE* file, const char* format, ...);
int puts(const char* text);
int fputs(const char* text, FILE* file);
int putchar(int letter);
int fputc(int letter, FILE* file);
int fflush(FILE* file);
void perror(const char* text);
int getchar(void);
int fgetc(FILE* file);
int scanf(const char* format, ...);
char* fgets(char* text, int size, FILE* file);
FILE* fopen(const char* path, const char* mode);
int fclose(FILE* file);
size_t fread(void* items, size_t size, size_t count, FILE* file);
size_t fwrite(const void* items, size_t size, size_t count, FILE* file);
__proviso_library int sprintf(char* text, const char* format, ...);
__proviso_library int snprintf(char* text, size_t size, const char* format, ...);
__proviso_library int vsnprintf(char* text, size_t size, const char* format, __builtin_va_list values);
__proviso_library int vsprintf(char* text, const char* format, __builtin_va_list values);
__proviso_library int sscanf(const char* text, const char* format, ...);
