#ifndef _STDIO_H
#define _STDIO_H
#include <stddef.h>
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#endif
