"""Runs a batch of random programs on the first OpenCL platform: JSON on standard input, buffers as JSON on output."""
import json
import sys

import numpy as np
import pyopencl as cl

batch = json.load(sys.stdin)
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, batch["source"]).build(batch["options"], cache_dir=False)


def run(host):
    arrays = {name: np.resize(np.uint32(spec["values"]), spec["length"]) for name, spec in host["buffers"].items()}
    buffers = {name: cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for name, array in arrays.items()}
    makers = {"buffer": buffers.get, "localBytes": cl.LocalMemory, "uint": np.uint32}
    for launch in host["launches"]:
        args = [makers[kind](value) for argument in launch["args"] for kind, value in argument.items()]
        cl.Kernel(program, launch["kernel"])(queue, launch["global"], launch["local"], *args)
    for name, array in arrays.items():
        cl.enqueue_copy(queue, array, buffers[name])
    return [array.tolist() for array in arrays.values()]


for host in batch["hosts"]:
    print(json.dumps(run(host)), flush=True)
