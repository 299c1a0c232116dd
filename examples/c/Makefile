CU2CL ?= cu2cl
KERNELS ?= ../rust/kernels
CFLAGS ?= -std=c99 -O2 -Wall -Wextra
LDLIBS = -lOpenCL

spike: spike.c smooth.h
	$(CC) $(CFLAGS) spike.c -o $@ $(LDLIBS)

smooth.h: $(KERNELS)/smooth.cu
	$(CU2CL) $< --header $@ --depfile smooth.d

-include smooth.d
