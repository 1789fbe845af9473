"""A MinIO server, which speaks S3. MINIO_PREFIX names the folder in which it is installed."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path
from urllib.parse import quote

from .machine import HOST, free_port, run, scratch_directory, wait_until

PROGRAM = Path(os.environ.get("MINIO_PREFIX", "/nonexistent")) / "bin" / "minio"
KEY_ID, SECRET = "lake-owner", "s3cr3t/of+the-owner"


class MinIO:
    def __init__(self) -> None:
        self.port = free_port()
        self.endpoint = f"{HOST}:{self.port}"
        directory = scratch_directory("minio")
        settings = {"MINIO_ROOT_USER": KEY_ID, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_BROWSER": "off",
                    "MINIO_UPDATE": "off", "MINIO_CI_CD": "on", "HOME": str(directory), "PATH": os.environ["PATH"]}
        self.process = subprocess.Popen([PROGRAM, "server", "--quiet", "--address", self.endpoint, directory / "data"],
                                        env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_until(self._is_ready, "MinIO")

    def _is_ready(self) -> bool:
        try:
            with urllib.request.urlopen(f"http://{self.endpoint}/minio/health/cluster"):
                return True
        except OSError:
            return False

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def request(self, method: str, path: str, query: str = "", body: Path | None = None) -> str:
        return run("curl", "-sS", "--fail-with-body", "--globoff", "-X", method, "--aws-sigv4", "aws:amz:us-east-1:s3",
                   "--user", f"{KEY_ID}:{SECRET}", "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                   *(["--upload-file", body] if body else []),
                   f"http://{self.endpoint}/{quote(path)}{'?' if query else ''}{query}")

    def allow_anyone(self, bucket: str, *grants: tuple[str, str]) -> None:
        """Lets a client without a key list the bucket, and take each action on the keys that match its pattern."""
        resources = [("ListBucket", bucket), *((action, f"{bucket}/{pattern}") for action, pattern in grants)]
        policy = scratch_directory("policy") / "policy.json"
        policy.write_text(json.dumps({"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": "*", "Action": f"s3:{action}", "Resource": f"arn:aws:s3:::{resource}"}
            for action, resource in resources]}))
        self.request("PUT", bucket, "policy=", policy)

    def upload(self, folder: Path, prefix: str) -> None:
        for file in folder.rglob("*"):
            if file.is_file():
                self.request("PUT", f"{prefix}/{file.relative_to(folder)}", body=file)
