/* What Os.h and Trampoline's tpl_os.h bring along. The application's own types come first. */
#ifndef PROVISO_AUTOSAR_H
#define PROVISO_AUTOSAR_H

#if __has_include("Std_Types.h")
#include "Std_Types.h"
#else
typedef __UINT8_TYPE__ uint8;
typedef __UINT16_TYPE__ uint16;
typedef __UINT32_TYPE__ uint32;
typedef __UINT64_TYPE__ uint64;
typedef __INT8_TYPE__ sint8;
typedef __INT16_TYPE__ sint16;
typedef __INT32_TYPE__ sint32;
typedef __INT64_TYPE__ sint64;
typedef float float32;
typedef double float64;
typedef uint8 boolean;
typedef uint8 Std_ReturnType;
#define E_NOT_OK 1
#define STD_ON 1
#define STD_OFF 0
#define STD_HIGH 1
#define STD_LOW 0
#define NULL_PTR ((void*)0)
#define STATIC static
#define LOCAL_INLINE static __inline__
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#endif

#include <stddef.h>

#include "proviso_os.h"

#endif
