// What every compiled stretch starts with. A vector is one value of 16 lanes.
typedef unsigned u32;
typedef unsigned long long u64;
#define VECTOR(name, scalar) typedef scalar name __attribute__((ext_vector_type(16), aligned(4), may_alias))
VECTOR(U32, u32); VECTOR(I32, int); VECTOR(F32, float); VECTOR(U64, u64); VECTOR(I64, long long); VECTOR(F64, double);

// These two are as in embedded/compiled.rs.
typedef struct { char *start; u64 size; } Memory;
typedef struct {
  U32 **planes; const I32 *mask; const Memory *memory; u64 first, end;
  int (*must_stop)(const void *); const void *shared;
} Frame;

#define INLINE static inline __attribute__((always_inline))
#define LANES for (int l = 0; l < 16; l++)
#define CAST __builtin_convertvector
#define EACH(value) ({ __typeof__(x) each; _Pragma("unroll") LANES each[l] = value; each; })
#define LAST_BIT (int)(8 * sizeof x[0] - 1)
#define OUTSIDE 0x80000000u
#define INDEX(stride, limit) ((y < limit) & ((I32)x >= 0) ? x + y * stride : (U32)OUTSIDE)
#define FITS(wide) (wide == CAST(CAST(wide, I32), I64))
#define ADVANCE(stride) ({ I64 moved = CAST(x, I64) + CAST(CAST(y, I32), I64) * stride; \
  CAST(FITS(y) & FITS(moved), I32) & ((U32)x != OUTSIDE) ? CAST(moved, U32) : (U32)OUTSIDE; })
#define TO_SIGNED (U32)(x >= 0x1p31f ? (I32)0x7fffffff : CAST(x >= 0x1p31f | x != x ? (F32)0 : x < -0x1p31f ? (F32)-0x1p31f : x, I32))
#define TO_UNSIGNED (x >= 0x1p32f ? (U32)~0u : CAST(x > 0 & x < 0x1p32f ? x : (F32)0, U32))

typedef _Bool Bits __attribute__((ext_vector_type(16)));
INLINE unsigned short bits(I32 mask) { return __builtin_bit_cast(unsigned short, CAST(mask < 0, Bits)); }

static const U32 STEPS = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};

// Where a byte is. The words of a private variable alternate between the `width` lanes; for other memory that is 0.
INLINE char *at(Memory memory, u64 offset, u64 lane, u64 width) {
  return memory.start + (width ? (offset / 4 * width + lane) * 4 + offset % 4 : offset);
}

INLINE u64 read_one(Memory memory, u64 offset, int size, u64 lane, u64 width) {
  u64 value = 0;
  if (offset + size > memory.size) return 0;
  if (!width || offset % 4 + size <= 4) __builtin_memcpy(&value, at(memory, offset, lane, width), size);
  else for (int byte = 0; byte < size; byte++) value |= (u64)(unsigned char)*at(memory, offset + byte, lane, width) << 8 * byte;
  return value;
}

INLINE void write_one(Memory memory, u64 offset, int size, u64 lane, u64 width, u64 value) {
  if (offset + size > memory.size) return;
  if (!width || offset % 4 + size <= 4) __builtin_memcpy(at(memory, offset, lane, width), &value, size);
  else for (int byte = 0; byte < size; byte++) *at(memory, offset + byte, lane, width) = value >> 8 * byte;
}

#define ANY_LANES(size, Vector, Scalar) \
  __attribute__((noinline)) static void gather##size(Scalar *out, Memory memory, const u32 *offsets, u64 more, u64 lane, u64 width) { \
    if (width) { LANES out[l] = read_one(memory, offsets[l] + more, size, lane + l, width); } \
    else LANES out[l] = read_one(memory, offsets[l] + more, size, 0, 0); \
  } \
  __attribute__((noinline)) static void scatter##size(const Scalar *values, u32 active, Memory memory, const u32 *offsets, u64 more, u64 lane, u64 width) { \
    LANES if (active >> l & 1) write_one(memory, offsets[l] + more, size, lane + l, width, values[l]); \
  } \
  INLINE Vector load##size(Memory memory, U32 offsets, u64 more, u64 lane, u64 width) { \
    u64 first = offsets[0] + more; \
    if (!width && !bits(offsets != offsets[0])) return (Scalar)read_one(memory, first, size, 0, 0); \
    if (size == 4 && __builtin_expect(is_row(memory, offsets, first, width), 1)) return *(Vector *)at(memory, first, lane, width); \
    Vector out; \
    U32 spilled = offsets; \
    gather##size((Scalar *)&out, memory, (u32 *)&spilled, more, lane, width); \
    return out; \
  } \
  INLINE void store##size(Vector values, I32 active, Memory memory, U32 offsets, u64 more, u64 lane, u64 width) { \
    u64 first = offsets[0] + more; \
    if (size == 4 && (width || bits(active) == 0xffff) && is_row(memory, offsets, first, width)) { \
      U32 *row = (U32 *)at(memory, first, lane, width); \
      *row = active < 0 ? CAST(values, U32) : *row; \
      return; \
    } \
    Vector copy = values; \
    U32 spilled = offsets; \
    scatter##size((Scalar *)&copy, bits(active), memory, (u32 *)&spilled, more, lane, width); \
  }

// Whether the words of the lanes follow each other, inside the memory.
INLINE int is_row(Memory memory, U32 offsets, u64 first, u64 width) {
  if (width) return !bits(offsets != offsets[0]) && first % 4 == 0 && first + 4 <= memory.size;
  return !bits(offsets != offsets[0] + STEPS) && first + 64 <= memory.size;
}

ANY_LANES(1, U32, u32) ANY_LANES(2, U32, u32) ANY_LANES(4, U32, u32) ANY_LANES(8, U64, u64)
