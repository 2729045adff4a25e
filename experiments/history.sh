#!/usr/bin/env bash
# Try `maskbench history` in a scratch clone: bash experiments/history.sh NEW_FOLDER
# The second commit adds a variant that sorts first, and the third makes lookup_table do its work three times.
# History should report that slowdown, on both workloads, and nothing else.
set -euo pipefail
git clone -q . "$1"
cd "$1"
make install
commit() { git add impls && git -c user.name=maskbench -c user.email=maskbench@example.org commit -qm "$1"; }
variants=impls/popcount/variants
cp $variants/clear_lowest.py $variants/a_new_variant.py
commit "Add a variant"
sed -i.old 's/for word in words:/for word in words * 3:/; s/return count/return count \/\/ 3/' $variants/lookup_table.py
rm $variants/lookup_table.py.old
commit "Make lookup_table three times slower"
.venv/bin/maskbench history HEAD~2..HEAD
