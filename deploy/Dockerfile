# From the root of the repository: docker build -f deploy/Dockerfile .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o /promisepatch ./cmd/promisepatch

# It has no PostgreSQL, so it is for the roles. Time zones are in the binary.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /promisepatch /promisepatch
USER 65532:65532
ENTRYPOINT ["/promisepatch"]
