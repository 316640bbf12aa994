# The Signal receiver, in front of a `signal-cli daemon --http` on the host, which keeps the keys.
# Put SIGNAL_SENDER in a receiver.env beside this file: see docs/reference/operations.md.
name: wigwag-receiver

services:
  receiver:
    build: ../..
    command: [sync]
    restart: unless-stopped
    # signal-cli asks nobody for a password, so it must stay on the host's loopback.
    network_mode: host
    env_file: [receiver.env]
    volumes: [receiver:/data]
    healthcheck:
      test: [CMD, wigwag, doctor, --quick]
      interval: 60s
      timeout: 30s
      start_period: 30s
    stop_grace_period: 90s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  receiver:
