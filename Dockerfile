# Targets: browser, agent, operator, web, and all-in-one, which is the default.
# Each runs as user 1000 and writes only to /tmp; all-in-one also keeps its data in /data.

FROM node:24-bookworm-slim AS packages
WORKDIR /app
COPY .npmrc package.json package-lock.json ./
COPY operator/package.json operator/
COPY web/package.json web/
COPY services/agent/package.json services/agent/
COPY services/browser/package.json services/browser/
COPY services/cli/package.json services/cli/
COPY services/contracts/package.json services/contracts/
COPY scripts/build/runtime-packages.ts scripts/build/
# Two large packages that no build needs: Node itself, and a wiki for tests.
RUN --mount=type=cache,target=/root/.npm \
    npm pkg delete optionalDependencies devDependencies.tiddlywiki \
 && npm ci --ignore-scripts --no-audit --no-fund --prefer-offline \
 && node scripts/build/runtime-packages.ts /runtime/browser services/browser \
 && node scripts/build/runtime-packages.ts /runtime/agent services/agent \
 && node scripts/build/runtime-packages.ts /runtime/operator operator \
 && node scripts/build/runtime-packages.ts /runtime/all-in-one services/browser services/agent services/cli

FROM packages AS ui
COPY tsconfig.base.json ./
COPY services/contracts services/contracts
COPY web web
RUN --mount=type=cache,target=/app/web/.next cd web && ../node_modules/.bin/next build

# Lays out each image's own files under /files.
FROM packages AS bundles
COPY . .
RUN node scripts/build.ts services && node scripts/build.ts cluster \
 && lay_out() { image=/files/$1; shift; mkdir -p "$image" && cp -r --parents LICENSE package.json "$@" "$image"; } \
 && lay_out browser services/browser/dist services/browser/assets \
 && lay_out agent services/agent/dist services/agent/assets \
 && lay_out operator operator/dist \
 && lay_out web web/dist \
 && lay_out all-in-one bin services/*/dist services/*/assets

FROM node:24-bookworm-slim AS base
RUN apt-get update \
 && apt-get install --yes --no-install-recommends tini \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
ENV NODE_ENV=production HOME=/tmp
WORKDIR /app
# Chromium leaves orphans, which the first process must reap.
ENTRYPOINT ["tini", "--"]

FROM base AS desktop
# The list is that of services/cli/src/system/packages.ts.
# Mesa's drivers and their compiler are left out, since Xvfb runs without GLX and Chromium without a GPU.
# Layers drop fractions of a second, which would make the font cache look stale at every start.
RUN printf '%s\n' force-unsafe-io 'path-exclude /usr/lib/*/dri/*' 'path-exclude /usr/lib/*/libLLVM*' \
    'path-exclude /usr/lib/*/libz3*' >/etc/dpkg/dpkg.cfg.d/watch-and-learn \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    chromium xvfb tigervnc-scraping-server openbox util-linux fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
 && find /usr/share/fonts /usr/local/share/fonts -type d -exec touch --date=2000-01-01 {} + \
 && fc-cache --force --system-only \
 && install --directory --owner=1000 --group=1000 /data \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*

FROM desktop AS browser
ENV WL_POD_HOST=0.0.0.0 WL_POD_PORT=8080
USER 1000:1000
EXPOSE 8080
CMD ["node", "services/browser/dist/main.js"]
COPY --from=packages /runtime/browser ./
COPY --from=bundles /files/browser ./

FROM base AS agent
ENV WL_HOST=0.0.0.0
USER 1000:1000
EXPOSE 3000
CMD ["node", "services/agent/dist/main.js"]
COPY --from=packages /runtime/agent ./
COPY --from=ui /app/web/out web/out
COPY --from=bundles /files/agent ./

FROM base AS operator
USER 1000:1000
EXPOSE 9090
CMD ["node", "operator/dist/main.js"]
COPY --from=packages /runtime/operator ./
COPY --from=bundles /files/operator ./

FROM base AS web
ENV WL_HOST=0.0.0.0
USER 1000:1000
EXPOSE 3000
CMD ["node", "web/dist/server.js"]
COPY --from=ui /app/web/out web/out
COPY --from=bundles /files/web ./

FROM desktop AS all-in-one
RUN ln -s /app/bin/watch-and-learn.js /usr/local/bin/watch-and-learn
ENV WL_HOST=0.0.0.0 WL_DATA_DIR=/data
USER 1000:1000
EXPOSE 3000
VOLUME /data
CMD ["node", "services/cli/dist/main.js", "start"]
COPY --from=packages /runtime/all-in-one ./
COPY --from=ui /app/web/out web/out
COPY --from=bundles /files/all-in-one ./
