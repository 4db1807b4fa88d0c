/* The names of statuses and effects, and an empty result. */
#include "harness/problem/result.h"

const char *const status_names[STATUS_COUNT] = {"pass",  "fail",        "crash",   "timeout",
                                                "known", "unsupported", "invalid", "timed"};

const char *const effect_names[EFFECT_COUNT] = {"holds", "allowed", "undecided", "slower", "fails"};

int first_line_length(const char *reason) {
    const char *bar = strstr(reason, " | "), *end = strchrnul(reason, '\n');
    return (int)((bar && bar < end ? bar : end) - reason);
}

result result_new(void) {
    result r = {.figures = NO_FIGURES,
                .calls = NAN,
                .logged_pct = NAN,
                .log = NO_LOG_FACTS,
                .yardstick = {"", "", NAN, NAN, NAN, NAN}};
    r.id = r.driver = r.name = r.problem = r.reason = r.impl = r.backend = r.library = r.isa = "";
    r.cpu = r.date = r.label = r.repro = r.set = r.known_issues = r.known_ordinary = "";
    r.known_matched = r.required_since = r.library_path = r.library_hash = r.judged_as = "";
    r.options = r.allow = r.environment = r.cause = r.special_results = r.special_changes = "";
    r.runtime = r.logged_impl = "";
    return r;
}
