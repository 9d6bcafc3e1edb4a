// Runs one compiled kernel on all cores. `run.rs` writes the command line:
//
//   kernel THREADS REPEAT GROUPS_X GROUPS_Y GROUPS_Z SUBGROUPS STACK_BYTES OBJECT...
//
// An object is a file, which is read before the first dispatch and written after the last; or `=N`, which is
// the same memory as object N; or `+BYTES`, which each workgroup has its own of. Prints the fastest dispatch's time.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Starts a subgroup. If the kernel has barriers, gives a handle to resume, for which `frame` holds the memory.
void *spirula_start(void **bases, uint32_t *sizes, uint32_t *group, uint32_t subgroup, void **frame);
// Runs a subgroup to its next barrier. Gives 0 if it had already finished.
int spirula_resume(void *handle);

enum { FIRST_OBJECT = 8 };
static uint32_t counts[3], subgroups, objects, *sizes;
static void **bases;
static char **descriptions;
static _Atomic uint64_t next_group;
static uint64_t batch;

static void require(int holds, const char *what) {
  if (!holds) perror(what), exit(1);
}

// An access outside an object goes to its start instead, so even an empty one needs some room.
static void *allocate(uint64_t bytes) {
  bytes = (bytes + 319) / 64 * 64;
  void *memory = aligned_alloc(64, bytes);
  require(memory != NULL, "out of memory");
  return memset(memory, 0, bytes);
}

void *spirula_frame(void **frame, uint64_t bytes) { return *frame ? *frame : (*frame = allocate(bytes)); }

struct Worker {
  pthread_t thread;
  void **bases, **frames, **handles;
};

static void run_group(struct Worker *worker, uint64_t index) {
  uint32_t group[6] = {index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1], counts[0], counts[1], counts[2]};
  for (uint32_t i = 1; i < objects; i++)
    if (descriptions[i][0] == '+') memset(worker->bases[i], 0, sizes[i]);
  for (uint32_t i = 0; i < subgroups; i++) worker->handles[i] = spirula_start(worker->bases, sizes, group, i, &worker->frames[i]);
  for (int is_busy = worker->handles[0] != NULL; is_busy;) {
    is_busy = 0;
    for (uint32_t i = 0; i < subgroups; i++) is_busy |= spirula_resume(worker->handles[i]);
  }
}

static void *work(void *worker) {
  uint64_t total = (uint64_t)counts[0] * counts[1] * counts[2];
  for (uint64_t first; (first = atomic_fetch_add(&next_group, batch)) < total;)
    for (uint64_t index = first; index < first + batch && index < total; index++) run_group(worker, index);
  return NULL;
}

static void read_object(uint32_t i) {
  if (descriptions[i][0] == '+') {
    sizes[i] = atol(descriptions[i] + 1);
  } else if (descriptions[i][0] == '=') {
    bases[i] = bases[atol(descriptions[i] + 1)], sizes[i] = sizes[atol(descriptions[i] + 1)];
  } else {
    FILE *file = fopen(descriptions[i], "rb");
    require(file && !fseek(file, 0, SEEK_END), descriptions[i]);
    bases[i] = allocate(sizes[i] = ftell(file));
    rewind(file);
    require(fread(bases[i], 1, sizes[i], file) == sizes[i] && !fclose(file), descriptions[i]);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char **arguments) {
  uint64_t threads = atol(arguments[1]), repeat = atol(arguments[2]);
  for (int axis = 0; axis < 3; axis++) counts[axis] = atol(arguments[3 + axis]);
  subgroups = atol(arguments[6]);
  batch = (uint64_t)counts[0] * counts[1] * counts[2] / (threads * 64) + 1;

  // Object 0 is the empty one, and its size tells the kernel how many there are.
  descriptions = arguments + FIRST_OBJECT - 1, objects = count - FIRST_OBJECT + 1;
  bases = allocate(objects * sizeof *bases), sizes = allocate(objects * sizeof *sizes);
  bases[0] = allocate(0), sizes[0] = objects;
  for (uint32_t i = 1; i < objects; i++) read_object(i);

  struct Worker *workers = allocate(threads * sizeof *workers);
  for (struct Worker *worker = workers; worker < workers + threads; worker++) {
    worker->frames = allocate(subgroups * sizeof(void *)), worker->handles = allocate(subgroups * sizeof(void *));
    worker->bases = allocate(objects * sizeof *bases);
    for (uint32_t i = 0; i < objects; i++) worker->bases[i] = bases[i] ? bases[i] : allocate(sizes[i]);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, atol(arguments[7]));

  double fastest = 1e300;
  while (repeat--) {
    double start = now();
    next_group = 0;
    for (uint64_t i = 0; i < threads; i++) require(!pthread_create(&workers[i].thread, &attributes, work, &workers[i]), "cannot start a thread");
    for (uint64_t i = 0; i < threads; i++) pthread_join(workers[i].thread, NULL);
    double elapsed = now() - start;
    fastest = elapsed < fastest ? elapsed : fastest;
  }

  for (uint32_t i = 1; i < objects; i++) {
    if (strchr("+=", descriptions[i][0])) continue;
    FILE *file = fopen(descriptions[i], "wb");
    require(file && fwrite(bases[i], 1, sizes[i], file) == sizes[i] && !fclose(file), descriptions[i]);
  }
  printf("%.9f\n", fastest);
  return 0;
}
