package schedule

import (
	"bytes"
	"html"
	"math/rand/v2"
	"mime"
	"net/mail"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/headless"
)

// awkward joins pieces that mean something in a header, a page or a chat message.
func awkward(random *rand.Rand) string {
	pieces := []string{
		"a", " ", "é", "月", "🧮", "\r\nBcc: x@example.com\r\n", "\n\n", "=?", "?=", "=?utf-8?q?x?=", `"`, ";", "`", "```", "&amp;",
		"<!channel>", "<https://example.com|x>", "<script>", "@all", "[x](y)", "https://example.com/x", "example.com", "<users/all>",
		"<@123>", "<at>x</at>", "@everyone", "*b*", "{{DATE(2025-03-01T00:00:00Z)}}", strings.Repeat("w", 200),
	}
	var text strings.Builder
	for range random.IntN(12) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return "x" + text.String() + "x"
}

func TestNoControlCharacterReachesAnEmailsBody(t *testing.T) {
	const text = "a\x1b[2J\x07\x00\u009b\u202eb"
	message, err := compose(&config.Mail{From: &mail.Address{Address: "reckon@example.com"}}, "finance@example.com", "id", letter{
		subject: text, above: []string{text}, below: []string{text}, mail: headless.Mail{Text: text, HTML: text},
	})
	require.NoError(t, err)
	require.Len(t, message.GetParts(), 2)
	for _, part := range message.GetParts() {
		body, err := part.GetContent()
		require.NoError(t, err)
		require.False(t, strings.ContainsAny(string(body), "\x1b\x07\x00\u009b\u202e"))
		require.Contains(t, string(body), `a\x1b[2J\a\x00\u009b\u202eb`)
	}
}

func TestATitleStaysTextInAnEmail(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 3))
	settings := &config.Mail{From: &mail.Address{Address: "reckon@example.com"}}
	for range 500 {
		title := awkward(random)
		message, err := compose(settings, "finance@example.com", "id", letter{
			subject: title, above: []string{title}, below: []string{title}, workbook: &headless.File{Name: title + ".xlsx", Content: []byte("PK")},
		})
		require.NoError(t, err)
		page, err := message.GetParts()[1].GetContent()
		require.NoError(t, err)
		require.Equal(t, 3, strings.Count(html.UnescapeString(string(page)), title))
		require.NotRegexp(t, `<script|<!channel|<https`, string(page))

		var wire bytes.Buffer
		_, err = message.WriteTo(&wire)
		require.NoError(t, err)
		require.NotContains(t, strings.SplitN(wire.String(), "\r\n\r\n", 2)[0], "\nBcc")
		for line := range strings.Lines(wire.String()) {
			require.Less(t, len(line), 1000, "SMTP's longest line")
		}
		read, err := mail.ReadMessage(&wire)
		require.NoError(t, err)
		subject, err := new(mime.WordDecoder).DecodeHeader(read.Header.Get("Subject"))
		require.NoError(t, err)
		require.Equal(t, strings.Join(strings.Fields(title), " "), subject)
	}
}

func TestAddressesAreReadAsPeoplePasteThem(t *testing.T) {
	for _, typed := range []string{
		"a@example.com,b+x@example.com", " a@Example.COM; b+x@example.com; ", "a@example.com b+x@example.com", "a@example.com\r\nb+x@example.com",
		`"Finance, EU" <a@example.com>; Support <b+x@example.com>`,
	} {
		addresses, err := parseAddresses(typed)
		require.NoError(t, err, typed)
		require.Equal(t, []string{"a@example.com", "b+x@example.com"}, addresses, typed)
	}
	for _, typed := range []string{"finance", "a@", "a%other.test@example.com", "other.test!a@example.com", `"a@other.test"@example.com`, "a@other.test@example.com", "a@example.com\r\nBcc: b@example.com"} {
		_, err := parseAddresses(typed)
		require.ErrorContains(t, err, "not a plain email address", typed)
	}
}
