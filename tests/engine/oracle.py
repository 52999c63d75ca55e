"""For each line of [pattern, texts], prints null if `re` rejects the pattern, else whether each text matches."""

import json
import re
import sys
import warnings

warnings.simplefilter("ignore")
for line in sys.stdin:
    pattern, texts = json.loads(line)
    try:
        compiled = re.compile(pattern)
        print(json.dumps([bool(compiled.match(text)) for text in texts]))
    except (re.error, OverflowError, ValueError):
        print("null")
