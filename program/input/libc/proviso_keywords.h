/* Read before every file: the keywords of embedded compilers that do not change what a program computes. */
#define __PROVISO__ 1
#define __proviso_library __attribute__((annotate("library")))
#define __proviso_pure __attribute__((annotate("library"), pure))
/* Stands for a placement such as `@ 0x25`. */
#define $ __attribute__((annotate("placed")))
#define __at(address) $

#undef __flash
#define __flash
#define __farflash
#define __tinyflash
#define __hugeflash
#define __memx
#define __eeprom
#define __far
#define __near
#define __huge
#define __tiny
#define _far
#define _near
#define _huge
#define __saddr
#define __sfr
#define __io
#define __data16
#define __data20
#define __code
#define __idata
#define __pdata
#define __xdata
#define __interrupt
#define _interrupt
#define __irq
#define __fiq
#define __arm
#define __thumb
#define __interwork
#define __monitor
#define __nested
#define __task
#define __ramfunc
#define __reentrant
#define __root
#define __no_init
#define __persistent
#define __intrinsic
#define __forceinline inline
#define _Inline inline
