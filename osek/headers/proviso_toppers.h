/* What the kernel.h of TOPPERS/OSEK and nxtOSEK brings along. */
#ifndef PROVISO_TOPPERS_H
#define PROVISO_TOPPERS_H

#include <stddef.h>

#include "proviso_os.h"

#ifndef BASICTYPEDEFIND
#define BASICTYPEDEFIND
typedef int BOOL;
typedef __INT8_TYPE__ INT8;
typedef __UINT8_TYPE__ UINT8;
typedef __INT16_TYPE__ INT16;
typedef __UINT16_TYPE__ UINT16;
typedef __INT32_TYPE__ INT32;
typedef __UINT32_TYPE__ UINT32;
typedef __INT64_TYPE__ INT64;
typedef __UINT64_TYPE__ UINT64;
#endif

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define Inline static __inline__

#endif
