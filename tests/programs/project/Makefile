# As people write them: nvcc from PATH, and a link by plain gcc.
CUDA := $(dir $(shell command -v nvcc))..
NVCCFLAGS := -O2 -arch=sm_60 -lineinfo -Xcompiler -Wall,-Werror -DFACTOR=3 -MMD

app: main.o scale.o shift.o link.o
	gcc $^ -L$(CUDA)/lib64 -lcudart -o $@

link.o: scale.o shift.o
	nvcc -dlink $^ -o $@

%.o: %.cu
	nvcc $(NVCCFLAGS) -dc $<

%.o: %.c
	gcc -std=c99 -I$(CUDA)/include -c $<
