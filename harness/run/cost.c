/* A rough cost model of problems, for the memory check and for balancing shards. */
#include "harness/run/cost.h"

#include "harness/data/fill.h"
#include "harness/problem/driver.h"
#include "harness/run/interrupt.h"
#include "harness/run/target.h"
#include "harness/timing/machine.h"

#include <omp.h>

typedef struct {
    double cost;   /* roughly the nanoseconds that checking it takes */
    double memory; /* the bytes that a worker needs for it */
    double bytes;  /* that one call reads and writes */
    bool spins;    /* see driver.has_spinning_threads */
} problem_cost;

static problem_cost cost_of(const listed_problem *entry, problem *defaults) {
    const double per_problem = 20e3, per_kernel = 200e3, per_element = 10, per_flop = 0.25;
    problem p;
    plan pl;
    problem_cost e = {.cost = per_problem};
    if (!problem_parse_next(&p, defaults, entry->text, NULL))
        return e;
    e.spins = p.driver->has_spinning_threads;
    plan_make(&pl, &p);
    if (pl.state != PLAN_READY)
        return e;
    e = (problem_cost){per_kernel + per_flop * pl.flops, memory_needed(&pl), plan_bytes(&pl),
                       e.spins};
    for (int i = 0; i < pl.op.tensor_count; i++)
        e.cost += per_element * (double)qb_element_count(pl.tensors[i]);
    return e;
}

bool check_resources(const problem_list *list, resource_needs *needs, GError **error) {
    /* What a worker needs besides the tensors: the library, its scratchpad and the buffer cache. */
    const double least_overhead = 64 << 20, usual_overhead = 512 << 20;
    double available = available_memory(), memory = 0, bytes = 0;
    size_t count = list->entries->len, too_large = count, spinning = 0;
    problem defaults = {0};
    /* Before OpenMP starts its threads, so that they inherit the signal mask. */
    interrupts_defer();
#pragma omp parallel for firstprivate(defaults) reduction(max                                      \
                                                          : memory, bytes)                         \
    reduction(min                                                                                  \
              : too_large) reduction(+ : spinning) if (count > 1000)
    for (size_t i = 0; i < count; i++) {
        problem_cost e = cost_of(list_at(list, i), &defaults);
        too_large = e.memory + least_overhead > available ? MIN(too_large, i) : too_large;
        memory = MAX(memory, e.memory);
        bytes = MAX(bytes, e.bytes);
        spinning += e.spins;
    }
    /* Idle threads would spin, on the CPUs that the workers need to start. */
    omp_pause_resource_all(omp_pause_soft);
    if (too_large < count) {
        const listed_problem *entry = list_at(list, too_large);
        return fail(error,
                    "%s%s%s needs %.0f MiB of memory, and %.0f MiB are at hand; leave it out, or "
                    "make it smaller",
                    entry->name, *entry->name ? ": " : "", entry->text,
                    (cost_of(entry, &defaults).memory + least_overhead) / (1 << 20),
                    available / (1 << 20));
    }
    needs->bytes = bytes;
    needs->is_short_of_memory = available < 2 * (memory + least_overhead);
    /* Each worker uses all the threads, so more than four gain nothing. Memory is left for one
     * more, which may be started to run a problem again. */
    int most = spinning > count / 2 ? 1 : MIN(usable_cpus(), 4);
    needs->workers = (int)CLAMP(available / (memory + usual_overhead) - 1, 1, most);
    return true;
}

typedef struct {
    double cost;
    const listed_problem *entry;
} costed_problem;

/* Ties are broken by the text, so that the shards do not depend on the order of the input files. */
static int costliest_first(const void *left, const void *right) {
    const costed_problem *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? 1 : -1;
    int order = strcmp(a->entry->text, b->entry->text);
    return order ? order : a->entry->repeat - b->entry->repeat;
}

/* Greedy balancing: each problem, the costliest first, goes to the shard with the least cost so
 * far. */
void keep_shard(problem_list *list, int shard, int shards) {
    size_t count = list->entries->len;
    if (shards == 1 || count == 0)
        return;
    problem defaults = {0};
    g_autofree costed_problem *order = g_new(costed_problem, count);
    g_autofree bool *kept = g_new0(bool, count);
    g_autofree double *shard_costs = g_new0(double, (size_t)shards);
    for (size_t i = 0; i < count; i++)
        order[i] = (costed_problem){cost_of(list_at(list, i), &defaults).cost, list_at(list, i)};
    qsort(order, count, sizeof *order, costliest_first);
    for (size_t i = 0; i < count; i++) {
        int lightest = 0;
        for (int s = 1; s < shards; s++)
            lightest = shard_costs[s] < shard_costs[lightest] ? s : lightest;
        shard_costs[lightest] += order[i].cost;
        kept[order[i].entry - list_at(list, 0)] = lightest == shard - 1;
    }
    list_keep(list, kept);
}
