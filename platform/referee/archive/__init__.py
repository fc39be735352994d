"""A whole site in one zip file, whichever database and file store it runs on.

    manifest.json         the format's number, and the last migration of each app
    rows/APP.MODEL.jsonl  the column names, then one row a line
    files/KEY             every stored file
    secret-key            the generated key, if the site uses one

Rows are read and written through the models as they stood at the manifest's migrations. So a
newer Referee restores an older archive by loading it as it was, and migrating from there.
"""

FORMAT = 1
MANIFEST = "manifest.json"
ROWS = "rows/"
FILES = "files/"
