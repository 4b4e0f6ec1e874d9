package store

import (
	"cmp"
	"context"
	"time"

	"reckon/protocol"
)

// AuditEvent says what an AuditRecord is about.
type AuditEvent string

// The audited events. A step's start is committed before the step runs.
const (
	AuditCode      AuditEvent = "pairing.code"
	AuditPaired    AuditEvent = "pairing.used"
	AuditRevoked   AuditEvent = "pairing.revoked"
	AuditCreated   AuditEvent = "investigation.created"
	AuditDeleted   AuditEvent = "investigation.deleted"
	AuditStepStart AuditEvent = "step.start"
	AuditStepCheck AuditEvent = "step.check"
	// AuditStepTenant is one statement or look-up of a step on every tenant, under the key of the one that it runs on.
	AuditStepTenant AuditEvent = "step.tenant"
	// AuditChoices is the query for a drop-down's values, with the parameter as its subject.
	AuditChoices  AuditEvent = "report.choices"
	AuditStepEnd  AuditEvent = "step.end"
	AuditQuestion AuditEvent = "question"
	AuditAnswer   AuditEvent = "answer"
	AuditGrant    AuditEvent = "budget.grant"
	AuditExport   AuditEvent = "export"
	AuditRestored AuditEvent = "store.restored"

	// A share's subject is the colleague. A read, run or copy is by one, and the last two name the new investigation.
	AuditShared   AuditEvent = "investigation.shared"
	AuditUnshared AuditEvent = "investigation.unshared"
	AuditRead     AuditEvent = "investigation.read"
	AuditRun      AuditEvent = "investigation.run"
	AuditCopied   AuditEvent = "investigation.copied"

	AuditDefinitionKept    AuditEvent = "definition.kept"
	AuditDefinitionShared  AuditEvent = "definition.shared"
	AuditDefinitionRemoved AuditEvent = "definition.removed"
	// A table or metric is proposed as a draft, and withdrawn when it becomes one again. Each statement of a trial is audited before it runs.
	AuditDefinitionProposed  AuditEvent = "definition.proposed"
	AuditDefinitionTried     AuditEvent = "definition.tried"
	AuditDefinitionApproved  AuditEvent = "definition.approved"
	AuditDefinitionWithdrawn AuditEvent = "definition.withdrawn"
)

// AuditRecord is one line of the audit log, and of `reckon audit --json`.
type AuditRecord struct {
	At            time.Time  `json:"at"`
	Event         AuditEvent `json:"event"`
	User          string     `json:"user"`
	Investigation string     `json:"investigation,omitempty"`
	Environment   string     `json:"environment,omitempty"`
	Key           string     `json:"key,omitempty"`
	// Environments are the investigation's others. A step that reads a database has only its own, above.
	Environments []protocol.Source `json:"environments,omitempty"`

	// Privacy is that of a new investigation.
	Privacy protocol.Privacy `json:"privacy,omitempty"`

	Step    string            `json:"step,omitempty"`
	Tool    protocol.Tool     `json:"tool,omitempty"`
	Outcome protocol.Outcome  `json:"outcome,omitempty"`
	SQL     string            `json:"sql,omitempty"`
	Params  map[string]string `json:"params,omitempty"`
	// Subject is the table, search, dataset, exported source or definition.
	Subject string `json:"subject,omitempty"`
	// CodeLength is in characters, and CodeOpening is the first 200 of them.
	CodeLength  int    `json:"code_length,omitempty"`
	CodeOpening string `json:"code_opening,omitempty"`
	Rows        *int64 `json:"rows,omitempty"`
	// Released is a step's receipt: all that an agent may read of it. Held says that it leaves only with a
	// later AuditSent. Where it is not set, the receipt may or may not have gone.
	Released      string `json:"released,omitempty"`
	ReleasedBytes int    `json:"released_bytes,omitempty"`
	Held          bool   `json:"held,omitempty"`

	Budget  int64    `json:"budget,omitempty"`
	Format  string   `json:"format,omitempty"`
	Browser string   `json:"browser,omitempty"`
	Scope   *Scope   `json:"scope,omitempty"`
	Revoked *Revoked `json:"revoked,omitempty"`

	// Text is a question or an answer.
	Text string `json:"text,omitempty"`
	// Sent is what went To an agent.
	To   string              `json:"to,omitempty"`
	Sent []protocol.SentPart `json:"sent,omitempty"`

	// Tokens are those of one request to the model.
	Tokens protocol.Usage `json:"tokens,omitzero"`

	// Route is what was refused, and Code and Reason say why.
	Route  string               `json:"route,omitempty"`
	Code   protocol.ProblemCode `json:"code,omitempty"`
	Reason string               `json:"reason,omitempty"`
	// Dropped counts refusals that have no record of their own.
	Dropped int `json:"dropped,omitempty"`

	// Details are whatever else an event has to say.
	Details map[string]string `json:"details,omitempty"`
	// Origin is filled in from the context. Its browser is Browser, unless the record is about another.
	Origin
}

// AuditFilter narrows the audit log. Zero fields match everything; Until is exclusive.
type AuditFilter struct {
	Since, Until        time.Time
	User, Investigation string
}

func (s statements) audit(record AuditRecord) error {
	record.At, record.Origin = now(), OriginOf(s.ctx)
	record.Browser = cmp.Or(record.Browser, record.Origin.Browser)
	_, err := s.exec(`INSERT INTO audit (at, user_name, investigation_id, body) VALUES (?, ?, ?, ?)`,
		record.At.UnixMicro(), record.User, record.Investigation, asJSON(record))
	return err
}

// Audit adds a record that goes with no other change to the store.
func (s *Store) Audit(ctx context.Context, record AuditRecord) error {
	return s.write(ctx, func(tx statements) error { return tx.audit(record) })
}

// ReadAudit visits the matching records, oldest first, without holding them all.
func (s *Store) ReadAudit(ctx context.Context, filter AuditFilter, visit func(AuditRecord) error) error {
	query, args := `SELECT body FROM audit WHERE true`, []any{}
	where := func(applies bool, condition string, arg any) {
		if applies {
			query, args = query+" AND "+condition, append(args, arg)
		}
	}
	where(!filter.Since.IsZero(), "at >= ?", filter.Since.UnixMicro())
	where(!filter.Until.IsZero(), "at < ?", filter.Until.UnixMicro())
	if filter.User != "" {
		condition, names, err := s.read(ctx).auditedAs(filter.User)
		if err != nil {
			return err
		}
		query, args = query+" AND "+condition, append(args, names...)
	}
	where(filter.Investigation != "", "investigation_id = ?", filter.Investigation)

	rows, err := s.db.QueryContext(ctx, s.db.Rebind(query+" ORDER BY id"), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var record jsonColumn[AuditRecord]
		if err := rows.Scan(&record); err != nil {
			return err
		}
		if err := visit(record.V); err != nil {
			return err
		}
	}
	return rows.Err()
}
