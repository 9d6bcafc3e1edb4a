// Uses every call of the C library, with good input and bad, on several threads that have small stacks.
// It is both C and C++. Run it in the folder `examples`.

#include <pthread.h>
#include <spirula.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define SUCCEEDS(call) succeeds(__LINE__, call)
#define FAILS(call, kind, cause) fails(__LINE__, call, SPIRULA_ERROR_KIND_##kind, cause)
#define HEADER "spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage], []> {\n"
#define FUNCTION(linkage)                                   \
    "spirv.func @f() \"None\" attributes {linkage_attributes" \
    " = #spirv.linkage_attributes<linkage_name = \"f\", linkage_type = <" linkage ">>}"

static void fail(int line, const char *why) {
    fprintf(stderr, "calls.c:%d: %s\n", line, why);
    exit(1);
}

static void succeeds(int line, SpirulaError *error) {
    if (error) fail(line, error->text);
}

static void fails(int line, SpirulaError *error, SpirulaErrorKind kind, const char *cause) {
    if (!error) fail(line, "there is no error");
    if (error->kind != kind || !strstr(error->text, cause)) fail(line, error->text);
    spirula_error_free(error);
}

static SpirulaModule *parse(const char *text) {
    SpirulaModule *module;
    SUCCEEDS(spirula_module_read("in.mlir", text, strlen(text), &module));
    return module;
}

static SpirulaModule *load(const char *path) {
    char content[4096];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    size_t size = fread(content, 1, sizeof content, file);
    fclose(file);
    SpirulaModule *module;
    SUCCEEDS(spirula_module_read(path, content, size, &module));
    return module;
}

static void *round_trip(void *shared) {
    SpirulaText text;
    SpirulaBinary first, second;
    SUCCEEDS(spirula_module_to_text((SpirulaModule *)shared, &text));
    EXPECT(strlen(text.data) == text.size);
    SpirulaModule *again = parse(text.data);
    SUCCEEDS(spirula_module_to_binary((SpirulaModule *)shared, &first));
    SUCCEEDS(spirula_module_to_binary(again, &second));
    spirula_module_free(again);
    EXPECT(first.words[0] == 0x07230203 && first.word_count == second.word_count);
    EXPECT(!memcmp(first.words, second.words, 4 * first.word_count));
    spirula_binary_free(&first);
    spirula_binary_free(&second);
    spirula_text_free(&text);
    EXPECT(!text.data && !text.size && !first.words);
    spirula_text_free(&text);
    return NULL;
}

static void *compile(void *shared) {
    SpirulaCompileOptions options = {"vulkan1.1", "square", "-O", {0, 0, 0}};
    SpirulaModule *compiled, *optimized;
    SpirulaText json;
    SUCCEEDS(spirula_module_compile((SpirulaModule *)shared, &options, &compiled));
    SUCCEEDS(spirula_module_optimize(compiled, "-Os", &optimized));
    spirula_module_free(compiled);
    SUCCEEDS(spirula_module_check(optimized, "vulkan1.1"));
    SUCCEEDS(spirula_module_info_json(optimized, &json));
    EXPECT(strstr(json.data, "\"name\": \"square\""));
    spirula_text_free(&json);
    spirula_module_free(optimized);
    options.kernel = "cube";
    FAILS(spirula_module_compile((SpirulaModule *)shared, &options, &compiled), PASS, "cube");
    EXPECT(!compiled);
    return NULL;
}

// A module of regions that nest this deep. The caller frees it.
static char *nested(size_t depth) {
    static const char opening[] = "spirv.mlir.selection { spirv.Branch ^body ^body:\n";
    static const char closing[] = "spirv.Branch ^end ^end: spirv.mlir.merge }\n";
    char *text = (char *)malloc(depth * (sizeof opening + sizeof closing) + 512), *end = text;
    end += sprintf(end, HEADER "spirv.func @deep() \"None\" {\n");
    for (size_t level = 0; level < 2 * depth; level++) end += sprintf(end, "%s", level < depth ? opening : closing);
    sprintf(end, "spirv.Return }}");
    return text;
}

