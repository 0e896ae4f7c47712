from tests.features.map.test_views import arrows, draw
from wideread.features.map.diagrams.model import MOST_NODES
from wideread.features.map.views import deployment_diagram

COMPOSE = """
x-common: &common
  depends_on: {db: {condition: service_healthy}}
services:
  web:
    <<: *common
    build: ./web
    ports: [22:22, {published: 80, target: 8000}]
    environment: [CACHE_URL=redis://:opensesame@cache:6379/0, MODE=db]
  db:
    image: postgres:16
    environment:
      POSTGRES_PASSWORD: opensesame
    volumes: [data:/var/lib/data, ./init:/init]
  cache: {image: redis}
volumes:
  data:
"""


def workload(name, namespace="default"):
    return f"""---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {name}, namespace: {namespace}}}
spec:
  template:
    metadata:
      labels: {{app: {name}, tier: back}}
    spec:
      containers: [{{image: {name}}}]
"""


def service(name, app):
    return (
        f"---\napiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec:\n  selector: {{app: {app}}}\n"
    )


def test_compose_dockerfiles_and_procfiles(project):
    files = {
        "compose.yaml": COMPOSE,
        "compose.override.yaml": "services:\n  cache:\n    depends_on: !override [db]",
        "web/Dockerfile": "FROM python:3 AS base\nEXPOSE 8000\nFROM go AS tool\nEXPOSE 1\nFROM base\n"
        "CMD python app.py --password opensesame",
        "Procfile": "worker: KEY=opensesame python jobs.py",
    }
    diagram = draw(deployment_diagram, project, files)
    assert arrows(diagram) == {
        ("web", "db"),
        ("web", "cache"),
        ("web", "web/Dockerfile"),
        ("db", "data"),
        ("cache", "db"),
    }
    details = {node.label: node.detail for node in diagram.nodes}
    assert details["web/Dockerfile"] == "from python:3\nexposes 8000\nruns python app.py"
    assert (details["web"], details["worker"]) == ("ports 22:22, 80:8000", "jobs.py")
    assert "opensesame" not in repr(diagram)
    assert ("web/Dockerfile", "python:3") in arrows(draw(deployment_diagram, project, {}, external=True))


def test_kubernetes_goes_by_selector_and_namespace(project):
    ingress = (
        "---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: door}\n"
        "spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: front}}}]}}]}\n"
    )
    secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: keys}\nstringData: {a: opensesame}\n"
    text = ingress + service("front", "api") + workload("api") + workload("api", "other") + workload("front")
    diagram = draw(deployment_diagram, project, {"k8s/all.yaml": (text + secret).replace("\n", "\r\n")})
    assert [(edge.source, edge.target) for edge in diagram.edges] == [
        ("default/Service/front", "default/Deployment/api"),
        ("default/Ingress/door", "default/Service/front"),
    ]
    assert "1 Secret" in diagram.description
    assert "opensesame" not in repr(diagram)


def test_bad_files_are_named_and_cost_no_other(project):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    files = {
        "half.yaml": "apiVersion: v1\nkind: [\n" + workload("api"),
        "chart/templates/a.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Values.name }}",
        "compose.yaml": "a0: &a0 x\n" + aliases,
        "deep.yaml": "apiVersion: " + "[" * 5000,
        "odd/compose.yaml": "services: {a: 3, b: {ports: x, volumes: [[]], depends_on: [gone], build: []}}",
    }
    diagram = draw(deployment_diagram, project, files)
    assert {node.label for node in diagram.nodes} == {"api", "a", "b"}
    for said in (
        "half.yaml (not valid YAML",
        "a.yaml (a template)",
        "compose.yaml (nested",
        "deep.yaml",
        "needs gone",
    ):
        assert said in diagram.description


def test_a_large_cluster_is_folded(project):
    text = "".join(workload(f"w{n}") + service(f"s{n}", f"w{n}") for n in range(40))
    diagram = draw(deployment_diagram, project, {"all.yaml": text})
    assert (len(diagram.nodes), diagram.nodes[-1].label) == (MOST_NODES, "11 more")
    assert "40 Services folded" in diagram.description
