// spirula: read, write, compile, optimize, check, link and reflect SPIR-V.
//
// Errors. A call that can fail returns NULL if it succeeds, and else a SpirulaError. No input ends your program. After
// a failure, the result that `out` points to is zeroed, so it is always safe to free.
//
// Memory. You own each module, text, binary and error that a call gives you, and free it once, with the `_free`
// function of its type and never with free(). Those functions take NULL. Each result is independent of the others, so
// they can be freed in any order. What you pass in stays yours, and is not used after the call returns.
//
// Threads. A module never changes, so any calls may run at the same time, also on one module. Only do not free an
// object while another thread uses it.
//
// Strings are UTF-8 and end with a zero byte.

#ifndef SPIRULA_H
#define SPIRULA_H

// cbindgen makes this file from bindings/c/src. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The step that failed. Later releases may add more.
typedef enum SpirulaErrorKind {
  // A fault of spirula itself. Please report it.
  SPIRULA_ERROR_KIND_INTERNAL,
  // An argument is wrong, such as a NULL or an unknown target.
  SPIRULA_ERROR_KIND_ARGUMENT,
  // The text cannot be parsed.
  SPIRULA_ERROR_KIND_SYNTAX,
  // The binary is cut short or malformed.
  SPIRULA_ERROR_KIND_MALFORMED,
  // The module breaks a rule.
  SPIRULA_ERROR_KIND_INVALID,
  // No binary can hold the module.
  SPIRULA_ERROR_KIND_UNENCODABLE,
  // A pass does not exist or fails, or a kernel cannot be compiled.
  SPIRULA_ERROR_KIND_PASS,
  // The modules cannot be linked.
  SPIRULA_ERROR_KIND_LINK,
  // The input or the result is past one of spirula's limits.
  SPIRULA_ERROR_KIND_LIMIT,
} SpirulaErrorKind;

// A SPIR-V module, or MLIR text of kernels or graphs. It never changes.
typedef struct SpirulaModule SpirulaModule;

// What went wrong, and where. Only the library makes one, and you only read it. Later releases may add fields.
typedef struct SpirulaError {
  // The step that failed.
  enum SpirulaErrorKind kind;
  // What is wrong, without the place.
  const char *message;
  // All of it for a reader, with the line quoted. It ends with a newline.
  const char *text;
  // The name of the input, or NULL if the error is in none.
  const char *file;
  // In a text, from 1. Else 0.
  size_t line;
  // In a text, in bytes from 1. Else 0.
  size_t column;
  // In a binary, the offset of the instruction in words. Else 0.
  size_t word;
  // The next error of the same call, or NULL.
  const struct SpirulaError *next;
} SpirulaError;

// A string that the library has made.
typedef struct SpirulaText {
  // It ends with a zero byte.
  char *data;
  // In bytes, without that zero.
  size_t size;
} SpirulaText;

// A SPIR-V binary that the library has made, aligned as Vulkan needs it.
typedef struct SpirulaBinary {
  // In the machine's order of bytes.
  uint32_t *words;
  // The size in bytes is four times this.
  size_t word_count;
} SpirulaBinary;

// How to compile. Zero it, and set what you need.
typedef struct SpirulaCompileOptions {
  // "vulkan1.1" to "vulkan1.4". If NULL, it is the text's `spirv.target_env`, or else Vulkan 1.2.
  const char *target_env;
  // The one kernel or graph to compile, or NULL for all.
  const char *kernel;
  // "-O" for speed, "-Os" for size, or NULL.
  const char *optimize;
  // The workgroup size of the kernels that state none, or all zeros. A zero beside other sizes counts as 1.
  uint32_t workgroup_size[3];
} SpirulaCompileOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". Do not free it.
const char *spirula_version(void);

// Limits the threads that spirula itself uses in this process; 0 is one per core. Call it before any other work.
// Only large modules use threads at all.
void spirula_set_threads(size_t count);

// Frees an error that a call has returned, with its strings and all errors after it.
void spirula_error_free(struct SpirulaError *error);

// Reads `size` bytes of a SPIR-V binary, of MLIR text, or of a .vgf or .tosa file. Errors call it `name`, which may be
// NULL. The module must be well formed, but need not be valid.
struct SpirulaError *spirula_module_read(const char *name, const void *data, size_t size, struct SpirulaModule **out);

// Frees a module.
void spirula_module_free(struct SpirulaModule *module);

// Gives the module as MLIR text, whether it is valid or not.
struct SpirulaError *spirula_module_to_text(const struct SpirulaModule *module, struct SpirulaText *out);

// Verifies the module, and gives its binary.
struct SpirulaError *spirula_module_to_binary(const struct SpirulaModule *module, struct SpirulaBinary *out);

// Gives the module's entry points, bindings, constants and requirements, as `spirula info --format json` does.
struct SpirulaError *spirula_module_info_json(const struct SpirulaModule *module, struct SpirulaText *out);

// Compiles the kernels of a `gpu.module`, or functions of `tosa` ops, into a new module. `options` may be NULL.
struct SpirulaError *spirula_module_compile(const struct SpirulaModule *module,
                                            const struct SpirulaCompileOptions *options,
                                            struct SpirulaModule **out);

// Gives a new module, optimized for speed by "-O", for size by "-Os", or changed by a pipeline of passes such as
// "inline,canonicalize,cse".
struct SpirulaError *spirula_module_optimize(const struct SpirulaModule *module,
                                             const char *pipeline,
                                             struct SpirulaModule **out);

// Returns NULL if the module is valid, and else every rule that it breaks. `target_env` is "vulkan1.0" to "vulkan1.4",
// "spv1.0" to "spv1.6", or NULL for what the module itself declares.
struct SpirulaError *spirula_module_check(const struct SpirulaModule *module, const char *target_env);

// Joins `count` modules into a new one, and binds their imports to their exports. With `library`, exports stay and
// imports may stay open, so that the result can be linked again.
struct SpirulaError *spirula_link(const struct SpirulaModule *const *modules,
                                  size_t count,
                                  bool library,
                                  struct SpirulaModule **out);

// Frees the data of a text, and zeroes the struct.
void spirula_text_free(struct SpirulaText *text);

// Frees the words of a binary, and zeroes the struct.
void spirula_binary_free(struct SpirulaBinary *binary);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPIRULA_H */
