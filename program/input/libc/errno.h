#pragma once
extern int errno;
#define EIO 5
#define ENOMEM 12
#define EBUSY 16
#define EINVAL 22
#define EDOM 33
#define ERANGE 34
#define EILSEQ 84
