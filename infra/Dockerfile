# Build from the repository's root: docker build -f infra/Dockerfile .
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN install -d -o node -g node /data && ln -s /app/dist/gatehouse.cjs /usr/local/bin/gatehouse
ENV NODE_ENV=production GATEHOUSE_HOST=0.0.0.0 GATEHOUSE_DATA_DIR=/data
# Node 22 and later would let the young generation grow by another 100 MB.
ENV NODE_OPTIONS=--max-semi-space-size=16
USER 1000:1000
EXPOSE 8640
# A worker has no API, and answers on its metrics port.
HEALTHCHECK --start-period=30s CMD ["node", "-e", "const { GATEHOUSE_PORT: api, GATEHOUSE_WORKER_METRICS_PORT: worker } = process.env; \
  Promise.any([api || 8640, worker].map((port) => fetch(`http://127.0.0.1:${port}/healthz`))).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["gatehouse"]
CMD ["serve"]
