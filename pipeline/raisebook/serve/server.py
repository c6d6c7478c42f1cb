"""Runs the web application on a socket."""

import gc
import ipaddress
import socket

import uvicorn

from raisebook.errors import RaisebookError
from raisebook.serve.app import create_app
from raisebook.serve.watch import DatasetWatcher


class Server:
    """Listens from the moment it is made, so `url` can be used before `run` has started."""

    def __init__(self, watcher: DatasetWatcher, host: str, port: int) -> None:
        name = f"[{host}]" if ":" in host else host
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            raise RaisebookError(
                f"cannot listen on {name}:{port}: {error}. Choose another --port or --host."
            ) from None
        # asyncio sets this only on sockets of its own. Without it each answer waits some 40 ms for an ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address, port = self._socket.getsockname()[:2]
        self.url = f"http://{name}:{port}/"
        # A web page could otherwise read a private dataset, by pointing its own host name at loopback.
        local_names = [name, "localhost", "127.0.0.1", "[::1]"]
        app = create_app(watcher, local_names if ipaddress.ip_address(address).is_loopback else ["*"])
        # No access log: the URL of a search holds someone's paste.
        self._uvicorn = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False))

    def run(self) -> None:
        gc.freeze()  # Scanning the datasets for garbage would stall a request now and then.
        self._uvicorn.run([self._socket])
