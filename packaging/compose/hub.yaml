# The hub on SQLite. The first sign-in link is in the log: see docs/reference/operations.md.
name: wigwag

services:
  hub:
    build: ../..
    restart: unless-stopped
    # Docker's own port rules pass by a host's firewall, so this stays on loopback.
    ports: ["127.0.0.1:8787:8787"]
    env_file: [{ path: hub.env, required: false }]
    volumes: [hub:/data]
    # Calls get 15 s to finish.
    stop_grace_period: 20s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  hub:
