#!/usr/bin/env bash
# guides.sh PROGRAM runs the guides' commands in a temporary folder, with PROGRAM as churnlab.
set -euo pipefail
guides=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../docs/guides
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir bin
ln -s "$1" bin/churnlab
export PATH=$folder/bin:$PATH

# The first guide runs the demo, which makes the tables of the others.
for guide in table log campaign sharing production; do
  commands=$(sed -n '/^```sh/,/^```/{/^```/!p}' "$guides/$guide.md")
  [[ -n $commands ]]
  bash -eu -o pipefail -c "trap 'jobs -p | xargs -r kill' EXIT; $commands" | tee "$guide.txt"
done

for calls in results/calls.csv shop/calls.csv uplift-calls.csv; do
  (($(wc -l <"$calls") > 100))
done
grep -q helped campaign.txt
grep -q churn_probability production.txt
[[ -s copy.csv && -s private.csv && -s model.sql && -s crm.sqlite && -s check.html ]]
