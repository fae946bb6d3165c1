# From the repository's root: docker build --file deploy/Dockerfile --tag afterturn:0.2.0 .
FROM python:3.12-slim AS build
ENV PATH=/opt/afterturn/bin:$PATH HF_HOME=/opt/afterturn/models PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY services services
COPY gateway gateway
RUN python -m venv /opt/afterturn && pip install --constraint constraints.txt .
RUN python -c "from afterturn.distil.builtin.files import fetch; fetch()" && chmod -R a+rX "$HF_HOME"

FROM python:3.12-slim
ENV PATH=/opt/afterturn/bin:$PATH HF_HOME=/opt/afterturn/models KF_RULE_CACHE_DIR=/var/cache/secret-rules
RUN useradd --uid 10001 --no-create-home --home-dir /tmp afterturn && install -d -m 700 -o 10001 $KF_RULE_CACHE_DIR
COPY --from=build /opt/afterturn /opt/afterturn
USER 10001
# Compiles the secret scanner's rules now, not at every start.
RUN python -c "import kingfisher_sdk; kingfisher_sdk.Scanner()"
EXPOSE 8080 50051
ENTRYPOINT ["afterturn"]
CMD ["serve", "gateway", "sessions", "memory", "pipelines", "worker", "--host", "0.0.0.0", "--port", "8080", "--grpc-port", "50051"]
