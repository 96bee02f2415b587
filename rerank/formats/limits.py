"""The largest inputs accepted. Sizes count characters; each is well above what real data brings."""

MAX_DOCUMENT = 32_000_000
MAX_LINE = 64_000_000  # room for the largest document once JSON has escaped it
MAX_QUERY = 100_000
MAX_ID = 4_000  # Lucene holds an id as one term, of at most 32,766 bytes
MAX_NESTING = 1_024  # levels of JSON; this is orjson's own limit
