//go:build load

package app

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// heldBackup was taken under load, with what had been acknowledged before it began.
type heldBackup struct {
	*testing.T
	file     string
	answered []answeredTurn
	audit    []string
}

func (f *fleet) backUp(answered []answeredTurn) *heldBackup {
	b := &heldBackup{T: f.T, file: filepath.Join(f.TempDir(), "backup.db"), answered: answered}
	b.audit = strings.Split(reckon(f.T, f.path, "audit", "--json"), "\n")
	reckon(f.T, f.path, "backup", b.file)
	return b
}

func (b *heldBackup) requireWhole() {
	elsewhere := configWithOwnStore(b.T, "[environments.shop]\nconnection = 'sqlite:unread.db'\n")
	reckon(b.T, elsewhere, "restore", b.file)
	restored := map[string]bool{}
	for line := range strings.SplitSeq(reckon(b.T, elsewhere, "audit", "--json"), "\n") {
		restored[line] = true
	}
	for _, line := range b.audit {
		require.True(b, restored[line], "an audit entry was lost: %s", line)
	}

	cfg, err := config.Load(elsewhere)
	require.NoError(b, err)
	records, err := store.Open(b.Context(), cfg)
	require.NoError(b, err)
	defer records.Close()
	require.NotEmpty(b, b.answered)
	for _, turn := range b.answered {
		entries, steps, err := records.Transcript(b.Context(), turn.id)
		require.NoError(b, err)
		require.Len(b, entries, turn.entries)
		require.Equal(b, []string{turn.question, turn.reply}, []string{entries[0].Text, entries[turn.entries-1].Text})
		require.Equal(b, []protocol.Outcome{protocol.OutcomeOK, protocol.OutcomeOK}, []protocol.Outcome{steps[0].Outcome, steps[1].Outcome})
	}
	b.Logf("backup: restored with all %d answered turns and %d audit entries from before it began", len(b.answered), len(b.audit))
}
