import asyncio
from contextlib import AsyncExitStack

import pytest

from afterturn.db.embedded import embedded_postgres
from afterturn.errors import Unauthenticated
from afterturn.server.relay import MAX_CALLS
from tests.cluster.control_plane import NAMESPACE, wait_until
from tests.cluster.pods import Pod
from tests.support.main_job import run_main_job
from tests.support.processes import ADMIN_TOKEN, INTERNAL_TOKEN, ROLES
from tests.support.scrape import total


@pytest.fixture(scope="module")
async def pods(cluster, tmp_path_factory):
    """The chart installed with its defaults, trusting the cluster's service accounts, and its pods running."""
    async with AsyncExitStack() as stack:
        postgres = await stack.enter_async_context(embedded_postgres(tmp_path_factory.mktemp("database")))
        secrets = {"database-url": postgres.url, "admin-token": ADMIN_TOKEN, "internal-token": INTERNAL_TOKEN}
        cluster.kubectl(
            "create", "secret", "generic", "afterturn", *(f"--from-literal={k}={v}" for k, v in secrets.items())
        )
        command = ("helm", "install", "afterturn", "deploy/helm/afterturn", "--timeout=3m")
        oidc = f"--set=oidc.issuer={cluster.url},oidc.kubernetes=true"
        install, _ = await asyncio.gather(asyncio.to_thread(cluster.run, *command, oidc), run_migration(cluster))
        assert install.returncode == 0 and "PodSecurity" not in install.stderr, install.stderr

        wanted = sum(deployment["spec"]["replicas"] for deployment in cluster.get("deployments"))
        wait_until(lambda: [pod["status"]["phase"] for pod in cluster.get("pods")] == ["Pending"] * wanted)
        pods = [Pod(manifest) for manifest in cluster.get("pods")]
        for pod in pods:
            stack.push_async_callback(pod.close)
            pod.prepare(cluster, pods)
            pod.launch()
        for pod in pods:
            await pod.ready()
        yield pods


async def run_migration(cluster):
    """Helm creates nothing else until this pod has succeeded."""
    (manifest,) = await asyncio.to_thread(wait_until, lambda: cluster.get("pods"))
    pod = Pod(manifest)
    pod.prepare(cluster, [])
    pod.launch()
    assert await pod.wait() == 0, pod.output
    await pod.close()
    cluster.kubectl("patch", "pod", pod.name, "--subresource=status", '--patch={"status": {"phase": "Succeeded"}}')


def of_role(pods, role):
    return [pod for pod in pods if pod.role == role]


async def test_every_role_answers_its_probes(pods):
    assert {pod.role for pod in pods} == set(ROLES)
    for pod in pods:
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            request = pod.container[probe]["httpGet"]
            assert pod.ports[request["port"]] == pod.port
            assert (await pod.get(request["path"]))[0] == 200


async def test_a_service_account_signs_in_as_its_principal(cluster, pods):
    gateway, name = of_role(pods, "gateway")[0], f"system:serviceaccount:{NAMESPACE}:default"
    for_us = cluster.kubectl("create", "token", "default", "--audience=afterturn").strip()
    for_kubernetes = cluster.kubectl("create", "token", "default").strip()
    async with gateway.client() as admin, gateway.client(for_us) as agent, gateway.client(for_kubernetes) as stray:
        await admin.create_principal(name)
        assert (await agent.get_caller()).name == name
        with pytest.raises(Unauthenticated, match="Audience"):
            await stray.get_caller()


async def test_the_main_job_uses_both_replicas_of_sessions_and_outlives_one(pods):
    replicas = of_role(pods, "sessions")
    async with of_role(pods, "gateway")[0].client() as client:
        job = await run_main_job(client)
        # Calls that share a relay stream go to the same replica.
        count = 6 * MAX_CALLS
        for number in range(count):
            await client.append(job.sessions, job.session_id, [number])
        appends = [
            await total(pod, "afterturn_request_seconds_count", method="SessionStore.AppendSessionItems")
            for pod in replicas
        ]
        assert len(appends) == 2 and min(appends) >= count / 4

        assert await replicas[0].stop() == 0
        await run_main_job(client)
