// What the page shows of each kind of table.

/**
 * @typedef {object} View
 * @property {[string, string]} verdict its tone and its words
 * @property {string[]} facts
 * @property {Row[]} rows in the order to show them
 * @property {string} key the column that the chips filter by
 * @property {Column[]} columns
 * @property {(rows: Row[], selected: Row) => Plot[]} plots
 * @property {boolean} [plotsSelection] whether they follow the row that was clicked
 */

const SKIPS = ["unsupported", "invalid"];

/** @param {string} key @returns {Column} */
const badgeColumn = (key) => ({ key, title: key, cell: (row) => badge(row[key]) });

/** @type {Column} */
const problemColumn = { key: "problem", title: "problem", cell: problemCell };

/** The configuration's columns that differ between rows. @param {Row[]} rows @returns {Column[]} */
function varyingColumns(rows) {
    const columns = [
        { key: "isa", title: "ISA" },
        { key: "threads", title: "threads", format: formatNumber },
    ];
    return columns.filter(({ key }) => rows.some((row) => row[key] !== rows[0][key]));
}

/** @param {Row[]} rows @param {string[]} keys */
function factsOf(rows, keys) {
    return keys.flatMap((key) => {
        const values = [...new Set(rows.map((row) => row[key]).filter(Boolean))];
        const text = values.slice(0, 4).join(", ") + (values.length > 4 ? ", …" : "");
        return text ? [`${key.replaceAll("_", " ")}: ${text}`] : [];
    });
}

/** @param {Row[]} rows @param {string} key @param {(row: Row) => number} weightOf the heaviest first */
function urgentFirst(rows, key, weightOf = () => 0) {
    /** @param {Row} row */
    const urgency = (row) => (row.gate === "fails" ? -1 : urgencyOf(row[key]));
    return rows
        .map((row) => ({ row, urgency: urgency(row), weight: weightOf(row) }))
        .sort((a, b) => a.urgency - b.urgency || b.weight - a.weight || 0)
        .map(({ row }) => row);
}

/** @param {Row[]} rows @param {string} key @param {string[]} words */
const countOf = (rows, key, words) => rows.filter((row) => words.includes(row[key])).length;

/** The row's effect on the gate. Without a `gate` column, it follows from the other cells.
 * @param {Row} row */
function effectOf(row) {
    if (row.gate) return row.gate;
    if (TONES.bad.includes(row.verdict ?? row.status)) return "fails";
    if (row.verdict === "slower") return "slower";
    const isOpen = row.verdict === "inconclusive" && !(number(row.ratio_high) <= 1.25);
    return isOpen ? "undecided" : "holds";
}

/** @param {Row[]} rows @param {string} effect */
const withEffect = (rows, effect) => rows.filter((row) => effectOf(row) === effect);

/** The percentage of the logged time that the rows stand for, as the gate counts it; or NaN.
 * @param {Row[]} rows */
function coverageOf(rows) {
    const isCovered = (/** @type {Row} */ row) =>
        row.total_verdict
            ? ["slower", "faster", "same", "inconclusive"].includes(row.verdict)
            : ![row.status, row.base_status, row.new_status].some((s) => SKIPS.includes(s));
    const logged = rows.filter((row) => row.logged_pct);
    const covered = [...groupBy(logged, (row) => row.id).values()]
        .filter((own) => own.every(isCovered))
        .map((own) => own[0]);
    const sum = total(covered, (row) => number(row.logged_pct));
    return logged.length ? Math.floor(10 * (sum + 1e-3)) / 10 : NaN;
}

/** @param {Row[]} rows */
function logFacts(rows) {
    const coverage = coverageOf(rows);
    return [
        ...(Number.isNaN(coverage) ? [] : [`covers: ${coverage}% of the logged time`]),
        ...factsOf(rows, ["log_left_out", "log_library", "log_runtime", "log_isa", "log_threads"]),
    ];
}

/** @param {Row} row */
const allowsUnsupported = (row) => row.allow?.split(",").includes("unsupported");

/** The verdict if some row keeps the gate from holding, and otherwise undefined.
 * @param {Row[]} rows @param {string} noun @returns {[string, string] | undefined} */
