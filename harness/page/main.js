// Puts the page together. The URL's fragment can set the initial view, as in
// page.html#filter=relu&only=fail&sort=-time_us

const TYPING_PAUSE_MS = 120;
const MOST_CAUSES = 20;
const settings = new URLSearchParams(location.hash.slice(1));

/** The gate's exit code can overrule the rows, which do not show a problem that vanished.
 * @param {Table} table @param {View} view @returns {[string, string]} */
function verdictOf(table, view) {
    if (table.incomplete) return ["bad", "Incomplete: the run was stopped before its end"];
    const code = table.verdict?.code;
    if (code === 1 && view.verdict[0] !== "bad") return ["bad", "Failed"];
    if (code === 5 && view.verdict[0] === "good") return ["open", "Undecided"];
    return code === 0 && view.verdict[0] !== "good" ? ["good", "OK"] : view.verdict;
}

/** The failures by their likely cause, with one example each. @param {Row[]} rows */
function causes(rows) {
    const failed = withEffect(rows, "fails").filter((row) => row.cause);
    const groups = [...groupBy(failed, (row) => row.cause)];
    groups.sort((a, b) => b[1].length - a[1].length);
    const items = groups.slice(0, MOST_CAUSES).map(([cause, own]) => {
        const count = element("b", {}, `${counted(own.length, "result")}: `);
        const summary = element("summary", {}, count, cause, element("code", {}, labelOf(own[0])));
        return element("details", {}, summary, details(own[0]));
    });
    const rest = groups.length - items.length;
    const others = rest ? `and ${counted(rest, "more cause")}` : "";
    return element("div", { className: "causes" }, ...items, others);
}

/** @param {Table} table @param {View} view */
function header(table, view) {
    const [tone, words] = verdictOf(table, view);
    document.title = `qbench · ${words}`;
    const facts = view.facts.map((fact) => {
        const colon = fact.indexOf(": ");
        return element("li", {}, element("small", {}, fact.slice(0, colon)), fact.slice(colon + 2));
    });
    return element(
        "header",
        { className: tone },
        element("h1", {}, words),
        table.verdict ? element("p", { className: "last-line" }, table.verdict.verdict) : "",
        element("ul", {}, ...facts),
        ...table.notes.map((note) =>
            element("p", { className: note.startsWith("Warning") ? "open" : "" }, note),
        ),
        causes(view.rows),
    );
}

/** @param {Table} table @param {View} view @returns {HTMLElement} */
function section(table, view) {
    /** @type {string[]} */
    const searched = [];
    /** @param {number} i */
    const textOf = (i) => (searched[i] ??= Object.values(view.rows[i]).join("\n").toLowerCase());
    const figures = element("div", { className: "figures" });
    let only = settings.get("only") ?? "";
    /** @type {Row[]} */
    let rows = [];
    /** @type {{destroy(): void}[]} */
    let charts = [];
    let timer = 0;

    /** @param {Row | undefined} selected */
    function plot(selected) {
        for (const chart of charts) chart.destroy();
        figures.replaceChildren();
        charts = selected
            ? view.plots(rows, selected).flatMap((one) => drawPlot(one, figures))
            : [];
    }

    function refresh() {
        const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
        const kept = view.rows.filter(
            (row, i) =>
                (!only || row[view.key] === only) &&
                words.every((word) => textOf(i).includes(word)),
        );
        for (const chip of chips) chip.ariaPressed = String(chip.value === only);
        grid.show(kept);
    }

    const grid = makeGrid(
        view.columns,
        settings.get("sort") ?? "",
        (row) => view.plotsSelection && plot(row),
        (ordered) => {
            rows = ordered;
            plot(rows[0]);
        },
    );
    const search = element("input", {
        type: "search",
        placeholder: "Filter by any words",
        ariaLabel: "Filter",
    });
    search.value = settings.get("filter") ?? "";
    search.oninput = () => {
        clearTimeout(timer);
        timer = setTimeout(refresh, TYPING_PAUSE_MS);
    };
    const chips = [...groupBy(view.rows, (row) => row[view.key] ?? "")].map(([value, own]) => {
        const onclick = () => {
            only = only === value ? "" : value;
            refresh();
        };
        const text = `${own.length.toLocaleString("en")} ${value}`;
        return element("button", { className: `badge ${toneOf(value)}`, value, onclick }, text);
    });
    const controls = element("div", { className: "controls" }, ...chips, search, ...grid.pager);
    // A chart takes its size from the page, so it is drawn once the section is there.
    queueMicrotask(refresh);
    return element("section", {}, header(table, view), figures, controls, grid.table);
}

const tables = readTables(document.getElementById("data")?.textContent ?? "");
const views = tables.map(viewOf);
/** @type {HTMLElement[]} */
const sections = [];
const tabs = tables.map((table, i) =>
    element("button", { className: views[i].verdict[0], onclick: () => openTab(i) }, table.title),
);

/** @param {number} index */
function openTab(index) {
    tabs.forEach((tab, i) => (tab.ariaPressed = String(i === index)));
    document
        .querySelector("main")
        ?.replaceChildren((sections[index] ??= section(tables[index], views[index])));
}

document
    .querySelector("nav")
    ?.append(element("b", {}, "qbench"), ...tabs.filter((tab) => tab.textContent));
// Of several tables, one that failed is opened first.
openTab(
    Math.max(
        0,
        tabs.findIndex((tab) => tab.className === "bad"),
    ),
);
