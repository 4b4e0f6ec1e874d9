package service

import (
	_ "embed"
	"fmt"
	"net"
	"strconv"
	"strings"

	"reckon/connector/internal/config"
)

// confinement needs root's systemd, so a user's own service goes without.
//
//go:embed confinement.conf
var confinement string

// KillMode=mixed spares a resolver's process while the connector drains.
const unitTemplate = `[Unit]
Description=Reckon connector
Wants=network-online.target
After=network-online.target

[Service]
Type=exec
ExecStart=%s serve --config %s
ExecReload=%[1]s reload --config %[2]s
Restart=on-failure
RestartSec=5
KillMode=mixed
TimeoutStopSec=60
UMask=0077
NoNewPrivileges=yes
%[3]s
[Install]
WantedBy=%[4]s
`

// Unit is the systemd unit, for the machine or for one user.
func Unit(cfg *config.Config, executable string, forMachine bool) string {
	extra, target := "", "default.target"
	if forMachine {
		capability := ""
		_, port, _ := net.SplitHostPort(cfg.Listen)
		if number, _ := strconv.Atoi(port); number < 1024 {
			capability = "CAP_NET_BIND_SERVICE"
		}
		target = "multi-user.target"
		extra = fmt.Sprintf("%sCapabilityBoundingSet=%s\nAmbientCapabilities=%[2]s\nReadWritePaths=%s\n",
			confinement, capability, quote(cfg.DataDir))
	}
	// Only in a command's arguments does systemd expand a $.
	return fmt.Sprintf(unitTemplate, quote(executable), strings.ReplaceAll(quote(cfg.Path), "$", "$$"), extra, target)
}

// quote makes a path one word. systemd reads C's escapes, and takes % for a specifier.
func quote(path string) string { return strings.ReplaceAll(strconv.Quote(path), "%", "%%") }
