package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/connector/internal/schedule"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// addMail is for IT alone, so that opening the panel logs in to no mail server.
func addMail(p *plan, cfg *config.Config) {
	if cfg.Mail == nil || p.discreet {
		return
	}
	remedy := "Check the scheme, host, port and password in mail.url, and that ca_file has the server's authority."
	if cfg.Mail.OAuth != nil {
		remedy = "Check mail.url and ca_file, and that the application in mail.oauth has been given the mailbox, as docs/schedules.md shows."
	}
	p.add(check{code: "mail.login", ifSlow: remedy, probe: func(ctx context.Context) finding {
		err := schedule.CheckMail(ctx, cfg)
		if fault, ok := errors.AsType[*schedule.MailFault](err); ok {
			return fail(fault.What, cmp.Or(fault.Remedy, remedy)).with(fault)
		} else if err != nil {
			return fail("the mail server cannot be used", remedy).with(err)
		}
		return ok("the mail server answers").with(cfg.Mail.URL.Host)
	}})
}

// addSchedules needs proof that this version's service has this store open, since opening one may create it.
func (c *connector) addSchedules(p *plan, needs ...*check) {
	if c.cfg.Mail == nil && len(c.cfg.Webhooks) == 0 {
		return
	}
	p.add(check{code: "schedules.runs", needs: needs, ifSlow: slowStore, probe: func(ctx context.Context) finding {
		if _, err := os.Stat(filepath.Join(c.cfg.DataDir, store.FileName)); len(c.changed) > 0 || c.cfg.Store == "" && err != nil {
			return finding{status: protocol.CheckSkipped, detail: "needs service.config"}
		}
		records, err := store.Open(ctx, c.cfg)
		if err != nil {
			return judgeSchedules(schedule.Survey{}, err)
		}
		defer records.Close()
		return judgeSchedules(schedule.Examine(ctx, records, nil))
	}})
}

func addOwnSchedules(p *plan, subject Subject) {
	if subject.Records != nil {
		p.add(check{code: "schedules.runs", ifSlow: slowStore, probe: func(ctx context.Context) finding {
			return judgeSchedules(schedule.Examine(ctx, subject.Records, subject.Environments))
		}})
	}
}

// judgeSchedules only warns, since one person's mistyped address is no fault of the service.
func judgeSchedules(survey schedule.Survey, err error) finding {
	if err != nil {
		return warn("the schedules cannot be read", store.Diagnose(err).Remedy).with(err)
	}
	var troubles, ids []string
	for _, kind := range []struct {
		ids   []string
		words string
	}{{survey.Failed, "failed when last run"}, {survey.Overdue, "overdue"}, {survey.Stopped, "stopped"}} {
		if len(kind.ids) > 0 {
			troubles, ids = append(troubles, fmt.Sprint(len(kind.ids), " ", kind.words)), append(ids, kind.ids...)
		}
	}
	all := english.Plural(len(survey.Active)+len(survey.Stopped), "schedule", "")
	switch {
	case len(troubles) > 0:
		return warn("of "+all+", "+english.WordSeries(troubles, "and"),
			"Each owner sees why under Reports, and `reckon schedule list` shows them all.").with(strings.Join(ids, ", "))
	case len(survey.Active) > 0:
		return ok("%s, and none has failed or stopped", all)
	}
	return unneeded
}
