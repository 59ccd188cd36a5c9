# A lab: a contest server with its leaderboard, and sample learners that fill it. See docs/containers.md.
name: querent

x-querent: &querent
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-learners: &learners
  QUERENT_SAMPLES: ${QUERENT_SAMPLES-auto frugal-mq mm meq kv lstar}

services:
  server:
    <<: *querent
    restart: unless-stopped
    environment:
      <<: *learners
      QUERENT_HOSTS: server ${QUERENT_HOSTS:-}
    ports:
      - ${QUERENT_BIND:-127.0.0.1}:8950:8950
      - ${QUERENT_BIND:-127.0.0.1}:8080:8080
    volumes:
      - data:/data
      - samples:/samples

  samples:
    <<: *querent
    command: [querent-samples]
    environment:
      <<: *learners
      QUERENT_SERVER: tls:server:8950
    volumes:
      - samples:/samples:ro
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

volumes:
  data:
  samples:
