package headless_test

import (
	"bytes"
	"context"
	"image/png"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestARun(t *testing.T) {
	s := newSite(t, "")
	steps := []protocol.Step{fetchOrders, js(`({ sum: exact.sum(orders, "id") })`), chartOrders, listOrders}

	t.Run("gives its values and each form, audited as its asker's, and keeps nothing", func(t *testing.T) {
		ctx := store.WithOrigin(t.Context(), store.Origin{Client: "schedule"})
		result, err := s.try(ctx, operator, recipeOf("shop", "The ids add up to {{s2.sum}}.", steps...))
		require.NoError(t, err)
		require.Empty(t, result.Faults)
		require.Contains(t, result.Text, "The ids add up to 820.")
		sum, err := result.Read(ctx, reference.Find("{{s2.sum}}")[0])
		require.NoError(t, err)
		require.JSONEq(t, "820", string(sum))
		require.Empty(t, s.audit(store.AuditExport))

		mail, err := result.Mail(ctx, 100_000)
		require.NoError(t, err)
		require.Contains(t, mail.HTML, "marker-40&lt;b&gt;")
		require.NotContains(t, mail.HTML, "data:")
		require.Len(t, mail.Charts, 1)
		require.Contains(t, mail.HTML, `src="cid:`+mail.Charts[0].Name+`"`)
		_, err = png.Decode(bytes.NewReader(mail.Charts[0].Content))
		require.NoError(t, err)
		messages, err := result.Messages(ctx, 100_000)
		require.NoError(t, err)
		require.Equal(t, []string{result.Text}, messages)
		for opening, form := range map[string]func(context.Context) (headless.File, error){"PK": result.Workbook, "<!doctype": result.Page, "%PDF": result.PDF} {
			file, err := form(ctx)
			require.NoError(t, err)
			require.True(t, bytes.HasPrefix(file.Content, []byte(opening)), file.Name)
		}

		var formats []string
		for _, record := range s.audit(store.AuditExport) {
			formats = append(formats, record.Format)
			require.EqualValues(t, 40, *record.Rows)
		}
		require.ElementsMatch(t, []string{"email", "webhook", "xlsx", "html", "pdf"}, formats)
		require.Len(t, s.audit(store.AuditStepEnd), len(steps))
		for _, record := range append(s.audit(store.AuditStepStart), s.audit(store.AuditExport)...) {
			require.Equal(t, []string{"finance", "schedule", ""}, []string{record.User, record.Client, record.Address})
		}

		require.NotEmpty(t, filesWith(s.Config.DataDir, "SELECT * FROM orders"))
		for _, secret := range []string{"marker-", result.Token()} {
			require.Empty(t, append(filesWith(s.Config.DataDir, secret), filesWith(s.temp, secret)...))
		}
		_, err = s.Auth.Identify(ctx, result.Token())
		require.NoError(t, err)
		result.Close()
		_, err = s.Auth.Identify(ctx, result.Token())
		requireProblem(t, protocol.ProblemUnauthorized, err)
	})

	t.Run("is shown under export = false, and leaves in no form", func(t *testing.T) {
		result, err := s.try(t.Context(), operator, recipeOf("locked", "Sum: {{s2.sum}}", steps[:2]...))
		require.NoError(t, err)
		defer result.Close()
		require.Contains(t, result.Text, "Sum: 820")
		_, mailErr := result.Mail(t.Context(), 100_000)
		_, messageErr := result.Messages(t.Context(), 100_000)
		_, workbookErr := result.Workbook(t.Context())
		_, pageErr := result.Page(t.Context())
		_, pdfErr := result.PDF(t.Context())
		for _, err := range []error{mailErr, messageErr, workbookErr, pageErr, pdfErr} {
			requireProblem(t, protocol.ProblemForbidden, err)
		}
	})

	t.Run("has a fresh sandbox", func(t *testing.T) {
		require.Equal(t, `"object"`, s.compute(fetchOrders, js("typeof orders")))
		require.Equal(t, `"undefined"`, s.compute(js("typeof orders")))
	})

	t.Run("passes the guard, and counts no empty chart as a failure", func(t *testing.T) {
		none := step(protocol.ToolQuery, `{"sql": "SELECT * FROM orders WHERE id < 0", "dataset": "orders"}`)
		result, err := s.try(t.Context(), operator, recipeOf("shop", "Done.", none, chartOrders, step(protocol.ToolQuery, `{"sql": "DELETE FROM orders"}`)))
		require.NoError(t, err)
		defer result.Close()
		require.Len(t, result.Faults, 1)
		require.Equal(t, "s3", result.Faults[0].Step)
		require.Equal(t, "40", s.compute(fetchOrders, js("orders.length")))
	})

	t.Run("ends when its user is revoked", func(t *testing.T) {
		code, err := s.Auth.NewCode(t.Context(), access.Grant{User: "leaver"})
		require.NoError(t, err)
		paired, err := s.Auth.Pair(t.Context(), protocol.PairRequest{Code: code})
		require.NoError(t, err)
		who, err := s.Auth.Identify(t.Context(), paired.Token)
		require.NoError(t, err)
		endless := step(protocol.ToolQuery, `{"sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"}`)
		ended := s.begin(t.Context(), who, endless)
		_, err = s.Store.RevokeUser(t.Context(), "leaver")
		require.NoError(t, err)
		requireProblem(t, protocol.ProblemUnauthorized, <-ended)
		require.Len(t, s.audit(store.AuditStepEnd), len(s.audit(store.AuditStepStart)))
	})
}

func TestRunsWaitTheirTurnAndOneThatIsCancelledIsStopped(t *testing.T) {
	s := newSite(t, "[browser]\nmax_runs = 1")
	first, cancel := context.WithCancel(t.Context())
	ended := s.begin(first, operator, spin)

	second, giveUp := context.WithTimeout(t.Context(), time.Second)
	defer giveUp()
	_, err := s.try(second, operator, recipeOf("shop", "Done.", js("1")))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.Len(t, s.audit(store.AuditCreated), 1)

	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)
	require.Equal(t, protocol.OutcomeInterrupted, s.audit(store.AuditStepEnd)[0].Outcome)
	require.Equal(t, "2", s.compute(js("1 + 1")))
}
