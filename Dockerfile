ARG NODE_IMAGE=node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# Besides Node.js, dist/ needs only SQLite's library, which is all that the prune leaves.
# Its --include replaces the one in .npmrc, which would keep every development package.
RUN npm run build && npm prune --omit=dev --include=optional --ignore-scripts

FROM ${NODE_IMAGE}
LABEL org.opencontainers.image.title="Skewboard" \
      org.opencontainers.image.description="Kubernetes node versions, version skew and upgrade readiness" \
      org.opencontainers.image.licenses="MIT"
WORKDIR /app
COPY --from=build /src/LICENSE /src/NOTICE ./
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
# By number, so that the kubelet can verify runAsNonRoot.
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["node", "/app/dist/skewboard.cjs"]
CMD ["serve", "--host", "0.0.0.0", "--port", "3000"]
