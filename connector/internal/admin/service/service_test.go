package service

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

func TestUnit(t *testing.T) {
	cfg := &config.Config{Path: `/etc/50% "off"/$HOME.toml`, DataDir: "/var/lib/my data", Listen: "127.0.0.1:7411"}
	unit := Unit(cfg, "/usr/bin/reckon", true)
	for _, line := range []string{
		`ExecStart="/usr/bin/reckon" serve --config "/etc/50%% \"off\"/$$HOME.toml"`,
		`ReadWritePaths="/var/lib/my data"`, "User=reckon", "ProtectSystem=strict", "CapabilityBoundingSet=",
	} {
		require.Contains(t, strings.Split(unit, "\n"), line)
	}

	cfg.Listen = ":443"
	require.Contains(t, Unit(cfg, "/usr/bin/reckon", true), "AmbientCapabilities=CAP_NET_BIND_SERVICE")
	require.NotContains(t, Unit(cfg, "/usr/bin/reckon", false), "User=")
}

func TestTheManagersStopWaitsForTheDrain(t *testing.T) {
	drained := errors.New("drained")
	p := &program{serve: func(ctx context.Context, _ *slog.Logger) error {
		<-ctx.Done()
		return drained
	}}
	require.NoError(t, p.Start(nil))
	require.Equal(t, drained, p.Stop(nil))
}

func TestAConnectorThatFailsLogsWhyAndExits(t *testing.T) {
	var log strings.Builder
	codes := make(chan int, 1)
	p := &program{
		serve: func(context.Context, *slog.Logger) error { return errors.New("port taken") },
		log:   slog.New(slog.NewJSONHandler(&log, nil)),
		exit:  func(code int) { codes <- code },
	}
	require.NoError(t, p.Start(nil))
	require.Equal(t, 1, <-codes)
	require.Contains(t, log.String(), "port taken")
}
