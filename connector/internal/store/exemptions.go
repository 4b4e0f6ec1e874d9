package store

import (
	"context"

	"reckon/protocol"
)

// An exemption's record has the column as its subject, and the check's code as its text.
const (
	AuditCheckOff AuditEvent = "check.off"
	AuditCheckOn  AuditEvent = "check.on"
)

// Exemptions lists the checks that are turned off in an environment.
func (s *Store) Exemptions(ctx context.Context, environment string) ([]protocol.Exemption, error) {
	return s.read(ctx).exemptions(environment)
}

// Exemptions lists them as this revision finds them.
func (r Revision) Exemptions(environment string) ([]protocol.Exemption, error) {
	return r.tx.exemptions(environment)
}

func (s statements) exemptions(environment string) ([]protocol.Exemption, error) {
	found := []protocol.Exemption{}
	err := s.list(&found, `SELECT code, subject AS "column" FROM exemptions WHERE environment = ? ORDER BY subject, code`, environment)
	return found, err
}

// Exempt turns a check off, or on again. Only what changes something is audited.
func (r Revision) Exempt(environment string, e protocol.Exemption, off bool) error {
	statement, event := `DELETE FROM exemptions WHERE environment = ? AND code = ? AND subject = ?`, AuditCheckOn
	if off {
		statement, event = `INSERT INTO exemptions VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, AuditCheckOff
	}
	if changed, err := r.tx.exec(statement, environment, string(e.Code), e.Column); changed == 0 {
		return err
	}
	return r.tx.audit(AuditRecord{Event: event, User: r.by, Environment: environment, Subject: e.Column, Text: string(e.Code)})
}
