FROM node:24-slim AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:24-alpine
# The project is mounted from the host, so its owner is often not this user.
RUN apk add --no-cache git \
  && git config --system safe.directory /project \
  && mkdir -m 1777 /state
COPY --from=build /build/dist /app
COPY LICENSE /app/
ENV COLDREAD_HOME=/state/coldread
USER node
WORKDIR /project
ENTRYPOINT ["node", "/app/cli.js"]
CMD ["mcp"]
