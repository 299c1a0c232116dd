#!/usr/bin/python3
"""Shows a fault of Intel's runtime for CPUs (2026.2), with no cu2cl involved.

OpenCL lets only the last sub-group of a work-group be smaller than the others, so this must print
[32 32]. That driver ends a sub-group with each row, and prints [16 16 16 16].
"""

import numpy as np
import pyopencl as cl

SOURCE = """
__attribute__((intel_reqd_sub_group_size(32))) __kernel void k(__global uint* sizes) {
    sizes[get_sub_group_id()] = get_sub_group_size();
}"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
sizes = np.zeros(64, np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=sizes)
cl.Program(context, SOURCE).build("-cl-std=CL3.0").k(queue, (16, 4), (16, 4), buffer)
cl.enqueue_copy(queue, sizes, buffer)
print(sizes[sizes > 0])
