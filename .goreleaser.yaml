# packaging/build runs this. It publishes nothing: the release workflow does, once everything is built.
version: 2
project_name: wigwag

builds:
  - main: ./cmd/wigwag
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    ldflags: -s -w -X github.com/wigwag-mcp/wigwag/internal/cli.packagedVersion={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  version_template: "{{ .Env.RELEASE_VERSION }}-snapshot"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs]

nfpms:
  - formats: [deb, rpm]
    description: The line between you and your AI agents
    homepage: https://github.com/wigwag-mcp/wigwag
    maintainer: The wigwag authors
    license: MIT
    section: net
    recommends: [ca-certificates]
    contents:
      - src: LICENSE
        dst: /usr/share/doc/wigwag/copyright
        file_info: { mode: 0644 }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
