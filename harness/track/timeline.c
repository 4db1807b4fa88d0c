/* Splits each problem's rows into tracks whose times can be compared, and has their steps found. */
#include "harness/track/timeline.h"

#include "harness/base/quantile.h"
#include "harness/track/steps.h"
#include "harness/track/yardstick.h"

/* Later runs can move a step that is close to the noise, by about this many runs. */
enum { MAX_SHIFT = 3 };

/* A problem's rows that share one yardstick, or all its rows that met no load. */
typedef struct {
    guint series;
    size_t count;
    int *runs;
    double *times, *levels;
    double *deviations; /* NULL for the rows' own times */
} track;

static track track_new(guint series, size_t runs, bool has_yardstick) {
    return (track){series, .runs = g_new(int, runs), g_new(double, runs), g_new(double, runs),
                   has_yardstick ? g_new(double, runs) : NULL};
}

static void track_clear(gpointer data) {
    track *t = data;
    g_free(t->runs);
    g_free(t->times);
    g_free(t->levels);
    g_free(t->deviations);
}

static int by_load(const void *a, const void *b) {
    double x = fmax((*(const result *const *)a)->yardstick.load_pct, 0);
    double y = fmax((*(const result *const *)b)->yardstick.load_pct, 0);
    return (x > y) - (x < y);
}

static const result *row_of_usual_load(const result **rows, const track *t) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (size_t i = 0; i < t->count; i++)
        g_ptr_array_add(own, (gpointer)rows[t->runs[i]]);
    g_ptr_array_sort(own, by_load);
    return own->pdata[(own->len - 1) / 2];
}

/* The track of the yardstick that the row of run `first` has. */
static track yardstick_track(timeline *line, const run_set *set, guint series, int first) {
    const result **rows = series_at(set, series);
    track t = track_new(series, (size_t)line->runs, true);
    for (int k = first; k < line->runs; k++)
        if (share_yardstick(rows[first], rows[k])) {
            t.times[t.count] = time_of(rows[k]) / rows[k]->yardstick.ratio;
            t.runs[t.count++] = k;
        }
    /* Disturbances only add time, so the yardstick's usual time is taken from the quicker runs. */
    double usual_us = quantile(t.times, t.count, 0.25);
    const result *usual = row_of_usual_load(rows, &t);
    for (size_t i = 0; i < t.count; i++) {
        t.deviations[i] = ratio_deviation(rows[t.runs[i]], usual);
        t.times[i] = usual_us * rows[t.runs[i]]->yardstick.ratio;
        points_of(line, series)[t.runs[i]] = (point){BASIS_YARDSTICK, t.times[i]};
    }
    return t;
}

/* The problem's own times come last. They bridge the places that no yardstick spans. */
static void add_tracks(timeline *line, const run_set *set, guint series, GArray *tracks) {
    const result **rows = series_at(set, series);
    point *points = points_of(line, series);
    track own = track_new(series, (size_t)line->runs, false);
    int yardsticks = 0;
    bool lacks_ratio = false;
    for (int k = 0; k < line->runs; k++) {
        if (isnan(time_of(rows[k])))
            continue;
        if (points[k].basis == BASIS_NONE && share_yardstick(rows[k], rows[k])) {
            track t = yardstick_track(line, set, series, k);
            g_array_append_val(tracks, t);
            yardsticks++;
        }
        bool is_disturbed = met_load(rows[k]) || set->runs[k].was_overloaded;
        if (points[k].basis == BASIS_NONE) {
            points[k] = (point){is_disturbed ? BASIS_DISTURBED : BASIS_TIME, time_of(rows[k]), NAN};
            lacks_ratio = true;
        }
        if (!is_disturbed) {
            own.times[own.count] = time_of(rows[k]);
            own.runs[own.count++] = k;
        }
    }
    if (lacks_ratio || yardsticks > 1)
        g_array_append_val(tracks, own);
    else
        track_clear(&own);
}

/* Whether one of the problem's yardsticks has rows before this run and from it on. Their tracks
 * stand just before `own`. */
static bool is_spanned(const track *first, const track *own, int run) {
    for (const track *t = own; t-- > first && t->series == own->series;)
        if (t->runs[0] < run && t->runs[t->count - 1] >= run)
            return true;
    return false;
}

