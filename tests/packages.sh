#!/usr/bin/env bash
# packages.sh install|deb BUILD installs that build in a temporary folder, and uses it from there.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

if [[ $1 == deb ]]; then
  cpack --config "$2/CPackConfig.cmake" -B .
  needs=$(dpkg-deb --field churnlab_*.deb Depends)
  for library in libarchive libdnnl libicu libmagic libpq libreadstat xgboost libzip; do
    [[ $needs == *$library* ]] || { echo "The package does not ask for $library: $needs"; exit 1; }
  done
  dpkg-deb --extract churnlab_*.deb .
else
  cmake --install "$2" --prefix usr
fi

usr/bin/churnlab demo --steps 20 --bootstrap 0 --quiet
cmake -S "$source_folder/examples/cpp" -B example -G Ninja -DCMAKE_PREFIX_PATH="$folder/usr"
cmake --build example
cut -d, -f1-10 churnlab-out/synthetic.csv >today.csv
example/riskiest churnlab-out/synthetic.csv today.csv >calls.csv
[[ $(wc -l <calls.csv) == 11 ]]
status=0
example/riskiest absent.csv today.csv || status=$?
[[ $status == 2 ]]

# A program that only scores gives the command's scores, with no training code behind it.
example/score churnlab-out/model.churn today.csv >scores.csv
usr/bin/churnlab score churnlab-out/model.churn today.csv -o - --quiet | cmp - scores.csv
training='libxgboost|libdnnl'
[[ $(ldd example/riskiest) =~ $training && ! $(ldd example/score) =~ $training ]]
if [[ $1 == install ]]; then
  example/from_log "$source_folder/tests/released/orders.csv" >calls.csv
  [[ $(wc -l <calls.csv) == 11 ]]
  learners='churnlab::(FitClassifier|CrossValidate|LearnNetwork|Screen)\('
  [[ $(nm -C usr/lib*/libchurnlab.so) =~ $learners && ! $(nm -C usr/lib*/libchurnlab_scoring.so) =~ $learners ]]
fi
