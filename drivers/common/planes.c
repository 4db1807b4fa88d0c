/* Plans an operation on planes, and works out its results a few planes at a time. */
#include "drivers/common/planes.h"

#include "drivers/common/fields.h"
#include "drivers/common/reduced_data.h"
#include "drivers/common/tables.h"

void plan_planes(plan *pl, qb_type src_type, qb_type dst_type, const tag_list *tags) {
    const window_sizes *s = SIZES_OF(window_sizes, pl->problem);
    shape dst_dims = s->src;
    memcpy(&dst_dims.dims[2], s->output, sizeof s->output);
    const tag *dst_tag =
        dst_layout(pl, tags->items, tags->count > 1 ? &tags->items[1] : &(tag){"any"});
    if (is_backward(pl)) {
        plan_input(pl, QB_DIFF_DST, 0, dst_type, &dst_dims, dst_tag, 1)->is_reduced = true;
        plan_output(pl, QB_DIFF_SRC, 0, src_type, &s->src, tags->items, 0);
    } else {
        plan_input(pl, QB_SRC, 0, src_type, &s->src, tags->items, 0)->is_reduced = true;
        plan_post_ops(pl, plan_output(pl, QB_DST, 0, dst_type, &dst_dims, dst_tag, 1));
    }
}

window_sizes any_planes(const drawing *d) {
    static const int ranks[] = {3, 3, 4, 4, 4, 4, 5};
    window_sizes s = {{d->rank ? d->rank : PICK(d->random, ranks)}};
    any_sizes(d->random, &s.src.dims[1], s.src.rank - 1);
    s.src.dims[0] = 1 + below(d->random, one_in(d->random, 4) ? 20 : 2);
    return s;
}

bool read_planes_log(logged_call *call, GError **error) {
    for (logged_tensor *t = call->tensors; t < call->tensors + call->tensor_count; t++)
        if (g_str_has_prefix(call->pass, "backward") && *t->chosen.text)
            t->layout = t->chosen;
    return read_as_declared(call, error);
}

static int64_t plane_count(const qb_tensor *t) { return t->dims[0] * t->dims[1]; }

static int64_t plane_elements(const qb_tensor *t) {
    return qb_element_count(t) / MAX(plane_count(t), 1);
}

special_places plane_specials(const plan *pl, data_kind kind) {
    int64_t planes = plane_count(pl->tensors[0]), results = plane_elements(pl->tensors[1]);
    grouping g = make_grouping(2, (int64_t[]){planes, plane_elements(pl->tensors[0])},
                               (int64_t[]){planes, 1});
    return results > 0 ? group_specials(pl->operands, kind, &g, results) : (special_places){0};
}

enum { TABLES = sizeof(plane_tables) / sizeof(double *), SCRATCH_PLANES = 2 };

/* Besides the tables: the scratch, two inputs and a result of compute(), and the links. */
double plane_memory(const plan *pl) {
    link_map map = {plane_sizes(pl)};
    double doubles = TABLES * (double)qb_element_count(pl->tensors[1]) +
                     (SCRATCH_PLANES + 3) * (double)largest_plane(&map);
    double links = 0;
    for (int d = 0; d < map.sizes.count; d++)
        links += (double)map.sizes.output[d] * (double)MAX(map.sizes.windows[d].taps, 4);
    return doubles * sizeof(double) + links * sizeof(position_link);
}

bool prepare_planes(plan *pl, buffer_cache *memory, const plane_method *method) {
    /* The planes of one batch stay in the second-level cache. */
    enum { BATCH_ELEMENTS = 1 << 13 };
    int64_t elements = qb_element_count(pl->tensors[1]), planes = plane_count(pl->tensors[1]);
    bool is_new;
    double *all = get_tables(pl, memory, TABLES * elements, &is_new);
    if (!all)
        return false;
    *PREPARED(plane_tables, pl) = (plane_tables){all, all + elements, all + 2 * elements};
    if (!is_new || elements == 0)
        return true;
    link_map map = {plane_sizes(pl), is_backward(pl)};
    for (int d = 0; d < map.sizes.count; d++) {
        map.links[d] =
            g_new(position_link, (gsize)(map.sizes.output[d] * method->links_per_output[d]));
        map.counts[d] = method->list_links(method->variant, &map.sizes, d, map.links[d]);
    }
    int64_t batch = MAX(BATCH_ELEMENTS / largest_plane(&map), 1);
    g_autofree double *scratch =
        g_new(double, (gsize)(SCRATCH_PLANES * batch * largest_plane(&map)));
    for (int64_t first = 0; first < planes; first += batch) {
        double *at = all + first * (elements / planes);
        method->compute(pl, &map, first, MIN(batch, planes - first),
                        (plane_tables){at, at + elements, at + 2 * elements}, scratch);
    }
    for (int d = 0; d < map.sizes.count; d++)
        g_free(map.links[d]);
    return true;
}

double *read_planes(const operand *input, int64_t first, int64_t planes) {
    int64_t size = plane_elements(&input->tensor);
    double *values = g_new(double, (gsize)(planes * size + 1));
    read_elements(input, first * size, planes * size, values);
    return values;
}

void weigh_planes(const plan *pl, const link_map *map, int64_t first, int64_t planes,
                  plane_tables to, double *scratch, bool has_slack) {
    g_autofree double *input = read_planes(pl->operands, first, planes);
    follow_links(map, BY_WEIGHTS, planes, input, to.values, scratch);
    for (int64_t i = 0, count = planes * plane_elements(pl->tensors[0]); i < count; i++)
        input[i] = fabs(input[i]);
    follow_links(map, BY_WEIGHTS, planes, input, to.sizes, scratch);
    if (has_slack)
        follow_links(map, BY_WEIGHTS_AND_SLACK, planes, input, to.extras, scratch);
}
