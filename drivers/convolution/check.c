/* The sums of a convolution or a deconvolution, for the checker that all layers share.
 *
 * | Result       | Batch        | Rows | Columns       | Terms          | Left     | Right    |
 * |--------------|--------------|------|---------------|----------------|----------|----------|
 * | dst          | image, group | oc   | dst positions | ic, taps       | weights  | src      |
 * | diff_src     | image, group | ic   | src positions | oc, taps       | weights  | diff_dst |
 * | diff_weights | group        | oc   | ic, taps      | dst positions  | diff_dst | src      |
 *
 * In the last row, the positions are those of all images. The right factor is read through the
 * window, and is 0 wherever a tap links with no position. */
#include "drivers/common/layer_check.h"
#include "drivers/convolution/convolution.h"
#include "harness/data/elements.h"
#include "harness/data/grid.h"

static double reference_element(const plan *pl, const layer_inputs *in, int64_t index) {
    convolution_geometry s = geometry_of(pl->problem);
    if (pl->op.direction == QB_BACKWARD_WEIGHTS)
        return reference_convolution_diff_weights(in, &s, index);
    if (pl->op.direction == QB_BACKWARD_DATA)
        return reference_convolution_diff_src(in, &s, index);
    return reference_convolution(in, &s, index);
}

static void pack_left(const plan *pl, const convolution_geometry *s, tile_span span, tile out) {
    int64_t group = span.batch % s->groups;
    factor_box box;
    if (pl->op.direction == QB_BACKWARD_WEIGHTS) {
        box = whole_factor(pl, &pl->operands[0], 2, ~2);
        box.origin[1] = group * s->oc;
        box.extent[1] = s->oc;
    } else {
        int has_groups = pl->tensors[1]->rank - pl->tensors[0]->rank;
        int rows = (pl->op.direction == QB_BACKWARD_DATA ? 2 : 1) << has_groups;
        box = whole_factor(pl, &pl->operands[1], rows, ~(rows | has_groups));
        box.origin[0] = group;
    }
    pack_box(&box, span, out);
}

/* A run of positions that is read through the window, one tap at a time. */
typedef struct {
    const convolution_geometry *geometry;
    const operand *source;
    bool are_steps; /* of the window; else the source's positions are */
    int count;
    int64_t images[TILE_WIDTH], at[QB_MAX_WINDOWS][TILE_WIDTH];
    /* For the current tap: the source's offset for each position, and those that have none. */
    int64_t offsets[TILE_WIDTH];
    int gaps[TILE_WIDTH], gap_count;
} window_run;

/* `first` counts the positions of all images, each of which has these sizes. */
static void list_positions(window_run *run, const int64_t *sizes, int64_t first) {
    int last = run->geometry->spatial_rank - 1;
    int64_t at[QB_MAX_WINDOWS];
    for (int d = last; d >= 0; first /= sizes[d--])
        at[d] = first % sizes[d];
    for (int i = 0; i < run->count; i++) {
        run->images[i] = layout_step(&run->source->tensor.layout, 0, first);
        for (int d = 0; d <= last; d++)
            run->at[d][i] = at[d];
        int d = last;
        while (d >= 0 && ++at[d] == sizes[d])
            at[d--] = 0;
        first += d < 0;
    }
}

static void follow_tap(window_run *run, int64_t tap) {
    bool is_gap[TILE_WIDTH] = {false};
    memcpy(run->offsets, run->images, (size_t)run->count * sizeof *run->offsets);
    for (int d = run->geometry->spatial_rank - 1; d >= 0; d--) {
        qb_window w = run->geometry->windows[d];
        const qb_layout *layout = &run->source->tensor.layout;
        bool is_blocked = layout_block(layout, 2 + d) > 1;
        int64_t size = run->source->tensor.dims[2 + d], own = tap % w.taps,
                stride = layout->strides[2 + d];
        for (int i = 0; i < run->count; i++) {
            int64_t linked = run->are_steps ? position_under(w, run->at[d][i], own, size)
                                            : step_over(w, run->at[d][i], own, size);
            is_gap[i] |= linked == NO_POSITION;
            run->offsets[i] +=
                is_blocked ? layout_step(layout, 2 + d, MAX(linked, 0)) : MAX(linked, 0) * stride;
        }
        tap /= w.taps;
    }
    run->gap_count = 0;
    for (int i = 0; i < run->count; i++) {
        run->gaps[run->gap_count] = i;
        run->gap_count += is_gap[i];
    }
}

