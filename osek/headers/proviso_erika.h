/* What the ee.h of ERIKA Enterprise 2 and 3 brings along. */
#ifndef PROVISO_ERIKA_H
#define PROVISO_ERIKA_H

#include <stddef.h>
#include <stdint.h>

#include "proviso_os.h"

typedef int8_t EE_INT8;
typedef uint8_t EE_UINT8;
typedef int16_t EE_INT16;
typedef uint16_t EE_UINT16;
typedef int32_t EE_INT32;
typedef uint32_t EE_UINT32;
typedef int EE_SREG;
typedef unsigned int EE_UREG;
typedef unsigned int EE_FREG;
typedef unsigned char EE_BIT;
typedef unsigned char EE_TYPEBOOL;
typedef void* EE_ADDR;
typedef unsigned char OsEE_bool;
typedef unsigned int OsEE_reg;
typedef void* OsEE_addr;

#define EE_TRUE 1
#define EE_FALSE 0
#define OSEE_TRUE 1
#define OSEE_FALSE 0
#define ISR1(name) ISR(name)
#define ISR2(name) ISR(name)
#define CounterTick IncrementCounter

#endif
