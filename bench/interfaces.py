"""Each feature through each interface, on a usual input and on one ten times larger.

Usage: interfaces.py [start-up] [commands] [calls]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from calls import Route, print_calls
from commands import print_growth, print_start_up
from harness import listening, querentd


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cert, key = f"{folder}/cert.pem", f"{folder}/key.pem"
        request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=b -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
        secure = ["--listen", "tls:127.0.0.1:0", "--cert", cert, "--key", key]
        with querentd() as plain, listening("querentd", *secure) as tls:
            tables = {
                "start-up": lambda: print_start_up(Path(folder)),
                "commands": lambda: print_growth(Path(folder), ["--server", tls.address, "--ca", cert]),
                "calls": lambda: print_calls(Route(plain.address), Route(tls.address, cert)),
            }
            if not set(parts) <= tables.keys():
                sys.exit(__doc__)
            for part in parts or tables:
                tables[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
