#ifndef TILE
#error TILE isn't set
#endif