static void *nest_deeply(void *unused) {
    char *deep = nested(400), *too_deep = nested(2100);
    SpirulaModule *module = parse(deep), *optimized;
    SpirulaText text;
    SUCCEEDS(spirula_module_to_text(module, &text));
    SUCCEEDS(spirula_module_optimize(module, "cse", &optimized));
    spirula_text_free(&text);
    spirula_module_free(optimized);
    spirula_module_free(module);
    FAILS(spirula_module_read(NULL, too_deep, strlen(too_deep), &module), SYNTAX, "nest");
    free(deep);
    free(too_deep);
    return unused;
}

static void link_and_check(void) {
    SpirulaModule *user = parse(HEADER FUNCTION("Import") "\nspirv.func @main() \"None\" {\n"
                                "spirv.FunctionCall @f() : () -> () spirv.Return }\n"
                                "spirv.EntryPoint \"Vertex\" @main }");
    SpirulaModule *library = parse(HEADER FUNCTION("Export") " { spirv.Return } }"), *linked;
    const SpirulaModule *both[] = {user, library};
    FAILS(spirula_link(both, 1, false, &linked), LINK, "'f'");
    SUCCEEDS(spirula_link(both, 2, false, &linked));
    SUCCEEDS(spirula_module_check(linked, "vulkan1.2"));
    SpirulaError *errors = spirula_module_check(user, "vulkan1.0");
    EXPECT(errors && errors->kind == SPIRULA_ERROR_KIND_INVALID && errors->next);
    spirula_error_free(errors);
    spirula_module_free(linked);
    spirula_module_free(library);
    spirula_module_free(user);
}

static void bad_input(const SpirulaModule *good) {
    SpirulaModule *module;
    SpirulaText text;
    SpirulaError *error = spirula_module_read("typo.mlir", "\n  spirv.Retrun", 15, &module);
    EXPECT(error && !module && error->line == 2 && error->column == 3 && !strcmp(error->file, "typo.mlir"));
    EXPECT(strstr(error->message, "spirv.Return") && !error->next);
    spirula_error_free(error);

    const uint32_t cut[] = {0x07230203, 0x10000, 0, 9, 0, 0x20011};
    FAILS(spirula_module_read("cut.spv", cut, sizeof cut, &module), MALFORMED, "cut.spv: error: word 5");
    FAILS(spirula_module_read(NULL, NULL, 0, &module), SYNTAX, "empty");
    FAILS(spirula_module_read(NULL, NULL, 4, &module), ARGUMENT, "`data` is NULL");
    FAILS(spirula_module_to_text(NULL, &text), ARGUMENT, "`module` is NULL");
    FAILS(spirula_module_to_binary(good, NULL), ARGUMENT, "`out` is NULL");
    FAILS(spirula_module_optimize(good, NULL, &module), ARGUMENT, "`pipeline` is NULL");
    FAILS(spirula_module_optimize(good, "\xff", &module), ARGUMENT, "not UTF-8");
    FAILS(spirula_module_optimize(good, "inlin", &module), PASS, "did you mean 'inline'");
    FAILS(spirula_module_check(good, "metal"), ARGUMENT, "vulkan1");
    FAILS(spirula_link(NULL, 1, false, &module), ARGUMENT, "`modules` is NULL");
    spirula_text_free(&text);
    spirula_text_free(NULL);
    spirula_binary_free(NULL);
    spirula_module_free(NULL);
    spirula_error_free(NULL);
}

int main(void) {
    EXPECT(strchr(spirula_version(), '.'));
    spirula_set_threads(1);
    SpirulaModule *shader = load("relu.spv"), *source = load("square.mlir");
    struct {
        void *(*job)(void *);
        SpirulaModule *module;
    } jobs[] = {{round_trip, shader}, {round_trip, shader}, {compile, source}, {compile, source}, {nest_deeply, NULL}};
    enum { COUNT = sizeof jobs / sizeof *jobs };
    pthread_t threads[COUNT];
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    EXPECT(!pthread_attr_setstacksize(&small_stack, 128 << 10));
    for (int n = 0; n < COUNT; n++) EXPECT(!pthread_create(&threads[n], &small_stack, jobs[n].job, jobs[n].module));
    link_and_check();
    bad_input(shader);
    for (int n = 0; n < COUNT; n++) pthread_join(threads[n], NULL);
    spirula_module_free(shader);
    spirula_module_free(source);
    puts("all calls work");
    return 0;
}
