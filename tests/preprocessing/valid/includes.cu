#include "include/once.h"
#include "include/first/../once.h"
#include "include/guarded.h"
#include "include/guarded.h"
#include <layered.h>
#define QUOTE(x) #x
#define HEADER <layered.h>
#include HEADER
#undef GUARDED_H
#include QUOTE(include/guarded.h)
