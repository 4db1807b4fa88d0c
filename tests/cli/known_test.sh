#!/bin/bash
# The mechanism of known issues, on a backend with planted faults.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

backend=--backend=$build/tests/faulty.so
exits 0 qbench known --backend="$build/tests/mock.so"
has out '^0 .* mock 1.0.0'
exits 0 qbench "$backend" --mode=check --csv=run.csv --driver=sum 1
version=$(column library run.csv)

# entry TEXT: writes mine.lua, with the keys that TEXT may override.
entry() {
    cat >mine.lua <<EOF
local entry = { id = "mine", versions = "$version", driver = "sum, eltwise",
  reason = "planted", problem = function() return true end }
for key, value in pairs { $1 } do entry[key] = value end
known(entry)
EOF
}

# gives STATUS FAULT [ARGUMENTS]: with the fault and mine.lua, the problem gets that status. By
# default the problem is a sum of 20 elements.
gives() {
    local wanted=$1 fault=$2 code=1
    shift 2
    (($#)) || set -- --driver=sum 4x5
    [[ $wanted == known || $wanted == pass ]] && code=0
    QBENCH_FAULT=$fault exits $code qbench "$backend" --known-issues=mine.lua --mode=check \
        --threads=1 --csv=run.csv "$@"
    grep -q ",$wanted," run.csv || die "the status is not $wanted: $(cat run.csv)"
}

tail_fault='skip_tail dst 16'

entry ''
gives known "$tail_fault"
has run.csv 'mine: planted'
has out mine
lacks out 'possibly fixed'
gives fail "$tail_fault" --strict --driver=sum 4x5
gives fail "$tail_fault" --driver=quantize 4x5
gives pass none
lacks out 'possibly fixed'
gives pass none --driver=sum --name=mine 4x5
has out 'possibly fixed'

# An entry excuses only the problems and the elements that it names.
entry 'problem = function(p) return p.dims[2] == 6 end'
gives fail "$tail_fault"
gives pass none --driver=sum --name=mine 4x5
lacks out 'possibly fixed'
entry 'element = function(e) return e.index >= 16 and e.unwritten end'
gives known "$tail_fault"
gives fail 'swap_pairs dst 16'
entry 'element = function(e) return e.at[1] == 3 and e.at[2] < 4 end'
gives fail "$tail_fault"
has run.csv '1 of 20 elements'
has run.csv 'dst\[3,4\]'

# It excuses only the value that it predicts.
entry 'element = function(e, p) return e.is(p.inputs[1].scale * e.src, 1e-6 * math.abs(e.src)) end'
gives known 'drop_term src 1' --driver=sum --scales=3:1 4x5
gives fail 'drop_term src 0' --driver=sum --scales=3:1 4x5
entry 'element = function(e) return e.got == e.input("src", e.index ~ 1) end'
gives known 'swap_pairs dst 0' --driver=sum --sdt=f32 4x5
chain=(--driver=eltwise --alg=abs --attr-post-ops=linear:2+linear:4+linear:8 4x5)
entry 'element = function(e) return e.is(e.before(3)) end'
gives known 'skip_post_op 2' "${chain[@]}"
gives fail 'skip_post_op 1' "${chain[@]}"

# It can predict the value by the layouts and post-ops that the library takes for the problem's.
right_for() {
    entry "driver = 'sum, eltwise, softmax, ip', symptom = 'value, stray',
      element = function(e) return e.is_right_for($1) end"
}
views=(--driver=inner-product --stag=ab --dtag=ab --views=4x20@1x0::4x5@2x0 mb2ic20oc5)
right_for '{ dst = { offset = 0 } }'
gives fail 'no_offset src' "${views[@]}"
right_for '{ src = { offset = 0 } }'
gives known 'no_offset src' "${views[@]}"
gives fail 'drop_term src 3' "${views[@]}"
right_for '{ dst = { offset = 0 } }'
gives known 'no_offset dst' --driver=eltwise --tag=aB8b --views=:3x16@1x0 2x16
gives fail 'swap_pairs dst 0' --driver=eltwise --tag=aB8b --views=:3x16@1x0 2x16
right_for '{ src = { strides = { 5, 1 } } }'
gives known 'no_strides src' --driver=softmax --strides=1x4:1x4 4x5
gives fail 'no_strides dst' --driver=softmax --strides=1x4:1x4 4x5
right_for '{ post_ops = { [2] = { alpha = 1 } } }'
gives known 'skip_post_op 1' "${chain[@]}"
gives fail 'skip_post_op 2' "${chain[@]}"
right_for '{}, e.place ~ 1'
gives known 'swap_pairs dst 0'
gives fail "$tail_fault"
entry 'element = function(e) return e.is_right_for { src = { offset = 1 } } == nil end'
gives known "$tail_fault"

# A variant that is stated once excuses the same elements, and no others.
entry 'driver = "eltwise, softmax, ip, matmul, conv, lnorm, pool",
  variant = function() return { post_ops = { { beta = 0 } } } end'
for problem in "eltwise 9x131" "softmax 9x131" "ip mb9ic5oc131" "matmul 9x5:5x131" \
    "conv mb2ic3oc9iw71kw3" "lnorm 9x131" "pool mb2ic9iw71kw3"; do
    read -ra words <<<"--attr-post-ops=linear:1:64 --driver=$problem"
    gives known 'skip_post_op 0' "${words[@]}"
    gives fail 'skip_tail dst 4' "${words[@]}"
    gives fail 'skip_post_op 0' --attr-post-ops=linear:2:64 "${words[@]:1}"
done

# It excuses only its symptoms.
padded=(--driver=eltwise --tag=aB16b 2x3)
entry ''
gives fail dirty_padding "${padded[@]}"
gives fail error
gives crash crash
entry 'symptom = "padding"'
gives known dirty_padding "${padded[@]}"
gives fail "$tail_fault"
entry 'symptom = "Stray, error, crash"'
gives known dirty_gaps --driver=eltwise --strides=4x1:4x1 2x3
gives known error
gives known "crash $(kill -l TRAP)"
gives crash "crash $(kill -l KILL)"
gives known crash
has run.csv 'mine: planted'
gives timeout hang --driver=sum --timeout=0.3 1
entry 'symptom = "hang"'
gives known hang --driver=sum --timeout=0.3 1
has run.csv 'after 0.3 s'
gives crash crash

# It excuses only the crashes whose cause it accepts.
while read -r cause fault; do
    entry "symptom = 'crash', crash = function(cause, p) return p.dst and cause == '$cause' end"
    gives known "$fault"
    entry "symptom = 'crash', crash = function(cause) return cause ~= '$cause' end"
    gives crash "$fault"
done <<EOF
overrun read_past src
null crash
division crash $(kill -l FPE)
instruction crash $(kill -l ILL)
other crash $(kill -l ABRT)
EOF

# A sum into a view damages oneDNN's heap. Even if nothing is excused, the next problem gets a new
# process, which prints the library's banner again. Output is line-buffered, since the damage may
# kill the first process before it flushes its banner.
processes() {
    DNNL_VERBOSE=1 stdbuf -oL qbench --strict --mode=check --jobs=1 --threads=1 --csv=run.csv \
        --driver=sum --sdt=s8:s8 --ddt=s8 --dtag=ab "$@" 2x4 3x4 >out || true
    grep -c 'info,oneDNN v' out
}
same "$(processes --views=::4x4@0x0) $(processes --views=::4x4@1x0)" "1 2"
lacks run.csv sum-view-overruns-scratchpad

# It applies only to its versions and its backend.
entry 'versions = "9000, 0 - 8000.1"'
gives known "$tail_fault"
exits 0 qbench known "$backend" --known-issues=mine.lua
has out '^mine \(sum, eltwise; value; 9000, 0 - 8000.1\)'
has out 'mine.lua:4$'
for other in 'versions = "9000-9001"' 'backend = "mock"'; do
    entry "$other"
    gives fail "$tail_fault"
done

# The fields of the problem that an entry is given.
entry 'problem = function(p)
  local post = p.post_ops[1]
  return p.driver == "eltwise" and p.alg == "elu" and p.alpha == 0.5 and p.inplace == false
    and p.threads == 1 and p.attr_fpmath == "strict" and p.src.type == "bf16" and not p.wei
    and p.dst.tag == "aB16b" and p.dst.blocks[2] == 16 and p.dst.padding == 26
    and p.dst.strides[1] == 16 and not p.dst.parent and post.alg == "add" and post.operand.mask == 2
    and convert("s8", 300) == 127
end'
gives known 'skip_tail dst 4' "${padded[@]}" --alg=elu --alpha=0.5 --dt=bf16 \
    --attr-post-ops=add:f32:per_oc

# An error in an entry excuses nothing, and says where it is.
for mistake in 'problem = function(p) return p.dimz end' \
    'element = function(e) return e.input("src", 20) end' \
    'element = function(e) return e.is_right_for({}, 20) end' \
    'element = function(e) return e.is_right_for { wei = {} } end' \
    'variant = function() return { wei = {} } end' \
    'variant = function() return { dst = { offset = 1 } } end' \
    'element = function(e) return e.is_right_for { src = { offset = -1 } } end' \
    'element = function(e) return e.is_right_for { src = { strides = { 1 } } } end' \
    'element = function(e) return e.is_right_for { post_ops = { {} } } end' \
    'element = function() while true do pcall(function() while true do end end) end end'; do
    entry "$mistake"
    gives fail "$tail_fault"
    has run.csv 'error in the known issue mine of mine.lua:4: (mine.lua:3: |variant|the problem has no)'
done

# Bad files.
refused() {
    exits 2 qbench "$backend" --known-issues="${2:-mine.lua}" --driver=sum 4
    has err "$1"
}
while IFS='|' read -r text cause; do
    entry "$text"
    refused "mine.lua:4: .*$cause"
done <<'EOF'
elemnt = print|did you mean 'element'
versions = "3.12-"|neither a version nor a range
versions = "3.13-3.12"|neither a version nor a range
versions = 3.12|must be a string
driver = "summ"|did you mean 'sum'
symptom = "smoke"|unknown symptom
symptom = "crash", element = print|goes with the symptom
crash = print|goes with the symptom
problem = true|must be a function
reason = " "|reason is empty
id = "a,b"|an id has
EOF
echo 'known { id = "a" }' >mine.lua
refused 'mine.lua:1: reason is missing'
entry ''
echo 'known(entry)' >>mine.lua
refused 'mine.lua:5: .*already used at mine.lua:4'
refused 'absent.lua' absent.lua

# A file with a byte order mark and CRLF, as an editor on Windows saves it.
entry 'reason = "défaut"'
sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' mine.lua
gives known "$tail_fault"
has run.csv 'mine: défaut'
