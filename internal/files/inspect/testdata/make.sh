#!/bin/sh
# Makes archives/ again. Each archive holds docs/café.txt, which says "hello".
set -eu
out=$(cd "$(dirname "$0")" && pwd)/archives
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C.UTF-8
rm -f "$out"/*
cd "$work"
long=docs/$(printf 'long%.0s' $(seq 30)).txt
mkdir docs
echo hello >docs/café.txt
seq 200 >"$long"
: >docs/empty.txt

zip -qr "$out/infozip.zip" docs
zip -qr -fz "$out/infozip-zip64.zip" docs
zip -qr - docs | cat >"$out/infozip-streamed.zip"
anonymous="--owner=0 --group=0 --numeric-owner"
tar $anonymous --format=gnu -czf "$out/gnu.tar.gz" .
tar $anonymous --format=pax -czf "$out/pax.tgz" docs
tar $anonymous --format=v7 -b1 -cf "$out/v7.tar" docs/café.txt

git init -q .
git add docs
git -c user.name=wigwag -c user.email=wigwag@example.invalid commit -qm docs
git archive -o "$out/git.zip" HEAD
git archive -o "$out/git.tar.gz" HEAD

python3 -m zipfile -c "$out/python.zip" docs
python3 - <<'PY' | cat >"$out/python-streamed-zip64.zip"
import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as z:
    for name, data in ("docs/café.txt", b"hello\n"), ("docs/empty.txt", b""):
        with z.open(name, "w", force_zip64=True) as f:
            f.write(data)
PY
