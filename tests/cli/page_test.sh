#!/bin/bash
# The HTML page, as headless Chromium shows it. Frames let one browser run load every page.
# shellcheck source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/stored.sh"
source "$(dirname "$0")/lib.sh"

command -v chromium >/dev/null || skip "chromium is not installed"

stored 3000 'if (i == 7) {$status = "fail"; $name = "</script><img src=x><!--"}' >run.csv
exits 0 qbench report run.csv --html=run.html
lacks run.html '<(script|link)[^>]*(src|href)=|<img'
stored 30 >base.csv
stored 30 '$time_us *= i == 4 ? 3 : 1' >new.csv
exits 4 qbench compare base.csv new.csv --csv=compare.csv --html=compare.html
exits 0 qbench report base.csv compare.csv --html=two.html
exits 0 qbench report base.csv base.csv base.csv new.csv new.csv new.csv --html=history.html
exits 0 qbench sweep --backend=native --threads=1 --alg=relu --alpha=0.3 --dt=f32 --stride=1000003 --csv=sweep.csv
exits 0 qbench report sweep.csv --html=sweep.html
QBENCH_FAULT="skip_tail dst 2" exits 1 qbench --backend="$build/tests/faulty.so" --mode=check \
    --html=causes.html --driver=sum 3 4 5
stored 30 '$logged_pct = 2; $row = ""' >covered.csv
exits 0 qbench report covered.csv --html=covered.html

cat >frames.html <<'HTML'
<iframe src="run.html"></iframe><iframe src="run.html#filter=99x8+PASS&sort=-time_us"></iframe>
<iframe src="compare.html"></iframe><iframe src="two.html"></iframe>
<iframe src="history.html"></iframe><iframe src="sweep.html"></iframe>
<iframe src="causes.html"></iframe><iframe src="covered.html"></iframe>
<iframe src="compare.html#sort=base_us"></iframe>
<pre></pre>
<script>
onload = () => {
    const pages = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
    const say = (name, page) => {
        const texts = ["h1", "#place", ".row"].map((part) => page.querySelector(part)?.textContent);
        const counts = ["canvas", "img"].map((tag) => `${page.querySelectorAll(tag).length} ${tag}`);
        document.querySelector("pre").append(`\n${name}: ${[...texts, ...counts].join(" / ")}\n`);
    };
    const click = (page, text) => [...page.querySelectorAll("button")].find((b) => b.textContent === text).click();
    ["run", "address", "compare", "two", "history", "sweep"].forEach((name, i) => say(name, pages[i]));
    document.querySelector("pre").append(`\ncauses: ${pages[6].querySelector(".causes").textContent}\n`);
    say("covered", pages[7]);
    for (const [name, page] of [["chart", pages[2]], ["sorted chart", pages[8]]]) {
        const { datasets } = page.defaultView.Chart.getChart(page.querySelector("canvas")).data;
        document.querySelector("pre").append(`\n${name}: ${datasets.find((d) => d.label === "slower").data[0].x}\n`);
    }
    for (const [i, text] of [[0, "Next"], [0, "time"], [0, "1 fail"], [3, "compare.csv"]]) {
        click(pages[i], text);
        say(text, pages[i]);
    }
};
</script>
HTML
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$PWD/profile" --allow-file-access-from-files)
[[ $EUID != 0 ]] || flags+=(--no-sandbox)
exits 0 chromium "${flags[@]}" --dump-dom "file://$PWD/frames.html"

has out '^run: Failed: 1 of 3,000 results / 1–100 of 3,000 rows / fail&lt;/script&gt;.*sum 7x8.* / 1 canvas / 0 img'
has out '^address: .* / 30 rows / passsum 2999x8'
has out '^Next: .* / 101–200 of 3,000 rows / passsum 101x8'
has out '^time: .* / passsum 3000x8'
has out '^1 fail: .* / 1 row / '
has out '^compare: Slower: 1 of 30 problems / 30 rows / slowersum 4x8.*3\.000.* / 1 canvas'
has out '^two: OK: 30 results checked'
has out '^compare.csv: Slower: 1 of 30'
has out '^history: Steps in 1 of 30 problems / 30 rows / slowersum 4x8new.csv\+200.0%.* / 1 canvas'
has out '^sweep: OK: .* / 2 canvas'
has out '^causes: .*2 .*sum on simple:any: elements of dst are wrong.*sum 3'
has out '^covered: Undecided: only 60% of the logged time is covered'
# The chart has the problems in the order of the table.
has out '^chart: 1$'
has out '^sorted chart: 4$'
