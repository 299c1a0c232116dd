#ifndef CURAND_H_
#define CURAND_H_
#endif
