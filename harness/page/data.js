// Reads the tables that page.c embedded, and formats numbers. The scripts of this folder are joined
// into one module, so they need no imports.

/** @typedef {Record<string, string>} Row */
/** @typedef {{title: string, columns: string[], rows: Row[], notes: string[], incomplete: boolean, verdict?: {code: number, verdict: string}}} Table */

/** @param {string} text @returns {Table[]} */
function readTables(text) {
    /** @type {Table[]} */
    const tables = [];
    for (const line of text.split("\n").filter(Boolean)) {
        const value = JSON.parse(line);
        const table = tables[tables.length - 1];
        if (value.table !== undefined) {
            tables.push({
                title: value.table,
                columns: [],
                rows: [],
                notes: [],
                incomplete: false,
            });
        } else if (value.note !== undefined) {
            table.notes.push(value.note);
        } else if (value.verdict !== undefined) {
            table.verdict = value;
        } else if (value.incomplete) {
            table.incomplete = true;
        } else if (table.columns.length === 0) {
            table.columns = value;
        } else {
            const above = table.rows[table.rows.length - 1];
            /** @type {Row} */
            const row = { ...above };
            table.columns.forEach((name, i) => value[i] !== 0 && (row[name] = value[i]));
            table.rows.push(row);
        }
    }
    return tables;
}

/** NaN for an empty cell. A spreadsheet may have left a decimal comma.
 * @param {string | undefined} cell */
function number(cell) {
    return cell ? Number(cell.replace(",", ".").replace(/^(-?)inf$/, "$1Infinity")) : NaN;
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf @returns {Map<string, T[]>} */
function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}

/** @param {Row[]} rows @param {(row: Row) => number} termOf */
function total(rows, termOf) {
    return rows.reduce((sum, row) => sum + termOf(row), 0);
}

/** @param {number} x */
function formatNumber(x) {
    if (Number.isNaN(x)) return "";
    const size = Math.abs(x);
    if (size >= 1e7 || (size > 0 && size < 1e-3))
        return x.toExponential(2).replace(/\.?0*e\+?/, "e");
    return (size >= 1000 ? Math.round(x) : Number(x.toPrecision(3))).toLocaleString("en", {
        maximumFractionDigits: 6,
    });
}

/** @param {number} x @param {string[]} units each a thousand times the last */
function formatIn(x, units) {
    if (Number.isNaN(x)) return "";
    const power = Math.max(0, Math.min(Math.floor(Math.log10(x) / 3), units.length - 1));
    return `${formatNumber(x / 1000 ** power)} ${units[power]}`;
}

/** @param {number} us */
const formatTime = (us) => formatIn(us * 1000, ["ns", "µs", "ms", "s"]);

/** @param {number} bytes */
const formatBytes = (bytes) => formatIn(bytes, ["B", "kB", "MB", "GB"]);

/** @param {number} percent */
const formatChange = (percent) =>
    Number.isNaN(percent) ? "" : `${percent > 0 ? "+" : ""}${percent.toFixed(1)}%`;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
