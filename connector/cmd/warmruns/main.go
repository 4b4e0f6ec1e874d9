// Warmruns is the benchmark's way to time runs on a browser that stays up, as a service's does.
//
// It takes a configuration's path and a user. For each report's id on standard input, it runs
// that report and prints a line of JSON with the time and the text.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"os"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: warmruns CONFIG USER")
	}
	if err := serve(context.Background(), os.Args[1], access.Operator(os.Args[2])); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, path string, who access.Identity) error {
	cfg, err := config.Load(path)
	if err != nil {
		return err
	}
	connector, err := app.Open(ctx, cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer connector.Close()
	ids := bufio.NewScanner(os.Stdin)
	for ids.Scan() {
		start := time.Now()
		result, err := connector.Headless.RunReport(ctx, who, func(ctx context.Context) (protocol.ReportRun, error) {
			return connector.Reports.Run(ctx, who, ids.Text(), protocol.NewRun{})
		}, nil)
		if err != nil {
			return err
		}
		result.Close()
		if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"ms": time.Since(start).Milliseconds(), "text": result.Text}); err != nil {
			return err
		}
	}
	return ids.Err()
}
