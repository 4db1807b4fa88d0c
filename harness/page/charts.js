// The page's charts. Each is a scatter plot: a function ...Plots() describes it, and drawPlot()
// draws it with Chart.js.

/** @typedef {{x: number, y: number, label: string, low?: number, high?: number}} Point */
/** @typedef {{title: string, format: (x: number) => string, log?: boolean, whole?: boolean}} Axis */
/** @typedef {{label: string, colour: string, data: Point[], line?: boolean, marks?: number}} Layer */
/** @typedef {{title: string, x: Axis, y: Axis, layers: Layer[]}} Plot */

const MANY_POINTS = 500;

/** @param {number[]} values */
const extentOf = (values) => [
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
];

/** @param {Row} row */
const labelOf = (row) => (row.name ? `${row.name}: ${row.problem}` : row.problem);

/** @param {Row[]} rows @returns {Plot[]} */
function throughputPlots(rows) {
    const drivers = [...groupBy(rows, (row) => row.driver)];
    return [
        ["gbps", "GB/s"],
        ["gflops", "GFLOP/s"],
    ].map(([key, unit]) => ({
        title: `${unit} against size`,
        x: { title: "bytes read and written by a call", format: formatBytes, log: true },
        y: { title: unit, format: formatNumber, log: true },
        layers: drivers.map(([label, own], i) => ({
            label,
            colour: colour(`series-${i % 4}`),
            data: own.map((row) => ({
                x: number(row.bytes),
                y: number(row[key]),
                label: labelOf(row),
            })),
        })),
    }));
}

/** @param {Row[]} rows in the table's order @returns {Plot[]} */
function ratioPlots(rows) {
    const points = rows.map((row, i) => ({
        x: i + 1,
        y: number(row.ratio),
        low: number(row.ratio_low),
        high: number(row.ratio_high),
        label: labelOf(row),
        verdict: row.verdict,
    }));
    const verdicts = [...groupBy(points, (point) => point.verdict)];
    return [
        {
            title: "New time ÷ base time, with intervals",
            x: { title: "row of the table", format: formatNumber, whole: true },
            y: { title: "ratio (above 1 is slower)", format: formatNumber, log: true },
            layers: verdicts.map(([label, data]) => ({
                label,
                data,
                colour: colour(toneOf(label)),
            })),
        },
    ];
}

/** @param {Row[]} runs of one problem @returns {Plot[]} */
function historyPlots(runs) {
    const at = (/** @type {Row} */ row, /** @type {string} */ key) => ({
        x: number(row.run),
        y: number(row[key]),
        label: [row.label, row.date, row.file, formatChange(number(row.step_pct))]
            .filter(Boolean)
            .join(" · "),
    });
    const steps = runs.filter((row) => row.step_pct);
    const levels = runs.flatMap((row, i) => [
        ...(row.step_pct && i > 0
            ? [{ ...at(row, "level_us"), y: number(runs[i - 1].level_us) }]
            : []),
        at(row, "level_us"),
    ]);
    const names = new Map(runs.map((row) => [number(row.run), row.label.slice(0, 16)]));
    return [
        {
            title: labelOf(runs[0]),
            x: { title: "run", format: (x) => names.get(x) || formatNumber(x), whole: true },
            y: { title: "time of a call", format: formatTime },
            layers: [
                {
                    label: "step",
                    colour: colour("bad"),
                    data: steps.map((row) => at(row, "level_us")),
                    marks: 8,
                },
                {
                    label: "time",
                    colour: colour("even"),
                    data: runs.map((row) => at(row, "time_us")),
                },
                { label: "level", colour: colour("muted"), data: levels, line: true, marks: 0 },
            ],
        },
    ];
}

/** @param {Row[]} bands of one sweep @returns {Plot[]} */
function errorPlots(bands) {
    const gated = bands.filter((row) => row.status !== "reported");
    return [
        ["max_ulp", "max_ulp_input", "worst error, in ULP"],
        ["limit_used", "limit_input", "share of the limit used"],
    ].map(([key, inputKey, title]) => ({
        title: `${bands[0].problem} (${bands[0].isa})`,
        x: { title: "magnitude of the input", format: formatNumber, log: true },
        y: { title, format: formatNumber, log: true },
        layers: [1, -1].map((sign, i) => ({
            label: sign > 0 ? "positive inputs" : "negative inputs",
            colour: colour(`series-${i}`),
            marks: 2.5 + 2 * i,
            data: gated.map((row) => ({
                x: sign * number(row[inputKey]),
                y: number(row[key]),
                label: `${row.status} at ${row[inputKey]}`,
            })),
        })),
    }));
}

