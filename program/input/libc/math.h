#pragma once
#define M_E 2.7182818284590452354
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define HUGE_VAL __builtin_huge_val()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)

#define __PROVISO_UNARY(name) __proviso_pure double name(double); __proviso_pure float name##f(float);
#define __PROVISO_BINARY(name) __proviso_pure double name(double, double); __proviso_pure float name##f(float, float);
__PROVISO_UNARY(sin) __PROVISO_UNARY(cos) __PROVISO_UNARY(tan) __PROVISO_UNARY(asin) __PROVISO_UNARY(acos)
__PROVISO_UNARY(atan) __PROVISO_UNARY(sinh) __PROVISO_UNARY(cosh) __PROVISO_UNARY(tanh) __PROVISO_UNARY(exp)
__PROVISO_UNARY(log) __PROVISO_UNARY(log2) __PROVISO_UNARY(log10) __PROVISO_UNARY(sqrt) __PROVISO_UNARY(cbrt)
__PROVISO_UNARY(fabs) __PROVISO_UNARY(floor) __PROVISO_UNARY(ceil) __PROVISO_UNARY(round) __PROVISO_UNARY(trunc)
__PROVISO_BINARY(atan2) __PROVISO_BINARY(pow) __PROVISO_BINARY(fmod) __PROVISO_BINARY(hypot) __PROVISO_BINARY(fmin)
__PROVISO_BINARY(fmax) __PROVISO_BINARY(copysign)
__proviso_pure long lround(double);
__proviso_pure long lroundf(float);
__proviso_pure double ldexp(double, int);
__proviso_library double frexp(double, int*);
__proviso_library double modf(double, double*);
