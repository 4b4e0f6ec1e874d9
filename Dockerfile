FROM node:22-slim AS extension
WORKDIR /src
COPY extension/package.json extension/package-lock.json extension/.npmrc extension/
RUN cd extension && npm ci
COPY extension extension
RUN node extension/build.mjs

FROM golang:1.26 AS connector
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=extension /src/extension/dist extension/dist
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X reckon/connector/internal/version.Version=$VERSION" -o /reckon ./connector/cmd/reckon \
    && mkdir /data

# `docker build --target chromium .` adds the browser that schedules, `reckon report run` and MCP's run_js need, and git for `code`.
# Its own sandbox needs user namespaces: see docs/command-line.md. tini reaps the processes that it leaves.
FROM debian:12-slim AS chromium
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk git tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 65532 nonroot && useradd --uid 65532 --gid 65532 --no-log-init nonroot
COPY --from=connector /reckon /usr/local/bin/reckon
COPY --from=connector --chown=nonroot:nonroot /data /var/lib/reckon
USER 65532:65532
VOLUME /var/lib/reckon
EXPOSE 7411
ENTRYPOINT ["/usr/bin/tini", "--", "/usr/local/bin/reckon"]
CMD ["serve"]

# The last stage is the default. In either image, mount reckon.toml and its files at /etc/reckon,
# and set data_dir = "/var/lib/reckon".
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=connector /reckon /usr/local/bin/reckon
COPY --from=connector --chown=nonroot:nonroot /data /var/lib/reckon
VOLUME /var/lib/reckon
EXPOSE 7411
ENTRYPOINT ["/usr/local/bin/reckon"]
CMD ["serve"]
