// Builds the page's DOM elements. Text enters only as a text node, so no name or reason from a
// report can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/** Statuses and verdicts by their colour, the most urgent first. */
const TONES = {
    bad: ["fail", "crash", "timeout", "broken", "still-wrong", "vanished", "lost-support"],
    slow: ["slower"],
    open: ["known", "inconclusive"],
    good: ["faster", "fixed", "gained-support", "pass", "timed"],
    even: ["same", "steady", "untimed"],
};
const URGENCY = Object.values(TONES).flat();

/** @param {string} word */
function toneOf(word) {
    return Object.entries(TONES).find(([, words]) => words.includes(word))?.[0] ?? "muted";
}

/** @param {string} word */
function urgencyOf(word) {
    return URGENCY.includes(word) ? URGENCY.indexOf(word) : URGENCY.length;
}

/** @param {string} name of a variable in page.css */
function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} word */
function badge(word) {
    return element("span", { className: `badge ${toneOf(word)}` }, word);
}

/** @param {Row} row */
function problemCell(row) {
    const remark = row.changes || row.reason;
    return element(
        "div",
        { className: "problem" },
        row.name ? element("b", {}, row.name) : "",
        element("code", {}, row.problem ?? ""),
        remark ? element("small", {}, remark) : "",
    );
}

/** A ratio and its interval, on a logarithmic scale from a third to three. @param {Row} row */
function intervalCell(row) {
    if (!row.ratio) return "";
    const [ratio, low, high] = [row.ratio, row.ratio_low, row.ratio_high].map(number);
    const at = (/** @type {number} */ x) =>
        50 + 50 * Math.max(-1, Math.min(1, Math.log(x) / Math.log(3)));
    const [range, point] = [element("i", {}), element("b", {})];
    range.style.left = `${at(low)}%`;
    range.style.right = `${100 - at(high)}%`;
    point.style.left = `${at(ratio)}%`;
    return element(
        "div",
        { className: "ratio" },
        element("div", { className: `interval ${toneOf(row.verdict)}` }, range, point),
        element(
            "div",
            {},
            ratio.toFixed(3),
            row.ratio_low ? element("small", {}, `${low.toFixed(3)} – ${high.toFixed(3)}`) : "",
        ),
    );
}

/** Every cell of a row. @param {Row} row */
function details(row) {
    const shown = Object.entries(row).filter(([name, text]) => text && name !== "schema");
    const pairs = shown.flatMap(([name, text]) => [
        element("dt", {}, name),
        element("dd", {}, text.replaceAll(" | ", "\n")),
    ]);
    return element("dl", {}, ...pairs);
}
