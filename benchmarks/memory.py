"""The server's memory while the documents of TimeBank and AQUAINT are opened one after another. Linux only.

The order is random, and each document is asked for as a tab asks for it, until the model has read it. They are
then all opened again, since the server has long forgotten them.
"""

import json
import random
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from annotator.formats.sources import find_files
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from benchmarks.large import megabytes
from benchmarks.support import data_folder, own_cache
from tests.support.browser import Server

EVERY = 50


def open_document(server: Server, workspace: Workspace, number: int) -> None:
    message = json.dumps({"workspace": workspace.id, "document": number, "log": ""}).encode()
    request = Request(f"{server.url}/messages", message, {"Content-Type": "application/json"})
    while json.load(build_opener(ProxyHandler({})).open(request))["estimating"]:
        time.sleep(0.05)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder) / "workspace")
        list(import_documents(workspace, find_files([data_folder() / "timeml/tbaq-cleaned"])))
        numbers = [listing.id for listing in workspace.listings()]
        random.Random(0).shuffle(numbers)
        with Server(workspace.folder, environment=own_cache(folder)) as server:
            for opened, number in enumerate(numbers * 2, 1):
                open_document(server, workspace, number)
                if opened == 1 or not opened % EVERY:
                    print(f"after {opened:>3} documents: {megabytes(server, 'VmRSS'):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
