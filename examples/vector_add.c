/* Adds two vectors with the OpenCL kernel in the file that is its argument. */
#include <CL/cl.h>
#include <stdio.h>

#define N 1000

int main(int argc, char **argv) {
    static char text[4096], log[4096];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        puts("name the file of the kernel");
        return 2;
    }
    size_t length = fread(text, 1, sizeof text, file);
    const char *source = text;
    fclose(file);

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stdout);
        return 1;
    }

    float a[N], b[N], sum[N];
    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = 2 * i;
    }
    cl_mem buffers[] = {
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL),
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof b, b, NULL),
        clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof sum, NULL, NULL),
    };
    cl_kernel add = clCreateKernel(program, "add", NULL);
    for (int i = 0; i < 3; i++)
        clSetKernelArg(add, i, sizeof(cl_mem), &buffers[i]);
    int n = N;
    clSetKernelArg(add, 3, sizeof n, &n);
    size_t items = 1024, group = 64;
    clEnqueueNDRangeKernel(queue, add, 1, NULL, &items, &group, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof sum, sum, 0, NULL, NULL);
    printf("%g %g %g\n", sum[0], sum[1], sum[N - 1]);
    return 0;
}
