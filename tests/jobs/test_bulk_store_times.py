"""A store like MinIO, on loopback: its listings give milliseconds, and HEAD gives whole seconds."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bulk_support import rows_in
from coref_nb import InputError, run_bulk

TEXT = b"Omar sold his boat."
LISTING = f"""<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>in/a.txt</Key><Size>{len(TEXT)}</Size>
<LastModified>2024-05-06T07:08:09.876Z</LastModified></Contents></ListBucketResult>""".encode()


class Store(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = LISTING if "list-type" in self.path else TEXT if self.path == "/bucket/in/a.txt" else b""
        self.send_response(200 if content else 404)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Last-Modified", f"Mon, 06 May 2024 07:08:{self.server.second:02} GMT")
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Store) as store:
        store.uri = f"s3://a:b@bucket/in?endpoint_override=127.0.0.1:{store.server_port}&scheme=http&region=us-east-1"
        threading.Thread(target=store.serve_forever, args=(0.01,), daemon=True).start()
        yield store
        store.shutdown()


@pytest.mark.parametrize("second", [9, 10], ids=["truncated", "rounded"])
def test_a_coarser_time_is_no_change(server, tmp_path, second):
    server.second = second
    run_bulk(server.uri, tmp_path)
    assert [row["text"] for row in rows_in(tmp_path)] == [TEXT.decode()]
    assert run_bulk(server.uri, tmp_path).reused_shards == 1


def test_a_later_time_is_a_change(server, tmp_path):
    server.second = 11
    with pytest.raises(InputError, match="changed during the run"):
        run_bulk(server.uri, tmp_path)
