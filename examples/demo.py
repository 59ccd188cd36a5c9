"""What `./dev demo` runs: published and frugal learners on the same secret targets, across a socket.

Usage: demo.py FOLDER, where FOLDER holds querent and querentd.
"""

import json
import subprocess
import sys
from pathlib import Path

# A target, and the learners that meet it, the published one first.
MATCHES = {
    "monotone-read-once/random:n=64": ["mm", "frugal-mq"],
    "read-once/random:n=32": ["meq", "frugal-meq"],
    "read-once/random:n=128": ["rp", "frugal-rp"],
    "dfa/random:n=100,k=2": ["lstar", "kv", "frugal-dfa"],
    "theorem18:n=16": ["eq-only", "meq", "frugal-meq"],
}
NO_SETTINGS: dict[str, str] = {}  # a QUERENT_PIN meant for another server would be refused
ROW = "{:<32}{:<12}{:>8}{:>6}{:>8}{:>13}{:>10}  {}"


def play(programs: Path, address: str, target: str, learners: list[str]) -> bool:
    """Prints a row for each learner, and tells whether all were right."""
    totals, verdicts = [], []
    for learner in learners:
        flags = ["--server", address, "--learner", learner, "--seed", "1", "--json"]
        output = subprocess.check_output(
            [str(programs / "querent"), "learn", target, *flags], env=NO_SETTINGS
        )
        result = json.loads(output)
        queries = [result["counts"][kind] for kind in ("mq", "eq", "rp")]
        totals.append(sum(queries))
        verdicts.append(result["correct"])
        cells = [f"{count:,}" for count in (*queries, result["counts"]["requests"])]
        share = f"{totals[-1] / totals[0]:.1%}"
        name = target if learner == learners[0] else ""
        print(
            ROW.format(name, learner, *cells, share, "correct" if result["correct"] else "WRONG"), flush=True
        )
    return all(verdicts)


def main(programs: Path) -> int:
    command = [str(programs / "querentd"), "--private", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout and server.stdin
        try:
            address = server.stdout.readline().split()[-1]
            print(f"\nquerentd is listening on {address}. These are its counts:\n")
            print(ROW.format("Target", "Learner", "MQ", "EQ", "RP", "Round trips", "Queries", "Verdict"))
            verdicts = [play(programs, address, *match) for match in MATCHES.items()]
        finally:
            server.stdin.close()  # which ends a private server
    print(f"""
"Queries" is the total as a share of the first learner's. theorem18 is an adaptive adversary,
built to defeat learners that ask EQs alone. Try next:

  {programs}/querent learn read-once/random:n=16
  {programs}/querent play dfa/random:n=3,k=2""")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
