#!/usr/bin/env bash
# train_builtin.sh PUBLIC WORK   makes WORK/builtin.policy, which belongs in solver/policy/
# PUBLIC holds the public formulas as LOGIC/train/*.smt2. Run it from the project's folder.
set -euo pipefail
export LC_ALL=C
public=${1:?the folder of public formulas} work=${2:?a folder to work in}
proviso=${PROVISO:-./run} models=${MODELS:-models}

solver/training/generate.py "$work/termination" --termination 120 --tight-termination 70 --large-termination 16
solver/training/generate.py "$work/unrolling" --unrolling 60 --integer-unrolling 80

# The other shipped models are left out, so that their queries can measure the policy.
dump() { "$proviso" check -q "$models/$1.lts" --dump-queries "$work/dumped/$1" "${@:2}" >/dev/null || (($? == 1)); }
for model in tank product; do dump $model && dump $model -D BUG=1; done
for model in pipeline client_server input_output; do dump $model --engine smt --only safety; done

# A model's queries are much alike. Their names are hashes, so a fixed stride draws a fair sample.
mkdir -p "$work/queries"
for folder in "$work"/dumped/*; do
  files=("$folder"/*.smt2)
  for ((i = 0; i < ${#files[@]}; i += ${#files[@]} / 50 + 1)); do cp "${files[i]}" "$work/queries"; done
done

"$proviso" train "$public"/*/train "$work"/{termination,unrolling,queries} --episodes 60000 \
  -o "$work/builtin.policy"
