import sys
from contextlib import suppress

from bot.workers.child import serve

with suppress(BrokenPipeError):
    serve(float(sys.argv[1]), int(sys.argv[2]))
