/* Runs the kernel "test" of a file on 4,096 work-items in groups of 64, and prints a digest of its result. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 4096
#endif

static const char *doubling = "kernel void test(global int *out, global const int *in, local int *scratch, int n) {"
                              "  out[get_global_id(0)] = 2 * in[get_global_id(0)]; }";
static char text[1 << 14];
static int in[N], out[N];

int main(int argc, char **argv) {
    const char *source = doubling;
    if (argc > 1) {
        FILE *file = fopen(argv[1], "rb");
        text[fread(text, 1, sizeof text - 1, file)] = 0;
        fclose(file);
        source = text;
    }
    for (int i = 0; i < N; i++)
        in[i] = i % 4096 * 37 % 101;

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-D GROUP=64", NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        puts(text);
        return 1;
    }
    cl_mem output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    cl_mem input = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL);
    cl_kernel kernel = clCreateKernel(program, "test", NULL);
    int n = N;
    size_t items = N, group = 64;
    clSetKernelArg(kernel, 0, sizeof output, &output);
    clSetKernelArg(kernel, 1, sizeof input, &input);
    clSetKernelArg(kernel, 2, group * sizeof(int), NULL);
    clSetKernelArg(kernel, 3, sizeof n, &n);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);

    unsigned digest = 0;
    for (int i = 0; i < N; i++)
        digest = 31 * digest + out[i];
    printf("%u\n", digest);
    clReleaseKernel(kernel);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    return 0;
}
