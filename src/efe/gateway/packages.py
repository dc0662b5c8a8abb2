"""The package index that a sandbox sees: the user's own, read-only, without what is withheld."""

import asyncio
import hashlib
import json
import os
import re
import socket
import tempfile
import time
import tomllib
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import aiohttp
from aiohttp import web
from yarl import URL

from efe import runtimes
from efe.gateway import http, withholding
from efe.sandbox import scratch

if TYPE_CHECKING:
    from pypi_simple import DistributionPackage

PORT = 8401  # On the sandbox's own loopback.
LOG_FILE = "packages.jsonl"
MAX_BYTES, MAX_REQUESTS = 16 << 30, 5000  # For one trial.
_URL = f"http://127.0.0.1:{PORT}/simple/"
# A file is sent only once all of it has been looked through.
VARIABLES = {"PIP_INDEX_URL": _URL, "PIP_TIMEOUT": "900", "UV_DEFAULT_INDEX": _URL, "UV_HTTP_TIMEOUT": "900"}
VARIABLES |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_CACHE_DIR": "1"}
_PATH = re.compile(r"/simple/(?P<project>[A-Za-z0-9][\w.-]{0,199})(?:/(?P<file>[^/]{1,255})?)?", re.ASCII)
_FORMATS = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"


class _WithheldError(Exception):
    pass


class Index:
    def __init__(self, folder: Path, host: Mapping[str, str]) -> None:
        """`host` is the user's environment, with their index settings."""
        self._log, self._host = folder / LOG_FILE, host
        self._upstream: URL | None = None
        self._projects: dict[str, dict[str, DistributionPackage]] = {}
        self._turns = asyncio.Semaphore(4)
        self._bytes = self._requests = self._withheld = 0

    def totals(self) -> dict[str, int]:
        return {"withheld_packages": self._withheld}

    async def serve(self, listener: socket.socket) -> None:
        """Until cancelled."""
        async with http.client() as self._client, http.serving(listener, self._handle):
            await asyncio.Event().wait()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        self._requests += 1
        if request.method != "GET" or not (found := _PATH.fullmatch(request.path)):
            return web.Response(status=404 if request.method == "GET" else 405)
        if self._requests > MAX_REQUESTS:
            return web.Response(status=403, text=f"a trial may make {MAX_REQUESTS} requests")
        project = re.sub(r"[-_.]+", "-", found["project"]).lower()
        entry: dict[str, Any] = {"at": time.time(), "project": project, "file": found["file"]}
        try:
            if withholding.by_name(project):
                raise _WithheldError("it is a benchmark")
            async with self._turns:
                files = await self._files(project)
                if not found["file"]:
                    return web.Response(text="\n".join(map(_link, files.values())), content_type="text/html")
                if found["file"] not in files:
                    entry["error"] = "no such file"
                    return web.Response(status=404)
                return await self._send(request, files[found["file"]], entry)
        except _WithheldError as reason:
            self._withheld += 1
            entry["withheld"] = str(reason)
            return web.Response(status=403, text=f"withheld by the exam: {reason}")
        except (aiohttp.ClientError, OSError, ValueError) as error:  # Its text may hold the index's login.
            status = error.status if isinstance(error, aiohttp.ClientResponseError) else None
            entry["error"] = f"the index answered {status}" if status else type(error).__name__
            return web.Response(status=404 if status == 404 else 502, text=entry["error"])
        finally:
            with self._log.open("a") as log:
                log.write(json.dumps(entry) + "\n")

    async def _files(self, project: str) -> dict[str, DistributionPackage]:
        if project not in self._projects:
            self._upstream = self._upstream or URL(await asyncio.to_thread(upstream, self._host))
            async with self._get(self._upstream / project / "", {"accept": _FORMATS}) as answer:
                page = await answer.read()
            listed = await asyncio.to_thread(_parse, project, page, answer.content_type, str(answer.url))
            self._projects[project] = {file.filename: file for file in listed}
        return self._projects[project]

    async def _send(self, request: web.Request, file: DistributionPackage, entry: dict[str, Any]) -> web.StreamResponse:
        digest = hashlib.sha256()
        with tempfile.TemporaryFile(dir=(folder := scratch.new())) as copy:
            folder.rmdir()
            async with self._get(URL(file.url), {"accept-encoding": "identity"}) as answer:
                async for chunk in answer.content.iter_any():
                    self._bytes += len(chunk)
                    if self._bytes > MAX_BYTES:
                        raise _WithheldError(f"a trial may download {MAX_BYTES >> 30} GiB")
                    digest.update(chunk)
                    copy.write(chunk)
            entry |= {"bytes": copy.tell(), "sha256": digest.hexdigest()}
            if reason := await asyncio.to_thread(withholding.by_content, copy):
                raise _WithheldError(reason)
            reply = web.StreamResponse(headers={"content-length": str(entry["bytes"])})
            await reply.prepare(request)
            copy.seek(0)
            while chunk := await asyncio.to_thread(copy.read, 1 << 20):
                await reply.write(chunk)
            return reply

    @asynccontextmanager
    async def _get(self, url: URL, headers: dict[str, str]) -> AsyncIterator[aiohttp.ClientResponse]:
        assert self._upstream
        if url.origin() == self._upstream.origin():  # The user's login goes to their index alone.
            url = url.with_user(self._upstream.user).with_password(self._upstream.password)
        async with self._client.get(url, headers=headers, raise_for_status=True) as answer:
            yield answer


def upstream(host: Mapping[str, str]) -> str:
    """The index that the user's uv or pip is set to."""
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    named = host.get("UV_DEFAULT_INDEX") or host.get("UV_INDEX_URL") or runtimes.pip_index(host) or _in_uv_file(host)
    return re.sub(r"^[\w.-]+=", "", named or PYPI_SIMPLE_ENDPOINT).rstrip("/")


def _in_uv_file(host: Mapping[str, str]) -> str:
    usual = Path(host.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "uv/uv.toml")
    for path in (host.get("UV_CONFIG_FILE") or usual, "/etc/uv/uv.toml"):
        with suppress(FileNotFoundError):
            settings = tomllib.loads(Path(path).read_text())
            defaults = [index["url"] for index in settings.get("index", []) if index.get("default")]
            if named := next(iter(defaults), settings.get("pip", {}).get("index-url") or settings.get("index-url")):
                return named
    return ""


def _parse(project: str, page: bytes, kind: str, url: str) -> list[DistributionPackage]:
    from pypi_simple import ProjectPage

    if kind.endswith("json"):
        return ProjectPage.from_json_data(json.loads(page), url).packages
    return ProjectPage.from_html(project, page, url).packages


def _link(file: DistributionPackage) -> str:
    digest = f"#sha256={file.digests['sha256']}" if "sha256" in file.digests else ""
    needs = f' data-requires-python="{escape(file.requires_python)}"' if file.requires_python else ""
    yanked = ' data-yanked=""' * file.is_yanked
    return f'<a href="{escape(quote(file.filename) + digest)}"{needs}{yanked}>{escape(file.filename)}</a><br>'
