package health

import (
	"context"
	"os"
	"runtime"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

// Unconfigured is the report when the configuration does not load, and so nothing else can be checked.
func Unconfigured(err error) protocol.Health {
	return report([]protocol.Check{{
		Code: "config.file", Status: protocol.CheckFailed, Detail: err.Error(),
		Remedy: "Correct that, then run `reckon health` again.",
	}})
}

func addConfig(p *plan, cfg *config.Config) {
	p.add(check{code: "config.file", probe: func(context.Context) finding {
		return ok("%s", english.Plural(len(cfg.Environments), "environment", "")).with(cfg.Path)
	}})
	p.add(check{code: "config.secrets", probe: func(context.Context) finding {
		info, err := os.Stat(cfg.EnvFile)
		// Windows has access lists, and its mode bits say nothing.
		if err != nil || runtime.GOOS == "windows" {
			return unneeded
		}
		if info.Mode().Perm()&0o007 != 0 {
			return warn("every user of this machine may open the env_file", "Run `chmod o= "+cfg.EnvFile+"`.")
		}
		return ok("the env_file is private")
	}})
}
