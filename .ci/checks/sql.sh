#!/usr/bin/env bash
# Runs generated SQL on six engines, and parses it for four more, and runs the Spark example.
# Arguments go to the tests instead, so `.ci/checks/sql.sh on_duckdb` runs one engine.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install python3-venv sqlite3 postgresql-15 mariadb-server-core mariadb-client-core \
  openjdk-17-jre-headless
python=$PWD/target/sql/venv/bin/python
[[ -x $python ]] || python3 -m venv target/sql/venv
"$python" -m pip install --quiet -r tests/sql/requirements.txt

# Both servers listen only on a socket in this folder.
servers=$(mktemp -d)
postgres=/usr/lib/postgresql/15/bin
as_postgres() { (cd "$servers" && if ((EUID == 0)); then runuser -u postgres -- "$@"; else "$@"; fi); }
stop_servers() {
  as_postgres "$postgres/pg_ctl" -D "$servers/pg/data" -m immediate -s stop || true
  [[ -z ${mariadb:-} ]] || { kill "$mariadb" && wait "$mariadb"; } || true
  rm -rf "$servers"
}
trap stop_servers EXIT

chmod 711 "$servers"
mkdir -m 700 "$servers/pg" "$servers/my"
((EUID != 0)) || chown postgres "$servers/pg"
as_postgres "$postgres/initdb" -D pg/data -U postgres -A trust -E UTF8 --locale=C.UTF-8 -N >/dev/null
as_postgres "$postgres/pg_ctl" -D pg/data -l pg/log -o "-h '' -k $servers/pg" -t 300 -s -w start

my=(--no-defaults --datadir="$servers/my/data" --user="$(id -un)")
mariadb-install-db "${my[@]}" --auth-root-authentication-method=normal >/dev/null
/usr/sbin/mariadbd "${my[@]}" --skip-networking --socket="$servers/my/socket" \
  --character-set-server=utf8mb4 &>"$servers/my/log" &
mariadb=$!
export TREECAST_MYSQL="mariadb --no-defaults -S $servers/my/socket -u root --default-character-set=utf8mb4"
until $TREECAST_MYSQL -e 'CREATE DATABASE treecast' 2>/dev/null; do
  kill -0 "$mariadb" && ((SECONDS < 1200)) || { cat "$servers/my/log"; exit 1; }
  sleep 0.5
done

TREECAST_MYSQL+=" --force --unbuffered -N treecast"
export TREECAST_SQLITE="stdbuf -oL sqlite3"
export TREECAST_POSTGRES="psql -X -h $servers/pg -U postgres -qAt"
client="$python $PWD/tests/sql/client.py"
export TREECAST_DUCKDB="$client duckdb" TREECAST_CLICKHOUSE="$client clickhouse"
export TREECAST_SPARK="$client spark" TREECAST_BIGQUERY="$client bigquery"
export TREECAST_SNOWFLAKE="$client snowflake" TREECAST_SQLSERVER="$client tsql"
export TREECAST_TRINO="$client trino"
cargo test --test sql -- --ignored "$@"
(($#)) || "$python" examples/spark/score.py "${CARGO_TARGET_DIR:-target}/debug/treecast"
