//go:build trino

package check

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/connector/internal/database/testdb"
)

func TestChecksOnTrino(t *testing.T) {
	s := newSubject(t, testdb.New(t, "trino"), "testdata/trino/schema.sql")
	for _, p := range readPairs(t, "testdata/trino/pairs.sql") {
		assert.NotEqual(t, s.rows(p.careful).Head, s.rows(p.careless).Head, "this is not wrong: %s", p.careless)
		careless, _ := s.codes(p.careless)
		careful, _ := s.codes(p.careful)
		assert.True(t, slices.Contains(careless, p.code), "missed %s: %s", p.code, p.careless)
		assert.Empty(t, careful, p.careful)
	}
}
