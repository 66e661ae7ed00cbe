"""The Helm chart, rendered, and its containers as processes of this machine."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.services import LOOPBACK, free_ports

ROOT = Path(__file__).parents[2]
HELM = ROOT / "deploy" / "helm"
PATIENCE_SECONDS = 900


def helm(verb, *files, values=None):
    command = ["helm", *verb.split(), HELM / "statmill"]
    command += [f"--values={HELM / name}.yaml" for name in files] + ["--values=-"]
    return subprocess.run(command, input=json.dumps(values or {}), capture_output=True, text=True)


def render(*files, values=None):
    """By kind and name, the objects of a release called `mill`."""
    result = helm("template mill", *files, values=values)
    assert result.returncode == 0, result.stderr
    objects = {}
    for item in filter(None, yaml.safe_load_all(result.stdout)):
        assert item["metadata"]["name"] not in objects.setdefault(item["kind"], {})
        objects[item["kind"]][item["metadata"]["name"]] = item
    return objects


def pod_of(deployment):
    return deployment["spec"]["template"]["spec"]


def variables_of(container):
    return {entry["name"]: entry["value"] for entry in container["env"]}


@dataclass
class Pods:
    """Each has folders of its own for its volumes, and only the secrets that it asks for."""

    objects: dict
    secrets: dict
    folder: Path
    processes: dict = field(default_factory=dict)

    def __enter__(self):
        self.ports = dict(zip(("3000", "4000", "9108"), map(str, free_ports(3)), strict=True))
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def start(self, deployment, name):
        pod, root = pod_of(self.objects["Deployment"][deployment]), self.folder / deployment
        for container in pod.get("initContainers", ()):
            subprocess.run(self._prepared(pod, container, root), check=True)
        (container,) = (each for each in pod["containers"] if each["name"] == name)
        command = self._prepared(pod, container, root)
        environment = os.environ | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "STATMILL_ARCHIVE": str(root / "archive"),
            "TMPDIR": str(root / "tmp"),
        }
        for source in container["envFrom"]:
            environment |= self.secrets[source["secretRef"]["name"]]
        environment |= {k: self._local(v, root) for k, v in variables_of(container).items()}
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=root, env=environment, stdout=log, stderr=log, start_new_session=True
            )

    def wait_for(self, condition, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds
        while not condition():
            alive = all(process.poll() is None for process in self.processes.values())
            assert alive and time.monotonic() < deadline, self.logs()
            time.sleep(0.5)

    def code_is_served(self):
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, int(self.ports["4000"]))) == 0

    def logs(self):
        return "\n".join(path.read_text() for path in self.folder.glob("*.log"))

    def _prepared(self, pod, container, root):
        """Its command, once its volumes are in place."""
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        for mount in container["volumeMounts"]:
            target = root / mount["mountPath"].lstrip("/")
            files = self._files(volumes[mount["name"]].get("configMap"))
            if "subPath" in mount:
                target, files = target.parent, {target.name: files[mount["subPath"]]}
            target.mkdir(parents=True, exist_ok=True)
            for path, text in files.items():
                (target / path).parent.mkdir(parents=True, exist_ok=True)
                (target / path).write_text(text.replace("/tmp/", f"{root}/tmp/"))
        return [self._local(word, root) for word in container["command"]]

    def _files(self, source):
        data = self.objects["ConfigMap"][source["name"]]["data"] if source else {}
        if "workspace.yaml" in data:
            workspace = yaml.safe_load(data["workspace.yaml"])
            for entry in workspace["load_from"]:
                entry["grpc_server"] |= {"host": LOOPBACK, "port": int(self.ports["4000"])}
            return data | {"workspace.yaml": yaml.safe_dump(workspace)}
        return {item["path"]: data[item["key"]] for item in source["items"]} if source else {}

    def _local(self, word, root):
        parts = (f"{root}{part}" if part.startswith("/") else part for part in word.split(" "))
        return {"0.0.0.0": LOOPBACK, **self.ports}.get(word, " ".join(parts))
