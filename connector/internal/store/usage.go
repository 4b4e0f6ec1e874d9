package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"reckon/protocol"
)

// AuditReplied counts one request to the model, and has its tokens if the provider gave them.
const AuditReplied AuditEvent = "model.replied"

// UserUsage is what one user has asked of the model.
type UserUsage struct {
	User      string `json:"user"`
	Questions int64  `json:"questions"`
	Requests  int64  `json:"requests"`
	protocol.Usage
}

// Usage adds up the audit log from a time on, by user.
func (s *Store) Usage(ctx context.Context, since time.Time) ([]UserUsage, error) {
	return s.read(ctx).usage(since, "true")
}

// UsageOf adds up one investigation's.
func (s *Store) UsageOf(ctx context.Context, investigation string) (UserUsage, error) {
	used, err := s.read(ctx).usage(time.Time{}, "investigation_id = ?", investigation)
	return append(used, UserUsage{})[0], err
}

// TokensSince counts those that the investigation's owner has used, in any investigation.
func (c *Change) TokensSince(since time.Time) (tokens int64, _ error) {
	used, err := c.tx.usage(since, "user_name = ?", c.Owner)
	for _, own := range used {
		tokens += own.Input + own.Output
	}
	return tokens, err
}

func (s statements) usage(since time.Time, condition string, args ...any) ([]UserUsage, error) {
	var records []jsonColumn[AuditRecord]
	// Inside a text a quote is escaped, so only a record's own event can match.
	err := s.list(&records, `SELECT body FROM audit WHERE `+condition+` AND at >= ? AND (body LIKE ? OR body LIKE ?)`,
		append(args, since.UnixMicro(), `%"event":"`+string(AuditQuestion)+`"%`, `%"event":"`+string(AuditReplied)+`"%`)...)
	users := map[string]UserUsage{}
	for _, record := range unwrap(records) {
		used := users[record.User]
		switch used.User = record.User; record.Event {
		case AuditQuestion:
			used.Questions++
		case AuditReplied:
			used.Requests++
			used.Input, used.Cached, used.Output = used.Input+record.Tokens.Input, used.Cached+record.Tokens.Cached, used.Output+record.Tokens.Output
		}
		users[record.User] = used
	}
	return slices.SortedFunc(maps.Values(users), func(a, b UserUsage) int { return strings.Compare(a.User, b.User) }), err
}
