// A sortable table that holds one page of its rows at a time, and so stays quick at any size.

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(x: number) => string} [format] for a column of numbers
 * @property {(row: Row) => Node | string} [cell]
 */

const PAGE_ROWS = 100;

/** Empty numbers come last, whichever the direction.
 * @param {Row[]} rows @param {Column} column @param {number} direction */
function sortedBy(rows, { key, format }, direction) {
    const keyed = rows.map((row) => ({
        row,
        text: row[key] ?? "",
        x: format ? number(row[key]) : 0,
    }));
    keyed.sort(
        (a, b) =>
            Number(Number.isNaN(a.x)) - Number(Number.isNaN(b.x)) ||
            direction * (a.x - b.x || Number(a.text > b.text) - Number(a.text < b.text)),
    );
    return keyed.map(({ row }) => row);
}

/**
 * @param {Column[]} columns
 * @param {string} order a column's key, after "-" for a descending order; or ""
 * @param {(row: Row) => void} onSelect
 * @param {(rows: Row[]) => void} onOrder is told of the rows whenever they or their order change
 */
function makeGrid(columns, order, onSelect, onOrder) {
    /** @type {Row[]} */
    let given = [];
    let rows = given;
    let first = 0;
    const body = element("tbody", {});
    const place = element("span", { id: "place" });
    const back = element("button", { onclick: () => draw(first - PAGE_ROWS) }, "Previous");
    const forth = element("button", { onclick: () => draw(first + PAGE_ROWS) }, "Next");
    const heads = columns.map(({ key, title, format }) => {
        const onclick = () => {
            order = order === `-${key}` || (order !== key && !format) ? key : `-${key}`;
            show(given);
        };
        return element(
            "th",
            { className: format ? "number" : "" },
            element("button", { onclick }, title),
        );
    });

    /** @param {Row} row */
    function line(row) {
        const cells = columns.map(({ key, format, cell }) => {
            const content = cell?.(row) ?? format?.(number(row[key])) ?? row[key] ?? "";
            return element("td", { className: format ? "number" : "" }, content);
        });
        const made = element("tr", { className: "row", tabIndex: 0 }, ...cells);
        made.onclick = () => {
            onSelect(row);
            if (made.classList.toggle("opened"))
                made.after(
                    element("tr", {}, element("td", { colSpan: columns.length }, details(row))),
                );
            else made.nextElementSibling?.remove();
        };
        made.onkeydown = (event) => event.key === "Enter" && made.click();
        return made;
    }

    /** @param {number} from */
    function draw(from) {
        first = from;
        const page = rows.slice(first, first + PAGE_ROWS);
        body.replaceChildren(...page.map(line));
        const range = rows.length > PAGE_ROWS ? `${first + 1}–${first + page.length} of ` : "";
        place.textContent = range + counted(rows.length, "row");
        back.disabled = first === 0;
        forth.disabled = first + PAGE_ROWS >= rows.length;
        back.hidden = forth.hidden = rows.length <= PAGE_ROWS;
    }

    /** @param {Row[]} filtered */
    function show(filtered) {
        given = filtered;
        const descending = order.startsWith("-");
        const index = columns.findIndex(({ key }) => key === order.slice(Number(descending)));
        rows = index < 0 ? given : sortedBy(given, columns[index], descending ? -1 : 1);
        heads.forEach(
            (head, i) =>
                (head.ariaSort = i !== index ? null : descending ? "descending" : "ascending"),
        );
        draw(0);
        onOrder(rows);
    }

    const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
    return {
        show,
        table: element("div", { className: "scroll" }, table),
        pager: [place, back, forth],
    };
}
