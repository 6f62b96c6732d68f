"""Real Redis and S3 servers, each on a free port of this machine."""

import logging
import subprocess
from contextlib import suppress
from uuid import uuid4

import boto3
import redis
from moto.server import ThreadedMotoServer

from tests.server import wait_until
from webapp.benchmarks.server import free_port


class Redis:
    """It keeps nothing on the disk, so a restart loses every message."""

    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        place = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(["redis-server", *place], stdout=subprocess.DEVNULL)
        wait_until(self._answers)
        return self

    def crash(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class S3:
    KEY, SECRET, REGION = "made-up-key", "made-up-secret", "us-east-1"

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        port = free_port()
        self._server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
        self._server.start()
        self.url = f"http://127.0.0.1:{port}"
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=self.KEY,
            aws_secret_access_key=self.SECRET,
            region_name=self.REGION,
        )
        return self

    def __exit__(self, *exception):
        self._server.stop()

    def new_bucket(self):
        """The variables that point a server at it."""
        name = uuid4().hex
        self.client.create_bucket(Bucket=name)
        return {
            "HEARKEN_S3_BUCKET": name,
            "HEARKEN_S3_ENDPOINT": self.url,
            "HEARKEN_S3_REGION": self.REGION,
            "HEARKEN_S3_PREFIX": "clinic",
            "HEARKEN_S3_ACCESS_KEY": self.KEY,
            "HEARKEN_S3_SECRET_KEY": self.SECRET,
        }
