#pragma once
#define _STDLIB_H

#include <features.h>
#include <stddef.h>
// Most C++ headers bring this one along, and programs rely on that.
#include <stdint.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
