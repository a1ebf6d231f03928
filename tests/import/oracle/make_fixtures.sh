#!/usr/bin/env bash
# Remakes ../fixtures with several releases of each library. It needs uv.
set -euo pipefail
cd "$(dirname "$0")"
rm -rf ../fixtures/*

# Usage: run PYTHON 'PACKAGE...' SCRIPT ARGUMENT...
run() {
  local python=$1 packages
  read -ra packages <<<"$2"
  shift 2
  uv run --quiet --no-project --python "$python" "${packages[@]/#/--with=}" "$@"
}

# Usage: make PYTHON 'PACKAGE...' LIBRARY CASE...
make() {
  run "$1" "$2" make_cases.py ../fixtures "${@:3}"
}

old='numpy<2 pandas<2.1 scikit-learn<1.4'
make 3.11 "xgboost==1.7.6 $old" xgboost \
  binary:logistic+gaps+codes multi:softprob+ubj+forest+early count:poisson+dart+wrapped+sentinel
make 3.11 "xgboost-cpu==2.1.4 $old" xgboost \
  multi:softprob+vector reg:squarederror+pruned+sentinel rank:ndcg+ubj+gaps+frame
make 3.11 'xgboost-cpu==3.2.0 pandas scikit-learn' xgboost \
  binary:logistic+ubj+gaps+frame+wrapped binary:logistic+ties multi:softmax+early+steep \
  reg:gamma+accents+dart multi:softprob+vector+ubj
make 3.12 'xgboost-cpu==3.4.1 pandas scikit-learn' xgboost reg:logistic+gaps+accents+dart

make 3.11 "lightgbm==3.3.5 $old" lightgbm binary+gaps+frame+scaled multiclass+rf+codes
make 3.11 'lightgbm==4.7.0 pandas scikit-learn' lightgbm \
  regression+zeros+gaps+accents+scaled binary+ties+scaled multiclassova+dart poisson+constant \
  lambdarank+gaps+codes

current=$(xargs <requirements.txt)
make 3.11 "$current" onnx \
  tree:binary+frame forest:classes+bare+mirrored forest:binary+doubles boosting:binary+raw \
  histogram:classes+gaps xgboost:binary+gaps+codes xgboost:positive lightgbm:number+gaps+codes

run 3.11 "$current" make_refused.py ../fixtures/refused
run 3.11 "xgboost==1.7.6 lightgbm==3.3.5 skl2onnx $old" make_refused.py ../fixtures/refused
