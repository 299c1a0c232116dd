#ifndef GUARDED_H
#define GUARDED_H
guarded
#else
again
#endif
