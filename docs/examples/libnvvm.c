// Compiles LLVM IR to PTX with libNVVM, which has no command of its own.
//
//   cc libnvvm.c -o libnvvm
//   ./libnvvm path/to/libnvvm.so -arch=compute_90 [libdevice.10.bc] < kernel.ll > kernel.ptx
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *library, *program;

// Each function of nvvm.h gives 0 for success.
#define CALL(name, types, ...) ((int(*) types)dlsym(library, #name))(__VA_ARGS__)

static int add(FILE *file, int is_library) {
  char *bytes = NULL;
  size_t size = 0;
  while (file && !feof(file) && !ferror(file) && (bytes = realloc(bytes, 2 * size + 4096)))
    size += fread(bytes + size, 1, size + 4096, file);
  if (is_library)
    return CALL(nvvmLazyAddModuleToProgram, (void *, char *, size_t, char *), program, bytes, size, "library");
  return CALL(nvvmAddModuleToProgram, (void *, char *, size_t, char *), program, bytes, size, "<stdin>");
}

#define PRINT(what, file)                                        \
  do {                                                           \
    size_t size = 0;                                             \
    CALL(what##Size, (void *, size_t *), program, &size);        \
    char *text = calloc(size + 1, 1);                            \
    CALL(what, (void *, char *), program, text);                 \
    fputs(text, file);                                           \
  } while (0)

int main(int count, char **words) {
  if (count < 3 || !(library = dlopen(words[1], RTLD_NOW))) {
    fprintf(stderr, "%s\n", count < 3 ? "usage: libnvvm LIBRARY OPTION... [BITCODE...]" : dlerror());
    return 2;
  }
  char **options = words + 2;
  int given = 0, failed = CALL(nvvmCreateProgram, (void **), &program) || add(stdin, 0);
  for (int at = 2; at < count && !failed; at++) {
    if (words[at][0] == '-')
      options[given++] = words[at];
    else if ((failed = add(fopen(words[at], "rb"), 1)))
      fprintf(stderr, "cannot read %s\n", words[at]);
  }
  failed = failed || CALL(nvvmVerifyProgram, (void *, int, char **), program, given, options) ||
           CALL(nvvmCompileProgram, (void *, int, char **), program, given, options);
  PRINT(nvvmGetProgramLog, stderr);
  if (!failed)
    PRINT(nvvmGetCompiledResult, stdout);
  return failed;
}
