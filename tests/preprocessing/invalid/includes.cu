#include "included.h"
#warning slow path
#include "absent.cuh"
