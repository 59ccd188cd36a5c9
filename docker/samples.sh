#!/usr/bin/env bash
# Each sample learner plays the tasks that it fits and has not yet played.
set -euo pipefail
read -ra learners <<<"${QUERENT_SAMPLES:-}"
status=0
for learner in "${learners[@]}"; do
    echo "== $learner"
    querent compete --learner "$learner" --token-file "/samples/$learner.token" --ca /samples/cert.pem --forfeit ||
        status=$?
done
exit "$status"
