// Every kind of global and linkage.
__asm__(".globl from_assembly\nfrom_assembly: ret");

struct Node { struct Node *next; const char *name; int *cell; long offset; };
extern struct Hidden hidden_type;
int cells[8] = {[5] = 1};
struct Node ring[2] = {{ring + 1, "first \"\\\n\xff", cells + 5, (long)&cells[2]}, {ring, 0, (int *)64}};
void *opaque = &hidden_type;
const int wide_text[] = L"héllo";
struct {} empty;
int no_cells[0];

__attribute__((common)) int shared;
__attribute__((weak)) int replaceable = 1;
extern __attribute__((weak)) int maybe;
__attribute__((visibility("protected"), section(".data.own"), aligned(256))) int placed = 2;
__attribute__((used, retain)) static int kept = 3;
__attribute__((annotate("note", 7))) int annotated;
__attribute__((model("large"))) int far;
int renamed __asm__("odd name$.1") = 4;
_Thread_local int own = 5;
extern __attribute__((tls_model("initial-exec"))) _Thread_local int theirs;

int original(int n) { static int calls; return n + calls++ + own + theirs + (&maybe ? maybe : renamed); }
int second_name(int) __attribute__((weak, alias("original")));
extern int same_cells[8] __attribute__((alias("cells"), visibility("hidden")));
static void *resolve(void) { return original; }
int chosen(int) __attribute__((ifunc("resolve")));
__attribute__((target_clones("avx2", "default"))) int cloned(int n) { return second_name(n) + chosen(n); }
__attribute__((constructor(200))) static void start(void) { shared = cloned(same_cells[5]); }
__attribute__((destructor, section(".text.end"), aligned(64))) static void end(void) { shared = 0; }
__attribute__((naked)) void bare(void) { __asm__("ret"); }
__attribute__((malloc, alloc_size(1, 2), alloc_align(3), returns_nonnull)) void *reserve(long, long, long);
void *use(void) { return reserve(3, 4, 16); }
int through_segment(int __seg_gs *p) { return *p; }
void at_null(void) { *(volatile int *)0 = 1; }