static void record(timeline *line, const track *first, const track *t) {
    for (size_t i = 0; i < t->count; i++) {
        point *p = points_of(line, t->series) + t->runs[i];
        p->is_judged |= t->count / 2 >= MIN_RUNS_PER_LEVEL;
        if (t->deviations || p->basis == BASIS_TIME)
            p->level_us = t->levels[i];
        if (i > 0 && t->levels[i] != t->levels[i - 1] &&
            (t->deviations || !is_spanned(first, t, t->runs[i]))) {
            step s = {t->series, t->runs[i - 1], t->runs[i], t->levels[i - 1], t->levels[i]};
            g_array_append_val(line->steps, s);
            p->step_size = step_size(&s);
        }
    }
}

/* A disturbed row gets the level of the row before it, or at the start that of the next. */
static void level_disturbed(point *points, int runs) {
    double level_us = NAN;
    for (int k = runs - 1; k >= 0; k--)
        level_us = points[k].basis > BASIS_DISTURBED ? points[k].level_us : level_us;
    for (int k = 0; k < runs; k++) {
        level_us = points[k].basis > BASIS_DISTURBED ? points[k].level_us : level_us;
        points[k].level_us = level_us;
    }
}

timeline *timeline_new(const run_set *set, int runs, double least_ratio) {
    timeline *line = g_new(timeline, 1);
    *line = (timeline){runs, g_new0(point, (size_t)runs * set->series->len),
                       g_array_new(false, false, sizeof(step))};
    g_autoptr(GArray) tracks = g_array_new(false, false, sizeof(track));
    g_array_set_clear_func(tracks, track_clear);
    for (guint i = 0; i < set->series->len; i++)
        add_tracks(line, set, i, tracks);
    const track *t = (const track *)tracks->data;
    g_autofree time_series *all = g_new(time_series, tracks->len);
    for (guint i = 0; i < tracks->len; i++)
        all[i] = (time_series){t[i].count, t[i].times, t[i].levels, t[i].deviations};
    find_steps(all, tracks->len, least_ratio);
    for (guint i = 0; i < tracks->len; i++)
        record(line, t, &t[i]);
    for (guint i = 0; i < set->series->len; i++)
        level_disturbed(points_of(line, i), runs);
    return line;
}

void timeline_free(timeline *t) {
    g_free(t->points);
    g_array_unref(t->steps);
    g_free(t);
}

/* The step to slower that an earlier step has become, or NULL. One that has since doubled holds a
 * further slowdown, and does not count. */
static step *successor_of(const step *earlier, const timeline *t) {
    step *nearest = NULL;
    int least = MAX_SHIFT + 1;
    for (guint i = 0; i < t->steps->len; i++) {
        step *s = &g_array_index(t->steps, step, i);
        if (s->series == earlier->series && step_size(s) > 0 &&
            abs(s->run - earlier->run) < least) {
            nearest = s;
            least = abs(s->run - earlier->run);
        }
    }
    return nearest && step_size(nearest) < 2 * step_size(earlier) ? nearest : NULL;
}

static bool may_have_shown(const timeline *t, int runs) {
    for (guint i = 0; i < t->steps->len; i++) {
        const step *s = &g_array_index(t->steps, step, i);
        if (s->is_new && s->run - MAX_SHIFT + MIN_RUNS_PER_LEVEL <= runs)
            return true;
    }
    return false;
}

/* A step that is close to the noise can show one night, hide the next and show again. So every
 * earlier night is replayed, as long as it can matter. */
void mark_new_steps(timeline *t, const run_set *set, int new_runs, double least_ratio) {
    for (guint i = 0; i < t->steps->len; i++) {
        step *s = &g_array_index(t->steps, step, i);
        s->is_new = step_size(s) > 0;
    }
    for (int runs = t->runs - new_runs; runs > 0 && may_have_shown(t, runs); runs--) {
        g_autoptr(timeline) then = timeline_new(set, runs, least_ratio);
        for (guint i = 0; i < then->steps->len; i++) {
            step *s = successor_of(&g_array_index(then->steps, step, i), t);
            if (s)
                s->is_new = false;
        }
    }
}
