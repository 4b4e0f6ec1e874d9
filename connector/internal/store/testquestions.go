package store

import (
	"cmp"
	"context"

	"reckon/protocol"
)

// A test question's record has the question as its subject, and the right query as its SQL.
const (
	AuditTestSaved   AuditEvent = "test.saved"
	AuditTestRemoved AuditEvent = "test.removed"
)

// TestQuestions lists an environment's, by their questions.
func (s *Store) TestQuestions(ctx context.Context, environment string) ([]protocol.TestQuestion, error) {
	return s.read(ctx).testQuestions(environment)
}

// TestQuestions lists them as this revision finds them.
func (r Revision) TestQuestions(environment string) ([]protocol.TestQuestion, error) {
	return r.tx.testQuestions(environment)
}

func (s statements) testQuestions(environment string) ([]protocol.TestQuestion, error) {
	var found []jsonColumn[protocol.TestQuestion]
	err := s.list(&found, `SELECT body FROM test_questions WHERE environment = ? ORDER BY question`, environment)
	return append([]protocol.TestQuestion{}, unwrap(found)...), err
}

// PutTest stores a test question in the place of any with its ID.
func (r Revision) PutTest(q protocol.TestQuestion) error {
	q.ID = cmp.Or(q.ID, NewID())
	_, err := r.tx.exec(`INSERT INTO test_questions VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET question = excluded.question, body = excluded.body`, q.ID, q.Environment, q.Question, asJSON(q))
	if err != nil {
		return err
	}
	return r.auditTest(AuditTestSaved, q)
}

// RemoveTest deletes one.
func (r Revision) RemoveTest(q protocol.TestQuestion) error {
	if _, err := r.tx.exec(`DELETE FROM test_questions WHERE id = ?`, q.ID); err != nil {
		return err
	}
	return r.auditTest(AuditTestRemoved, q)
}

func (r Revision) auditTest(event AuditEvent, q protocol.TestQuestion) error {
	return r.tx.audit(AuditRecord{Event: event, User: r.by, Environment: q.Environment, Key: q.Key, Subject: q.Question, SQL: q.Typed()})
}
