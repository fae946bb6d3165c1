"""A real Kubernetes control plane on loopback. It has no node, so pods are created and admitted but never run."""

import json
import os
import secrets
import subprocess
import time
from contextlib import ExitStack, contextmanager

from tests.support.certificates import loopback_certificates
from tests.support.processes import PATIENCE_SECONDS, free_port

NAMESPACE = "afterturn"
CONTROLLERS = "deployment,replicaset,job,serviceaccount,garbagecollector"


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.certificates = loopback_certificates(folder)
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.kubeconfig = folder / "kubeconfig"
        # Nothing of the user's own clusters or Helm settings may leak in.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "KUBECONFIG": str(self.kubeconfig)}

    def run(self, *command, input=None):
        return subprocess.run(command, env=self.env, input=input, capture_output=True, text=True)

    def kubectl(self, *arguments, input=None):
        result = self.run("kubectl", *arguments, input=input)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def get(self, kind):
        return json.loads(self.kubectl("get", kind, "--output=json"))["items"]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


@contextmanager
def control_plane(folder):
    cluster = Cluster(folder)
    with ExitStack() as stack:

        def start(program, *options):
            log = stack.enter_context((folder / f"{program}.log").open("wb"))
            process = subprocess.Popen([program, *options], env=cluster.env, stdout=log, stderr=log)
            stack.callback(stack.enter_context(process).kill)

        etcd, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        start(
            "etcd",
            f"--data-dir={folder / 'etcd'}",
            *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peers}"),
        )
        start("kube-apiserver", f"--etcd-servers={etcd}", *_api_server_options(cluster))
        wait_until(lambda: cluster.run("kubectl", "get", "--raw=/readyz").returncode == 0)
        start(
            "kube-controller-manager",
            f"--kubeconfig={cluster.kubeconfig}",
            f"--flex-volume-plugin-dir={folder}",
            *("--secure-port=0", "--leader-elect=false", f"--controllers={CONTROLLERS}"),
        )
        cluster.kubectl("create", "namespace", NAMESPACE)
        levels = (f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn"))
        cluster.kubectl("label", "namespace", NAMESPACE, *levels)
        wait_until(lambda: cluster.get("serviceaccounts"))
        yield cluster


def _api_server_options(cluster):
    token, files = secrets.token_hex(), cluster.certificates
    (cluster.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    config = {
        "clusters": [{"name": "test", "cluster": {"server": cluster.url, "certificate-authority": str(files.ca_file)}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": NAMESPACE}}],
    }
    cluster.kubeconfig.touch(0o600)
    cluster.kubeconfig.write_text(
        json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "test", **config})
    )
    return [
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={cluster.port}"),
        *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
        *(f"--tls-cert-file={files.cert_file}", f"--tls-private-key-file={files.key_file}"),
        *("--authorization-mode=RBAC", f"--token-auth-file={cluster.folder / 'tokens.csv'}"),
        f"--service-account-issuer={cluster.url}",
        f"--service-account-key-file={files.key_file}",
        f"--service-account-signing-key-file={files.key_file}",
    ]