function failingVerdict(rows, noun) {
    for (const [effect, tone, word] of [
        ["fails", "bad", "Failed"],
        ["slower", "slow", "Slower"],
        ["undecided", "open", "Undecided"],
    ]) {
        const count = withEffect(rows, effect).length;
        const all = counted(rows.length, noun);
        if (count) return [tone, `${word}: ${count.toLocaleString("en")} of ${all}`];
    }
    const idle = [...groupBy(rows, (row) => row.driver)].filter(
        ([, own]) =>
            own.every((row) => SKIPS.includes(row.status ?? row.new_status)) &&
            !allowsUnsupported(own[0]),
    );
    if (idle.length > 0 && idle[0][1].length < rows.length)
        return ["open", `Undecided: no problem ran of ${idle.map(([name]) => name).join(", ")}`];
    const isShard = rows.some((row) => row.shard && row.shard !== "1 of 1");
    if (coverageOf(rows) < 90 && !allowsUnsupported(rows[0]) && !isShard)
        return ["open", `Undecided: only ${coverageOf(rows)}% of the logged time is covered`];
}

/** @param {Row[]} rows @param {string} noun @returns {[string, string]} */
function statusVerdict(rows, noun) {
    const checked = countOf(rows, "status", ["pass", "known", ...TONES.bad]);
    const timed = countOf(rows, "status", ["timed"]);
    const against = failingVerdict(rows, noun);
    if (against) return against;
    if (checked) return ["good", `OK: ${counted(checked, noun)} checked`];
    return timed
        ? ["good", `OK: ${counted(timed, noun)} timed, but not checked`]
        : ["open", rows.length ? "Nothing ran" : "No rows"];
}

/** @param {Row[]} rows @returns {View} */
function runView(rows) {
    const figures = [
        { key: "bound_used", title: "error ÷ bound", format: formatNumber },
        { key: "time_us", title: "time", format: formatTime },
        { key: "spread_pct", title: "spread %", format: formatNumber },
        { key: "gbps", title: "GB/s", format: formatNumber },
        { key: "gflops", title: "GFLOP/s", format: formatNumber },
        { key: "copy_pct", title: "% of copy", format: formatNumber },
        { key: "yardstick_ratio", title: "÷ yardstick", format: formatNumber },
        { key: "calls", title: "calls", format: formatNumber },
    ].filter(({ key }) => rows.some((row) => row[key]));
    return {
        verdict: statusVerdict(rows, "result"),
        facts: [
            ...factsOf(rows, ["backend", "library", "runtime", "library_path", "library_hash"]),
            ...factsOf(rows, ["judged_as", "yardstick", "cpu", "isa", "threads", "date", "label"]),
            ...factsOf(rows, ["allow", "environment"]),
            ...logFacts(rows),
        ],
        rows: urgentFirst(rows, "status"),
        key: "status",
        columns: [
            badgeColumn("status"),
            problemColumn,
            { key: "impl", title: "implementation" },
            ...varyingColumns(rows),
            ...figures,
        ],
        plots: throughputPlots,
    };
}

/** @param {Row} row */
function describeTotal(row) {
    const sign = number(row.total_ratio) < 1 ? -100 : 100;
    const [change, ...ends] = [row.total_ratio, row.total_low, row.total_high].map(
        (cell) => sign * (number(cell) - 1),
    );
    const [low, high] = ends.sort((a, b) => a - b).map((end) => end.toFixed(1));
    const range = row.total_low ? ` (${low} to ${high})` : "";
    return `${change.toFixed(1)}% ${sign < 0 ? "faster" : "slower"}${range} in total`;
}

/** @param {Row[]} rows @returns {[string, string]} */
function comparisonVerdict(rows) {
    const compared = rows.length - countOf(rows, "verdict", ["added", "skipped"]);
    const against = failingVerdict(rows, "problem");
    const totalWith = (/** @type {string} */ effect) => rows.find((r) => r.total_gate === effect);
    const [slower, open, holding] = ["slower", "undecided", "holds"].map(totalWith);
    if (slower && against?.[0] !== "bad") return ["slow", `Slower: ${describeTotal(slower)}`];
    if (against) return against;
    if (open) return ["open", "Undecided: the total may be slower"];
    if (holding?.total_ratio) return ["good", `OK: ${describeTotal(holding)}`];
    return compared
        ? ["good", `OK: no regression in ${counted(compared, "problem")}`]
        : ["open", "Nothing was compared"];
}

/** What keeps the gate from holding comes first, and then what adds the most time.
 * @param {Row[]} rows */
function worstFirst(rows) {
    const key = rows.some((row) => row.added_us) ? "added_us" : "ratio";
    const worst = ["undecided", "slower", "fails"];
    return sortedBy(rows, { key, title: key, format: formatNumber }, -1).sort(
        (a, b) => worst.indexOf(effectOf(b)) - worst.indexOf(effectOf(a)),
    );
}