/* Sets values[c * channel_stride + i * stride] for `count` channels from `first` on, and each
 * position i of the run. A gap stands for a real 0, whatever the zero point. */
static void read_channels(const plan *pl, const window_run *run, int64_t first, int count,
                          double *values, int64_t channel_stride, int64_t stride) {
    const qb_tensor *t = &run->source->tensor;
    const operand *zero_points = inner_quantizer(pl, QB_ZERO_POINTS, t->role);
    int64_t channels[TILE_WIDTH];
    for (int c = 0; c < count; c++)
        channels[c] = layout_step(&t->layout, 1, first + c);
    if (run->gap_count < run->count)
        read_grid(run->source, (grid){t->layout.offset, channels, run->offsets, count, run->count},
                  values, channel_stride, stride);
    for (int c = 0; c < count; c++) {
        double *line = values + c * channel_stride;
        double zero = zero_points && run->gap_count < run->count
                          ? read_element(pl, QB_ZERO_POINTS, QB_SRC, 0, t,
                                         (first + c) * run->geometry->inputs)
                          : 0;
        for (int i = 0; zero != 0 && i < run->count; i++)
            line[i * stride] -= zero;
        for (int i = 0; i < run->gap_count; i++)
            line[run->gaps[i] * stride] = 0;
    }
}

/* Each line of the tile is one channel under one tap, at a run of positions. It is a column of the
 * tile for diff_weights, and else a row. */
static void pack_right(const plan *pl, const convolution_geometry *s, tile_span span, tile out) {
    bool to_weights = pl->op.direction == QB_BACKWARD_WEIGHTS,
         to_src = pl->op.direction == QB_BACKWARD_DATA;
    window_run run;
    run.geometry = s;
    run.source = &pl->operands[to_weights];
    run.are_steps = to_src == s->is_deconvolution;
    run.count = to_weights ? span.length : span.count;
    int64_t image = span.batch / s->groups,
            first_channel = span.batch % s->groups * (to_src ? s->oc : s->ic);
    list_positions(&run, to_src ? s->input : s->output,
                   to_weights ? span.first_k
                              : image * (to_src ? s->inputs : s->outputs) + span.first);
    int64_t first_line = to_weights ? span.first : span.first_k;
    int lines = to_weights ? span.count : span.length;
    int64_t line_stride = to_weights ? 1 : out.stride;
    for (int64_t line = 0; line < MIN(lines, s->taps); line++) {
        follow_tap(&run, (first_line + line) % s->taps);
        read_channels(pl, &run, first_channel + (first_line + line) / s->taps,
                      (int)((lines - line - 1) / s->taps + 1), out.at + line * line_stride,
                      s->taps * line_stride, to_weights ? out.stride : 1);
    }
}

static void pack_factor(const plan *pl, tile_span span, tile out) {
    convolution_geometry s = geometry_of(pl->problem);
    (span.is_right ? pack_right : pack_left)(pl, &s, span, out);
}

static layer_sums describe(const plan *pl) {
    convolution_geometry g = geometry_of(pl->problem);
    layer_sums s = {{g.mb * g.groups, g.oc, g.outputs, g.ic * g.taps, pack_factor},
                    .spreads_nans = true,
                    .halves_weights = true};
    if (pl->op.direction == QB_BACKWARD_DATA)
        s.sums = (contraction){g.mb * g.groups, g.ic, g.inputs, g.oc * g.taps, pack_factor};
    if (pl->op.direction == QB_BACKWARD_WEIGHTS)
        s.sums = (contraction){g.groups, g.oc, g.ic * g.taps, g.mb * g.outputs, pack_factor};
    /* Kernels multiply by zeros wherever that is convenient, so a special value may spoil all of
     * its image. In diff_weights, which sums over the images, it would leave nothing to judge. */
    const qb_tensor *first = pl->tensors[0];
    int64_t image = matrix_columns(first), positions = image / MAX(first->dims[1], 1);
    if (pl->op.direction != QB_BACKWARD_WEIGHTS && !pl->uses_winograd)
        row_specials(pl, g.mb, image, first->dims[1] / 2 * positions + positions / 2, &s);
    return s;
}

const layer_checker convolution_checker = {LAYER_CHECKER, describe, reference_element};
