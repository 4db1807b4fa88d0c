/* Reads the cores and caches from hwloc, and chooses the CPUs to pin threads to. */
#include "harness/timing/machine.h"

#include <glib.h>
#include <hwloc.h>
#include <math.h>
#include <sched.h>

/* The part of the machine that this process may run on, or NULL. */
static hwloc_topology_t load_topology(void) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return NULL;
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (hwloc_topology_load(topology) != 0)
        g_clear_pointer(&topology, hwloc_topology_destroy);
    else if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) == 0 &&
             hwloc_topology_restrict(topology, allowed, 0) != 0)
        g_debug("hwloc cannot narrow the topology to this process's CPUs");
    hwloc_bitmap_free(allowed);
    return topology;
}

/* With fewer threads than cores, the threads take the group of cores on which the scheduler has put
 * this process. So two runs on one machine seldom pin themselves to the same cores. */
static int first_core(hwloc_topology_t topology, int depth, int cores, int threads) {
    for (int core = 0, here = sched_getcpu(); core < cores && threads < cores && here >= 0; core++)
        if (hwloc_bitmap_isset(hwloc_get_obj_by_depth(topology, depth, (unsigned)core)->cpuset,
                               (unsigned)here))
            return MIN(core / threads * threads, cores - threads);
    return 0;
}

void machine_places(int threads, char *places, size_t size) {
    *places = '\0';
    hwloc_topology_t topology = load_topology();
    if (!topology)
        return;
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    int cores = (int)hwloc_get_nbobjs_by_depth(topology, depth);
    int cpus = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    int first = first_core(topology, depth, cores, threads);
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0, placed = 0; placed < threads && threads <= cpus; i++) {
        hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, (unsigned)((first + i) % cores));
        hwloc_obj_t cpu = hwloc_get_obj_inside_cpuset_by_type(topology, core->cpuset, HWLOC_OBJ_PU,
                                                              (unsigned)(i / cores));
        if (cpu)
            g_string_append_printf(text, "%s{%u}", placed++ ? "," : "", cpu->os_index);
    }
    if (text->len < size)
        g_strlcpy(places, text->str, size);
    hwloc_topology_destroy(topology);
}

double machine_cache_bytes(void) {
    hwloc_topology_t topology = load_topology();
    if (!topology)
        return NAN;
    double bytes = 0;
    for (int depth = 0; depth < hwloc_topology_get_depth(topology) && bytes == 0; depth++)
        for (hwloc_obj_t o = hwloc_get_obj_by_depth(topology, depth, 0); o; o = o->next_cousin)
            if (hwloc_obj_type_is_dcache(o->type))
                bytes += (double)o->attr->cache.size;
    hwloc_topology_destroy(topology);
    return bytes > 0 ? bytes : NAN;
}
