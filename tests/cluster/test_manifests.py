import json
from collections import Counter

import pytest
import yaml

from tests.support.processes import ROLES

CHART = "deploy/helm/afterturn"
EVERY_OPTION = {
    "tls": {"secretName": "afterturn-tls"},
    "oidc": {"issuer": "https://issuer.example", "kubernetes": True, "actorClaim": "sub", "actorPrincipal": "users"},
    "llm": {"baseUrl": "https://models.example/v1", "model": "large"},
    "env": {"AFTERTURN_MAX_CONCURRENT_REQUESTS": 2000000},
    "envFrom": [{"configMapRef": {"name": "more"}}],
    "volumes": [{"name": "models", "emptyDir": {}}],
    "volumeMounts": [{"name": "models", "mountPath": "/models"}],
    "roles": {"worker": {"autoscaling": {"enabled": True}, "nodeSelector": {"pool": "cpu"}, "env": {"ONLY": "here"}}},
    "ingress": {"enabled": True, "className": "nginx", "host": "memory.example", "tlsSecretName": "public"},
    "networkPolicy": {"enabled": True, "grpcClients": [{"podSelector": {}}], "monitoring": [{"namespaceSelector": {}}]},
}


def render(cluster, values, release="check"):
    return cluster.run("helm", "template", release, CHART, "--values=-", input=json.dumps(values))


def test_the_chart_lints(cluster):
    result = cluster.run("helm", "lint", "--strict", CHART)
    assert result.returncode == 0, result.stdout


def test_the_server_accepts_every_option_without_a_warning(cluster):
    manifests = render(cluster, EVERY_OPTION, release="a" * 53).stdout
    cluster.kubectl("create", "--dry-run=server", "--warnings-as-errors", "--filename=-", input=manifests)
    assert Counter(manifest["kind"] for manifest in yaml.safe_load_all(manifests)) == {
        **dict.fromkeys(("Deployment", "PodDisruptionBudget", "NetworkPolicy"), len(ROLES)),
        **dict.fromkeys(("Job", "Ingress", "HorizontalPodAutoscaler"), 1),
        "Service": 4,
    }


def test_each_role_gets_its_own_settings_and_the_gateway_no_secret(cluster):
    variables = {
        container["name"]: {variable["name"]: variable.get("value") for variable in container["env"]}
        for manifest in yaml.safe_load_all(render(cluster, EVERY_OPTION).stdout)
        if manifest["kind"] == "Deployment"
        for container in manifest["spec"]["template"]["spec"]["containers"]
    }
    assert [role for role in ROLES if "ONLY" in variables[role]] == ["worker"]
    assert variables["gateway"]["AFTERTURN_MAX_CONCURRENT_REQUESTS"] == "2000000"
    assert None not in variables["gateway"].values()
    assert variables["gateway"]["AFTERTURN_OIDC_ISSUER"] == "https://issuer.example"
    assert {variables[role]["AFTERTURN_OIDC_ACTOR_CLAIM"] for role in ROLES} == {"sub"}


def test_recall_gets_pods_of_its_own_only_when_it_has_replicas(cluster):
    def addresses(values):
        return {
            container["name"]: [
                each["value"] for each in container["env"] if each["name"] == "AFTERTURN_RECALL_ADDRESS"
            ]
            for manifest in yaml.safe_load_all(render(cluster, values).stdout)
            if manifest["kind"] == "Deployment"
            for container in manifest["spec"]["template"]["spec"]["containers"]
        }

    assert addresses({}) == addresses({"roles": {"recall": None}}) == {role: [] for role in ROLES}
    apart = {"roles": {"recall": {"replicas": 2}}}
    address = "dns:///check-afterturn-recall.afterturn.svc:50051"
    assert addresses(apart) == {role: [address] for role in (*ROLES, "recall")}
    cluster.kubectl("create", "--dry-run=server", "--filename=-", input=render(cluster, apart).stdout)


def test_a_role_with_a_database_of_its_own_is_told_where_the_tokens_are_and_has_it_migrated(cluster):
    values = {"roles": {"memory": {"databaseUrlKey": "memory-url"}}}
    keys = {
        container["name"]: [
            each["valueFrom"]["secretKeyRef"]["key"]
            for each in container["env"]
            if each["name"].endswith("DATABASE_URL")
        ]
        for manifest in yaml.safe_load_all(render(cluster, values).stdout)
        if manifest["kind"] in ("Deployment", "Job")
        for container in manifest["spec"]["template"]["spec"]["containers"]
    }
    assert (keys["memory"], keys["worker"]) == (["memory-url", "database-url"], ["database-url"])
    assert (keys["migrate"], keys["migrate-1"]) == (["database-url"], ["memory-url"])


def test_the_namespace_refuses_a_pod_that_is_not_restricted(cluster):
    assert "violates PodSecurity" in cluster.run("kubectl", "run", "lax", "--image=afterturn").stderr


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"roles": {"session": {}}}, "session"),
        ({"drainSeconds": "9s"}, "drainSeconds"),
        ({"ingress": {"enabled": True}}, "host"),
        ({"oidc": {"issuer": "https://issuer.example", "actorClaim": "sub"}}, "actorPrincipal"),
    ],
)
def test_mistaken_values_are_refused_by_name(cluster, values, named):
    result = render(cluster, values)
    assert result.returncode and named in result.stderr


def test_compose_insists_on_its_secrets(cluster):
    command = ("docker-compose", "--file=deploy/compose.yaml", "config", "--services")
    assert "required variable" in cluster.run(*command).stderr
    secrets = ("POSTGRES_PASSWORD=a", "AFTERTURN_ADMIN_TOKEN=b", "AFTERTURN_INTERNAL_TOKEN=c")
    assert sorted(cluster.run("env", *secrets, *command).stdout.split()) == ["api", "models", "pipelines", "postgres"]
