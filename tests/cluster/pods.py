"""Stands in for a node: runs an admitted pod's own command and environment as a local process.

Only what a container would supply is replaced: its ports, the cluster's DNS, and the paths of mounted files.
"""

import base64
import sys
from pathlib import Path

from tests.support.processes import Process

SERVICE_ACCOUNT_MOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"


class Pod(Process):
    def __init__(self, manifest):
        super().__init__(admin_token=None)
        self.name = manifest["metadata"]["name"]
        self.labels = manifest["metadata"]["labels"]
        self.role = self.labels["app.kubernetes.io/component"]
        (self.container,) = manifest["spec"]["containers"]
        local = {"http": self.port, "grpc": self.grpc_port}
        self.ports = {port["name"]: local[port["name"]] for port in self.container.get("ports", [])}

    def prepare(self, cluster, neighbours):
        local = {"afterturn": Path(sys.executable).with_name("afterturn"), "0.0.0.0": "127.0.0.1"}
        local |= {"8080": self.port, "50051": self.grpc_port}
        self.command = [str(local.get(word, word)) for word in self.container["command"]]
        secrets = {secret["metadata"]["name"]: secret["data"] for secret in cluster.get("secrets")}
        names, mounts = _dns(cluster, neighbours), self._mounts(cluster)
        for variable in self.container["env"]:
            value = variable.get("value", "")
            if reference := variable.get("valueFrom", {}).get("secretKeyRef"):
                if reference["optional"] and reference["key"] not in secrets[reference["name"]]:
                    continue
                value = base64.b64decode(secrets[reference["name"]][reference["key"]]).decode()
            self.env[variable["name"]] = names[value] if value.startswith("dns:") else mounts.get(value, value)

    def launch(self):
        self._launch(self.command)

    def _mounts(self, cluster):
        if all(mount["mountPath"] != SERVICE_ACCOUNT_MOUNT for mount in self.container["volumeMounts"]):
            return {}
        token_file = cluster.folder / f"{self.name}.token"
        token_file.write_text(cluster.kubectl("create", "token", "default"))
        return {
            f"{SERVICE_ACCOUNT_MOUNT}/token": str(token_file),
            f"{SERVICE_ACCOUNT_MOUNT}/ca.crt": str(cluster.certificates.ca_file),
        }


def _dns(cluster, pods):
    """What each headless Service's name would resolve to: the pods that its selector matches."""
    names = {}
    for service in cluster.get("services"):
        metadata, spec = service["metadata"], service["spec"]
        if spec["clusterIP"] == "None":
            (port,) = spec["ports"]
            chosen = [pod for pod in pods if spec["selector"].items() <= pod.labels.items()]
            name = f"dns:///{metadata['name']}.{metadata['namespace']}.svc:{port['port']}"
            names[name] = "ipv4:" + ",".join(f"127.0.0.1:{pod.ports[port['targetPort']]}" for pod in chosen)
    return names
