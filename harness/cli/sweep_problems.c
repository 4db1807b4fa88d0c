/* Multiplies a sweep's options out into problems. */
#include "harness/cli/sweep_command.h"

#include "harness/problem/driver.h"
#include "references/common/algorithms.h"

/* The elements of one execution: enough for every thread, and few enough to stay in the cache. */
#define ELEMENTS "65536"

#define SUBJECT(name, help)                                                                        \
    { #name, &text_value, offsetof(sweep_subjects, name), "", help }

const field sweep_subject_fields[] = {
    SUBJECT(alg, "algorithms joined by commas, or all; the next six take lists too"),
    SUBJECT(dir, "FWD_D (the default), or BWD_D for the slope"),
    SUBJECT(dt, "the data type (default: f32)"),
    SUBJECT(alpha, "the first parameter (default: the algorithm's usual one)"),
    SUBJECT(beta, "the second parameter (default: likewise)"),
    SUBJECT(sdt, "sweep a conversion from this type (default: f32)"),
    SUBJECT(ddt, "sweep a conversion to this type (default: f32)"),
    {0}};

/* Alpha and beta are 0 by default, which would make these functions constant or trivial. */
static const char *const usual_parameters[ALGORITHM_COUNT][2] = {
    [QB_ELU] = {"1"},
    [QB_CLIP_V2] = {"0", "6"},
    [QB_CLIP] = {"0", "6"},
    [QB_LINEAR] = {"0.3", "1"},
    [QB_POW] = {"1", "1.5"},
    [QB_SWISH] = {"1"},
    [QB_SOFT_RELU] = {"1"},
    [QB_HARDSWISH] = {"0.16666667", "0.5"},
    [QB_HARDSIGMOID] = {"0.16666667", "0.5"},
};

static void set_usual_parameters(problem *p, const char *name) {
    qb_algorithm algorithm;
    algorithm_value.parse(NULL, name, &algorithm, NULL);
    const char *const *usual = usual_parameters[base_algorithm(algorithm)];
    problem_set(p, "alpha", usual[0] ? usual[0] : "0", NULL);
    problem_set(p, "beta", usual[1] ? usual[1] : "0", NULL);
}

static GStrv values_of(const field *f, const sweep_subjects *subjects) {
    const char *text = *(const char *const *)((const char *)subjects + f->offset);
    if (f != sweep_subject_fields || !same_word(text, "all"))
        return split(text, ",");
    GStrv names = g_new0(char *, ALGORITHM_COUNT + 1);
    for (int i = 0; i < ALGORITHM_COUNT; i++)
        names[i] = g_strdup(algorithm_names[i]);
    return names;
}

/* Adds a problem for each combination of the values of `f` and the fields after it. */
static bool add_product(problem_list *list, problem *p, const field *f,
                        const sweep_subjects *subjects, GError **error) {
    if (!f->name) {
        g_autoptr(GString) text = g_string_new(NULL);
        problem_print(p, text);
        return list_add(list, text->str, "", 0, error);
    }
    g_auto(GStrv) values = values_of(f, subjects);
    if (!*values)
        return add_product(list, p, f + 1, subjects, error);
    for (char **value = values; *value; value++) {
        if (!problem_set(p, f->name, *value, error))
            return false;
        if (f == sweep_subject_fields)
            set_usual_parameters(p, *value);
        if (!add_product(list, p, f + 1, subjects, error))
            return false;
    }
    return true;
}

static const driver *sweepable_driver_with(const char *field_name) {
    const driver *const *d = drivers;
    while (!(*d)->is_sweepable || !field_find((*d)->fields, field_name, "", NULL))
        d++;
    return *d;
}

problem_list *sweep_problems(const sweep_subjects *s, GError **error) {
    bool converts = *s->sdt || *s->ddt;
    if (converts ? *s->alg || *s->dir || *s->dt || *s->alpha || *s->beta : !*s->alg) {
        error_set(error, "give --alg (with --dir, --dt, --alpha, --beta) for a function, "
                         "or else --sdt and --ddt for a conversion");
        return NULL;
    }
    g_autoptr(problem_list) list = list_new();
    g_autofree problem *p = g_new(problem, 1);
    problem_init(p, sweepable_driver_with(converts ? "sdt" : "alg"));
    if (!problem_set(p, "dims", ELEMENTS, error) ||
        !add_product(list, p, sweep_subject_fields, s, error))
        return NULL;
    return g_steal_pointer(&list);
}