/** A Chart.js plugin that draws the intervals, and the line at a ratio of 1. */
const intervalPainter = {
    id: "intervals",
    /** @param {any} chart */
    beforeDatasetsDraw({ ctx, scales: { x, y }, data }) {
        const stroke = (/** @type {string} */ style, /** @type {number[]} */ [x0, y0, x1, y1]) => {
            ctx.strokeStyle = style;
            ctx.beginPath();
            ctx.moveTo(x0, y0);
            ctx.lineTo(x1, y1);
            ctx.stroke();
        };
        for (const layer of data.datasets)
            for (const point of layer.data) {
                const left = x.getPixelForValue(point.x);
                stroke(`${layer.borderColor}80`, [
                    left,
                    y.getPixelForValue(point.low),
                    left,
                    y.getPixelForValue(point.high),
                ]);
            }
        stroke(colour("text"), [x.left, y.getPixelForValue(1), x.right, y.getPixelForValue(1)]);
    },
};

/** Powers of ten over a wide range, and round ratios over a narrow one. @param {any} scale */
function placeLogTicks(scale) {
    const decades = Math.log10(scale.max / scale.min);
    const stride = Math.ceil(decades / 8);
    const leads =
        decades > 2.5 ? [1] : decades > 1 ? [1, 2, 5] : [1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 6.5, 8, 9];
    scale.ticks = [];
    for (
        let power = stride * Math.floor(Math.log10(scale.min) / stride);
        10 ** power <= scale.max;
        power += stride
    )
        for (const value of leads.map((lead) => lead * 10 ** power))
            if (value >= scale.min && value <= scale.max) scale.ticks.push({ value });
}

/** @param {Axis} axis @param {number[]} values */
function scaleFor({ title, format, log, whole }, values) {
    const [least, most] = extentOf(values);
    const margin = 1.05 * (most / least) ** 0.03;
    const callback = (/** @type {number} */ x) =>
        whole && (x < least || x > most) ? "" : format(x);
    return {
        title: { display: true, text: title },
        ticks: { callback, precision: whole ? 0 : undefined, maxRotation: 0 },
        grid: { color: colour("rule") },
        ...(log && {
            type: "logarithmic",
            min: least / margin,
            max: most * margin,
            afterBuildTicks: placeLogTicks,
        }),
        ...(whole && { min: least - 1, max: most + 1 }),
    };
}

/** Keeps only one of any points that would be drawn on top of each other.
 * @param {Point[]} points @param {(x: number) => number} scale of the x axis */
function thinned(points, scale) {
    if (points.length <= MANY_POINTS) return points;
    const [column, row] = [points.map((p) => scale(p.x)), points.map((p) => Math.log(p.y))].map(
        (values) => {
            const [least, most] = extentOf(values);
            return values.map((value) => Math.round((80 * (value - least)) / (most - least)));
        },
    );
    return [...new Map(points.map((point, i) => [`${column[i]} ${row[i]}`, point])).values()];
}

/** @param {Plot} plot @param {HTMLElement} parent @returns {{destroy(): void}[]} none, if it has no points */
function drawPlot({ title, x, y, layers }, parent) {
    const fits = (/** @type {number} */ value) => Number.isFinite(value) && value > 0;
    const shown = layers
        .map((layer) => ({
            ...layer,
            data: thinned(
                layer.data.filter((point) => fits(point.x) && fits(point.y)),
                x.log ? Math.log : Number,
            ),
        }))
        .filter((layer) => layer.data.length > 0);
    const points = shown.flatMap((layer) => layer.data);
    if (points.length === 0) return [];
    const hasIntervals = points[0].low !== undefined;
    const heights = hasIntervals
        ? points.flatMap((p) => [1, p.y, p.low ?? 1, p.high ?? 1])
        : points.map((p) => p.y);
    const canvas = element("canvas", {});
    parent.append(
        element("figure", {}, element("figcaption", {}, title), element("div", {}, canvas)),
    );
    const { Chart } = /** @type {any} */ (window);
    Chart.defaults.color = colour("muted");
    const datasets = shown.map((layer) => ({
        label: layer.label,
        data: layer.data,
        showLine: layer.line,
        pointRadius: layer.marks ?? (points.length > MANY_POINTS ? 2 : 3),
        borderWidth: layer.line ? 2 : 0,
        borderColor: layer.colour,
        backgroundColor: `${layer.colour}c0`,
    }));
    const label = (/** @type {{raw: Point}} */ { raw }) => `${y.format(raw.y)}  ${raw.label}`;
    const options = {
        animation: false,
        maintainAspectRatio: false,
        scales: {
            x: scaleFor(
                x,
                points.map((point) => point.x),
            ),
            y: scaleFor(y, heights.filter(fits)),
        },
        plugins: {
            legend: { align: "end", labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8 } },
            tooltip: {
                callbacks: { label },
                filter: (/** @type {unknown} */ _, /** @type {number} */ i) => i < 5,
            },
        },
    };
    return [
        new Chart(canvas, {
            type: "scatter",
            data: { datasets },
            options,
            plugins: hasIntervals ? [intervalPainter] : [],
        }),
    ];
}
