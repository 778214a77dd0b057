import { existsSync } from 'node:fs';

export const OPENCL_PACKAGES = ['gcc', 'libc6-dev', 'ocl-icd-opencl-dev', 'pocl-opencl-icd'];

/** PoCL, and what it takes to build a host for it. */
export function hasPocl() {
  return ['/usr/bin/cc', '/usr/include/CL/cl.h', '/etc/OpenCL/vendors/pocl.icd'].every(existsSync);
}
