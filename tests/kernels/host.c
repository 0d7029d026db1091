// Runs one kernel of a SPIR-V module on the first OpenCL device, then prints each of its buffers.
//
//   host KERNEL THREADS GROUP ARGUMENT... < module.spv
//
// An argument is a 64-bit integer, or a buffer of 32-bit integers such as `[1,2,3]`.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 32 };

static void check(cl_int status, const char *step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", step, status);
        exit(1);
    }
}

int main(int argc, char **argv) {
    static char module[1 << 20];
    static cl_int words[1 << 16];
    size_t length = fread(module, 1, sizeof module, stdin);
    size_t threads = strtoul(argv[2], NULL, 10), group = strtoul(argv[3], NULL, 10);

    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "making a queue");
    cl_program program = clCreateProgramWithIL(context, module, length, &status);
    check(status, "reading the module");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, argv[1], &status);
    check(status, "finding the kernel");

    cl_mem buffers[MOST_ARGUMENTS];
    size_t counts[MOST_ARGUMENTS] = {0};
    for (int at = 0; at + 4 < argc && at < MOST_ARGUMENTS; at++) {
        char *text = argv[at + 4];
        if (*text != '[') {
            cl_long number = strtoll(text, NULL, 10);
            check(clSetKernelArg(kernel, at, sizeof number, &number), "passing a number");
            continue;
        }
        for (char *word = strtok(text, "[], "); word; word = strtok(NULL, "[], ")) {
            words[counts[at]++] = (cl_int)strtol(word, NULL, 10);
        }
        buffers[at] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, counts[at] * 4, words, &status);
        check(status, "making a buffer");
        check(clSetKernelArg(kernel, at, sizeof(cl_mem), &buffers[at]), "passing a buffer");
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &group, 0, NULL, NULL), "launching");

    for (int at = 0; at < MOST_ARGUMENTS; at++) {
        if (counts[at] > 0) {
            check(clEnqueueReadBuffer(queue, buffers[at], CL_TRUE, 0, counts[at] * 4, words, 0, NULL, NULL),
                  "reading a buffer");
            for (size_t word = 0; word < counts[at]; word++) {
                printf("%s%d", word ? ", " : "[", words[word]);
            }
            puts("]");
        }
    }
    return 0;
}
