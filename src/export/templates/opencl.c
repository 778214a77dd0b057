{{heading}}//
//   cc THIS_FILE.c -o kernel -lOpenCL && ./kernel [--all]        (on macOS, -framework OpenCL)
//
// It runs on the first GPU, or else on the first device. `--all` prints every cell.
// The exit status is 1 if the check fails, and 2 if OpenCL does.
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source =
{{source}};

{{results}}
// ---- OpenCL ----

static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem memories[sizeof buffers / sizeof *buffers];

static void check(cl_int error, const char *call) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with error %d.\n", call, error);
  exit(2);
}

static cl_device_id choose_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  cl_device_id device;
  clGetPlatformIDs(16, platforms, &count);
  for (int any = 0; any < 2; any++)
    for (cl_uint i = 0; i < count && i < 16; i++)
      if (clGetDeviceIDs(platforms[i], any ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
        return device;
  fputs("There is no OpenCL device.\n", stderr);
  exit(2);
}

// Nothing in a source says which version it is written for, and a compiler assumes the oldest.
static void build(cl_context context, cl_device_id device) {
  static const char *options[] = {"", "-cl-std=CL3.0", "-cl-std=CL2.0"};
  static char first_log[65536];
  for (int i = 0; i < 3; i++) {
    cl_int error;
    program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &device, options[i], NULL, NULL) == CL_SUCCESS) return;
    if (i == 0) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof first_log, first_log, NULL);
    clReleaseProgram(program);
  }
  fprintf(stderr, "The kernel does not build on this device.\n%s\n", first_log);
  exit(2);
}

static void choose_kernel(const char *name) {
  cl_int error;
  if (kernel) clReleaseKernel(kernel);
  kernel = clCreateKernel(program, name, &error);
  check(error, "clCreateKernel");
}

static void pass(cl_uint position, size_t size, const void *value) {
  cl_int error = clSetKernelArg(kernel, position, size, value);
  // A `size_t` has 32 bits in Stridewise, and may have 64 here.
  if (error == CL_INVALID_ARG_SIZE && size == 4 && value)
    error = clSetKernelArg(kernel, position, 8, &(uint64_t){*(const uint32_t *)value});
  check(error, "clSetKernelArg");
}

static void launch(cl_uint dimensions, const size_t *global, const size_t *local) {
  check(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL), "clEnqueueNDRangeKernel");
}

int main(int argc, char **argv) {
  cl_int error;
  char name[256] = "";
  cl_device_id device = choose_device();
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("Running on %s.\n", name);
  fflush(stdout);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "clCreateCommandQueue");
  build(context, device);
  for (int i = 0; buffers[i].name; i++) {
    fill(&buffers[i]);
    memories[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size_of(&buffers[i]), buffers[i].bytes, &error);
    check(error, "clCreateBuffer");
  }

{{launches}}
  check(clFinish(queue), "clFinish");
  for (int i = 0; buffers[i].name; i++)
    check(clEnqueueReadBuffer(queue, memories[i], CL_TRUE, 0, size_of(&buffers[i]), buffers[i].bytes, 0, NULL, NULL),
          "clEnqueueReadBuffer");
  return report(argc > 1 && !strcmp(argv[1], "--all"));
}
