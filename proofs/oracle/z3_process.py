"""The solver's own process: reads SMT-LIB scripts, one JSON line each, and writes what z3 says."""

import faulthandler
import json
import os
import sys


def serve() -> None:
    sys.path[:] = sys.argv[1:]
    import z3

    shared = z3.Context()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Up to here, the parent reads it for the cause of a failure.
    print("\nready", flush=True)
    for line in sys.stdin:
        script, seconds, afresh = json.loads(line)
        # z3 can overrun its own limits, so a watchdog ends the process, even if the parent has gone.
        faulthandler.dump_traceback_later(seconds, exit=True)
        context = z3.Context() if afresh else shared
        try:
            output = z3.Z3_eval_smtlib2_string(context.ref(), f"(reset){script}")
        except z3.Z3Exception as error:
            output = f"error {error}"
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(output), flush=True)


if __name__ == "__main__":
    serve()