/** @param {Row[]} rows @returns {View} */
function comparisonView(rows) {
    const timed = rows.filter((row) => row.ratio);
    const mean = Math.exp(total(timed, (row) => Math.log(number(row.ratio))) / timed.length);
    const usOf = (/** @type {Row} */ row) => number(row.calls) * number(row.base_us) || 0;
    const weighted = total(timed, (row) => usOf(row) * number(row.ratio)) / total(timed, usOf);
    const formatAdded = (/** @type {number} */ us) =>
        Number.isNaN(us) ? "" : (us < 0 ? "−" : "+") + formatTime(Math.abs(us));
    const ofCalls = [
        { key: "calls", title: "calls", format: formatNumber },
        { key: "added_us", title: "added", format: formatAdded },
    ].filter(({ key }) => rows.some((row) => row[key]));
    return {
        verdict: comparisonVerdict(rows),
        facts: [
            ...(mean ? [`geometric mean: ${mean.toFixed(3)}`] : []),
            ...(weighted ? [`weighted by calls: ${weighted.toFixed(3)}`] : []),
            ...factsOf(rows, ["base_library", "base_runtime", "new_library", "new_runtime"]),
            ...factsOf(rows, ["cpu", "isa", "threads"]),
            ...logFacts(rows),
        ],
        rows: worstFirst(rows),
        key: "verdict",
        columns: [
            badgeColumn("verdict"),
            problemColumn,
            ...varyingColumns(rows),
            { key: "base_us", title: "base", format: formatTime },
            { key: "new_us", title: "new", format: formatTime },
            ...ofCalls,
            { key: "ratio", title: "new ÷ base", format: formatNumber, cell: intervalCell },
        ],
        plots: ratioPlots,
    };
}

/** One row for each problem, showing its last step. @param {Row[]} points @returns {View} */
function historyView(points) {
    const series = groupBy(points, (point) => point.series);
    /** @type {Row[]} */
    const rows = [...series.values()].map((runs) => {
        const step = runs.filter((row) => row.step_pct).pop();
        const trend = !step ? "steady" : number(step.step_pct) > 0 ? "slower" : "faster";
        return {
            ...(step ?? runs[runs.length - 1]),
            trend,
            step_at: step ? step.label || step.file : "",
        };
    });
    const stepped = rows.length - countOf(rows, "trend", ["steady"]);
    const all = counted(rows.length, "problem");
    return {
        verdict: stepped
            ? [
                  countOf(rows, "trend", ["slower"]) ? "slow" : "good",
                  `Steps in ${stepped} of ${all}`,
              ]
            : [rows.length ? "good" : "open", `No step in ${all}`],
        facts: [
            `runs: ${new Set(points.map((point) => point.run)).size}`,
            ...factsOf(points, ["library", "isa", "threads"]),
        ],
        rows: urgentFirst(rows, "trend", (row) => Math.abs(number(row.step_pct)) || 0),
        key: "trend",
        columns: [
            badgeColumn("trend"),
            problemColumn,
            ...varyingColumns(rows),
            { key: "step_at", title: "last step at" },
            { key: "step_pct", title: "step", format: formatChange },
            { key: "level_us", title: "level now", format: formatTime },
        ],
        plots: (_, selected) => historyPlots(series.get(selected.series) ?? []),
        plotsSelection: true,
    };
}

/** @param {Row[]} rows @returns {View} */
function sweepView(rows) {
    const sweepOf = (/** @type {Row} */ row) =>
        [row.problem, row.library, row.isa, row.threads].join();
    const sweeps = groupBy(rows, sweepOf);
    const figures = ["least_input", "most_input", "max_ulp", "max_abs", "limit_used", "wrong"];
    return {
        verdict: statusVerdict(rows, "input range"),
        facts: factsOf(rows, ["backend", "library", "isa", "stride"]),
        rows: urgentFirst(rows, "status", (row) => number(row.limit_used) || 0),
        key: "status",
        columns: [
            badgeColumn("status"),
            problemColumn,
            ...varyingColumns(rows),
            { key: "inputs_kind", title: "inputs" },
            ...figures.map((key) => ({ key, title: key.replace("_", " "), format: formatNumber })),
        ],
        plots: (_, selected) => errorPlots(sweeps.get(sweepOf(selected)) ?? []),
        plotsSelection: true,
    };
}

/** @param {Table} table @returns {View} */
function viewOf({ columns, rows }) {
    if (columns.includes("verdict")) return comparisonView(rows);
    if (columns.includes("step_pct")) return historyView(rows);
    return columns.includes("limit_used") ? sweepView(rows) : runView(rows);
}
