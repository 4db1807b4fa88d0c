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
        return text ? [`${key.replace("_", " ")}: ${text}`] : [];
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
            own.every((row) => ["unsupported", "invalid"].includes(row.status ?? row.new_status)) &&
            !own[0].allow?.split(",").includes("unsupported"),
    );
    if (idle.length > 0 && idle[0][1].length < rows.length)
        return ["open", `Undecided: no problem ran of ${idle.map(([name]) => name).join(", ")}`];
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
        { key: "calls", title: "calls", format: formatNumber },
    ].filter(({ key }) => rows.some((row) => row[key]));
    return {
        verdict: statusVerdict(rows, "result"),
        facts: factsOf(rows, [
            ...["backend", "library", "library_path", "library_hash", "judged_as"],
            ...["cpu", "isa", "threads", "date", "label", "allow", "environment"],
        ]),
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

/** @param {Row[]} rows @returns {[string, string]} */
function comparisonVerdict(rows) {
    const compared = rows.length - countOf(rows, "verdict", ["added", "skipped"]);
    const against = failingVerdict(rows, "problem");
    if (against) return against;
    return compared
        ? ["good", `OK: no regression in ${counted(compared, "problem")}`]
        : ["open", "Nothing was compared"];
}

/** @param {Row[]} rows @returns {View} */
function comparisonView(rows) {
    const timed = rows.filter((row) => row.ratio);
    const mean = Math.exp(total(timed, (row) => Math.log(number(row.ratio))) / timed.length);
    const usOf = (/** @type {Row} */ row) => number(row.calls) * number(row.base_us) || 0;
    const weighted = total(timed, (row) => usOf(row) * number(row.ratio)) / total(timed, usOf);
    return {
        verdict: comparisonVerdict(rows),
        facts: [
            ...(mean ? [`geometric mean: ${mean.toFixed(3)}`] : []),
            ...(weighted ? [`weighted by calls: ${weighted.toFixed(3)}`] : []),
            ...factsOf(rows, ["base_library", "new_library", "cpu", "isa", "threads"]),
        ],
        rows: urgentFirst(rows, "verdict", (row) => Math.abs(Math.log(number(row.ratio))) || 0),
        key: "verdict",
        columns: [
            badgeColumn("verdict"),
            problemColumn,
            ...varyingColumns(rows),
            { key: "base_us", title: "base", format: formatTime },
            { key: "new_us", title: "new", format: formatTime },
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
