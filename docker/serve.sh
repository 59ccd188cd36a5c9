#!/usr/bin/env bash
# Serves the contest in /data/contest, and makes it on the first start.
set -euo pipefail
umask 077
contest=/data/contest
read -ra hosts <<<"${QUERENT_HOSTS:-}"
read -ra learners <<<"${QUERENT_SAMPLES:-}"

if [[ ! -e $contest ]]; then
    # Made aside, so that a start that is cut short leaves no half of a contest.
    rm -rf "$contest.new"
    querentd contest init "$contest.new" "${hosts[@]/#/--host=}" | sed -n 1p
    mv "$contest.new" "$contest"
fi

# The sample learners get their tokens and the certificate, and never see /data.
for learner in "${learners[@]}"; do
    token=/samples/$learner.token
    [[ -s $token ]] || querentd contest reissue "$contest" "sample $learner" >"$token" 2>/dev/null ||
        querentd contest add-team "$contest" "sample $learner" >"$token"
    cp "$contest/cert.pem" /samples/
done

exec querentd --contest "$contest" --listen tls:0.0.0.0:8950 --http 0.0.0.0:8080 "$@"
