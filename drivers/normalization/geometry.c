/* Which elements of a normalization share their statistics, and which share their scale. */
#include "drivers/normalization/normalization.h"

/* The product of the dims from `first` to before `end`. */
static int64_t product(const shape *s, int first, int end) {
    int64_t size = 1;
    for (int d = first; d < end; d++)
        size *= s->dims[d];
    return size;
}

/* Here src is taken as three dims, of which the middle one counts the groups. */
static grouping middle_grouping(int64_t outer, int64_t count, int64_t inner) {
    return make_grouping(3, (int64_t[]){outer, count, inner}, (int64_t[]){1, count, 1});
}

geometry normalization_geometry(const plan *pl) {
    const shape *s = &pl->problem->dims;
    bool is_layer = strcmp(pl->op.driver, "layer-norm") == 0;
    int dim = is_layer ? s->rank - 1 : 1;
    int64_t outer = product(s, 0, dim), inner = product(s, dim + 1, s->rank);
    grouping channels = middle_grouping(outer, s->dims[dim], inner);
    normalization how = {
        (float)plan_parameter_value(pl, "epsilon"), plan_parameter_value(pl, "rms") != 0,
        plan_parameter_value(pl, "global-stats") != 0, plan_parameter_value(pl, "relu") != 0};
    /* A layer is one group of all its channels. A batch normalization has no groups. */
    int64_t groups = is_layer ? 1 : (int64_t)plan_parameter_value(pl, "groups");
    return (geometry){
        how, pl->op.direction >= QB_BACKWARD_DATA,
        groups == 0 ? channels : middle_grouping(1, outer * groups, s->dims[dim] / groups * inner),
        channels};
}
