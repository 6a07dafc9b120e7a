# See docs/operating.md.
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /nell ./cmd/nell && mkdir /data

FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /nell /usr/local/bin/nell
COPY --from=build --chown=nonroot:nonroot /data /data
# Off loopback, reading needs the trainer's token too, which is in /data/token.
ENV NELL_DATA=/data NELL_LISTEN=0.0.0.0:8080
# The downloaded sentence encoder stays in the volume.
ENV HF_HOME=/data/huggingface
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["nell"]
CMD ["run"]
