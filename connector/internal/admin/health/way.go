package health

import (
	"context"
	"errors"
	"time"

	"reckon/connector/internal/database/bastion"
)

// commandTime allows for a cloud's command line, which is slow to start.
const commandTime = 7 * time.Second

// addBastion logs in once, and gives each stage a line. It returns the last.
func addBastion(p *plan, s *server, name string, after *check) *check {
	var refusal error
	verdict := func(stage bastion.Stage, passed finding) finding {
		if fault, ok := errors.AsType[*bastion.Fault](refusal); ok && fault.Stage <= stage {
			return bastionFailed(fault)
		}
		return passed
	}
	for _, c := range []check{
		{code: "ssh.files", probe: func(context.Context) finding {
			refusal = s.target.Bastion.CheckFiles()
			return verdict(bastion.StageFiles, ok("the key and known_hosts can be read"))
		}},
		{code: "ssh.connect", ifSlow: "Check ssh.host, and open its port in any firewall on the way.", probe: func(ctx context.Context) finding {
			refusal = s.target.Bastion.Connect(ctx)
			return verdict(bastion.StageConnect, ok("the bastion answers").with(s.target.Bastion.Address))
		}},
		{code: "ssh.host_key", probe: func(context.Context) finding {
			return verdict(bastion.StageHostKey, ok("the bastion's key is in known_hosts"))
		}},
		{code: "ssh.login", probe: func(context.Context) finding {
			return verdict(bastion.StageLogin, ok("logged in").with(s.target.Bastion.User))
		}},
	} {
		c.target, c.needs = name, []*check{after}
		after = p.add(c)
	}
	return after
}

func bastionFailed(fault *bastion.Fault) finding {
	return failWith(fault.Message, "").with(fault.Cause)
}

func addPasswordCommand(p *plan, s *server, name string, after *check) *check {
	return p.add(check{
		code: "password.command", target: name, needs: []*check{after},
		limit: commandTime, ifSlow: "Run password_command as the service's account, and see what it waits for.",
		probe: func(ctx context.Context) finding {
			if _, err := s.target.PasswordCommand.Get(ctx, ""); err != nil {
				return failWith(err.Error(), "")
			}
			return ok("the command gives a password")
		},
	})
}
